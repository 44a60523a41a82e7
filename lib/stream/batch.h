/* Records on their way to a join: their items, and the memory that they lie in. */
#ifndef TJOIN_STREAM_BATCH_H
#define TJOIN_STREAM_BATCH_H

#include "base/memory.h"
#include "record/record.h"

/* A growing list of items. A zeroed one is empty; its owner frees `at`. */
struct items {
    struct item *at;
    size_t count;
    size_t capacity;
    unsigned flags; /* all that any of the records has */
};

static inline void items_add(struct items *items, int64_t time, struct record *record)
{
    RESERVE(items->at, items->capacity, items->count + 1);
    items->at[items->count++] = (struct item){time, record};
    items->flags |= record->flags;
}

/* Sorts by time, keeping the order of ties. `spare` is scratch space. */
void items_sort(struct items *items, struct items *spare);

/* In time order. It may be moved by assignment. */
struct batch {
    struct arena arena;
    struct item *items; /* in the arena */
    size_t count;
    unsigned flags;
};

/* Gives the batch a sorted copy of `items`, whose records are in its arena. Returns their disorder:
 * the most that one of them is behind an earlier one. */
uint64_t batch_sort(struct batch *batch, const struct items *items, struct items *spare);

#endif
