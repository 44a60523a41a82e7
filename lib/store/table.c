#include "store/table.h"

enum {
    FIRST_BUCKETS = 16,
    KEYS_PER_BUCKET = 3,
    /* A lapsed handle would look live again once the log had wrapped around to it. */
    SWEEP_PERIOD = 1 << 27,
};

static size_t bucket_count(const struct table *table)
{
    return (size_t)table->mask + 1;
}

static void allocate(struct table *table, struct budget *budget, size_t count)
{
    struct bucket empty = {0};

    for (int slot = 0; slot <= BUCKET_SLOTS; slot++)
        table_erase(table, &empty.handles[slot]);
    table->buckets = budget_take(budget, count * sizeof empty);
    table->mask = (uint32_t)(count - 1);
    table->swept = table->head;
    for (size_t i = 0; i < count; i++)
        table->buckets[i] = empty;
}

void table_init(struct table *table, struct budget *budget, handle start)
{
    *table = (struct table){.tail = start, .head = start};
    allocate(table, budget, FIRST_BUCKETS);
}

void table_free(struct table *table, struct budget *budget)
{
    budget_return(budget, table->buckets, bucket_count(table) * sizeof(struct bucket));
}

static void rebuild(struct table *table, struct budget *budget, size_t count)
{
    struct table old = *table;

    allocate(table, budget, count);
    for (const struct bucket *bucket = old.buckets; bucket <= old.buckets + old.mask; bucket++)
        for (unsigned live = table_live_slots(&old, bucket); live; live &= live - 1)
            table_insert(table, bucket->hashes[__builtin_ctz(live)],
                         bucket->handles[__builtin_ctz(live)]);
    table_free(&old, budget);
}

void table_make_room(struct table *table, struct budget *budget)
{
    if (table->key_count >= bucket_count(table) * KEYS_PER_BUCKET)
        rebuild(table, budget, bucket_count(table) * 2);
    else if (table->head - table->swept >= SWEEP_PERIOD)
        rebuild(table, budget, bucket_count(table));
}

handle *table_slot_of(const struct table *table, uint32_t hash, handle place)
{
    for (struct bucket *bucket = table_home(table, hash);;
         bucket = table_neighbour(table, bucket)) {
        unsigned hits = slots_mask((quad)(quad_load(bucket->handles) == place),
                                   (quad)(quad_load(bucket->handles + 4) == place));
        if (hits)
            return &bucket->handles[__builtin_ctz(hits)];
    }
}
