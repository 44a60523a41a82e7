/* For the modes in which each record waits a fixed time, its side's `reach`, for partners. */
#ifndef TJOIN_JOIN_TIMEOUT_H
#define TJOIN_JOIN_TIMEOUT_H

#include "join/mode.h"

struct timeout {
    struct joiner *joiner;
    int64_t reach[2]; /* how far after a record of each side its partners may be */
    bool is_instant[2];
    bool is_prompt; /* what is written on expiry has its place among the pairs */
    int64_t next;   /* no held record has an earlier deadline */
};

static inline struct timeout timeout_for(struct joiner *joiner)
{
    const struct join_options *options = joiner->options;

    return (struct timeout){
        .joiner = joiner,
        .reach = {options->upper, -options->lower},
        .is_instant = {options->upper <= 0 || options->is_right_first, options->lower > 0},
        .is_prompt = joiner_pads(joiner, LEFT) || joiner_pads(joiner, RIGHT) ||
                     joiner->unmatched[LEFT].padded,
        .next = TIME_MIN};
}

static inline int64_t timeout_deadline(const struct timeout *timeout, const struct record *record)
{
    return time_add(record->time, timeout->reach[record_side(record)]);
}

static inline bool timeout_is_within(const struct timeout *timeout, const struct record *a,
                                     const struct record *b)
{
    return b->time <= timeout_deadline(timeout, a) && a->time <= timeout_deadline(timeout, b);
}

ALWAYS_INLINE int64_t timeout_first_deadline(const struct timeout *timeout, enum side side)
{
    const struct entry *oldest = timeout->joiner->stores[side].oldest;

    return oldest ? time_add(oldest->record.time, timeout->reach[side]) : TIME_MAX;
}

/* Has the held records released whose time has run out by `now`, in that order, RIGHT's first. */
ALWAYS_INLINE void timeout_expire(struct timeout *timeout, int64_t now,
                                  void (*release)(struct joiner *joiner, struct entry *due))
{
    struct joiner *joiner = timeout->joiner;

    if (!is_past(timeout->next, now))
        return;
    int64_t left = timeout_first_deadline(timeout, LEFT),
            right = timeout_first_deadline(timeout, RIGHT);

    for (;;) {
        if (joiner->stores[RIGHT].oldest && right <= left && is_past(right, now)) {
            release(joiner, joiner->stores[RIGHT].oldest);
            right = timeout_first_deadline(timeout, RIGHT);
        } else if (joiner->stores[LEFT].oldest && is_past(left, now)) {
            release(joiner, joiner->stores[LEFT].oldest);
            left = timeout_first_deadline(timeout, LEFT);
        } else {
            break;
        }
    }
    timeout->next = MIN(left, right);
}

/* Whether nothing later can pair with the record. At equal times RIGHT comes first, so a LEFT has
 * met those of its own time already. */
static inline bool timeout_is_instant(const struct timeout *timeout, const struct record *record)
{
    return record->flags & RECORD_NO_KEY || timeout->is_instant[record_side(record)];
}

/* The oldest held record that `record` could pair with. Expiry before every record is a branch that
 * can't be predicted, so where nobody could tell, it waits for the batch's end or until it matters.
 */
ALWAYS_INLINE struct entry *timeout_first_partner(struct timeout *timeout,
                                                  const struct record *record,
                                                  void (*expire)(void *timeout, int64_t now))
{
    const struct store *others = &timeout->joiner->stores[other_side(record_side(record))];

    if ((timeout->is_prompt || timeout_is_instant(timeout, record)) && timeout->next < record->time)
        expire(timeout, record->time);

    struct entry *first = store_first(others, record);
    if (!first || timeout_deadline(timeout, &first->record) >= record->time)
        return first;
    expire(timeout, record->time);
    return store_first(others, record);
}

/* Holds the record, or settles it if nothing later can pair with it. Returns its entry, or NULL. */
static inline struct entry *timeout_hold(struct timeout *timeout, struct record *record)
{
    if (timeout_is_instant(timeout, record)) {
        joiner_settle(timeout->joiner, record);
        return NULL;
    }
    timeout->next = MIN(timeout->next, timeout_deadline(timeout, record));
    return joiner_hold(timeout->joiner, record);
}

#endif
