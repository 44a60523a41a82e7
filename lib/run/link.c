#include "run/link.h"

#include <stdlib.h>

#include "record/key.h"

struct link {
    struct feed feed;
    struct sink rows;
    struct sink rejects;
    struct stage *from;
    const struct input_options *options;
    struct counts *counts;
    size_t part_count;
    uint64_t seed;

    struct definition *definitions;
    size_t definition_count;
    struct scope scope;
    struct expr *where;
    struct field_list key; /* references */
    int *key_order;
    struct value *key_values;

    struct buffer key_text;
    struct buffer packed;
    struct items items;
    struct items spare;
    struct batch batch;
    struct error error;
};

static bool make_key(struct link *link, const struct row *row, struct text *key)
{
    size_t input;

    for (size_t i = 0; i < link->key.count; i++)
        link->key_values[i] = scope_field(&link->scope, link->key.at[i], row, &input);
    return key_make(link->key_values, link->key_order, link->key.count, &link->key_text, key);
}

static void take_row(struct sink *sink, const struct row *row)
{
    struct link *link = CONTAINER_OF(sink, struct link, rows);
    const struct record *first = row_first(row);
    struct draft draft = {.time = first->time, .place = first->place, .flags = RECORD_ROW | LEFT};

    link->counts->of[COUNT_READ]++;
    if (link->where && !scope_holds(&link->scope, link->where, "--where", row)) {
        link->counts->of[COUNT_FILTERED]++;
        return;
    }
    if (!make_key(link, row, &draft.key))
        draft.flags |= RECORD_NO_KEY;
    else if (key_is_foreign(link->options, draft.key))
        fail(link->scope.error,
             PLACE ": --shard: the stages have different keys; this row's next is in another shard",
             PLACE_OF(scope_catalog(&link->scope), first));
    draft.hash = key_hash(draft.key, link->seed);
    row_pack(row, link->part_count, &link->packed);
    draft.raw = buffer_text(&link->packed);
    items_add(&link->items, link->feed.merge->is_eager ? TIME_MIN : draft.time,
              record_make(&link->batch.arena, &draft));
}

static void take_reject(struct sink *sink, const struct row *row)
{
    struct link *link = CONTAINER_OF(sink, struct link, rejects);
    struct record *copy = record_copy(&link->batch.arena, row_first(row));

    copy->flags |= RECORD_ROW; /* it has been counted */
    items_add(&link->items, link->feed.merge->is_eager ? TIME_MIN : stage_earliest(link->from),
              copy);
}

static enum progress pull(struct feed *feed, struct error *error)
{
    struct link *link = (struct link *)feed;

    if (failed(&link->error)) {
        error_move(error, &link->error);
        return STOPPED;
    }
    enum progress progress = stage_step(link->from);
    error_move(&link->error, error);
    if (link->items.count) {
        batch_sort(&link->batch, &link->items, &link->spare);
        feed_hand_in(feed, &link->batch);
        link->items.count = link->items.flags = 0;
        progress = PROGRESSED;
    }

    int64_t bound = stage_earliest(link->from);
    if (failed(&link->error))
        bound = MIN(bound, BEFORE_THE_END);
    if (bound <= feed->bound && (progress == MUST_WAIT || progress == FINISHED))
        return progress;
    feed->bound = MAX(feed->bound, bound);
    return PROGRESSED;
}

static void define(struct link *link, struct text setting, struct row_type *type,
                   struct error *error)
{
    struct definition *definition = &link->definitions[link->definition_count++];
    struct text name;
    const char *source;

    split_setting(setting, &name, &source, error);
    definition->name = xstrndup(name.data, name.size);
    definition->scope = xmalloc(sizeof(struct scope));
    scope_init(definition->scope, *type, error);
    definition->expr = scope_compile(definition->scope, source, "--set");
    definition->older = type->definitions;
    type->definitions = definition;
}

static void resolve_key(struct link *link, const char *list)
{
    struct names names = {0};

    if (list)
        names_add_list(&names, list);
    link->key = (struct field_list){xcalloc(names.count, sizeof(int)), names.count, names.count};
    link->key_order = xcalloc(names.count, sizeof(int));
    link->key_values = xcalloc(names.count, sizeof(struct value));
    for (size_t i = 0; i < names.count; i++) {
        link->key.at[i] = scope_resolve(&link->scope, names.at[i], "--key");
        link->key_order[i] = (int)i;
    }
    names_free(&names);
}

struct link *link_new(struct stage *from, struct stage *to, struct row_type *type, uint64_t seed)
{
    const struct input_options *options = &to->plan->sides[LEFT].input;
    struct error *error = from->joiner.error;
    struct link *link = xmalloc(sizeof *link);

    *link = (struct link){
        .feed.pull = pull,
        .rows.write = take_row,
        .rejects.write = take_reject,
        .from = from,
        .options = options,
        .counts = &to->joiner.counts[LEFT],
        .part_count = MAX(from->joiner.right + 1, type->intakes->context->catalog.input_count),
        .seed = seed,
        .definitions = xcalloc(options->sets.count, sizeof(struct definition)),
        .batch.arena.budget = type->intakes->context->budget};
    for (size_t i = 0; i < options->sets.count; i++)
        define(link, options->sets.at[i], type, error);
    scope_init(&link->scope, *type, error);
    link->where = scope_compile(&link->scope, options->where, "--where");
    resolve_key(link, options->key);
    from->joiner.rows = &link->rows;
    return link;
}

void link_free(struct link *link)
{
    for (size_t i = 0; i < link->definition_count; i++) {
        scope_free(link->definitions[i].scope);
        free(link->definitions[i].scope);
        free(link->definitions[i].name);
    }
    free(link->definitions);
    scope_free(&link->scope);
    free(link->key.at);
    free(link->key_order);
    free(link->key_values);
    buffer_free(&link->key_text);
    buffer_free(&link->packed);
    free(link->items.at);
    free(link->spare.at);
    arena_clear(&link->batch.arena);
    error_clear(&link->error);
    free(link);
}

struct feed *link_feed(struct link *link)
{
    return &link->feed;
}

struct scope *link_scope(struct link *link)
{
    return &link->scope;
}

struct sink *link_rejects(struct link *link)
{
    return &link->rejects;
}
