/* `reconcile --prefer nearest`: pairs are made in order of rising distance, those that pass
 * --compare before those that don't, and among equals the older first.
 *
 * Two records that are each other's best are such a pair, once it is too late for either to get a
 * better one. Each held record is woken when that could first be so. If its best partner prefers
 * another, the preferences are followed, each better than the last, to a pair that is mutual. */
#include <stdlib.h>

#include "join/agenda.h"
#include "join/timeout.h"

struct nearest {
    struct timeout timeout;
    struct joiner *joiner;
    struct agenda agenda;
};

struct choice {
    struct entry *partner;
    bool is_equal; /* it passes --compare */
    int64_t distance;
};

static void schedule_all(struct nearest *self)
{
    agenda_clear(&self->agenda);
    for (const struct store *store = self->joiner->stores; store <= &self->joiner->stores[RIGHT];
         store++)
        for (const struct entry *entry = store->oldest; entry; entry = store_after(store, entry))
            agenda_add(&self->agenda, entry->record.time, entry);
}

static void *open_nearest(struct joiner *joiner)
{
    struct nearest *self = xmalloc(sizeof *self);

    *self = (struct nearest){.timeout = timeout_for(joiner), .joiner = joiner};
    schedule_all(self);
    return self;
}

static void close_nearest(void *state)
{
    agenda_free(&((struct nearest *)state)->agenda);
    free(state);
}

static int64_t distance_between(const struct record *a, const struct record *b)
{
    return llabs(time_subtract(a->time, b->time));
}

static void consider(struct nearest *self, const struct record *record, struct entry *candidate,
                     struct choice *best)
{
    struct joiner *joiner = self->joiner;
    const struct table *log = &joiner->stores[record_side(&candidate->record)].table;
    int64_t distance = distance_between(record, &candidate->record);
    bool is_nearer =
        !best->partner || distance < best->distance ||
        (distance == best->distance && table_is_older(log, candidate->self, best->partner->self));

    if ((best->is_equal && !is_nearer) ||
        !timeout_is_within(&self->timeout, record, &candidate->record) ||
        !joiner_accepts(joiner, record, &candidate->record))
        return;
    bool is_equal = joiner_compares(joiner, record, &candidate->record);
    if (is_equal > best->is_equal || (is_equal == best->is_equal && is_nearer))
        *best = (struct choice){candidate, is_equal, distance};
}

/* Searches from both ends of the list at once, until what is between can't be better. */
static struct choice best_for(struct nearest *self, const struct entry *entry)
{
    const struct record *record = &entry->record;
    const struct store *others = &self->joiner->stores[other_side(record_side(record))];
    struct entry *older = store_first(others, record), *newer = store_newest(others, record);
    struct choice best = {0};

    for (; older; older = store_next(others, older), newer = store_previous(others, newer)) {
        int64_t least = MAX(time_subtract(older->record.time, record->time),
                            time_subtract(record->time, newer->record.time));

        if (best.is_equal && (MAX(least, 0) > best.distance ||
                              (MAX(least, 0) == best.distance &&
                               table_is_older(&others->table, best.partner->self, older->self))))
            break;
        consider(self, record, older, &best);
        if (older != newer)
            consider(self, record, newer, &best);
        if (older == newer || older->next == newer->self)
            break;
    }
    return best;
}

/* The last time at which a better partner could come for this record. */
static int64_t safe_after(const struct nearest *self, const struct record *record,
                          struct choice choice)
{
    int64_t deadline = MAX(timeout_deadline(&self->timeout, record), record->time);

    return choice.is_equal ? MIN(deadline, time_add(record->time, choice.distance)) : deadline;
}

/* Makes the next pair on the way to the entry's own, if it can by `now`. Returns when to try again.
 */
static int64_t make_pair(struct nearest *self, struct entry *entry, struct choice choice,
                         int64_t now)
{
    for (struct choice back; (back = best_for(self, choice.partner)).partner != entry;
         choice = back) {
        if (!back.partner) /* a condition has failed */
            return TIME_MAX;
        entry = choice.partner;
    }

    int64_t safe = MAX(safe_after(self, &entry->record, choice),
                       safe_after(self, &choice.partner->record, choice));
    if (safe > now)
        return safe;
    (choice.is_equal ? joiner_pair : joiner_mismatch)(self->joiner, &entry->record,
                                                      &choice.partner->record);
    joiner_release(self->joiner, entry);
    joiner_release(self->joiner, choice.partner);
    return now;
}

static void wake(struct nearest *self, struct entry *entry, int64_t now)
{
    struct choice choice = best_for(self, entry);
    int64_t deadline = timeout_deadline(&self->timeout, &entry->record);
    struct entry copy = *entry; /* enough of it for the agenda, should it be paired */

    if (choice.partner) {
        /* Its own pair can't be sooner, unless with a record yet to come, which will see to it. */
        int64_t safe = safe_after(self, &entry->record, choice);

        agenda_add(&self->agenda, safe > now ? safe : make_pair(self, entry, choice, now), &copy);
    } else if (deadline > now) {
        agenda_add(&self->agenda, deadline, entry);
    } else {
        joiner_release(self->joiner, entry);
    }
}

static void advance(void *state, int64_t now)
{
    struct nearest *self = state;
    struct store *stores = self->joiner->stores;

    while (is_due(&self->agenda, now)) {
        int64_t time = agenda_next(&self->agenda);
        struct entry *entry = agenda_take(&self->agenda, stores);

        if (entry)
            wake(self, entry, time);
    }
}

static void take(void *state, const struct item *item, const struct item *end)
{
    struct nearest *self = state;
    struct store *stores = self->joiner->stores;

    for (; item < end; item++) {
        joiner_prefetch(self->joiner, item, end);
        advance(self, item->time);
        if (store_compact(&stores[LEFT]) + store_compact(&stores[RIGHT]) ||
            agenda_is_stale(&self->agenda, stores))
            schedule_all(self);
        agenda_add(&self->agenda, item->time, joiner_hold(self->joiner, item->record));
    }
}

const struct mode nearest_mode = {
    .open = open_nearest, .close = close_nearest, .take = take, .advance = advance};
