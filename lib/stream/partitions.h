/* The partitions of one file, each with its own watermark. A file that is not partitioned has one.
 */
#ifndef TJOIN_STREAM_PARTITIONS_H
#define TJOIN_STREAM_PARTITIONS_H

#include "base/buffer.h"
#include "base/heap.h"
#include "store/store.h"

struct partition {
    struct buffer name;
    int64_t greatest;
    int64_t watermark;
    int64_t heard_at;      /* by the sequencer's `listened` */
    struct buffer suspect; /* a record that --max-jump holds until it sees the next */
};

/* Start it zeroed but for the budget. */
struct partitions {
    struct budget *budget;
    size_t expected; /* until this many have been seen, time stands still */
    struct partition **at;
    size_t count;
    size_t capacity;
    struct partition *last_found;
    struct store *index; /* made for the second partition; notes are places in `at` */
    struct buffer probe;
    struct heap by_watermark;
};

void partitions_free(struct partitions *partitions);

/* Adds the partition if it is new. */
struct partition *partitions_find(struct partitions *partitions, struct text name);

/* The least of their watermarks. */
int64_t partitions_watermark(struct partitions *partitions);

/* The same, of those heard after `cutoff`; if there is none, the greatest. */
int64_t partitions_active_watermark(const struct partitions *partitions, int64_t cutoff);

#endif
