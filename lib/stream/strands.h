/* Interleaves lists of items that are each in time order. */
#ifndef TJOIN_STREAM_STRANDS_H
#define TJOIN_STREAM_STRANDS_H

#include "stream/batch.h"

struct strand {
    const struct item *at;
    const struct item *end;
};

/* Makes `out` hold the items of all the strands by time, those of an earlier strand first at a tie.
 * No strand is empty. `spare` is scratch space. */
void strands_merge(const struct strand *strands, size_t count, struct items *out,
                   struct items *spare);

#endif
