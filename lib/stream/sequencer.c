#include "stream/sequencer.h"

#include "value/duration.h"

void sequencer_init(struct sequencer *sequencer, const struct input *input,
                    const struct origin *origin, struct counts *counts)
{
    *sequencer = (struct sequencer){.input = input,
                                    .origin = origin,
                                    .counts = counts,
                                    .greatest = TIME_MIN,
                                    .watermark = TIME_MIN,
                                    .previous = TIME_MIN};
}

bool fail_mixed_zones(struct error *error, const char *zoneless_file, uint64_t zoneless_line,
                      const char *zoned_file, uint64_t zoned_line)
{
    return fail(error,
                PLACE ": this time has no zone, but the one at " PLACE
                      " is zoned or an epoch; name the zone with --timezone",
                zoneless_file, zoneless_line, zoned_file, zoned_line);
}

static bool check_spelling(struct sequencer *sequencer, const struct record *record,
                           struct error *error)
{
    const char *file = sequencer->origin->name;
    uint64_t line = record_line(record), first = sequencer->first_line;
    bool is_zoneless = record->flags & RECORD_ZONELESS;

    if (first && is_zoneless != sequencer->is_zoneless)
        return fail_mixed_zones(error, file, is_zoneless ? line : first, file,
                                is_zoneless ? first : line);
    if (first)
        return true;
    sequencer->first_line = line;
    sequencer->is_zoneless = is_zoneless;
    return !(record->flags & RECORD_LIKE_DATE) ||
           fail(error,
                PLACE ": the time reads both as epoch seconds and as YYYYMMDDHH; say which with "
                      "--time-format s or --time-format %%Y%%m%%d%%H",
                file, line);
}

static void choose_reading(const struct sequencer *sequencer, struct record *record)
{
    int64_t later = record_later_time(record, sequencer->input);

    if (sequencer->previous > record->time + (later - record->time) / 2)
        record->time = later;
}

static void raise_watermark(struct sequencer *sequencer, int64_t greatest, int64_t disorder)
{
    struct counts *counts = sequencer->counts;
    int64_t watermark = time_subtract(greatest, sequencer->input->options.max_delay);

    sequencer->greatest = greatest;
    sequencer->watermark = MAX(sequencer->watermark, watermark);
    counts->watermark = MAX(counts->watermark, watermark);
    counts->disorder = MAX(counts->disorder, disorder);
}

static bool refuse_late(const struct sequencer *sequencer, const struct record *record,
                        struct error *error)
{
    int64_t behind = time_subtract(sequencer->greatest, record->time);

    return fail(error,
                PLACE ": late record: %s is %s behind an earlier one; raise --max-delay, or keep "
                      "late records with --%s-late FILE, --late FILE or -d DIR",
                sequencer->origin->name, record_line(record), time_spell(record->time).string,
                duration_spell(behind).string, sequencer->input->side == LEFT ? "left" : "right");
}

static bool refuse_bad(const struct sequencer *sequencer, const struct record *record,
                       struct error *error)
{
    struct text cause = record_key(record);

    return fail(error, PLACE ": %.*s; --rejects FILE sets bad records aside",
                sequencer->origin->name, record_line(record), (int)cause.size, cause.data);
}

static bool take_item(struct sequencer *sequencer, struct item *item, struct error *error)
{
    struct record *record = item->record;

    if (record->flags & RECORD_BAD) {
        item->time = sequencer->watermark;
        return sequencer->input->keeps_bad || refuse_bad(sequencer, record, error);
    }
    if (!input_has_time(sequencer->input))
        return true;
    if (!check_spelling(sequencer, record, error))
        return false;
    if (record->flags & RECORD_TWICE)
        choose_reading(sequencer, record);
    sequencer->previous = record->time;

    int64_t greatest = MAX(sequencer->greatest, record->time);
    raise_watermark(sequencer, greatest, time_subtract(greatest, record->time));
    item->time = MAX(record->time, sequencer->watermark);
    if (item->time == record->time)
        return true;
    record->flags |= RECORD_LATE;
    return sequencer->input->keeps_late || refuse_late(sequencer, record, error);
}

/* Most blocks need no decision, which their times alone can show. */
static bool take_uneventful(struct sequencer *sequencer, const struct parsed *parsed)
{
    const struct items *arrivals = &parsed->arrivals;
    int64_t greatest = sequencer->greatest;
    uint64_t disorder = 0;

    if (!sequencer->first_line || !arrivals->count ||
        arrivals->flags & (RECORD_BAD | RECORD_TWICE) ||
        parsed->zoneless != (sequencer->is_zoneless ? arrivals->count : 0) ||
        parsed->batch.items->time < sequencer->watermark)
        return false;
    for (size_t i = 0; i < arrivals->count; i++) {
        greatest = MAX(greatest, arrivals->at[i].time);
        disorder = MAX(disorder, (uint64_t)greatest - (uint64_t)arrivals->at[i].time);
    }
    if (disorder > (uint64_t)sequencer->input->options.max_delay)
        return false;
    sequencer->previous = arrivals->at[arrivals->count - 1].time;
    raise_watermark(sequencer, greatest, (int64_t)disorder);
    return true;
}

static void take_each(struct sequencer *sequencer, struct parsed *parsed, struct items *spare,
                      struct error *error)
{
    struct items *arrivals = &parsed->arrivals;
    bool has_changed = false;

    for (size_t i = 0; i < arrivals->count; i++) {
        struct item *item = &arrivals->at[i];
        int64_t time = item->time;

        if (!take_item(sequencer, item, error))
            arrivals->count = i;
        has_changed |= item->time != time;
        arrivals->flags |= item->record->flags;
    }
    if (has_changed || failed(error))
        batch_sort(&parsed->batch, arrivals, spare);
}

bool sequencer_take(struct sequencer *sequencer, struct parsed *parsed, struct items *spare,
                    struct error *error)
{
    if (!take_uneventful(sequencer, parsed))
        take_each(sequencer, parsed, spare, error);
    sequencer->counts->of[COUNT_READ] += parsed->arrivals.count + parsed->filtered;
    sequencer->counts->of[COUNT_FILTERED] += parsed->filtered;
    if (failed(&parsed->fault))
        fail(error, PLACE ": %s", sequencer->origin->name, parsed->fault_line,
             parsed->fault.message);
    return !failed(error);
}
