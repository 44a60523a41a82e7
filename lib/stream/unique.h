/* --unique: of an input's records that are equal in some fields and in time, only the first counts.
 *
 * Records come out of the merge in time order, so only those of the current time need remembering.
 * For a later run more is remembered: an export that overlaps the last reaches back behind the
 * watermark, and what it repeats is filtered, not late. */
#ifndef TJOIN_STREAM_UNIQUE_H
#define TJOIN_STREAM_UNIQUE_H

#include "base/buffer.h"
#include "store/store.h"

/* Its stores hold records with nothing but a time, and a key made of that and the fields. */
struct unique {
    int slot;
    uint64_t seed;
    bool remembers_all;
    struct store earlier; /* from earlier runs; does not change during this one */
    struct store seen;
    int64_t reach; /* the least time in this run, repeats included */
    struct buffer key;
    struct buffer probe;
};

struct unique *unique_new(int slot, uint64_t seed, struct budget *budget, struct swap *swap);
void unique_free(struct unique *unique);

/* In any order. */
bool unique_was_taken(struct unique *unique, const struct record *record);

/* In time order. Remembers the record. */
bool unique_is_repeat(struct unique *unique, const struct record *record);

#endif
