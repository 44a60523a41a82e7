#include "stream/sequencer.h"

#include <stdlib.h>

#include "base/clock.h"
#include "value/duration.h"
#include "value/spread.h"

bool fail_mixed_zones(struct error *error, const char *zoneless_file, uint64_t zoneless_line,
                      const char *zoned_file, uint64_t zoned_line)
{
    return fail(error,
                PLACE ": this time has no zone, but the one at " PLACE
                      " is zoned or an epoch; name the zone with --timezone",
                zoneless_file, zoneless_line, zoned_file, zoned_line);
}

static bool check_spelling(struct sequencer *sequencer, const struct record *record)
{
    struct error *error = sequencer->error;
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

    if (sequencer->previous >= record->time + (later - record->time) / 2)
        record->time = later;
}

void sequencer_raise(struct sequencer *sequencer, int64_t watermark)
{
    sequencer->watermark = MAX(sequencer->watermark, watermark);
    sequencer->counts->watermark = MAX(sequencer->counts->watermark, watermark);
}

int64_t sequencer_progress(const struct sequencer *sequencer)
{
    return sequencer->input->options.max_delay == NO_DELAY ? sequencer->greatest
                                                           : sequencer->watermark;
}

static void raise_watermark(struct sequencer *sequencer, struct partition *partition,
                            int64_t greatest, int64_t disorder)
{
    struct counts *counts = sequencer->counts;

    counts->disorder = MAX(counts->disorder, disorder);
    if (greatest <= partition->greatest)
        return;
    partition->greatest = greatest;
    partition->watermark = time_subtract(greatest, sequencer->input->options.max_delay);
    sequencer->greatest = MAX(sequencer->greatest, greatest);
    sequencer_raise(sequencer, partitions_watermark(&sequencer->partitions));
}

static void emit(struct sequencer *sequencer, int64_t turn, struct record *record)
{
    if (failed(sequencer->error))
        return;
    if (input_is_foreign(sequencer->input, record) &&
        (record->flags & RECORD_EVENT || !input_crosses_keys(sequencer->input))) {
        sequencer->counts->of[COUNT_FILTERED]++;
        sequencer->has_changed = true;
        return;
    }
    if (sequencer->input->options.is_eager)
        turn = TIME_MIN; /* as it arrives */
    sequencer->has_changed |= turn != record->time;
    items_add(&sequencer->room->sequenced, turn, record);
}

static void emit_bad(struct sequencer *sequencer, struct record *record)
{
    struct text cause = record_key(record);

    if (!sequencer->input->keeps_bad)
        fail(sequencer->error, PLACE ": %.*s; --rejects FILE sets bad records aside",
             sequencer->origin->name, record_line(record), (int)cause.size, cause.data);
    emit(sequencer, sequencer->watermark, record);
}

static void emit_late(struct sequencer *sequencer, const struct partition *partition,
                      struct record *record, int64_t watermark)
{
    int64_t behind = time_subtract(watermark, record->time);

    if (!sequencer->input->keeps_late && !input_is_foreign(sequencer->input, record))
        fail(sequencer->error,
             PLACE ": late record: %s is %s behind the watermark%s keep late records with "
                   "--%s-late FILE, --late FILE or -d DIR",
             sequencer->origin->name, record_line(record), time_spell(record->time).string,
             duration_spell(behind).string,
             record->time < partition->watermark ? "; raise --max-delay, or"
                                                 : " that an earlier run or --idle-timeout set;",
             sequencer->input->side == LEFT ? "left" : "right");
    record->flags |= RECORD_LATE;
    emit(sequencer, sequencer->watermark, record);
}

static void emit_timed(struct sequencer *sequencer, struct partition *partition,
                       struct record *record)
{
    int64_t watermark = MAX(partition->watermark, sequencer->watermark);
    int64_t disorder =
        record->time < partition->greatest ? time_subtract(partition->greatest, record->time) : 0;

    if (sequencer->counts->disorders)
        spread_add(sequencer->counts->disorders, disorder);
    if (record->time < watermark && record->time >= partition->watermark &&
        sequencer->input->options.has_versions &&
        sequencer->input->options.idle_timeout != TIME_MAX) {
        sequencer->has_changed = true;
        record->time = watermark; /* it takes effect from now on */
    }
    if (record->time < watermark)
        emit_late(sequencer, partition, record, watermark);
    else
        emit(sequencer, record->time, record);
    if (!failed(sequencer->error))
        raise_watermark(sequencer, partition, record->time, disorder);
}

static bool is_jump(const struct sequencer *sequencer, int64_t time, int64_t from)
{
    return time > time_add(from, sequencer->input->options.max_jump);
}

/* `next` is the time of the record after it. */
static void judge_suspect(struct sequencer *sequencer, struct partition *partition, int64_t next)
{
    const struct record *suspect = (const void *)partition->suspect.data;
    struct arena *arena = &sequencer->batch->arena;

    if (!partition->suspect.size)
        return;
    partition->suspect.size = 0;
    sequencer->has_changed = true;
    if (!is_jump(sequencer, suspect->time, next)) {
        emit_timed(sequencer, partition, record_copy(arena, suspect));
        return;
    }
    char *cause = xprintf("time %s is more than --max-jump ahead of the records around it",
                          time_spell(suspect->time).string);
    emit_bad(sequencer,
             record_make(arena, &(struct draft){.time = TIME_MIN,
                                                .place = suspect->place,
                                                .flags = RECORD_BAD | record_side(suspect),
                                                .raw = record_raw(suspect),
                                                .key = text_of(cause)}));
    free(cause);
}

struct text record_partition(const struct record *record, const struct input *input)
{
    if (input->partition_slot == NO_SLOT)
        return TEXT("");
    return value_text(record_value(record, (size_t)input->partition_slot));
}

static void take_timed(struct sequencer *sequencer, struct record *record)
{
    struct partitions *partitions = &sequencer->partitions;
    struct partition *partition =
        partitions_find(partitions, record_partition(record, sequencer->input));

    if (partitions->expected && partitions->count > partitions->expected)
        fail(sequencer->error, PLACE ": there are more than %zu partitions; raise --partitions",
             sequencer->origin->name, record_line(record), partitions->expected);
    if (record->flags & RECORD_TWICE) {
        choose_reading(sequencer, record);
        sequencer->has_changed = true;
    }
    partition->heard_at = sequencer->listened;
    sequencer->previous = record->time;
    if (sequencer->unique && unique_was_taken(sequencer->unique, record)) {
        sequencer->counts->of[COUNT_FILTERED]++;
        sequencer->has_changed = true;
        return;
    }
    judge_suspect(sequencer, partition, record->time);
    if (is_jump(sequencer, record->time, partition->greatest)) {
        buffer_add(&partition->suspect, record, record->size);
        sequencer->has_changed = true;
    } else {
        emit_timed(sequencer, partition, record);
    }
}

/* Most blocks need no decision, which their times alone can show. */
static bool take_uneventful(struct sequencer *sequencer, const struct parsed *parsed)
{
    const struct input *input = sequencer->input;
    const struct items *arrivals = &parsed->arrivals;

    if (input->options.is_timed_now || input->options.is_eager || input->options.shard_count)
        return false;
    if (!input_has_time(input))
        return !(arrivals->flags & RECORD_BAD);
    if (!sequencer->first_line || !arrivals->count ||
        arrivals->flags & (RECORD_BAD | RECORD_TWICE) || input->partition_slot != NO_SLOT ||
        sequencer->unique || sequencer->counts->disorders || input->options.max_jump != TIME_MAX ||
        parsed->zoneless != (sequencer->is_zoneless ? arrivals->count : 0) ||
        parsed->batch.items->time < sequencer->watermark)
        return false;

    struct partition *only = partitions_find(&sequencer->partitions, TEXT(""));
    int64_t least = parsed->batch.items->time,
            greatest = parsed->batch.items[arrivals->count - 1].time;
    uint64_t disorder =
        MAX(parsed->disorder, (uint64_t)MAX(only->greatest, least) - (uint64_t)least);

    if (disorder > (uint64_t)input->options.max_delay)
        return false;
    sequencer->previous = arrivals->at[arrivals->count - 1].time;
    raise_watermark(sequencer, only, greatest, (int64_t)disorder);
    return true;
}

static void begin_batch(struct sequencer *sequencer, struct batch *batch)
{
    sequencer->batch = batch;
    sequencer->has_changed = false;
    sequencer->room->sequenced.count = sequencer->room->sequenced.flags = 0;
}

static void end_batch(struct sequencer *sequencer)
{
    if (sequencer->has_changed || failed(sequencer->error))
        batch_sort(sequencer->batch, &sequencer->room->sequenced, &sequencer->room->spare);
    sequencer->batch->flags = sequencer->room->sequenced.flags;
}

static void stamp(struct sequencer *sequencer, struct record *record, int64_t now)
{
    sequencer_raise(sequencer, now); /* the clock may be set back, but time must not go back */
    record->time = sequencer->previous = sequencer->watermark;
    sequencer->has_changed = true;
    emit(sequencer, record->time, record);
}

/* The flags are at a record's start, and a partition's name is at its end, just before the next. */
ALWAYS_INLINE void prefetch_ends(const struct item *items, size_t index, size_t count)
{
    enum { AHEAD = 12 };

    if (index + AHEAD < count)
        prefetch_head((const char *)items[index + AHEAD].record - 48, TO_READ);
}

static void take_each(struct sequencer *sequencer, struct parsed *parsed)
{
    int64_t now = sequencer->input->options.is_timed_now ? clock_read(CLOCK_REALTIME) : 0;

    begin_batch(sequencer, &parsed->batch);
    for (size_t i = 0; i < parsed->arrivals.count && !failed(sequencer->error); i++) {
        struct record *record = parsed->arrivals.at[i].record;

        prefetch_ends(parsed->arrivals.at, i, parsed->arrivals.count);
        if (record->flags & RECORD_BAD)
            emit_bad(sequencer, record);
        else if (!input_has_time(sequencer->input))
            emit(sequencer, record->time, record);
        else if (now)
            stamp(sequencer, record, now);
        else if (check_spelling(sequencer, record))
            take_timed(sequencer, record);
    }
    end_batch(sequencer);
}

void sequencer_take(struct sequencer *sequencer, struct parsed *parsed)
{
    const struct input_options *options = &sequencer->input->options;

    if (!take_uneventful(sequencer, parsed))
        take_each(sequencer, parsed);
    if (options->partition && options->idle_timeout != TIME_MAX && sequencer->listened)
        sequencer_raise(sequencer,
                        partitions_active_watermark(&sequencer->partitions,
                                                    sequencer->listened - options->idle_timeout));
    sequencer->counts->of[COUNT_READ] += parsed->arrivals.count + parsed->filtered;
    sequencer->counts->of[COUNT_FILTERED] += parsed->filtered;
    if (failed(&parsed->fault))
        fail(sequencer->error, PLACE ": %s", sequencer->origin->name, parsed->fault_line,
             parsed->fault.message);
}

void sequencer_finish(struct sequencer *sequencer, struct batch *batch)
{
    begin_batch(sequencer, batch);
    for (size_t i = 0; i < sequencer->partitions.count; i++)
        judge_suspect(sequencer, sequencer->partitions.at[i], TIME_MAX);
    end_batch(sequencer);
}
