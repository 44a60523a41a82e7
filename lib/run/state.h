/* --state: what one run of a series hands to the next.
 *
 * The state is all that waits: the records in the joins' stores, and those in the merges whose turn
 * has not come. A mode keeps nothing else that it can't work out from its stores when it is opened.
 */
#ifndef TJOIN_RUN_STATE_H
#define TJOIN_RUN_STATE_H

#include "io/fingerprint.h"
#include "io/lock.h"

struct run;

struct state {
    struct lock lock;
    struct fingerprints taken;
    struct outfile *file;
    bool has_been_this_far; /* an earlier run had this --until, or drained */
};

/* Locks the file and, if it exists, checks it and loads it into stages that have not started. */
void state_load(struct run *run);

/* Empties the stages into the new file and the pending outputs. */
void state_save(struct run *run);

#endif
