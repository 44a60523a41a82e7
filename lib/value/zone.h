/* Named time zones, from the TZif files under TZDIR or /usr/share/zoneinfo. A zone is read-only
 * once loaded. A `local` time is in seconds from 1970-01-01T00:00:00 on the zone's own clocks. */
#ifndef TJOIN_VALUE_ZONE_H
#define TJOIN_VALUE_ZONE_H

#include <stdint.h>

#include "base/error.h"
#include "base/text.h"

/* What the clocks are set to. */
struct zone_setting {
    int32_t offset; /* seconds east of UTC */
    char abbreviation[12];
};

/* The time from one change of the clocks to the next. Every local time is in the [begin, end) of
 * just one era: those that a change skips or repeats are in the era before it. */
struct era {
    int64_t start; /* in UTC */
    int64_t begin, end;
    int64_t repeated; /* local times from here to `end` come again in the next era */
    struct zone_setting setting;
};

struct zone {
    struct era *eras; /* in order, and at least one */
    size_t count;
    size_t capacity;
};

/* `name` may come from the data: it cannot lead out of the directory. */
struct zone *zone_load(struct text name, struct error *error);
void zone_free(struct zone *zone);

static inline bool era_holds(const struct era *era, int64_t local)
{
    return local >= era->begin && local < era->end;
}

const struct era *zone_era(const struct zone *zone, int64_t local);

#endif
