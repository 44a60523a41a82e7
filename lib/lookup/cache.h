/* The answers that a store has given, by key. They leave only in cache_find, when they are stale,
 * and in cache_trim; so all that one batch has found or added, at one time, stays until the trim.
 */
#ifndef TJOIN_LOOKUP_CACHE_H
#define TJOIN_LOOKUP_CACHE_H

#include "lookup/options.h"
#include "stream/batch.h"

struct answer {
    struct answer *next; /* in its bucket */
    struct answer *older;
    struct answer *newer;
    int64_t written_at;
    int64_t read_at;
    bool is_known; /* it has been filled */

    char *records; /* one after another */
    size_t size;
    size_t count;
    size_t filtered; /* rows that did not become records */

    uint32_t hash;
    uint32_t key_size;
    char key[];
};

/* Start it zeroed but for the first two members. It keeps to a quarter of the budget. */
struct cache {
    const struct cache_options *options;
    struct budget *budget;
    struct answer **buckets;
    size_t bucket_count;
    size_t count;
    struct answer *oldest; /* by when it was read */
    struct answer *newest;
    size_t rows;
    size_t bytes;
    size_t charged;
};

void cache_free(struct cache *cache);

/* The answer for the record's key, or NULL. */
struct answer *cache_find(struct cache *cache, const struct record *record, int64_t now);

/* One that is yet to be known. */
struct answer *cache_add(struct cache *cache, const struct record *record, int64_t now);
void cache_fill(struct cache *cache, struct answer *answer, const struct items *records,
                size_t filtered, int64_t now);

/* Ends a batch, which added these answers. */
void cache_trim(struct cache *cache, struct answer **added, size_t count);

static inline struct text answer_key(const struct answer *answer)
{
    return (struct text){answer->key, answer->key_size};
}

#endif
