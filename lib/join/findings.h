/* What `inspect` finds out about one or two inputs. */
#ifndef TJOIN_JOIN_FINDINGS_H
#define TJOIN_JOIN_FINDINGS_H

#include "join/mode.h"
#include "value/spread.h"

enum { SAMPLES = 3, MOST_TRACED = 200 };

struct side_findings {
    const struct intake *intake;
    uint64_t records; /* that would reach a join */
    uint64_t keyless;
    uint64_t keys;
    int64_t first;
    int64_t last;
    struct names sample_keys;
    struct names sample_faults;
    struct names time_fields; /* that could be given to --time */
};

struct traced {
    const struct record *record;
    const struct record *nearest; /* of the other side, or NULL */
    int64_t gap;                  /* right's time less left's */
    size_t partners;              /* within the bounds */
};

struct findings {
    const struct joiner *joiner;
    size_t side_count;
    struct side_findings sides[2];
    uint64_t common_keys;
    uint64_t loosely_common_keys; /* but for case, spaces, leading zeros or a zero fraction */
    struct spread gaps;           /* from each RIGHT record's nearest LEFT of the same key */
    int64_t lower;                /* the bounds that were given, else those that suit the gaps */
    int64_t upper;
    struct traced trace[MOST_TRACED];
    size_t trace_count;
    uint64_t untraced; /* records of the key beyond those */
};

/* Ends the inspection that is the state of inspect_mode. */
const struct findings *inspection_conclude(void *state);

#endif
