#include "lookup/cache.h"

#include <stdlib.h>

enum { FIRST_BUCKETS = 1024, SHARE_OF_BUDGET = 4, ALLOCATION_COST = 16 };

static struct answer **bucket_of(const struct cache *cache, uint32_t hash)
{
    return &cache->buckets[hash & (cache->bucket_count - 1)];
}

static void add_to_bucket(struct cache *cache, struct answer *answer)
{
    struct answer **bucket = bucket_of(cache, answer->hash);

    answer->next = *bucket;
    *bucket = answer;
}

static void grow(struct cache *cache)
{
    free(cache->buckets);
    cache->bucket_count = MAX(4 * cache->bucket_count, FIRST_BUCKETS);
    cache->buckets = xcalloc(cache->bucket_count, sizeof *cache->buckets);
    for (struct answer *answer = cache->oldest; answer; answer = answer->newer)
        add_to_bucket(cache, answer);
}

static void unlist(struct cache *cache, const struct answer *answer)
{
    *(answer == cache->oldest ? &cache->oldest : &answer->older->newer) = answer->newer;
    *(answer == cache->newest ? &cache->newest : &answer->newer->older) = answer->older;
}

static void list_as_newest(struct cache *cache, struct answer *answer, int64_t now)
{
    answer->read_at = now;
    answer->older = cache->newest;
    answer->newer = NULL;
    *(cache->newest ? &cache->newest->newer : &cache->oldest) = answer;
    cache->newest = answer;
}

static size_t rows_in(const struct answer *answer)
{
    return MAX(answer->count, 1);
}

static size_t bytes_in(const struct answer *answer)
{
    return sizeof *answer + answer->key_size + answer->size + PADDING + 2 * ALLOCATION_COST;
}

static void drop(struct cache *cache, struct answer *answer)
{
    struct answer **link = bucket_of(cache, answer->hash);

    while (*link != answer)
        link = &(*link)->next;
    *link = answer->next;
    unlist(cache, answer);
    cache->count--;
    if (answer->is_known) {
        cache->rows -= rows_in(answer);
        cache->bytes -= bytes_in(answer);
    }
    free(answer->records);
    free(answer);
}

void cache_free(struct cache *cache)
{
    for (struct answer *answer = cache->oldest, *newer; answer; answer = newer) {
        newer = answer->newer;
        free(answer->records);
        free(answer);
    }
    free(cache->buckets);
    budget_charge(cache->budget, -(ptrdiff_t)cache->charged);
}

static bool is_stale(const struct cache *cache, const struct answer *answer, int64_t now)
{
    return answer->is_known && (now - answer->written_at >= cache->options->ttl ||
                                now - answer->read_at >= cache->options->idle);
}

struct answer *cache_find(struct cache *cache, const struct record *record, int64_t now)
{
    struct answer *answer = cache->count ? *bucket_of(cache, record->hash) : NULL;

    while (answer &&
           (answer->hash != record->hash || !text_equal(answer_key(answer), record_key(record))))
        answer = answer->next;
    if (!answer)
        return NULL;
    if (is_stale(cache, answer, now)) {
        drop(cache, answer);
        return NULL;
    }
    unlist(cache, answer);
    list_as_newest(cache, answer, now);
    return answer;
}

struct answer *cache_add(struct cache *cache, const struct record *record, int64_t now)
{
    struct answer *answer = xmalloc(sizeof *answer + record->key_size);

    *answer = (struct answer){.hash = record->hash, .key_size = record->key_size};
    memcpy(answer->key, record_key(record).data, record->key_size);
    if (2 * ++cache->count > cache->bucket_count)
        grow(cache);
    add_to_bucket(cache, answer);
    list_as_newest(cache, answer, now);
    return answer;
}

void cache_fill(struct cache *cache, struct answer *answer, const struct items *records,
                size_t filtered, int64_t now)
{
    for (size_t i = 0; i < records->count; i++)
        answer->size += records->at[i].record->size;

    char *end = answer->records = records->count ? xmalloc(answer->size + PADDING) : NULL;
    for (size_t i = 0; i < records->count; i++)
        end = mempcpy(end, records->at[i].record, records->at[i].record->size);
    answer->count = records->count;
    answer->filtered = filtered;
    answer->written_at = answer->read_at = now;
    answer->is_known = true;
    cache->rows += rows_in(answer);
    cache->bytes += bytes_in(answer);
}

void cache_trim(struct cache *cache, struct answer **added, size_t count)
{
    size_t most_bytes = budget_limit(cache->budget) / SHARE_OF_BUDGET;

    for (size_t i = 0; i < count; i++)
        if (!added[i]->is_known || (!added[i]->count && !cache->options->keeps_missing))
            drop(cache, added[i]);
    while (cache->rows > cache->options->rows || cache->bytes > most_bytes)
        drop(cache, cache->oldest);
    budget_charge(cache->budget, (ptrdiff_t)cache->bytes - (ptrdiff_t)cache->charged);
    cache->charged = cache->bytes;
}
