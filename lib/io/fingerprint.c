#include "io/fingerprint.h"

#define XXH_INLINE_ALL
#include <stdlib.h>
#include <xxhash.h>

#include "base/memory.h"

struct fingerprinter {
    struct source source;
    struct source *inner;
    const struct fingerprint *next, *end; /* the known ones that are longer than what was read */
    uint64_t limit;
    struct recognition *recognition;
    XXH3_state_t *state;
};

void fingerprints_add(struct fingerprints *list, struct fingerprint fingerprint)
{
    RESERVE(list->at, list->capacity, list->count + 1);
    list->at[list->count++] = fingerprint;
}

static int compare_fingerprints(const void *first, const void *second)
{
    const struct fingerprint *a = first, *b = second;

    return a->size == b->size ? memcmp(a, b, sizeof *a) : (a->size > b->size) - (a->size < b->size);
}

void fingerprints_sort(struct fingerprints *list)
{
    size_t kept = 0;

    if (list->count)
        qsort(list->at, list->count, sizeof *list->at, compare_fingerprints);
    for (size_t i = 0; i < list->count; i++)
        if (!kept || compare_fingerprints(&list->at[kept - 1], &list->at[i]))
            list->at[kept++] = list->at[i];
    list->count = kept;
}

static void take_hash(struct fingerprinter *self)
{
    XXH128_hash_t hash = XXH3_128bits_digest(self->state);

    self->recognition->own.hash[0] = hash.low64;
    self->recognition->own.hash[1] = hash.high64;
}

static void digest(struct fingerprinter *self, const char *bytes, size_t size)
{
    struct fingerprint *own = &self->recognition->own;
    uint64_t end = own->size + size;

    for (; self->next < self->end && self->next->size <= end; self->next++) {
        XXH3_128bits_update(self->state, bytes, self->next->size - own->size);
        bytes += self->next->size - own->size;
        own->size = self->next->size;
        take_hash(self);
        if (memcmp(own->hash, self->next->hash, sizeof own->hash) == 0)
            self->recognition->start = self->next;
    }
    XXH3_128bits_update(self->state, bytes, end - own->size);
    own->size = end;
}

static ssize_t read_through(struct source *source, char *into, size_t size, struct error *error)
{
    struct fingerprinter *self = (struct fingerprinter *)source;
    uint64_t left = self->limit - self->recognition->own.size;
    ssize_t got = left ? self->inner->read(self->inner, into, MIN(size, left), error) : SOURCE_END;

    if (got > 0)
        digest(self, into, (size_t)got);
    self->recognition->own.is_whole = left && got == SOURCE_END;
    return got;
}

static void close_fingerprinter(struct source *source)
{
    struct fingerprinter *self = (struct fingerprinter *)source;

    take_hash(self);
    self->inner->close(self->inner);
    XXH3_freeState(self->state);
    free(self);
}

struct source *fingerprint_open(struct source *inner, const struct fingerprints *known,
                                uint64_t limit, struct recognition *recognition)
{
    struct fingerprinter *self = xmalloc(sizeof *self);

    *self = (struct fingerprinter){.source = {read_through, close_fingerprinter},
                                   .inner = inner,
                                   .next = known->at,
                                   .end = known->count ? known->at + known->count : known->at,
                                   .limit = limit,
                                   .recognition = recognition,
                                   .state = allocated(XXH3_createState())};
    *recognition = (struct recognition){0};
    XXH3_128bits_reset(self->state);
    return &self->source;
}
