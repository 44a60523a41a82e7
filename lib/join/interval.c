/* Pairs all records of a key whose times are within bounds of each other. `regular` is this with
 * infinite bounds.
 *
 * Once all whose deadline a record has passed are released, its partners are a
 * prefix of its key's list on the other side, up to its own deadline; it pairs with those, and is
 * held for the ones to come.
 *
 * A semi or anti join writes no pairs, so it must not walk them all either. Every record marks a
 * prefix, so the note of a key's oldest entry can say how far the marks go. */
#include <stdlib.h>

#include "join/timeout.h"

enum { LOOK_AHEAD = 8 };

static void *open_interval(struct joiner *joiner)
{
    struct timeout *timeout = xmalloc(sizeof *timeout);

    *timeout = timeout_for(joiner);
    return timeout;
}

ALWAYS_INLINE void release(struct joiner *joiner, struct entry *due)
{
    if (due->note && due->note != due->self)
        store_at(&joiner->stores[record_side(&due->record)], due->next)->note = due->note;
    joiner_release(joiner, due);
}

static void expire(void *state, int64_t now)
{
    struct timeout *timeout = state;

    timeout_expire(timeout, now, release);
}

static void pair_up_to(struct joiner *joiner, struct record *record, struct entry *partner,
                       int64_t latest)
{
    const struct store *others = &joiner->stores[other_side(record_side(record))];

    for (; partner && partner->record.time <= latest; partner = store_next(others, partner))
        joiner_try_pair(joiner, record, &partner->record);
}

static void mark_up_to(struct joiner *joiner, struct record *record, struct entry *oldest,
                       int64_t latest)
{
    const struct store *others = &joiner->stores[other_side(record_side(record))];
    struct entry *partner = oldest->note ? store_at(others, oldest->note) : oldest;

    for (; partner && partner->record.time <= latest; partner = store_next(others, partner)) {
        joiner_match(joiner, &partner->record);
        joiner_match(joiner, record);
        oldest->note = partner->self;
    }
}

/* Whether the batch shows that no partner for the item comes in time. */
ALWAYS_INLINE bool has_no_more_partners(const struct item *item, const struct item *end,
                                        int64_t deadline)
{
    const struct record *record = item->record;

    if (end - item <= LOOK_AHEAD || item[LOOK_AHEAD].time <= deadline)
        return false;
    /* The first two whatever their times: how many there are is hard to predict. */
    bool has_key = (item[1].record->hash == record->hash) | (item[2].record->hash == record->hash);
    for (item += 3; item->time <= deadline; item++)
        has_key |= item->record->hash == record->hash;
    return !has_key;
}

static void take(void *state, const struct item *item, const struct item *end)
{
    struct timeout *timeout = state;
    struct joiner *joiner = timeout->joiner;

    for (; item < end; item++) {
        struct record *record = item->record;
        int64_t deadline = timeout_deadline(timeout, record);

        joiner_prefetch(joiner, item, end);

        struct entry *oldest = timeout_first_partner(timeout, record, expire);
        if (oldest && (joiner_writes_pairs(joiner) || joiner->on))
            pair_up_to(joiner, record, oldest, deadline);
        else if (oldest)
            mark_up_to(joiner, record, oldest, deadline);
        /* One that is written as unmatched must wait its turn for that. */
        if (has_no_more_partners(item, end, deadline) &&
            (record->flags & RECORD_MATCHED || !joiner->writes_unmatched[record_side(record)]))
            joiner_settle(joiner, record);
        else
            timeout_hold(timeout, record);
    }
}

const struct mode interval_mode = {
    .open = open_interval, .close = free, .take = take, .advance = expire};
