#include "store/store.h"

#include <stdlib.h>

#include "store/scout.h"

enum {
    SEGMENT_UNITS = 1 << SEGMENT_BITS,
    /* A segment's first unit is left empty, so that no handle is 0. */
    SEGMENT_START = ENTRY_UNIT,
    /* 56 GiB of log. The rest of the handles' range is for lapsed ones. */
    MAX_SEGMENTS = 7 << 17,
    /* Handles wrap around after 2 MiB and not only after 64 GiB, so that tests get there. */
    FIRST_SEGMENT = (1 << (32 - SEGMENT_BITS)) - 32,
    WORTH_COMPACTING = 2 * 1024 * 1024,
};

_Static_assert(SEGMENT_UNITS *ENTRY_UNIT == CHUNK_SIZE, "a segment is a chunk");

static handle segment_start(handle place)
{
    return (place & ~(handle)(SEGMENT_UNITS - 1)) + SEGMENT_START / ENTRY_UNIT;
}

static size_t segment_count(const struct store *store)
{
    return (segment_start(store->table.head) - segment_start(store->table.tail)) / SEGMENT_UNITS +
           1;
}

static struct segment new_segment(struct store *store, size_t size)
{
    store->resident_bytes += size;
    return (struct segment){budget_take(store->table.budget, size), (uint32_t)size, SEGMENT_START,
                            false};
}

void store_init(struct store *store, struct budget *budget)
{
    *store = (struct store){.segments = xcalloc(1, sizeof(struct segment))};
    table_init(&store->table, budget, segment_start((handle)FIRST_SEGMENT << SEGMENT_BITS));
    *store->segments = new_segment(store, CHUNK_SIZE);
    store->unswapped = store->table.tail;
}

static void release_segment(struct store *store, struct segment *segment)
{
    if (segment->is_swapped) {
        swap_return(store->table.swap, segment->data, segment->size);
        swap_trim(store->table.swap);
    } else if (segment->data) {
        budget_return(store->table.budget, segment->data, segment->size);
        store->resident_bytes -= segment->size;
    }
    *segment = (struct segment){0};
}

void store_free(struct store *store)
{
    for (size_t i = 0; i <= store->segment_mask; i++)
        release_segment(store, &store->segments[i]);
    free(store->segments);
    table_free(&store->table);
}

static void init_like(struct store *store, struct table model)
{
    store_init(store, model.budget);
    store->table.swap = model.swap;
}

void store_clear(struct store *store)
{
    store_free(store);
    init_like(store, store->table);
}

bool store_swap_out(struct store *store)
{
    struct table *log = &store->table;

    if (!table_is_live(log, store->unswapped))
        store->unswapped = log->tail;

    struct segment *segment = store_segment(store, store->unswapped), old = *segment;
    if (!log->swap || !store->count || segment == store_segment(store, log->head))
        return false;

    char *copy = swap_take(log->swap, old.data, old.size);
    if (!copy)
        return false;
    release_segment(store, segment);
    *segment = (struct segment){copy, old.size, old.used, true};
    store->unswapped = segment_start(store->unswapped + SEGMENT_UNITS);
    store->oldest = store_at(store, log->tail);
    return true;
}

static void shed(struct store *store)
{
    while (budget_is_exceeded(store->table.budget) && store_swap_out(store))
        continue;
}

static void grow_table(struct store *store)
{
    size_t size = table_next_size(&store->table);
    ptrdiff_t needed = table_fits(&store->table, size) ? (ptrdiff_t)size : 0;

    budget_charge(store->table.budget, needed);
    shed(store);
    budget_charge(store->table.budget, -needed);
    table_rebuild(&store->table, size);
}

static void grow_ring(struct store *store)
{
    struct store old = *store;

    store->segment_mask = old.segment_mask * 2 + 1;
    store->segments = xcalloc((size_t)store->segment_mask + 1, sizeof(struct segment));
    for (handle i = 0; i <= old.segment_mask; i++) {
        handle place = old.table.tail + i * SEGMENT_UNITS;

        *store_segment(store, place) = *store_segment(&old, place);
    }
    free(old.segments);
}

/* An entry too large for a chunk has a segment to itself. */
static struct segment *open_segment(struct store *store, size_t needed)
{
    struct table *log = &store->table;
    size_t size = MAX(CHUNK_SIZE, SEGMENT_START + needed + PADDING);

    if (segment_count(store) == MAX_SEGMENTS)
        out_of_memory();
    store->usual_size = store->live_bytes / (store->count + 1);
    if (!store->count)
        release_segment(store, store_segment(store, log->head));
    else if (segment_count(store) > store->segment_mask)
        grow_ring(store);
    log->head = segment_start(log->head + SEGMENT_UNITS);
    if (!store->count)
        log->tail = log->head;

    struct segment *segment = store_segment(store, log->head);
    *segment = new_segment(store, size);
    return segment;
}

static struct entry *append(struct store *store, const struct record *record)
{
    struct segment *segment = store_segment(store, store->table.head);
    size_t size = entry_size(record);

    if (segment->used + size + PADDING > segment->size)
        segment = open_segment(store, size);

    struct entry *entry = (struct entry *)(segment->data + segment->used);
    prefetch_bytes((char *)entry + READ_AHEAD, store->usual_size, TO_WRITE);
    entry->self = entry->next = entry->previous = store->table.head;
    entry->note = 0;
    memcpy(&entry->record, record, record->size);
    segment->used += (uint32_t)size;
    store->table.head += segment->size == CHUNK_SIZE ? (handle)(size / ENTRY_UNIT) : 1;
    store->live_bytes += size;
    if (store->count++ == 0)
        store->oldest = entry;
    return entry;
}

struct entry *store_add(struct store *store, const struct record *record)
{
    if (UNLIKELY(table_is_full(&store->table)))
        grow_table(store);
    if (UNLIKELY(table_is_stale(&store->table)))
        table_sweep(&store->table);

    struct entry *entry = append(store, record);
    if (record->flags & RECORD_NO_KEY)
        return entry;

    handle *slot = store_slot(store, record_key(record), record->hash);
    if (slot) {
        struct entry *newest = store_at(store, *slot);

        entry->previous = newest->self;
        entry->next = newest->next;
        store_at(store, newest->next)->previous = entry->self;
        newest->next = entry->self;
        table_update(&store->table, slot, record->hash, entry->self);
    } else {
        table_insert(&store->table, record->hash, entry->self);
        store->table.key_count++;
    }
    return entry;
}

struct entry *store_after(const struct store *store, const struct entry *entry)
{
    do {
        const struct segment *segment = store_segment(store, entry->self);
        const char *end = (const char *)entry + entry_size(&entry->record);

        prefetch_bytes(end + READ_AHEAD, store->usual_size, TO_READ);
        if (end < segment->data + segment->used) {
            entry = (const struct entry *)end;
            continue;
        }
        if (segment == store_segment(store, store->table.head))
            return NULL;
        if (segment->is_swapped)
            swap_trim(store->table.swap);
        entry = store_at(store, segment_start(entry->self + SEGMENT_UNITS));
    } while (entry->record.flags & RECORD_REMOVED);
    return (struct entry *)entry;
}

static void unlink_entry(struct store *store, struct entry *entry)
{
    struct table *table = &store->table;

    if (entry->next == entry->self) {
        table->key_count--;
        if (entry != store->oldest)
            table_erase(table, table_slot_of(table, entry->record.hash, entry->self));
        return;
    }
    if (!store_next(store, entry))
        *table_slot_of(table, entry->record.hash, entry->self) = entry->previous;
    store_at(store, entry->previous)->next = entry->next;
    store_at(store, entry->next)->previous = entry->previous;
}

static void advance_tail(struct store *store)
{
    struct table *log = &store->table;
    handle passed = segment_start(log->tail);

    store->oldest = store->count ? store_after(store, store->oldest) : NULL;
    log->tail = store->oldest ? store->oldest->self : log->head;
    for (; passed != segment_start(log->tail); passed += SEGMENT_UNITS)
        release_segment(store, store_segment(store, passed));
}

void store_remove_any(struct store *store, struct entry *entry)
{
    if (!(entry->record.flags & RECORD_NO_KEY))
        unlink_entry(store, entry);
    store->count--;
    store->live_bytes -= entry_size(&entry->record);
    if (entry == store->oldest)
        advance_tail(store);
    else
        entry->record.flags |= RECORD_REMOVED;
}

bool store_compact(struct store *store)
{
    struct store compact;
    struct scout scout = {0};

    if (segment_count(store) * CHUNK_SIZE < 4 * store->live_bytes + WORTH_COMPACTING)
        return false;
    init_like(&compact, store->table);
    while (compact.table.most_keys < store->table.key_count) /* while that is cheap */
        grow_table(&compact);
    for (struct entry *entry = store->oldest; entry; entry = store_after(store, entry)) {
        scout_ahead(&scout, store, entry, &compact);
        store_add(&compact, &entry->record);
        shed(&compact);
    }
    store_free(store);
    *store = compact;
    return true;
}
