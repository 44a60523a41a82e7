/* A mode is the rule by which records pair. It sees them in event-time order, keeps what must wait
 * in the joiner's stores, and tells the joiner what happens. What it writes must not depend on
 * where batches end, nor on when `advance` is called. */
#ifndef TJOIN_JOIN_MODE_H
#define TJOIN_JOIN_MODE_H

#include "join/prefetch.h"

struct mode {
    /* Returns the mode's state, which the others are given. The sides' stores may hold records.
     * Optional, if the state is made with the stage. */
    void *(*open)(struct joiner *joiner);
    void (*close)(void *state);

    /* The records are the mode's to mark, until it returns. */
    void (*take)(void *state, const struct item *items, const struct item *end);

    /* Optional: all records before `now` have been taken. TIME_MAX is the end. */
    void (*advance)(void *state, int64_t now);

    /* Optional: in place of joiner_earliest, if the stores are not in time order. */
    int64_t (*earliest)(const void *state, int64_t now);

    /* Optional: sees late and bad records, which then need no output. */
    void (*observe)(void *state, const struct record *event);

    /* Optional: called before every step of the run, for what goes by the wall clock. */
    void (*tick)(void *state);

    /* Optional, for a mode with no `open`: what it keeps outside the stores, as rows of one record
     * for a state file, and back. Those that it made itself, of no input, are RECORD_MARKED. */
    void (*save)(void *state, struct sink *sink);
    void (*restore)(void *state, const struct record *record);
};

extern const struct mode interval_mode, eager_mode, reconcile_mode, nearest_mode, many_mode,
    window_mode, session_mode, temporal_mode, broadcast_mode, lookup_mode, process_mode, merge_mode,
    inspect_mode;

/* Whether a deadline has passed. At the end, all have. */
static inline bool is_past(int64_t deadline, int64_t now)
{
    return deadline < now || now == TIME_MAX;
}

#endif
