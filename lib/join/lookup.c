/* The records in hand are taken a batch at a time: as many as need --lookup-batch keys that the
 * cache lacks. Those keys are asked together, and then each record is joined in its turn. No record
 * waits for later ones, and a failure comes out at the first record that it leaves unanswered.
 *
 * A row counts as read each time that it is offered to a record, so that no count depends on what
 * the cache held. */
#include "join/lookup.h"

#include <stdlib.h>

#include "base/clock.h"
#include "lookup/cache.h"
#include "lookup/client.h"
#include "stream/parser.h"

struct lookup {
    struct joiner *joiner;
    struct intake *right;
    struct origin *origin;
    struct client client;
    struct cache cache;

    struct layout layout;
    struct parser *parser;
    struct parsed parsed;

    /* Of one batch. */
    struct answer **answers; /* for each record; NULL if it has no key */
    size_t answer_capacity;
    struct question *questions;
    struct answer **asked; /* for each question */
    size_t question_count;
    struct error fault; /* why the first answer that is not known is not */
};

struct lookup *lookup_new(struct joiner *joiner, struct intake *right)
{
    const struct lookup_options *options = &joiner->options->lookup;
    struct budget *budget = right->context->budget;
    struct lookup *self = xmalloc(sizeof *self);

    *self = (struct lookup){.joiner = joiner,
                            .right = right,
                            .origin =
                                catalog_add(&right->context->catalog, options->name, right->index),
                            .client.options = options,
                            .cache = {.options = &options->cache, .budget = budget},
                            .layout = {.options = &right->input.options.format,
                                       .fields = right->input.fields,
                                       .field_count = right->input.names.count,
                                       .framing = FRAMING_JSON_LINES,
                                       .dialect.syntax = SYNTAX_JSON},
                            .parser = parser_new(&right->input, budget),
                            .parsed.batch.arena.budget = budget,
                            .questions = xcalloc(options->batch, sizeof(struct question)),
                            .asked = xcalloc(options->batch, sizeof(struct answer *))};
    self->origin->dialect.syntax = SYNTAX_JSON;
    self->origin->dialect.is_table = options->driver->is_sql;
    right->seen = options->driver->is_sql ? UINT64_MAX : 0;
    return self;
}

static void close_lookup(void *state)
{
    struct lookup *self = state;

    for (size_t i = 0; i < self->client.options->batch; i++)
        buffer_free(&self->questions[i].rows);
    client_free(&self->client);
    cache_free(&self->cache);
    parser_free(self->parser);
    arena_clear(&self->parsed.batch.arena);
    free(self->parsed.arrivals.at);
    error_clear(&self->fault);
    free(self->answers);
    free(self->questions);
    free(self->asked);
    free(self);
}

bool lookup_connect(struct lookup *self)
{
    struct names *columns = &self->origin->dialect.columns;

    if (!client_connect(&self->client))
        return fail(self->joiner->error, "%s: %s", self->origin->name, self->client.error.message);
    while (columns->count < self->client.columns.count)
        names_add(columns, self->client.columns.at[columns->count]);
    return true;
}

const struct origin *lookup_origin(const struct lookup *self)
{
    return self->origin;
}

static struct answer *find_answer(struct lookup *self, const struct record *record, int64_t now)
{
    struct answer *answer = cache_find(&self->cache, record, now);

    if (!answer) {
        answer = self->asked[self->question_count] = cache_add(&self->cache, record, now);
        self->questions[self->question_count++].key = answer_key(answer);
    }
    return answer;
}

/* Returns the number of records in the batch. */
static size_t gather(struct lookup *self, const struct item *items, size_t most)
{
    int64_t now = clock_read(CLOCK_MONOTONIC);
    size_t count = 0;

    RESERVE(self->answers, self->answer_capacity, most);
    self->question_count = 0;
    for (; count < most && self->question_count < self->client.options->batch; count++) {
        const struct record *record = items[count].record;

        self->answers[count] =
            record->flags & RECORD_NO_KEY ? NULL : find_answer(self, record, now);
    }
    return count;
}

static bool parse_rows(struct lookup *self, struct buffer *rows)
{
    struct parsed *parsed = &self->parsed;
    struct stretch stretch = {.layout = &self->layout,
                              .origin = self->origin->id,
                              .text = {buffer_string(rows), rows->size},
                              .point.line = 1,
                              .is_last = true};

    parser_run(self->parser, &stretch, parsed);
    self->right->seen |= parsed->seen;
    if (parsed->arrivals.flags & RECORD_BAD) { /* parsing ends with it */
        struct text cause = record_key(parsed->arrivals.at[parsed->arrivals.count - 1].record);

        fail(&self->fault, "%.*s", (int)cause.size, cause.data);
    }
    error_move(&self->fault, &parsed->fault);
    return !failed(&self->fault);
}

static void ask(struct lookup *self)
{
    enum { LARGEST_KEPT = 4096 };
    size_t answered = client_ask(&self->client, self->questions, self->question_count);
    int64_t now = clock_read(CLOCK_MONOTONIC);

    for (size_t i = 0; i < answered && parse_rows(self, &self->questions[i].rows); i++) {
        cache_fill(&self->cache, self->asked[i], &self->parsed.arrivals, self->parsed.filtered,
                   now);
        if (self->questions[i].rows.size > LARGEST_KEPT)
            buffer_free(&self->questions[i].rows);
    }
    if (failed(&self->client.error))
        fail(&self->fault, "%s", self->client.error.message);
}

/* A store with no columns of its own takes them from its first row, as a JSON file does. */
static void adopt_columns(struct lookup *self, const struct record *row)
{
    struct view view;

    view_init(&view, self->cache.budget);
    view_open(&view, &self->origin->dialect, row);
    view_add_names(&view, &self->origin->dialect.columns);
    view_free(&view);
}

static void offer_rows(struct lookup *self, struct record *record, const struct answer *answer)
{
    struct counts *counts = &self->joiner->counts[RIGHT];

    counts->of[COUNT_READ] += answer->count + answer->filtered;
    counts->of[COUNT_FILTERED] += answer->filtered;
    for (size_t at = 0; at < answer->size;) {
        struct record *row = (struct record *)(answer->records + at);

        if (!self->origin->dialect.columns.count)
            adopt_columns(self, row);
        row->flags &= ~RECORD_MATCHED;
        joiner_try_pair(self->joiner, record, row);
        joiner_settle(self->joiner, row);
        at += row->size;
    }
}

static void join(struct lookup *self, struct record *record, const struct answer *answer)
{
    struct joiner *joiner = self->joiner;

    if (answer && !answer->is_known) {
        fail(joiner->error, PLACE ": the lookup failed: %s: %s",
             PLACE_OF(&self->right->context->catalog, record), self->origin->name,
             self->fault.message);
        joiner->stopped_at = record->time;
        return;
    }
    if (answer)
        offer_rows(self, record, answer);
    joiner_settle(joiner, record);
}

static void take(void *state, const struct item *items, const struct item *end)
{
    struct lookup *self = state;
    const struct error *error = self->joiner->error;

    while (items < end && !failed(error)) {
        size_t count = gather(self, items, (size_t)(end - items));

        ask(self);
        for (size_t i = 0; i < count && !failed(error); i++)
            join(self, items[i].record, self->answers[i]);
        cache_trim(&self->cache, self->asked, self->question_count);
        items += count;
    }
}

const struct mode lookup_mode = {.close = close_lookup, .take = take};
