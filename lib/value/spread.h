/* How a great many durations are distributed, in constant space. Start it zeroed. */
#ifndef TJOIN_VALUE_SPREAD_H
#define TJOIN_VALUE_SPREAD_H

#include <stddef.h>

#include "value/instant.h"

enum { SPREAD_PRECISION = 6, SPREAD_SIDE = 64 << SPREAD_PRECISION, SPREAD_EDGES = 11 };
enum { SPREAD_BARS = 2 * SPREAD_EDGES + 1 };

struct spread {
    uint64_t count;
    uint64_t bars[SPREAD_BARS]; /* for a histogram; the middle one is for 0 */
    struct {
        uint64_t count;
        int64_t least, greatest;
    } buckets[2 * SPREAD_SIDE];
};

void spread_add(struct spread *spread, int64_t duration);

/* A duration that was added, within 2% of the true percentile and never nearer the middle. */
int64_t spread_percentile(const struct spread *spread, unsigned percent);

/* The end of a bar that is farther from 0, which the bar includes. */
int64_t spread_bar_edge(size_t bar);

/* The nearest duration that a person would choose, and that is no nearer 0. */
int64_t round_outward(int64_t duration);

#endif
