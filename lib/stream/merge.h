/* Puts the records of a stage's feeds, its files and any stage before it, in one order: by time,
 * then by the feed's rank, then as the feed gave them.
 *
 * Each feed hands in sorted batches, and promises with its `bound` that nothing earlier will
 * follow. What is at or before the least bound is released; after that, only the feed with that
 * bound can help, so it is the one to pull. A feed that fails keeps its bound, and its error comes
 * out when it is next pulled: where a run stops does not depend on how far ahead anything was read.
 */
#ifndef TJOIN_STREAM_MERGE_H
#define TJOIN_STREAM_MERGE_H

#include "base/error.h"
#include "base/heap.h"
#include "stream/spill.h"
#include "stream/strands.h"
#include "value/instant.h"

/* The bound of a feed that holds nothing back, but has not ended. */
#define BEFORE_THE_END (TIME_MAX - 1)

enum progress { PROGRESSED, MUST_WAIT, FINISHED, STOPPED /* by an error */ };

struct feed {
    /* Hands in a batch or raises the bound, and returns PROGRESSED; or has FINISHED, at any bound.
     */
    enum progress (*pull)(struct feed *feed, struct error *error);
    struct merge *merge;
    int64_t bound; /* TIME_MAX once it has ended */
    uint64_t order;
    bool is_idle;
    struct feed *next; /* in rank */
};

/* Start it zeroed. */
struct merge {
    struct heap feeds;
    struct feed *unfinished; /* all before it in rank have finished */
    struct feed *last_feed;
    struct heap runs;
    bool is_eager;         /* releases all that it has, whatever the bounds */
    size_t resident_bytes; /* of the runs that have not been spilled */
    size_t spilled_count;
    struct run **open; /* that the released items come from */
    size_t open_count;
    size_t open_capacity;
    struct strand *strands; /* what each of them gave */
    size_t strand_capacity;
    struct items released;
    struct items spare;
};

void merge_free(struct merge *merge);

/* Feeds are added in order of rank. */
void merge_add_feed(struct merge *merge, struct feed *feed);

/* Takes the batch over, and leaves it empty. */
void feed_hand_in(struct feed *feed, struct batch *batch);

/* The next items in order, perhaps none. They are the caller's until the next call. */
struct items *merge_release(struct merge *merge);

/* The feed that holds time back. Once nothing is released, all records before its bound have been.
 */
struct feed *merge_slowest(struct merge *merge);

/* The least bound of the feeds that are not idle. */
int64_t merge_least_active(const struct merge *merge);

/* Moves the waiting records to disk, if they take `worthwhile` bytes. Released items are then gone.
 */
void merge_spill(struct merge *merge, struct spill *spill, size_t worthwhile);

/* For when the slowest feed has finished short of the end of time: pulls the others, until all
 * have. */
enum progress merge_pull_rest(struct merge *merge, struct error *error);

/* The same as merge_release, whatever the bounds. */
struct items *merge_release_all(struct merge *merge);

#endif
