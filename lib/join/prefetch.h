/* A search of a large store is three cache misses in a row: the record, its bucket, and the entry
 * there. A mode calls one of these for each item of a batch. The last two miss the TLB as well,
 * which stalls the CPU, so a few are asked for together; of many, it would drop some. */
#ifndef TJOIN_JOIN_PREFETCH_H
#define TJOIN_JOIN_PREFETCH_H

#include "join/joiner.h"

enum { RECORD_AHEAD = 32, BUCKET_AHEAD = 20, ENTRY_AHEAD = 10, TOGETHER = 4 };

ALWAYS_INLINE void prefetch_searches(const struct store *store, const struct item *item,
                                     ptrdiff_t left, bool searches)
{
    if (!store_is_large(store))
        return;
#pragma GCC unroll 4
    for (int i = 0; i < TOGETHER && left > BUCKET_AHEAD; i++)
        store_prefetch_bucket(store, item[BUCKET_AHEAD - i].record->hash);
    if (!searches && store->count < 2 * store->table.key_count)
        return;
#pragma GCC unroll 4
    for (int i = 0; i < TOGETHER; i++)
        store_prefetch_entry(store, item[ENTRY_AHEAD - i].record->hash);
}

ALWAYS_INLINE void prefetch_item(const struct joiner *joiner, bool searches,
                                 const struct item *item, const struct item *end)
{
    ptrdiff_t left = end - item;

    if (left > RECORD_AHEAD)
        prefetch_head(item[RECORD_AHEAD].record, TO_READ);
    else if (left <= ENTRY_AHEAD)
        return;
    prefetch_rest(item[ENTRY_AHEAD].record, item[ENTRY_AHEAD].record->size, TO_READ);
    for (int side = LEFT; side <= RIGHT && (size_t)left % TOGETHER == 0; side++)
        prefetch_searches(&joiner->stores[side], item, left, searches);
}

/* For the first items of a batch, which no earlier item asks for. */
ALWAYS_INLINE void joiner_prefetch_first(const struct joiner *joiner, const struct item *items,
                                         size_t count)
{
    for (size_t i = 0; i < MIN(count, RECORD_AHEAD); i++)
        prefetch_head(items[i].record, TO_READ);
    for (const struct store *store = joiner->stores; store <= &joiner->stores[RIGHT]; store++) {
        for (size_t i = 0; i < MIN(count, BUCKET_AHEAD); i++)
            store_prefetch_bucket(store, items[i].record->hash);
        for (size_t i = 0; i < MIN(count, ENTRY_AHEAD); i++)
            store_prefetch_entry(store, items[i].record->hash);
    }
}

/* If the record is only stored. */
ALWAYS_INLINE void joiner_prefetch_buckets(const struct joiner *joiner, const struct item *item,
                                           const struct item *end)
{
    prefetch_item(joiner, false, item, end);
}

ALWAYS_INLINE void joiner_prefetch(const struct joiner *joiner, const struct item *item,
                                   const struct item *end)
{
    prefetch_item(joiner, true, item, end);
}

#endif
