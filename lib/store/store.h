/* Keyed state: copies of records, in the order they were added and in an oldest-first list for each
 * key. Records reach a join in time order, so the first order is also that of their deadlines.
 *
 * The copies lie end to end in a log of segments, and a handle is a position in the log. The key
 * table holds the handle of each key's newest entry. A slot whose handle has fallen behind the
 * log's tail is free, so removing the oldest entry, which is the common case, never touches the
 * table.
 *
 * A pointer to an entry holds until the entry is removed or the store is compacted or swapped
 * out; adding to a store may swap it out. */
#ifndef TJOIN_STORE_STORE_H
#define TJOIN_STORE_STORE_H

#include "base/memory.h"
#include "record/record.h"
#include "store/table.h"

struct entry {
    handle self;
    handle next; /* of the same key, in a ring */
    handle previous;
    uint32_t note; /* the mode's own; starts as 0, which is no entry's handle */
    struct record record;
};

static inline handle entry_handle(const struct entry *entry)
{
    return entry ? entry->self : 0;
}

enum { ENTRY_UNIT = 16, SEGMENT_BITS = 12, READ_AHEAD = 2048 };

static inline size_t entry_size(const struct record *record)
{
    return round_up(offsetof(struct entry, record) + record->size, ENTRY_UNIT);
}

struct segment {
    char *data;
    uint32_t size;
    uint32_t used : 31;
    uint32_t is_swapped : 1;
};

struct store {
    struct table table;       /* its tail and head are the log's */
    struct segment *segments; /* a ring, by the upper bits of a handle */
    uint32_t segment_mask;
    struct entry *oldest; /* NULL if the store is empty */
    size_t count;
    size_t live_bytes;
    size_t resident_bytes;
    size_t usual_size; /* of an entry, as last worked out */
    handle unswapped;  /* no segment before it is in memory */
};

void store_init(struct store *store, struct budget *budget);
void store_free(struct store *store);
void store_clear(struct store *store);

/* A record with no key is in no key's list. */
struct entry *store_add(struct store *store, const struct record *record);

/* For store_remove. */
void store_remove_any(struct store *store, struct entry *entry);

/* Moves its oldest segment in memory to `table.swap`. Returns false if it can't. */
bool store_swap_out(struct store *store);

/* The entry added next, of any key, or NULL. */
struct entry *store_after(const struct store *store, const struct entry *entry);

/* Closes the gaps if most of the log is removed entries. Returns whether it did, in which case
 * every entry has a new address and handle, and its note is 0. */
bool store_compact(struct store *store);

static inline struct segment *store_segment(const struct store *store, handle place)
{
    return &store->segments[place >> SEGMENT_BITS & store->segment_mask];
}

static inline size_t entry_offset(handle place)
{
    return (size_t)(place & ((1 << SEGMENT_BITS) - 1)) * ENTRY_UNIT;
}

static inline struct entry *store_at(const struct store *store, handle place)
{
    return (struct entry *)(store_segment(store, place)->data + entry_offset(place));
}

ALWAYS_INLINE void store_remove(struct store *store, struct entry *entry)
{
    const struct segment *segment = store_segment(store, entry->self);
    size_t size = entry_size(&entry->record);
    struct entry *after = (struct entry *)((char *)entry + size);

    /* Mostly it is the oldest, alone with its key, and right before the next oldest. */
    if (entry != store->oldest || entry->next != entry->self ||
        entry->record.flags & RECORD_NO_KEY || (char *)after == segment->data + segment->used ||
        after->record.flags & RECORD_REMOVED) {
        store_remove_any(store, entry);
        return;
    }
    prefetch_bytes((char *)after + READ_AHEAD, store->usual_size, TO_READ);
    store->table.key_count--;
    store->count--;
    store->live_bytes -= size;
    store->oldest = after;
    store->table.tail = after->self;
}

enum { MOST_SLACK = 32 };
_Static_assert(MOST_SLACK + 8 <= sizeof(struct record), "any record is larger than its filling");

/* Whether a record with the entry's key could take its place, in the log's order too. */
static inline bool store_can_overwrite(const struct entry *entry, const struct record *record)
{
    return entry_size(&entry->record) - entry_size(record) <= MOST_SLACK;
}

/* A smaller record is filled up with zeros. */
static inline void store_overwrite(struct entry *entry, const struct record *record)
{
    size_t size = entry_size(&entry->record) - offsetof(struct entry, record);

    memset((char *)&entry->record + size - (MOST_SLACK + 8), 0, MOST_SLACK + 8);
    memcpy(&entry->record, record, record->size);
    entry->record.size = (uint32_t)size;
}

/* The entry that had this handle, unless it has been removed. */
static inline struct entry *store_if_present(const struct store *store, handle place)
{
    struct entry *entry = table_is_live(&store->table, place) ? store_at(store, place) : NULL;

    return entry && !(entry->record.flags & RECORD_REMOVED) ? entry : NULL;
}

/* `key` is followed by PADDING readable bytes. Returns the table's slot for it, or NULL. */
ALWAYS_INLINE handle *store_slot(const struct store *store, struct text key, uint32_t hash)
{
    const struct table *table = &store->table;
    struct bucket *bucket = table_home(table, hash);

    do {
        for (unsigned hits = table_same_hashes(bucket, hash); hits; hits &= hits - 1) {
            handle *slot = &bucket->handles[__builtin_ctz(hits)];

            if (table_is_live(table, *slot) && record_has_key(&store_at(store, *slot)->record, key))
                return slot;
        }
    } while (table_onward(table, &bucket, hash));
    return NULL;
}

ALWAYS_INLINE struct entry *store_newest(const struct store *store, const struct record *record)
{
    if (!store->count || record->flags & RECORD_NO_KEY)
        return NULL;
    const handle *slot = store_slot(store, record_key(record), record->hash);
    return slot ? store_at(store, *slot) : NULL;
}

/* The oldest entry with the key of `record`, or NULL. */
ALWAYS_INLINE struct entry *store_first(const struct store *store, const struct record *record)
{
    const struct entry *newest = store_newest(store, record);

    return newest ? store_at(store, newest->next) : NULL;
}

/* The next newer entry with the same key, or NULL. */
static inline struct entry *store_next(const struct store *store, const struct entry *entry)
{
    return table_is_older(&store->table, entry->self, entry->next) ? store_at(store, entry->next)
                                                                   : NULL;
}

static inline struct entry *store_previous(const struct store *store, const struct entry *entry)
{
    return table_is_older(&store->table, entry->previous, entry->self)
               ? store_at(store, entry->previous)
               : NULL;
}

/* Too large to stay in the first cache. */
static inline bool store_is_large(const struct store *store)
{
    return store->live_bytes > 16 * 1024;
}

/* Any handle will do. Whether it is live is hard to predict, so a lapsed one asks for the tail. */
ALWAYS_INLINE void store_prefetch_handle(const struct store *store, handle place)
{
    const struct table *table = &store->table;
    handle age = (place - table->tail) & -(handle)table_is_live(table, place);

    prefetch_bytes(store_at(store, table->tail + age), store->usual_size, TO_READ);
}

/* Two steps of asking for what a search for a key will read, some records ahead of it. */
ALWAYS_INLINE void store_prefetch_bucket(const struct store *store, uint32_t hash)
{
    prefetch(table_home(&store->table, hash), 0, TO_READ);
}

ALWAYS_INLINE void store_prefetch_entry(const struct store *store, uint32_t hash)
{
    const struct table *table = &store->table;
    const struct bucket *bucket = table_home(table, hash);
    unsigned hits = table_same_hashes(bucket, hash);

    store_prefetch_handle(store, bucket->handles[__builtin_ctz(hits | 1 << BUCKET_SLOTS)]);
}

#endif
