/* For modes whose records are not due in the order they were stored: a queue of held records by a
 * time of the mode's choosing, and then in the order added. A record may be removed while it is
 * queued, but the agenda must be made anew after a store is compacted. Start it zeroed. */
#ifndef TJOIN_JOIN_AGENDA_H
#define TJOIN_JOIN_AGENDA_H

#include "base/heap.h"
#include "join/mode.h"

/* Positions that came in order, in a ring. */
struct lane {
    struct position *at;
    size_t first;
    size_t count;
    size_t capacity;
};

/* A position's order is its turn, then the side, then the handle. */
struct agenda {
    struct lane soon;
    struct heap heap;
    struct lane last;
    struct position next; /* the least of all */
    size_t count;
    uint64_t turns;
};

void agenda_free(struct agenda *agenda);
void agenda_clear(struct agenda *agenda);
void agenda_add(struct agenda *agenda, int64_t time, const struct entry *entry);

/* Returns the first, or NULL if that has been removed from the two sides' stores. */
struct entry *agenda_take(struct agenda *agenda, const struct store *stores);

/* TIME_MAX if it is empty. */
static inline int64_t agenda_next(const struct agenda *agenda)
{
    return agenda->count ? agenda->next.time : TIME_MAX;
}

static inline bool is_due(const struct agenda *agenda, int64_t now)
{
    return agenda->count && is_past(agenda->next.time, now);
}

/* Whether it is mostly of removed records, or its turns are running out. */
static inline bool agenda_is_stale(const struct agenda *agenda, const struct store *stores)
{
    return agenda->count > 4 * (stores[LEFT].count + stores[RIGHT].count) + 1024 ||
           agenda->turns >> 30 > agenda->count >> 30;
}

#endif
