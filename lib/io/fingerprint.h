/* Knows files again by their content, whatever their names or compression. */
#ifndef TJOIN_IO_FINGERPRINT_H
#define TJOIN_IO_FINGERPRINT_H

#include <stdint.h>

#include "io/source.h"

/* Of the first `size` bytes of a file. */
struct fingerprint {
    uint64_t size;
    uint64_t hash[2];
    uint64_t is_whole; /* the file ended there */
};

struct fingerprints {
    struct fingerprint *at;
    size_t count;
    size_t capacity;
};

void fingerprints_add(struct fingerprints *list, struct fingerprint fingerprint);

/* By size, and without repeats. */
void fingerprints_sort(struct fingerprints *list);

struct recognition {
    struct fingerprint own;          /* of all that was read, once the source is closed */
    const struct fingerprint *start; /* the longest known one that it starts with, or NULL */
};

/* A filter that changes nothing, and ends after `limit` bytes. `known` is sorted. */
struct source *fingerprint_open(struct source *inner, const struct fingerprints *known,
                                uint64_t limit, struct recognition *recognition);

#endif
