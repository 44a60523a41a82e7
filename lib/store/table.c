#include "store/table.h"

#include "base/memory.h"

/* A sparse table is faster, until memory is short. */
enum { FIRST_SIZE = 1024, KEYS_PER_BUCKET = 3, KEYS_PER_TIGHT_BUCKET = 6, TRIM_PERIOD = 256 };

size_t table_size(const struct table *table)
{
    return table->bucket_count * sizeof(struct bucket);
}

/* Every record goes through the table, so it has the first claim on memory. */
static size_t largest_in_memory(const struct table *table)
{
    return table->swap ? round_up(budget_limit(table->budget) / 6 * 5, CHUNK_SIZE) : SIZE_MAX;
}

size_t table_next_size(const struct table *table)
{
    size_t size = table_size(table), largest = largest_in_memory(table);

    return size < largest ? MIN(2 * size, largest) : 2 * size;
}

bool table_fits(const struct table *table, size_t size)
{
    return size <= largest_in_memory(table);
}

static void trim_now_and_then(const struct table *table, size_t bucket)
{
    if (table->is_swapped && bucket % TRIM_PERIOD == 0)
        swap_trim(table->swap);
}

static void allocate(struct table *table, size_t size)
{
    size_t count = size / sizeof(struct bucket);
    struct bucket empty = {0};

    for (int slot = 0; slot <= BUCKET_SLOTS; slot++)
        table_erase(table, &empty.handles[slot]);
    table->buckets = table_fits(table, size) ? NULL : swap_take(table->swap, NULL, size);
    table->is_swapped = table->buckets;
    if (!table->buckets)
        table->buckets = budget_take(table->budget, size);
    table->bucket_count = count;
    table->most_keys =
        count * (table_fits(table, 8 * size) ? KEYS_PER_BUCKET : KEYS_PER_TIGHT_BUCKET);
    table->swept = table->head;
    for (size_t i = 0; i < count; i++) {
        table->buckets[i] = empty;
        trim_now_and_then(table, i);
    }
}

void table_init(struct table *table, struct budget *budget, handle start)
{
    *table = (struct table){.tail = start, .head = start, .budget = budget};
    allocate(table, FIRST_SIZE);
}

void table_free(struct table *table)
{
    if (table->is_swapped)
        swap_return(table->swap, table->buckets, table_size(table));
    else
        budget_return(table->budget, table->buckets, table_size(table));
}

static void swap_out(struct table *table)
{
    struct bucket *copy = swap_take(table->swap, table->buckets, table_size(table));

    if (copy) {
        table_free(table);
        table->buckets = copy;
        table->is_swapped = true;
    }
}

void table_sweep(struct table *table)
{
    for (size_t i = 0; i < table->bucket_count; i++) {
        for (handle *slot = table->buckets[i].handles, *end = slot + BUCKET_SLOTS; slot <= end;
             slot++)
            if (!table_is_live(table, *slot))
                table_erase(table, slot);
        trim_now_and_then(table, i);
    }
    table->swept = table->head;
}

void table_rebuild(struct table *table, size_t size)
{
    struct table old = *table;

    if (!old.is_swapped && !table_fits(table, size + table_size(&old)))
        swap_out(&old);
    allocate(table, size);
    for (size_t i = 0; i < old.bucket_count; i++) {
        const struct bucket *bucket = &old.buckets[i];

        for (unsigned live = table_live_slots(&old, bucket); live; live &= live - 1)
            table_insert(table, bucket->hashes[__builtin_ctz(live)],
                         bucket->handles[__builtin_ctz(live)]);
        trim_now_and_then(old.is_swapped ? &old : table, i);
    }
    table_free(&old);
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
