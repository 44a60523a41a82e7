/* A record is one run of bytes with no pointers in it, so memcpy moves it, to memory or to disk:
 *
 *     header | a slot for each field that is needed later | text
 *
 * The text starts with the raw bytes as they were read. Values that are not found there as they
 * stand (unescaped, computed, or a composite key) follow. PADDING readable bytes follow a record.
 */
#ifndef TJOIN_RECORD_RECORD_H
#define TJOIN_RECORD_RECORD_H

#include <stdint.h>

#include "base/arena.h"
#include "base/simd.h"
#include "value/value.h"

enum side { LEFT, RIGHT };

enum {
    RECORD_RIGHT = 1 << 0, /* its enum side */
    RECORD_NO_KEY = 1 << 1,
    RECORD_TOMBSTONE = 1 << 2,
    RECORD_ROW = 1 << 3,   /* the row of an earlier stage: see row.h */
    RECORD_BODY = 1 << 4,  /* the last slot holds the JSON to output, in place of the raw text */
    RECORD_TIDY = 1 << 5,  /* strict CSV with exactly the header's columns */
    RECORD_PLAIN = 1 << 6, /* tidy, and no value has a line end in it */

    /* Events are records on their way past the join, to a side output. */
    RECORD_LATE = 1 << 7,
    RECORD_BAD = 1 << 8, /* its key is the cause */
    RECORD_EVENT = RECORD_LATE | RECORD_BAD,

    /* For the sequencer: the flags of its timestamp. */
    RECORD_TIME_SHIFT = 9,
    RECORD_ZONELESS = 1 << 9,
    RECORD_TWICE = 1 << 10,
    RECORD_LIKE_DATE = 1 << 11,

    /* Set on a store's copy. */
    RECORD_MATCHED = 1 << 12,
    RECORD_REMOVED = 1 << 13,
    RECORD_MARKED = 1 << 14, /* means what the mode wants it to */
};

enum { RECORD_MAX_SIZE = 1 << 29, MAX_ORIGINS = 1 << 22 };

struct slot {
    uint32_t at;
    uint32_t size_and_type;
};

struct record {
    int64_t time;
    uint64_t place; /* line and origin */
    uint32_t size;  /* of the whole, a multiple of 8 */
    uint32_t hash;  /* of the key */
    uint32_t key_at;
    uint32_t key_size;
    uint32_t raw_size;
    uint16_t flags;
    uint16_t slot_count;
};

/* A record's turn in a stream. The time is the record's own, except for an event. */
struct item {
    int64_t time;
    struct record *record;
};

static inline uint64_t place_of(uint32_t origin, uint64_t line)
{
    return line * MAX_ORIGINS + origin;
}

static inline uint32_t record_origin(const struct record *record)
{
    return record->place % MAX_ORIGINS;
}

static inline uint64_t record_line(const struct record *record)
{
    return record->place / MAX_ORIGINS;
}

static inline enum side record_side(const struct record *record)
{
    return record->flags & RECORD_RIGHT;
}

static inline const struct slot *record_slots(const struct record *record)
{
    return (const struct slot *)(record + 1);
}

static inline const char *record_text(const struct record *record)
{
    return (const char *)(record_slots(record) + record->slot_count);
}

static inline struct text record_raw(const struct record *record)
{
    return (struct text){record_text(record), record->raw_size};
}

static inline struct text record_key(const struct record *record)
{
    return (struct text){record_text(record) + record->key_at, record->key_size};
}

static inline struct value record_value(const struct record *record, size_t slot_index)
{
    struct slot slot = record_slots(record)[slot_index];

    return (struct value){record_text(record) + slot.at, slot.size_and_type >> 3,
                          slot.size_and_type & 7};
}

/* The JSON object that a record of a JSON input stands for, on one line. */
static inline struct text record_body(const struct record *record)
{
    if (record->flags & RECORD_BODY)
        return value_text(record_value(record, record->slot_count - 1));
    return record_raw(record);
}

static inline bool record_has_key(const struct record *record, struct text key)
{
    return record->key_size == key.size && lanes_equal(record_key(record).data, key.data, key.size);
}

/* For a record from a file: whether it is inside `room` bytes, and all that it points to inside it.
 */
bool record_is_whole(const struct record *record, size_t room);

/* What a record is made from. The key and the values may lie inside `raw` or anywhere else. */
struct draft {
    int64_t time;
    uint64_t place;
    unsigned flags;
    uint32_t hash;
    struct text raw;
    struct text key;
    const struct value *values;
    size_t value_count;
};

static inline bool draft_raw_holds(const struct draft *draft, struct text text)
{
    return (uintptr_t)text.data - (uintptr_t)draft->raw.data < draft->raw.size;
}

ALWAYS_INLINE size_t draft_size(const struct draft *draft)
{
    size_t size = sizeof(struct record) + draft->raw.size;

    size += draft_raw_holds(draft, draft->key) ? 0 : draft->key.size;
    for (size_t i = 0; i < draft->value_count; i++) {
        struct text text = value_text(draft->values[i]);

        size += sizeof(struct slot) + (draft_raw_holds(draft, text) ? 0 : text.size);
    }
    return (size + 7) & ~(size_t)7;
}

/* Returns where in the record's text `part` is, copying it to `*used` if the raw text lacks it. */
ALWAYS_INLINE uint32_t draft_place(const struct draft *draft, struct text part, char *text,
                                   size_t *used)
{
    if (draft_raw_holds(draft, part))
        return (uint32_t)(part.data - draft->raw.data);
    memcpy(text + *used, part.data, part.size);
    *used += part.size;
    return (uint32_t)(*used - part.size);
}

/* `size` is draft_size(draft). */
ALWAYS_INLINE struct record *draft_write(const struct draft *draft, size_t size, void *room)
{
    struct record *record = room;
    struct slot *slots = (struct slot *)(record + 1);
    char *text = (char *)(slots + draft->value_count);
    size_t used = draft->raw.size;

    memset((char *)room + size - 8, 0, 8); /* no stale bytes reach a file */
    memcpy(text, draft->raw.data, used);
    *record = (struct record){.time = draft->time,
                              .place = draft->place,
                              .size = (uint32_t)size,
                              .hash = draft->hash,
                              .key_at = draft_place(draft, draft->key, text, &used),
                              .key_size = (uint32_t)draft->key.size,
                              .raw_size = (uint32_t)draft->raw.size,
                              .flags = (uint16_t)draft->flags,
                              .slot_count = (uint16_t)draft->value_count};
    for (size_t i = 0; i < draft->value_count; i++) {
        struct value value = draft->values[i];

        slots[i] = (struct slot){draft_place(draft, value_text(value), text, &used),
                                 value.size << 3 | value.type};
    }
    return record;
}

ALWAYS_INLINE struct record *record_make(struct arena *arena, const struct draft *draft)
{
    size_t size = draft_size(draft);
    char *room = arena_take(arena, size);

    prefetch_bytes(room + 2048, size, TO_WRITE); /* for the records to come */
    return draft_write(draft, size, room);
}

static inline struct record *record_copy(struct arena *arena, const struct record *record)
{
    return memcpy(arena_take(arena, record->size), record, record->size);
}

#endif
