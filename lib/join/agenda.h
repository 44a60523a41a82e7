/* For modes whose records are not due in the order they were stored: a queue of held records by a
 * time of the mode's choosing, and then in the order added. A record may be removed while it is
 * queued, but the agenda must be made anew after a store is compacted. Start it zeroed. */
#ifndef TJOIN_JOIN_AGENDA_H
#define TJOIN_JOIN_AGENDA_H

#include <stdlib.h>

#include "base/heap.h"
#include "join/mode.h"

/* A node's order is its turn, then the side, then the handle. */
struct agenda {
    struct heap heap;
    uint64_t turns;
};

static inline void agenda_free(struct agenda *agenda)
{
    free(agenda->heap.at);
}

static inline void agenda_clear(struct agenda *agenda)
{
    agenda->heap.count = agenda->turns = 0;
}

static inline void agenda_add(struct agenda *agenda, int64_t time, const struct entry *entry)
{
    uint64_t order = (agenda->turns++ << 1 | record_side(&entry->record)) << 32 | entry->self;

    heap_push(&agenda->heap, (struct position){time, order}, NULL);
}

/* TIME_MAX if it is empty. */
static inline int64_t agenda_next(const struct agenda *agenda)
{
    return agenda->heap.count ? agenda->heap.at->position.time : TIME_MAX;
}

static inline bool is_due(const struct agenda *agenda, int64_t now)
{
    return agenda->heap.count && is_past(agenda_next(agenda), now);
}

/* Returns the first, or NULL if that has been removed from the two sides' stores. */
static inline struct entry *agenda_take(struct agenda *agenda, const struct store *stores)
{
    uint64_t order = agenda->heap.at->position.order;

    heap_pop(&agenda->heap);
    return store_if_present(&stores[order >> 32 & 1], (handle)order);
}

/* Whether it is mostly of removed records, or its turns are running out. */
static inline bool agenda_is_stale(const struct agenda *agenda, const struct store *stores)
{
    return agenda->heap.count > 4 * (stores[LEFT].count + stores[RIGHT].count) + 1024 ||
           agenda->turns >> 30 > agenda->heap.count >> 30;
}

#endif
