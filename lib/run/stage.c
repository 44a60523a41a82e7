#include "run/stage.h"

#include <stdlib.h>

#include "run/link.h"

void stage_init(struct stage *stage, const struct stage_plan *plan, struct budget *budget,
                struct swap *swap, struct error *error)
{
    struct joiner *joiner = &stage->joiner;

    stage->plan = plan;
    *joiner = (struct joiner){
        .options = &plan->join, .error = error, .clock = TIME_MIN, .stopped_at = TIME_MAX};
    joiner->counts[LEFT].watermark = joiner->counts[RIGHT].watermark = TIME_MIN;
    for (int side = LEFT; side <= RIGHT && plan->join.mode == &inspect_mode; side++)
        joiner->counts[side].disorders = xcalloc(1, sizeof(struct spread));
    for (size_t i = 0; i < STORE_COUNT; i++) {
        store_init(&joiner->stores[i], budget);
        joiner->stores[i].table.swap = swap;
    }
    stage->merge.is_eager = plan->join.mode == &eager_mode;
}

void stage_start(struct stage *stage)
{
    struct joiner *joiner = &stage->joiner;

    for (int side = LEFT; side <= RIGHT; side++)
        joiner->writes_unmatched[side] = joiner->unmatched[side].as_read ||
                                         joiner->unmatched[side].padded ||
                                         joiner_pads(joiner, side);
    if (stage->plan->join.mode->open)
        stage->mode_state = stage->plan->join.mode->open(&stage->joiner);
}

void stage_free(struct stage *stage)
{
    if (stage->mode_state)
        stage->plan->join.mode->close(stage->mode_state);
    scope_free(&stage->joiner.scope);
    for (size_t i = 0; i < STORE_COUNT; i++)
        store_free(&stage->joiner.stores[i]);
    free(stage->joiner.counts[LEFT].disorders);
    free(stage->joiner.counts[RIGHT].disorders);
    merge_free(&stage->merge);
    shape_free(&stage->row_shape);
    shape_free(&stage->side_shapes[LEFT]);
    shape_free(&stage->side_shapes[RIGHT]);
    for (size_t i = 0; i < stage->named_count; i++)
        shape_free(&stage->named_shapes[i]);
    free(stage->named_shapes);
}

static void check_zone(struct stage *stage, const struct sequencer *file)
{
    const struct sequencer *first = *stage->first_timed;

    if (!file->first_line)
        return;
    if (!first) {
        *stage->first_timed = file;
    } else if (first->is_zoneless != file->is_zoneless) {
        const struct sequencer *zoneless = file->is_zoneless ? file : first;
        const struct sequencer *zoned = file->is_zoneless ? first : file;

        fail_mixed_zones(stage->joiner.error, zoneless->origin->name, zoneless->first_line,
                         zoned->origin->name, zoned->first_line);
    }
}

/* Time can't start to move until every file has shown its first time. */
static void check_zones(struct stage *stage)
{
    size_t timed_files = stage->joiner.scope.type.intakes->context->timed_files;

    if (stage->zones_checked == timed_files ||
        (merge_slowest(&stage->merge)->bound == TIME_MIN && !stage->merge.is_eager))
        return;
    stage->zones_checked = timed_files;
    for (int side = LEFT; side <= RIGHT; side++)
        for (size_t i = 0; stage->intakes[side] && i < stage->intakes[side]->feed_count; i++)
            check_zone(stage, &stage->intakes[side]->feeds[i].sequencer);
}

static void advance(struct stage *stage, int64_t now)
{
    if (now > stage->joiner.clock) {
        stage->joiner.clock = now;
        if (stage->plan->join.mode->advance)
            stage->plan->join.mode->advance(stage->mode_state, now);
    }
}

void stage_write_event(struct stage *stage, const struct record *record)
{
    struct joiner *joiner = &stage->joiner;
    enum side side = record_side(record);
    struct sink *rejects = record->flags & RECORD_ROW ? stage->earlier_rejects : stage->rejects;

    if (stage->plan->join.mode->observe)
        stage->plan->join.mode->observe(stage->mode_state, record);
    if (record->flags & RECORD_LATE) {
        joiner->counts[side].of[COUNT_LATE]++;
        joiner_divert(joiner, &stage->late[side], record);
    } else if (!failed(joiner->error)) {
        joiner->counts[side].of[COUNT_REJECTED] += !(record->flags & RECORD_ROW);
        if (rejects)
            rejects->write(rejects, &(struct row){.parts = {record}});
    }
}

static void take_records(struct stage *stage, const struct item *start, const struct item *end)
{
    struct swap *swap = stage->joiner.stores->table.swap;
    ptrdiff_t slice = swap_is_in_use(swap) ? SWAP_SLICE : end - start;

    for (const struct item *item = start; item < end; item += MIN(slice, end - item)) {
        stage->plan->join.mode->take(stage->mode_state, item, item + MIN(slice, end - item));
        swap_trim(swap);
    }
}

/* Foreign rules with an id go on to the mode. */
static bool is_repeat_or_foreign(const struct intake *intake, const struct record *record)
{
    return unique_is_repeat(intake->unique, record) ||
           (!intake->input.options.rule_id && input_is_foreign(&intake->input, record));
}

void stage_drop_repeats(struct stage *stage, struct items *items)
{
    struct unique *uniques[2];
    size_t kept = 0;

    for (int side = LEFT; side <= RIGHT; side++)
        uniques[side] = stage->intakes[side] ? stage->intakes[side]->unique : NULL;
    if (!uniques[LEFT] && !uniques[RIGHT])
        return;
    for (size_t i = 0; i < items->count; i++) {
        const struct record *record = items->at[i].record;
        enum side side = record_side(record);

        if (uniques[side] && !(record->flags & RECORD_EVENT) &&
            is_repeat_or_foreign(stage->intakes[side], record))
            stage->joiner.counts[side].of[COUNT_FILTERED]++;
        else
            items->at[kept++] = items->at[i];
    }
    items->count = kept;
}

static void take_items(struct stage *stage, struct items *items)
{
    int64_t last = items->at[items->count - 1].time;

    joiner_prefetch_first(&stage->joiner, items->at, items->count);
    stage_drop_repeats(stage, items);

    const struct item *start = items->at, *end = start + items->count;

    for (const struct item *item = start; items->flags & RECORD_EVENT && item < end; item++) {
        if (item->record->flags & RECORD_EVENT) {
            take_records(stage, start, item);
            advance(stage, item->time);
            stage_write_event(stage, item->record);
            start = item + 1;
        }
    }
    take_records(stage, start, end);
    stage->peak_state_bytes =
        MAX(stage->peak_state_bytes,
            stage->joiner.stores[LEFT].live_bytes + stage->joiner.stores[RIGHT].live_bytes);
    advance(stage, last);
}

/* A followed table never ends, but is of no use once LEFT has. */
static bool has_outlived_left(const struct stage *stage, const struct feed *slowest)
{
    const struct intake *left = stage->intakes[LEFT];

    return slowest->bound == BEFORE_THE_END && slowest->is_idle &&
           stage->plan->join.ends_with_left &&
           (left ? left->ended_count == left->feed_count
                 : link_feed(stage->link)->bound == TIME_MAX);
}

int64_t stage_earliest(const struct stage *stage)
{
    const struct mode *mode = stage->plan->join.mode;
    int64_t earliest = joiner_earliest(&stage->joiner);

    return mode->earliest ? mode->earliest(stage->mode_state, earliest) : earliest;
}

/* The next run of a series reads an input with no time afresh. */
static void settle_timeless(struct stage *stage)
{
    for (int side = LEFT; side <= RIGHT; side++)
        for (struct entry *entry;
             (entry = stage->joiner.stores[side].oldest) && entry->record.time == TIME_MIN;)
            joiner_release(&stage->joiner, entry);
}

enum progress stage_step(struct stage *stage)
{
    struct error *error = stage->joiner.error;

    if (stage->has_finished)
        return FINISHED;
    check_zones(stage);
    struct items *items = merge_release(&stage->merge);
    if (items->count) {
        take_items(stage, items);
        return failed(error) ? STOPPED : PROGRESSED;
    }

    struct feed *slowest = merge_slowest(&stage->merge);
    int64_t now = has_outlived_left(stage, slowest) ? TIME_MAX : slowest->bound;
    advance(stage, now);
    if (failed(error))
        return STOPPED;
    if (now == TIME_MAX)
        return FINISHED;

    enum progress progress = slowest->pull(slowest, error);
    if (progress == FINISHED)
        progress = merge_pull_rest(&stage->merge, error);
    if (progress == FINISHED)
        settle_timeless(stage);
    stage->has_finished = progress == FINISHED;
    return progress;
}
