/* Holds RIGHT as a changing set of rules, and pairs each LEFT record with every rule in force that
 * has its key and whose conditions it meets.
 *
 * Rules are stored by key, so a record meets only its own. With --rule-id, an index leads from an
 * id to its rule's handle. A rule's note leads to its condition, which is compiled at first use. */
#include <stdlib.h>

#include "join/mode.h"
#include "record/key.h"

struct broadcast {
    struct joiner *joiner;
    const struct input *input; /* RIGHT */
    struct store *rules;
    struct store *ids;
    struct buffer probe;
    struct scope scope;
    struct expr **conditions;
    size_t condition_count;
    size_t condition_capacity;
};

/* A record whose key is the rule's id, or NULL if it has none. */
static const struct record *id_of(struct broadcast *self, const struct record *rule)
{
    struct value id = record_value(rule, (size_t)self->input->rule_id_slot);

    return value_is_null(id) ? NULL : key_record(&self->probe, value_text(id), self->input->seed);
}

static void index_rule(struct broadcast *self, const struct entry *rule)
{
    const struct record *id = self->input->options.rule_id ? id_of(self, &rule->record) : NULL;

    if (id)
        store_add(self->ids, id)->note = rule->self;
}

static void forget_conditions(struct broadcast *self)
{
    while (self->condition_count)
        expr_free(self->conditions[--self->condition_count]);
}

/* For when all handles and notes are new. */
static void index_all(struct broadcast *self)
{
    forget_conditions(self);
    store_clear(self->ids);
    for (struct entry *rule = self->rules->oldest; rule; rule = store_after(self->rules, rule)) {
        rule->note = 0;
        index_rule(self, rule);
    }
}

static void *open_broadcast(struct joiner *joiner)
{
    struct broadcast *self = xmalloc(sizeof *self);

    *self = (struct broadcast){.joiner = joiner,
                               .input = &joiner->scope.type.intakes[joiner->right].input,
                               .rules = &joiner->stores[RIGHT],
                               .ids = &joiner->stores[FIRST_INDEX]};
    scope_init(&self->scope, joiner->scope.type, joiner->error);
    scope_make_late(&self->scope);
    index_all(self);
    return self;
}

static void close_broadcast(void *state)
{
    struct broadcast *self = state;

    forget_conditions(self);
    free(self->conditions);
    scope_free(&self->scope);
    buffer_free(&self->probe);
    free(self);
}

static const struct expr *condition_of(struct broadcast *self, struct entry *rule)
{
    if (rule->note)
        return self->conditions[rule->note - 1];
    struct value source = record_value(&rule->record, (size_t)self->input->rule_condition_slot);
    struct error fault = {0};
    struct expr *expr = expr_compile(value_text(source), &self->scope.binder, &fault);

    if (!expr) {
        fail_at(&fault, PLACE ": the rule's condition",
                PLACE_OF(scope_catalog(&self->scope), &rule->record));
        error_move(self->joiner->error, &fault);
        return NULL;
    }
    RESERVE(self->conditions, self->condition_capacity, self->condition_count + 1);
    self->conditions[self->condition_count++] = expr;
    rule->note = (uint32_t)self->condition_count;
    return expr;
}

static bool meets_condition(struct broadcast *self, const struct record *record, struct entry *rule)
{
    if (!self->input->options.rule_condition)
        return true;
    const struct expr *condition = condition_of(self, rule);
    return joiner_test(self->joiner, &self->scope, condition, "the rule's condition", record,
                       &rule->record);
}

static void take_left(struct broadcast *self, struct record *record)
{
    struct joiner *joiner = self->joiner;

    for (struct entry *rule = store_first(self->rules, record); rule;
         rule = store_next(self->rules, rule))
        if (joiner_accepts(joiner, record, &rule->record) && meets_condition(self, record, rule))
            joiner_pair(joiner, record, &rule->record);
    joiner_settle(joiner, record);
}

/* The rule that `rule` replaces, taken out of the index. */
static struct entry *take_replaced(struct broadcast *self, const struct record *rule)
{
    if (!self->input->options.rule_id)
        return self->input->options.key ? store_newest(self->rules, rule) : NULL;
    const struct record *id = id_of(self, rule);
    struct entry *listing = id ? store_newest(self->ids, id) : NULL;
    if (!listing)
        return NULL;

    struct entry *replaced = store_at(self->rules, listing->note);
    store_remove(self->ids, listing);
    return replaced;
}

static void take_rule(struct broadcast *self, struct record *rule)
{
    struct entry *replaced = take_replaced(self, rule);

    if (replaced)
        joiner_release(self->joiner, replaced);
    if (store_compact(self->rules) || self->condition_count > 2 * self->rules->count + 64)
        index_all(self);
    if (input_is_foreign(self->input, rule))
        self->joiner->counts[RIGHT].of[COUNT_FILTERED]++;
    else if (rule->flags & (RECORD_TOMBSTONE | RECORD_NO_KEY))
        joiner_settle(self->joiner, rule);
    else
        index_rule(self, joiner_hold(self->joiner, rule));
}

static void take(void *state, const struct item *item, const struct item *end)
{
    struct broadcast *self = state;

    for (; item < end; item++) {
        joiner_prefetch(self->joiner, item, end);
        if (record_side(item->record) == LEFT)
            take_left(self, item->record);
        else
            take_rule(self, item->record);
    }
}

static void advance(void *state, int64_t now)
{
    struct broadcast *self = state;

    while (now == TIME_MAX && self->rules->oldest)
        joiner_release(self->joiner, self->rules->oldest);
}

const struct mode broadcast_mode = {
    .open = open_broadcast, .close = close_broadcast, .take = take, .advance = advance};
