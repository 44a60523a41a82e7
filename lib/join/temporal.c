/* Pairs each LEFT record with one version of its key: the one behind it, the one ahead, or the
 * nearer.
 *
 * RIGHT's store holds, for each key, only the versions that a LEFT record could still want. A LEFT
 * record waits for as long as a version ahead could be the better one. The next version of its key
 * decides all that wait, so the one behind them is still held when they are decided. */
#include <stdlib.h>

#include "join/agenda.h"

struct temporal {
    struct joiner *joiner;
    const struct temporal_options *options;
    int64_t lifetime;        /* of a version */
    struct agenda deadlines; /* of waiting records */
};

/* The version at or before the record that the direction allows, or NULL. */
static struct entry *version_behind(const struct temporal *self, const struct record *record)
{
    const struct store *versions = &self->joiner->stores[RIGHT];
    struct entry *version = store_newest(versions, record);
    int64_t reach = self->options->direction == DIRECTION_FORWARD ? 0 : self->options->tolerance;

    if (version && self->options->is_strict && version->record.time == record->time)
        version = store_previous(versions, version);
    return version && record->time <= time_add(version->record.time, reach) ? version : NULL;
}

/* The last time at which a version would be better than `behind`. Ties go backward. */
static int64_t deadline_of(const struct temporal *self, const struct record *record,
                           const struct entry *behind)
{
    if (!behind)
        return time_add(record->time, self->options->tolerance);
    return time_add(record->time, time_subtract(record->time, behind->record.time) - 1);
}

static void schedule(struct temporal *self, const struct entry *entry)
{
    int64_t deadline = deadline_of(self, &entry->record, version_behind(self, &entry->record));

    agenda_add(&self->deadlines, deadline, entry);
}

static void schedule_all(struct temporal *self)
{
    const struct store *waiting = &self->joiner->stores[LEFT];

    agenda_clear(&self->deadlines);
    for (const struct entry *entry = waiting->oldest; entry; entry = store_after(waiting, entry))
        schedule(self, entry);
}

static void *open_temporal(struct joiner *joiner)
{
    const struct temporal_options *options = &joiner->options->temporal;
    const int64_t lifetimes[] = {[DIRECTION_BACKWARD] = options->tolerance,
                                 [DIRECTION_FORWARD] = 0,
                                 [DIRECTION_NEAREST] =
                                     time_add(options->tolerance, options->tolerance)};
    struct temporal *self = xmalloc(sizeof *self);

    *self = (struct temporal){
        .joiner = joiner, .options = options, .lifetime = lifetimes[options->direction]};
    schedule_all(self);
    return self;
}

static void close_temporal(void *state)
{
    agenda_free(&((struct temporal *)state)->deadlines);
    free(state);
}

static void try_version(struct joiner *joiner, struct record *record, struct record *version)
{
    if (!(version->flags & RECORD_TOMBSTONE))
        joiner_try_pair(joiner, record, version);
}

static void end_waiting(struct temporal *self)
{
    struct entry *entry = agenda_take(&self->deadlines, self->joiner->stores);

    if (!entry)
        return;
    struct entry *behind = version_behind(self, &entry->record);
    if (behind)
        try_version(self->joiner, &entry->record, &behind->record);
    joiner_release(self->joiner, entry);
}

static void advance(void *state, int64_t now)
{
    struct temporal *self = state;

    for (;;) {
        struct entry *version = self->joiner->stores[RIGHT].oldest;
        int64_t expiry = version ? time_add(version->record.time, self->lifetime) : TIME_MAX;

        if (agenda_next(&self->deadlines) <= expiry && is_due(&self->deadlines, now))
            end_waiting(self);
        else if (version && is_past(expiry, now))
            joiner_release(self->joiner, version);
        else
            return;
    }
}

static void take_left(struct temporal *self, struct record *record)
{
    struct entry *behind = version_behind(self, record);

    if (self->options->direction != DIRECTION_BACKWARD && !(record->flags & RECORD_NO_KEY) &&
        deadline_of(self, record, behind) > record->time) {
        schedule(self, joiner_hold(self->joiner, record));
        return;
    }
    if (behind)
        try_version(self->joiner, record, &behind->record);
    joiner_settle(self->joiner, record);
}

static void decide_waiting(struct temporal *self, struct record *version)
{
    struct store *waiting = &self->joiner->stores[LEFT];

    for (struct entry *entry = store_first(waiting, version), *next; entry; entry = next) {
        next = store_next(waiting, entry);
        try_version(self->joiner, &entry->record, version);
        joiner_release(self->joiner, entry);
    }
    if (store_compact(waiting) || agenda_is_stale(&self->deadlines, self->joiner->stores))
        schedule_all(self);
}

/* Of versions with one time, the last counts; looking forward, the first. */
static void drop_outdated(struct temporal *self, struct entry *newest)
{
    struct store *versions = &self->joiner->stores[RIGHT];
    struct entry *previous = store_previous(versions, newest);

    if (!previous)
        return;
    bool is_tied = previous->record.time == newest->record.time;
    struct entry *outdated = previous;
    if (self->options->direction == DIRECTION_FORWARD)
        outdated = is_tied ? newest : previous;
    else if (self->options->is_strict && !is_tied)
        outdated = store_previous(versions, previous);
    if (outdated)
        joiner_release(self->joiner, outdated);
    store_compact(versions);
}

/* Where a key has just one version and that never expires, its place in the log does not matter. */
static bool replace_in_place(struct temporal *self, const struct record *version)
{
    struct entry *current = store_newest(&self->joiner->stores[RIGHT], version);

    if (!current || version->flags & RECORD_TOMBSTONE || !store_can_overwrite(current, version))
        return false;
    joiner_settle(self->joiner, &current->record);
    store_overwrite(current, version);
    return true;
}

static void take_version(struct temporal *self, struct record *version)
{
    if (version->flags & RECORD_NO_KEY) {
        joiner_settle(self->joiner, version);
        return;
    }
    if (self->options->direction != DIRECTION_BACKWARD)
        decide_waiting(self, version);

    struct entry *entry = joiner_hold(self->joiner, version);
    /* With nothing behind it to hide, a tombstone need not stay. */
    bool is_spent = version->flags & RECORD_TOMBSTONE && !self->options->is_strict &&
                    self->options->direction == DIRECTION_BACKWARD;
    drop_outdated(self, entry);
    if (is_spent)
        joiner_release(self->joiner, store_newest(&self->joiner->stores[RIGHT], version));
}

static void take(void *state, const struct item *item, const struct item *end)
{
    struct temporal *self = state;
    bool has_deadlines =
        self->lifetime != TIME_MAX || self->options->direction != DIRECTION_BACKWARD;

    for (; item < end; item++) {
        joiner_prefetch(self->joiner, item, end);
        if (has_deadlines)
            advance(self, item->time);
        if (record_side(item->record) == LEFT)
            take_left(self, item->record);
        else if (has_deadlines || self->options->is_strict || !replace_in_place(self, item->record))
            take_version(self, item->record);
    }
}

const struct mode temporal_mode = {
    .open = open_temporal, .close = close_temporal, .take = take, .advance = advance};
