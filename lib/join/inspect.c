/* Pairs nothing, and takes notes.
 *
 * LEFT's store has one small record for each key, exact or loosened, with the time of the latest
 * LEFT that had it, and in its note a bit for each side that has had it in each way. RIGHT's has
 * the times that wait to see whether the next LEFT is nearer than that one. */
#include <ctype.h>
#include <stdlib.h>

#include "join/findings.h"
#include "record/key.h"
#include "store/scout.h"

enum { BOTH = 1 << LEFT | 1 << RIGHT };

/* Where in a note its two bits are. */
enum spelling { EXACT = 0, LOOSE = 2 };

struct inspection {
    struct findings findings;
    struct joiner *joiner;
    uint64_t seed; /* the inputs' own, so that a record's hash finds its key in any store */
    struct buffer traced_key;
    struct arena copies;
    struct buffer loose;
    struct buffer probe;
};

static void *open_inspection(struct joiner *joiner)
{
    struct inspection *self = xcalloc(1, sizeof *self);
    const struct catalog *catalog = scope_catalog(&joiner->scope);

    self->findings.joiner = self->joiner = joiner;
    self->seed = joiner->scope.type.intakes->input.seed;
    self->findings.side_count = catalog->input_count;
    self->copies.budget = joiner->stores->table.budget;
    for (size_t side = 0; side < catalog->input_count; side++)
        self->findings.sides[side].intake = &joiner->scope.type.intakes[side];

    bool has_parts = joiner->scope.type.intakes->input.key.count > 1;
    for (const char *c = joiner->options->trace; c && *c; c++)
        buffer_add_char(&self->traced_key, has_parts && *c == ',' ? KEY_SEPARATOR : *c);
    return self;
}

static void close_inspection(void *state)
{
    struct inspection *self = state;

    for (int side = LEFT; side <= RIGHT; side++) {
        names_free(&self->findings.sides[side].sample_keys);
        names_free(&self->findings.sides[side].sample_faults);
        names_free(&self->findings.sides[side].time_fields);
    }
    buffer_free(&self->traced_key);
    buffer_free(&self->loose);
    buffer_free(&self->probe);
    arena_clear(&self->copies);
    free(self);
}

static struct text loosen(struct buffer *loose, struct text key)
{
    key = text_trim(key);
    while (key.size > 1 && *key.data == '0')
        key = text_after(key, 1);
    if (memchr(key.data, '.', key.size)) {
        while (key.data[key.size - 1] == '0')
            key.size--;
        key.size -= key.data[key.size - 1] == '.';
    }
    loose->size = 0;

    char *lower = buffer_reserve(loose, key.size);
    for (size_t i = 0; i < key.size; i++)
        lower[i] = (char)tolower((unsigned char)key.data[i]);
    loose->size = key.size;
    return buffer_text(loose);
}

static struct entry *find_key(struct inspection *self, struct text key)
{
    struct store *store = &self->joiner->stores[LEFT];
    const struct record *probe = key_record(&self->probe, key, self->seed);
    struct entry *entry = store_newest(store, probe);

    return entry ? entry : store_add(store, probe);
}

/* Returns the sides that have the key if this side is new to it, else 0. */
static unsigned note_side(struct entry *key, enum spelling spelling, enum side side)
{
    unsigned bit = 1U << spelling << side;

    return key->note & bit ? 0 : (key->note |= bit) >> spelling & BOTH;
}

static void count_key(struct inspection *self, struct entry *key, const struct record *record)
{
    struct findings *findings = &self->findings;
    enum side side = record_side(record);
    unsigned sides = note_side(key, EXACT, side);

    if (!sides)
        return;
    if (findings->sides[side].keys++ < SAMPLES)
        names_add(&findings->sides[side].sample_keys, record_key(record));
    findings->common_keys += sides == BOTH;
    if (findings->side_count < 2)
        return;

    struct text loose = loosen(&self->loose, record_key(record));
    if (!record_has_key(record, loose))
        key = find_key(self, loose);
    findings->loosely_common_keys += note_side(key, LOOSE, side) == BOTH;
}

/* `after` is the next LEFT with the key of the waiting RIGHT, or NULL. */
static void measure_gap(struct inspection *self, struct entry *right, const struct entry *key,
                        const struct record *after)
{
    bool has_before = key->note & 1U << EXACT << LEFT;
    int64_t time = right->record.time;
    int64_t back = has_before ? time_subtract(time, key->record.time) : TIME_MAX;
    int64_t ahead = after ? time_subtract(after->time, time) : TIME_MAX;

    if (has_before || after)
        spread_add(&self->findings.gaps, back <= ahead ? back : -ahead);
    store_remove(&self->joiner->stores[RIGHT], right);
}

static void track_gaps(struct inspection *self, struct entry *key, const struct record *record)
{
    struct store *waiting = &self->joiner->stores[RIGHT];

    if (record_side(record) == RIGHT) {
        store_add(waiting, &key->record)->record.time = record->time;
        return;
    }
    for (struct entry *right; (right = store_first(waiting, record));)
        measure_gap(self, right, key, record);
    store_compact(waiting);
    key->record.time = record->time;
}

static void trace(struct inspection *self, const struct record *record)
{
    struct findings *findings = &self->findings;

    if (!self->traced_key.size || !text_equal(record_key(record), buffer_text(&self->traced_key)))
        return;
    if (findings->trace_count < MOST_TRACED)
        findings->trace[findings->trace_count++].record = record_copy(&self->copies, record);
    else
        findings->untraced++;
}

static void find_time_fields(struct inspection *self, const struct record *record,
                             struct side_findings *side)
{
    struct time_cache cache = {0};
    struct timestamp parsed;
    struct view view;

    view_init(&view, self->copies.budget);
    view_open(&view, &catalog_origin(scope_catalog(&self->joiner->scope), record)->dialect, record);
    for (size_t i = 0; i < view.count; i++) {
        struct error error = {0};
        struct value value = view_value(&view, i);

        if (!value_is_null(value) && timestamp_parse(side->intake->input.time_format, &cache,
                                                     value_text(value), &parsed, &error))
            names_add(&side->time_fields, view_name(&view, i));
        error_clear(&error);
    }
    view_free(&view);
}

static bool measures_gaps(const struct findings *findings)
{
    return findings->side_count == 2 && input_has_time(&findings->sides[LEFT].intake->input) &&
           input_has_time(&findings->sides[RIGHT].intake->input);
}

static void take_record(struct inspection *self, const struct record *record)
{
    struct side_findings *side = &self->findings.sides[record_side(record)];

    if (side->records++ == 0) {
        side->first = record->time;
        find_time_fields(self, record, side);
    }
    side->last = record->time;
    side->keyless += (record->flags & RECORD_NO_KEY) != 0;
    if (!side->intake->input.key.count || record->flags & RECORD_NO_KEY)
        return;
    trace(self, record);

    struct entry *key = find_key(self, record_key(record));
    if (measures_gaps(&self->findings))
        track_gaps(self, key, record);
    count_key(self, key, record);
}

static void take(void *state, const struct item *item, const struct item *end)
{
    struct inspection *self = state;

    for (; item < end; item++) {
        joiner_prefetch(self->joiner, item, end);
        take_record(self, item->record);
    }
}

static void observe(void *state, const struct record *event)
{
    struct inspection *self = state;
    struct names *faults = &self->findings.sides[record_side(event)].sample_faults;

    if (event->flags & RECORD_LATE) {
        trace(self, event);
    } else if (faults->count < SAMPLES) {
        char *fault = xprintf(PLACE ": %.*s", PLACE_OF(scope_catalog(&self->joiner->scope), event),
                              (int)event->key_size, record_key(event).data);

        names_add(faults, text_of(fault));
        free(fault);
    }
}

static void explain(const struct findings *findings, struct traced *traced)
{
    const struct record *record = traced->record;

    for (size_t i = 0; i < findings->trace_count; i++) {
        const struct record *other = findings->trace[i].record;

        if (record_side(other) == record_side(record) ||
            (other->flags | record->flags) & RECORD_LATE)
            continue;
        int64_t gap = measures_gaps(findings) ? time_subtract(other->time, record->time) : 0;
        gap = record_side(record) == LEFT ? gap : -gap;
        traced->partners += gap >= findings->lower && gap <= findings->upper;
        if (!traced->nearest || llabs(gap) < llabs(traced->gap)) {
            traced->nearest = other;
            traced->gap = gap;
        }
    }
}

const struct findings *inspection_conclude(void *state)
{
    struct inspection *self = state;
    struct findings *findings = &self->findings;
    const struct join_options *options = self->joiner->options;
    struct store *stores = self->joiner->stores;
    struct scout scout = {0};

    for (struct entry *right; (right = stores[RIGHT].oldest);) {
        scout_ahead(&scout, &stores[RIGHT], right, &stores[LEFT]);
        measure_gap(self, right, store_newest(&stores[LEFT], &right->record), NULL);
    }
    findings->lower = options->lower;
    findings->upper = options->upper;
    if (options->lower == TIME_MIN && options->upper == TIME_MAX && findings->gaps.count) {
        findings->lower = round_outward(MIN(spread_percentile(&findings->gaps, 1), 0));
        findings->upper = round_outward(MAX(spread_percentile(&findings->gaps, 99), 0));
    }
    for (size_t i = 0; i < findings->trace_count; i++)
        explain(findings, &findings->trace[i]);
    return findings;
}

const struct mode inspect_mode = {
    .open = open_inspection, .close = close_inspection, .take = take, .observe = observe};
