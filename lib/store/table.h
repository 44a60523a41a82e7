/* The key table of a store: from a hash to handles, a cache line of slots at a time.
 *
 * Handles grow and wrap around; those from `tail` up to `head` are live. A slot with any other
 * handle is free. A full bucket sends newcomers on to the next, and remembers the newest handle
 * that it sent on, so that this mark also lapses by itself. */
#ifndef TJOIN_STORE_TABLE_H
#define TJOIN_STORE_TABLE_H

#include <stdbool.h>

#include "base/budget.h"
#include "base/simd.h"
#include "store/swap.h"

typedef uint32_t handle;

enum { BUCKET_SLOTS = 7 };

struct bucket {
    uint32_t hashes[BUCKET_SLOTS + 1];
    handle handles[BUCKET_SLOTS + 1]; /* the last is the newest that was sent on */
};

struct table {
    struct bucket *buckets;
    size_t bucket_count;
    handle tail;
    handle head;
    handle swept; /* the head when lapsed handles were last renewed */
    size_t key_count;
    size_t most_keys; /* before it grows */
    bool is_swapped;
    struct budget *budget;
    struct swap *swap; /* NULL if it must stay in memory */
};

void table_init(struct table *table, struct budget *budget, handle start);
void table_free(struct table *table);
size_t table_size(const struct table *table);
size_t table_next_size(const struct table *table);

/* Before each insertion or update, a table that is full must be rebuilt larger, and one that is
 * stale swept: a lapsed handle would look live again once the log had wrapped around to it. */
static inline bool table_is_full(const struct table *table)
{
    return table->key_count >= table->most_keys;
}

static inline bool table_is_stale(const struct table *table)
{
    enum { SWEEP_PERIOD = 1 << 27 };

    return table->head - table->swept >= SWEEP_PERIOD;
}

void table_sweep(struct table *table);

/* Whether a table of that size belongs in memory. */
bool table_fits(const struct table *table, size_t size);
void table_rebuild(struct table *table, size_t size);

/* The slot that holds `place`, which must be there. */
handle *table_slot_of(const struct table *table, uint32_t hash, handle place);

static inline bool table_is_live(const struct table *table, handle place)
{
    return place - table->tail < table->head - table->tail;
}

static inline bool table_is_older(const struct table *table, handle a, handle b)
{
    return a - table->tail < b - table->tail;
}

static inline struct bucket *table_home(const struct table *table, uint32_t hash)
{
    return &table->buckets[(uint64_t)hash * table->bucket_count >> 32];
}

static inline struct bucket *table_neighbour(const struct table *table, const struct bucket *bucket)
{
    size_t next = (size_t)(bucket - table->buckets) + 1;

    return &table->buckets[next < table->bucket_count ? next : 0];
}

/* Moves to the next bucket of a search for `hash`, if there is one. */
static inline bool table_onward(const struct table *table, struct bucket **bucket, uint32_t hash)
{
    if (!table_is_live(table, (*bucket)->handles[BUCKET_SLOTS]))
        return false;
    *bucket = table_neighbour(table, *bucket);
    return *bucket != table_home(table, hash);
}

typedef uint32_t quad __attribute__((vector_size(16)));

static inline quad quad_load(const uint32_t *words)
{
    return (quad)lanes_load(words);
}

/* A bit for each slot whose lane is true. */
static inline unsigned slots_mask(quad low, quad high)
{
#ifdef TJOIN_X86
    unsigned mask = (unsigned)(_mm_movemask_ps((__m128)low) | _mm_movemask_ps((__m128)high) << 4);
#else
    quad bits = (low & (quad){1, 2, 4, 8}) | (high & (quad){16, 32, 64, 128});
    unsigned mask = bits[0] | bits[1] | bits[2] | bits[3];
#endif
    return mask & ((1 << BUCKET_SLOTS) - 1);
}

static inline unsigned table_live_slots(const struct table *table, const struct bucket *bucket)
{
    uint32_t span = table->head - table->tail;

    return slots_mask((quad)(quad_load(bucket->handles) - table->tail < span),
                      (quad)(quad_load(bucket->handles + 4) - table->tail < span));
}

static inline unsigned table_same_hashes(const struct bucket *bucket, uint32_t hash)
{
    return slots_mask((quad)(quad_load(bucket->hashes) == hash),
                      (quad)(quad_load(bucket->hashes + 4) == hash));
}

/* Points `slot`, which belongs to `hash`, at a live handle. */
static inline void table_update(const struct table *table, handle *slot, uint32_t hash,
                                handle place)
{
    *slot = place;
    for (struct bucket *bucket = table_home(table, hash);
         (uintptr_t)slot - (uintptr_t)bucket >= sizeof *bucket;
         bucket = table_neighbour(table, bucket)) {
        handle *sent_on = &bucket->handles[BUCKET_SLOTS];

        if (!table_is_live(table, *sent_on) || table_is_older(table, *sent_on, place))
            *sent_on = place;
    }
}

static inline void table_insert(const struct table *table, uint32_t hash, handle place)
{
    struct bucket *bucket = table_home(table, hash);
    unsigned slot;

    while ((slot = (unsigned)__builtin_ctz(~table_live_slots(table, bucket))) == BUCKET_SLOTS)
        bucket = table_neighbour(table, bucket);
    bucket->hashes[slot] = hash;
    table_update(table, &bucket->handles[slot], hash, place);
}

static inline void table_erase(const struct table *table, handle *slot)
{
    *slot = table->tail - 1;
}

#endif
