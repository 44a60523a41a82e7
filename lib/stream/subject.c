/* A row as the subject of an expression. */
#include "record/key.h"
#include "stream/scope.h"
#include "value/decimal.h"

static struct scope *scope_of(struct subject *subject)
{
    return CONTAINER_OF(subject, struct scope, subject);
}

static struct value spell_time(struct reference *reference, int64_t time)
{
    if (!reference->spelled.size || reference->spelled_time != time) {
        reference->spelled.size = 0;
        reference->spelled_time = time;
        buffer_add_text(&reference->spelled, text_of(time_spell(time).string));
    }
    return value_of(VALUE_TEXT, buffer_text(&reference->spelled));
}

static struct value group_value(struct reference *reference, const struct group *group)
{
    struct buffer *spelled = &reference->spelled;

    spelled->size = 0;
    if (reference->builtin != BUILTIN_KEY) {
        struct decimal count = {group->counts[reference->builtin - BUILTIN_LEFT_COUNT], 0};

        spelled->size = decimal_spell(&count, buffer_reserve(spelled, DECIMAL_SPELLING_SIZE));
        return value_of(VALUE_NUMBER, buffer_text(spelled));
    }
    buffer_reserve(spelled, 0);
    for (size_t i = 0; i < group->key.size; i++)
        buffer_add_char(spelled, group->key.data[i] == KEY_SEPARATOR ? ',' : group->key.data[i]);
    return value_of(VALUE_TEXT, buffer_text(spelled));
}

static struct value builtin_value(struct reference *reference, const struct row *row)
{
    if (reference->builtin < BUILTIN_WINDOW_START)
        return row->group ? group_value(reference, row->group) : NULL_VALUE;
    if (row->window.start == row->window.end)
        return NULL_VALUE;
    return spell_time(reference, reference->builtin == BUILTIN_WINDOW_START ? row->window.start
                                                                            : row->window.end);
}

static struct value find_in_text(struct scope *scope, const struct reference *reference,
                                 const struct record *record, size_t input)
{
    struct view *view = &scope->views[input];

    /* A view points into the record, and a copy at another address is another record. */
    if (view->record != record || scope->viewed[input] != record->place)
        view_open(view, &catalog_origin(scope_catalog(scope), record)->dialect, record);
    scope->viewed[input] = record->place;
    return input_apply_nulls(&scope->type.intakes[input].input,
                             view_find(view, text_of(reference->name)));
}

__attribute__((noinline)) static struct value find_anywhere(struct scope *scope,
                                                            struct reference *reference,
                                                            const struct row *row, size_t *input)
{
    const struct definition *definition = reference->definition;

    if (definition) {
        for (unsigned left = definition->scope->type.visible; left; left &= left - 1)
            if (row->parts[__builtin_ctz(left)])
                return scope_value(definition->scope, definition->expr, "--set", row);
    }
    for (unsigned inputs = reference->inputs; inputs; inputs &= inputs - 1) {
        size_t from = (size_t)__builtin_ctz(inputs);
        const struct record *record = row->parts[from];

        if (!record)
            continue;
        struct value value = reference->slots[from] >= 0
                                 ? record_value(record, (size_t)reference->slots[from])
                                 : find_in_text(scope, reference, record, from);
        if (value.type != VALUE_MISSING) {
            *input = from;
            return value;
        }
    }
    return MISSING_VALUE;
}

/* Mostly it is in a slot of the first record that could have it. */
ALWAYS_INLINE struct value find_field(struct scope *scope, int index, const struct row *row,
                                      size_t *input)
{
    struct reference *reference = &scope->references[index];
    size_t first = (size_t)__builtin_ctz(reference->inputs | 1U << (MAX_INPUTS - 1));

    if (reference->inputs && !reference->builtin && !reference->definition && row->parts[first] &&
        reference->slots[first] >= 0) {
        struct value value = record_value(row->parts[first], (size_t)reference->slots[first]);

        if (value.type != VALUE_MISSING) {
            *input = first;
            return value;
        }
    }
    return reference->builtin ? builtin_value(reference, row)
                              : find_anywhere(scope, reference, row, input);
}

struct value scope_field(struct scope *scope, int index, const struct row *row, size_t *input)
{
    return find_field(scope, index, row, input);
}

static struct value field_of_row(struct subject *subject, int index, bool *decimal_comma)
{
    struct scope *scope = scope_of(subject);
    size_t input = MAX_INPUTS;
    struct value value = find_field(scope, index, scope->row, &input);

    *decimal_comma = input < MAX_INPUTS && scope->type.intakes[input].input.options.decimal_comma;
    return value;
}

static bool input_of_row(struct subject *subject, int inputs, int64_t *time, uint64_t *line)
{
    const struct row *row = scope_of(subject)->row;

    for (unsigned rest = (unsigned)inputs; rest; rest &= rest - 1) {
        const struct record *record = row->parts[__builtin_ctz(rest)];

        if (record) {
            *time = record->time;
            *line = record_line(record);
            return true;
        }
    }
    return false;
}

static bool seek_member(struct subject *subject, size_t member)
{
    const struct scope *scope = scope_of(subject);
    const struct scope_group *group = &scope->group;
    const struct record *record = member < group->count ? group->members[member] : group->current;

    if (record_side(record) == LEFT)
        row_set_left(group->row, scope->type.right, record);
    else
        group->row->parts[scope->type.right] = record;
    return member < group->count;
}

void scope_init_subject(struct scope *scope)
{
    scope->subject =
        (struct subject){.field = field_of_row, .input = input_of_row, .seek = seek_member};
}

static void start(struct scope *scope, const struct row *row)
{
    if (!scope->evaluator)
        scope->evaluator = evaluator_new(scope->type.intakes->context->budget);
    evaluator_reset(scope->evaluator);
    scope->row = row;
}

static void report(struct scope *scope, const char *option, struct error *fault)
{
    struct buffer places = {0};

    for (unsigned inputs = scope->type.visible; inputs; inputs &= inputs - 1) {
        const struct record *record = scope->row->parts[__builtin_ctz(inputs)];

        if (record)
            buffer_printf(&places, "%s" PLACE, places.size ? " and " : "",
                          PLACE_OF(scope_catalog(scope), record));
    }
    fail(scope->error, "%s%s%s: %s", buffer_string(&places), places.size ? ": " : "", option,
         fault->message);
    buffer_free(&places);
    error_clear(fault);
}

struct value scope_value(struct scope *scope, const struct expr *expr, const char *option,
                         const struct row *row)
{
    struct error fault = {0};
    struct value value;

    start(scope, row);
    if (expr_value(expr, scope->evaluator, &scope->subject, &value, &fault))
        return value;
    report(scope, option, &fault);
    return NULL_VALUE;
}

bool scope_holds(struct scope *scope, const struct expr *expr, const char *option,
                 const struct row *row)
{
    struct error fault = {0};

    start(scope, row);
    bool holds = expr_holds(expr, scope->evaluator, &scope->subject, &fault);
    if (failed(&fault))
        report(scope, option, &fault);
    return holds;
}

bool scope_add_digest(struct scope *scope, const struct expr *expr, enum side side,
                      const struct row *row, struct buffer *digest)
{
    start(scope, row);
    return expr_add_digest(expr, side, scope->evaluator, &scope->subject, digest);
}
