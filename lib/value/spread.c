#include "value/spread.h"

#include <stdlib.h>

#include "base/memory.h"

#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

int64_t spread_bar_edge(size_t bar)
{
    static const int64_t edges[SPREAD_EDGES + 1] = {0,
                                                    10 * MILLISECOND,
                                                    100 * MILLISECOND,
                                                    SECOND,
                                                    10 * SECOND,
                                                    MINUTE,
                                                    10 * MINUTE,
                                                    HOUR,
                                                    6 * HOUR,
                                                    DAY,
                                                    7 * DAY,
                                                    TIME_MAX};

    return bar < SPREAD_EDGES ? -edges[SPREAD_EDGES - bar] : edges[bar - SPREAD_EDGES];
}

/* As a floating-point number would have it: the exponent, then the leading bits. */
static size_t bucket_of(int64_t duration)
{
    uint64_t size = (uint64_t)llabs(duration);
    int shift = MAX(63 - __builtin_clzll(size | 1) - SPREAD_PRECISION, 0);
    size_t rank = ((size_t)shift << SPREAD_PRECISION) + (size >> shift);

    return duration < 0 ? SPREAD_SIDE - rank : SPREAD_SIDE + rank;
}

void spread_add(struct spread *spread, int64_t duration)
{
    size_t index = bucket_of(duration), steps = 0;
    bool is_first = spread->buckets[index].count++ == 0;

    if (is_first || duration < spread->buckets[index].least)
        spread->buckets[index].least = duration;
    if (is_first || duration > spread->buckets[index].greatest)
        spread->buckets[index].greatest = duration;
    while (llabs(duration) > spread_bar_edge(SPREAD_EDGES + steps))
        steps++;
    spread->bars[duration < 0 ? SPREAD_EDGES - steps : SPREAD_EDGES + steps]++;
    spread->count++;
}

int64_t spread_percentile(const struct spread *spread, unsigned percent)
{
    uint64_t rank = MAX((spread->count * percent + 99) / 100, 1), seen = 0;

    for (size_t i = 0; i < COUNT_OF(spread->buckets); i++) {
        seen += spread->buckets[i].count;
        if (seen >= rank)
            return percent < 50 ? spread->buckets[i].least : spread->buckets[i].greatest;
    }
    return 0;
}

int64_t round_outward(int64_t duration)
{
    static const int64_t units[] = {MILLISECOND, SECOND, MINUTE, HOUR, DAY, TIME_MAX};
    static const int64_t multiples[] = {0, 1, 2, 3, 5, 10, 15, 20, 30, 50, 100, 200, 500};

    for (size_t unit = 0; units[unit] != TIME_MAX; unit++) {
        for (size_t i = 0; i < COUNT_OF(multiples); i++) {
            int64_t round = multiples[i] * units[unit];

            if (round >= llabs(duration) && round < units[unit + 1])
                return duration < 0 ? -round : round;
        }
    }
    return duration;
}
