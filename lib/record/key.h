/* Keys are compared as bytes. A key of one part is that part's text; in one of several, a byte that
 * UTF-8 never uses stands between the parts. */
#ifndef TJOIN_RECORD_KEY_H
#define TJOIN_RECORD_KEY_H

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/buffer.h"
#include "record/record.h"

#define KEY_SEPARATOR '\xff'

__attribute__((flatten)) ALWAYS_INLINE uint32_t key_hash(struct text key, uint64_t seed)
{
    return (uint32_t)XXH3_64bits_withSeed(key.data, key.size, seed);
}

/* Makes the key of `values[parts[0]]`, `values[parts[1]]`..., in `scratch` if need be. Returns
 * false if a part is empty, null or missing. */
ALWAYS_INLINE bool key_make(const struct value *values, const int *parts, size_t count,
                            struct buffer *scratch, struct text *key)
{
    bool is_whole = true;

    if (count == 1) {
        *key = value_text(values[parts[0]]);
        return key->size && !value_is_null(values[parts[0]]);
    }
    scratch->size = 0;
    buffer_reserve(scratch, 0);
    for (size_t i = 0; i < count; i++) {
        struct value part = values[parts[i]];

        is_whole &= part.size && !value_is_null(part);
        if (i)
            buffer_add_char(scratch, KEY_SEPARATOR);
        buffer_add_text(scratch, value_text(part));
    }
    *key = buffer_text(scratch);
    return is_whole;
}

/* A record, made in `room`, that has nothing but this key: for a store that serves as an index. */
static inline const struct record *key_record(struct buffer *room, struct text key, uint64_t seed)
{
    struct draft draft = {.hash = key_hash(key, seed), .raw = key, .key = key};
    size_t size = draft_size(&draft);

    return draft_write(&draft, size, buffer_reserve(room, size));
}

#endif
