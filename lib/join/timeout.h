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

/* The held record whose time ran out first, if any has by `now`. */
static inline struct entry *timeout_due(struct timeout *timeout, int64_t now)
{
    if (!is_past(timeout->next, now))
        return NULL;
    struct entry *left = timeout->joiner->stores[LEFT].oldest;
    struct entry *right = timeout->joiner->stores[RIGHT].oldest;
    int64_t left_deadline = left ? timeout_deadline(timeout, &left->record) : TIME_MAX;
    int64_t right_deadline = right ? timeout_deadline(timeout, &right->record) : TIME_MAX;

    timeout->next = MIN(left_deadline, right_deadline);
    if (!is_past(timeout->next, now))
        return NULL;
    return right && right_deadline <= left_deadline ? right : left;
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
