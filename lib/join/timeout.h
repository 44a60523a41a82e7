/* For the modes in which each record waits a fixed time, its side's `reach`, for partners. */
#ifndef TJOIN_JOIN_TIMEOUT_H
#define TJOIN_JOIN_TIMEOUT_H

#include "join/mode.h"

struct timeout {
    struct joiner *joiner;
    int64_t reach[2]; /* how far after a record of each side its partners may be */
    int64_t next;     /* no held record has an earlier deadline */
};

static inline struct timeout timeout_for(struct joiner *joiner)
{
    return (struct timeout){joiner, {joiner->options->upper, -joiner->options->lower}, TIME_MIN};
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

/* Holds the record, or settles it if nothing later can pair with it. Returns its entry, or NULL. */
static inline struct entry *timeout_hold(struct timeout *timeout, struct record *record)
{
    int64_t deadline = timeout_deadline(timeout, record);

    /* At equal times RIGHT comes first, so a LEFT has met those of its own time already. */
    if (record->flags & RECORD_NO_KEY || deadline < record->time ||
        (record_side(record) == LEFT &&
         (deadline == record->time || timeout->joiner->options->is_right_first))) {
        joiner_settle(timeout->joiner, record);
        return NULL;
    }
    timeout->next = MIN(timeout->next, deadline);
    return joiner_hold(timeout->joiner, record);
}

#endif
