#include "stream/parser.h"

#include <stdlib.h>

#include "format/view.h"
#include "record/key.h"
#include "stream/refiner.h"
#include "stream/survey.h"

struct parser {
    const struct input *input;
    struct scanner scanner;
    struct refiner *refiner;
    struct value *slots; /* and room for two more: a later time, and a body */
    bool is_tombstone;   /* as it was read, not by --delete-if */
    struct time_cache time_cache;
    struct timestamp timestamp;
    struct buffer key;
    struct buffer time;
    struct items spare;
    struct view view;
    int64_t known_time; /* of a record being refilled, else TIME_MIN */
};

_Static_assert(TIME_ZONELESS << RECORD_TIME_SHIFT == RECORD_ZONELESS &&
                   TIME_TWICE << RECORD_TIME_SHIFT == RECORD_TWICE &&
                   TIME_LIKE_DATE << RECORD_TIME_SHIFT == RECORD_LIKE_DATE,
               "a record takes over its timestamp's flags");

static int64_t peek_time(void *context);

struct parser *parser_new(const struct input *input, struct budget *budget)
{
    struct parser *parser = xcalloc(1, sizeof *parser);

    parser->input = input;
    parser->known_time = parser->timestamp.time = TIME_MIN;
    view_init(&parser->view, budget);
    parser->slots = xcalloc(input->slots.count + 2, sizeof(struct value));
    scanner_init(&parser->scanner, input->names.count, budget);
    parser->refiner = refiner_new(input, &parser->scanner, peek_time, parser, budget);
    return parser;
}

void parser_free(struct parser *parser)
{
    refiner_free(parser->refiner);
    view_free(&parser->view);
    scanner_free(&parser->scanner);
    buffer_free(&parser->key);
    buffer_free(&parser->time);
    free(parser->spare.at);
    free(parser->slots);
    free(parser);
}

static bool refuse_null_time(struct parser *parser, int field)
{
    struct scanner *scanner = &parser->scanner;
    struct text name = parser->input->fields[field].name;
    struct names members = {0};
    struct buffer list = {0};

    if (parser->scanner.values[field].type != VALUE_MISSING)
        return fail(&scanner->error, "the time in %s is empty", quote(name).string);
    for (size_t i = 0; i < scanner->finder.top.count; i++)
        names_add(&members,
                  value_text(json_decode(&scanner->finder, scanner->finder.top.at[i].name)));
    names_describe(&members, name, "fields", &list);
    fail(&scanner->error, "no field %s for --time; %s", quote(name).string, buffer_string(&list));
    names_free(&members);
    buffer_free(&list);
    return false;
}

static bool join_time_fields(struct parser *parser)
{
    const struct field_list *fields = &parser->input->time;
    const struct value *values = parser->scanner.values;

    parser->time.size = 0;
    for (size_t i = 0; i < fields->count; i++) {
        if (value_is_null(values[fields->at[i]]))
            return refuse_null_time(parser, fields->at[i]);
        if (i)
            buffer_add_char(&parser->time, ' ');
        buffer_add_text(&parser->time, value_text(values[fields->at[i]]));
    }
    return true;
}

/* A deleted row may still have its time, but that is not when it was deleted. */
static bool read_tombstone_time(struct parser *parser)
{
    struct scanner *scanner = &parser->scanner;

    if (value_is_null(scanner->message_time))
        return fail(&scanner->error, "a tombstone takes the time of its message, which has none");
    bool is_read =
        timestamp_parse(parser->input->tombstone_format, &(struct time_cache){0},
                        value_text(scanner->message_time), &parser->timestamp, &scanner->error);
    parser->timestamp.flags = 0;
    return is_read;
}

/* Sets `parser->timestamp`, unless the input has no time. */
ALWAYS_INLINE bool read_time(struct parser *parser)
{
    const struct input *input = parser->input;
    struct value value =
        input->time.count == 1 ? parser->scanner.values[*input->time.at] : NULL_VALUE;
    struct text text = value_text(value);

    if (UNLIKELY(value_is_null(value) || parser->is_tombstone)) {
        if (input->time.count == 0)
            return true;
        if (parser->is_tombstone && input->tombstone_format)
            return read_tombstone_time(parser);
        if (!join_time_fields(parser))
            return false;
        text = buffer_text(&parser->time);
    }
    return timestamp_parse(input->time_format, &parser->time_cache, text, &parser->timestamp,
                           &parser->scanner.error);
}

/* For time_ms() in an input's own expressions, where a bad time is null. */
static int64_t peek_time(void *context)
{
    struct parser *parser = context;
    bool had_failed = failed(&parser->scanner.error);

    if (parser->known_time != TIME_MIN)
        return parser->known_time;
    if (read_time(parser))
        return parser->timestamp.time;
    if (!had_failed)
        error_clear(&parser->scanner.error);
    return TIME_MIN;
}

ALWAYS_INLINE void read_key(struct parser *parser, struct draft *draft)
{
    const struct input *input = parser->input;

    if (!key_make(parser->scanner.values, input->key.at, input->key.count, &parser->key,
                  &draft->key))
        draft->flags |= RECORD_NO_KEY;
    draft->hash = key_hash(draft->key, input->seed);
}

/* Returns their number. */
ALWAYS_INLINE size_t fill_slots(struct parser *parser, const struct value *values, unsigned flags)
{
    const struct field_list *kept = &parser->input->slots;
    size_t count = 0;

    for (; count < kept->count; count++)
        parser->slots[count] = values[kept->at[count]];
    if (flags & RECORD_TWICE)
        parser->slots[count++] =
            (struct value){(const char *)&parser->timestamp.later, sizeof(int64_t), VALUE_TEXT};
    if (flags & RECORD_BODY)
        parser->slots[count++] = value_of(VALUE_JSON, parser->scanner.body);
    return count;
}

ALWAYS_INLINE struct record *make_record(struct parser *parser, const struct value *values,
                                         struct draft *draft, struct arena *arena)
{
    /* Apart, so that the compiler drops all the work on slots. */
    if (!parser->input->slots.count && !(draft->flags & (RECORD_TWICE | RECORD_BODY)))
        return record_make(arena, draft);
    draft->values = parser->slots;
    draft->value_count = fill_slots(parser, values, draft->flags);
    return record_make(arena, draft);
}

int64_t record_later_time(const struct record *record, const struct input *input)
{
    int64_t later;

    memcpy(&later, record_value(record, input->slots.count).data, sizeof later);
    return later;
}

static struct draft start_draft(const struct parser *parser, uint32_t origin, unsigned flags)
{
    return (struct draft){.time = TIME_MIN,
                          .place = place_of(origin, parser->scanner.line),
                          .flags = flags | parser->input->side,
                          .raw = {parser->scanner.raw.data, parser->scanner.raw.size}};
}

static void note_fields_seen(const struct parser *parser, struct parsed *parsed)
{
    for (uint64_t unseen = ~parsed->seen; unseen; unseen &= unseen - 1)
        if (parser->scanner.values[__builtin_ctzll(unseen)].type != VALUE_MISSING)
            parsed->seen |= unseen & -unseen;
}

/* Fills in the fields that a tombstone lacks from the key of its message. */
static void stand_in(struct parser *parser, const struct field_list *fields)
{
    for (size_t i = 0; i < fields->count; i++)
        if (value_is_null(parser->scanner.values[fields->at[i]]))
            parser->scanner.values[fields->at[i]] = message_key_part(
                &parser->scanner, parser->input->fields[fields->at[i]].name, fields->count == 1);
}

static enum scan_result take_record(struct parser *parser, uint32_t origin, struct parsed *parsed)
{
    parser->is_tombstone = parser->scanner.flags & RECORD_TOMBSTONE;
    if (parser->is_tombstone)
        stand_in(parser, &parser->input->rule_id);

    enum scan_result result = parser->refiner ? refiner_run(parser->refiner) : SCAN_RECORD;

    note_fields_seen(parser, parsed);
    if (result != SCAN_RECORD)
        return result;
    if (parser->is_tombstone)
        stand_in(parser, &parser->input->key);

    if (!read_time(parser))
        return SCAN_BAD;

    struct draft draft = start_draft(
        parser, origin, parser->scanner.flags | parser->timestamp.flags << RECORD_TIME_SHIFT);
    draft.time = parser->timestamp.time;
    if (draft.flags & RECORD_BODY && !parser->input->keeps_raw)
        draft.raw = parser->scanner.body;
    parsed->zoneless += (draft.flags & RECORD_ZONELESS) != 0;
    read_key(parser, &draft);
    items_add(&parsed->arrivals, draft.time,
              make_record(parser, parser->scanner.values, &draft, &parsed->batch.arena));
    return SCAN_RECORD;
}

/* Takes the rest of the scanner's run, for as long as a record has a time that fits the stencil and
 * a key. Most records go this way, which asks nothing twice that holds for the whole run. */
__attribute__((noinline)) static void take_run(struct parser *parser, uint32_t origin,
                                               struct parsed *parsed)
{
    const struct input *input = parser->input;
    const struct stencil *stencil = &parser->time_cache.stencil;
    struct scanner *scanner = &parser->scanner;
    struct items *arrivals = &parsed->arrivals;
    const struct value *values = scanner->values;
    int time = input->time.count ? *input->time.at : -1;
    struct draft model =
        start_draft(parser, origin, scanner->flags | stencil->flags << RECORD_TIME_SHIFT);

    RESERVE(arrivals->at, arrivals->capacity, arrivals->count + LONGEST_RUN);

    struct item *first = arrivals->at + arrivals->count, *item = first;
    for (size_t i = scanner->run.next; i < scanner->run.count; i++) {
        model.place += place_of(0, 1);
        values += scanner->field_count;

        struct draft draft = model;
        if ((time >= 0 && !stencil_read(stencil, value_text(values[time]), &draft.time)) ||
            !key_make(values, input->key.at, input->key.count, &parser->key, &draft.key))
            break;
        draft.raw = scanner->run.raws[i];
        draft.hash = key_hash(draft.key, input->seed);
        *item++ =
            (struct item){draft.time, make_record(parser, values, &draft, &parsed->batch.arena)};
    }
    if (item == first)
        return;
    arrivals->count += (size_t)(item - first);
    arrivals->flags |= model.flags;
    parsed->zoneless += model.flags & RECORD_ZONELESS ? (size_t)(item - first) : 0;
    parser->time_cache.last_read = item[-1].time;
    scanner_pass(scanner, (size_t)(item - first));
}

static void take_bad(struct parser *parser, uint32_t origin, struct parsed *parsed)
{
    struct draft draft = start_draft(parser, origin, RECORD_BAD);

    draft.key = text_of(parser->scanner.error.message);
    items_add(&parsed->arrivals, draft.time, record_make(&parsed->batch.arena, &draft));
    error_clear(&parser->scanner.error);
}

static void reset(struct parsed *parsed, size_t field_count)
{
    arena_clear(&parsed->batch.arena);
    error_clear(&parsed->fault);
    parsed->arrivals.count = parsed->arrivals.flags = 0;
    parsed->filtered = parsed->zoneless = 0;
    parsed->seen = field_count < 64 ? UINT64_MAX << field_count : 0;
}

void parser_run(struct parser *parser, const struct stretch *stretch, struct parsed *parsed)
{
    struct scanner *scanner = &parser->scanner;
    struct names known = {0};
    bool takes_runs = !parser->refiner && parser->input->time.count <= 1;
    enum scan_result result;

    reset(parsed, parser->input->names.count);
    scanner_start(scanner, stretch->layout, stretch->text, stretch->point, stretch->is_last);
    do {
        if (known.count)
            survey_pass_known(scanner, &known);
        result = scanner_next(scanner);
        if (result == SCAN_RECORD)
            result = take_record(parser, stretch->origin, parsed);
        if (result == SCAN_RECORD && scanner->run.next < scanner->run.count && takes_runs)
            take_run(parser, stretch->origin, parsed);
        if (stretch->is_survey && result == SCAN_RECORD)
            survey_note(scanner, &parser->input->options, &known);
        if (result == SCAN_SKIPPED)
            parsed->filtered++;
        if (result == SCAN_BAD)
            take_bad(parser, stretch->origin, parsed);
    } while (result != SCAN_DONE && result != SCAN_FATAL &&
             (result != SCAN_BAD || parser->input->keeps_bad));
    scanner_stop(scanner);
    names_free(&known);
    error_move(&parsed->fault, &scanner->error);
    parsed->fault_line = scanner->line;
    parsed->leftover = scanner->rest.size;
    parsed->end = scanner->point;
    parsed->disorder = batch_sort(&parsed->batch, &parsed->arrivals, &parser->spare);
}

struct record *parser_refill(struct parser *parser, const struct origin *origin,
                             struct record *record, struct arena *arena, struct error *error)
{
    const struct input *input = parser->input;
    struct draft draft = {.time = record->time,
                          .place = record->place,
                          .flags = record->flags & ~RECORD_TWICE,
                          .raw = record_raw(record),
                          .key = record_key(record)};

    view_open(&parser->view, &origin->dialect, record);
    for (size_t i = 0; i < input->names.count; i++)
        parser->scanner.values[i] = view_find(&parser->view, input->fields[i].name);
    parser->known_time = record->time;
    parser->scanner.line = record_line(record);
    parser->scanner.body = record_body(record);
    if (parser->refiner)
        refiner_compute(parser->refiner);
    if (failed(&parser->scanner.error))
        fail(error, PLACE ": %s", origin->name, record_line(record), parser->scanner.error.message);
    return make_record(parser, parser->scanner.values, &draft, arena);
}
