/* Goes through one file's records in file order, and decides all that depends on the records
 * before: the watermarks, which records are late, and which have jumped ahead.
 *
 * A late or bad record becomes an event, whose turn in the stream is the watermark at which it was
 * read. So outputs that several files share are also in an order that timing can't change. */
#ifndef TJOIN_STREAM_SEQUENCER_H
#define TJOIN_STREAM_SEQUENCER_H

#include "record/counts.h"
#include "stream/parser.h"
#include "stream/partitions.h"
#include "stream/unique.h"

/* Scratch space, which the files of an input share. */
struct sequencer_room {
    struct items sequenced;
    struct items spare;
};

struct sequencer {
    const struct input *input;
    const struct origin *origin;
    struct counts *counts;
    struct sequencer_room *room;
    struct unique *unique; /* NULL without that option */
    struct error *error;
    struct partitions partitions;
    int64_t watermark;   /* the file's */
    int64_t previous;    /* the time of the last record */
    int64_t greatest;    /* of all */
    int64_t listened;    /* how long a pipe has been listened to */
    uint64_t first_line; /* of a record with a time; 0 until there is one */
    bool is_zoneless;    /* as that one was */

    struct batch *batch; /* being sequenced */
    bool has_changed;
};

/* Leaves in the batch what goes on to the merge: on failure, the records before the fault. */
void sequencer_take(struct sequencer *sequencer, struct parsed *parsed);

/* Puts what --max-jump still holds in an empty batch. */
void sequencer_finish(struct sequencer *sequencer, struct batch *batch);

/* Makes late whatever is before `watermark`. */
void sequencer_raise(struct sequencer *sequencer, int64_t watermark);

/* How far event time has come: the watermark, or if that is held back, the greatest time. */
int64_t sequencer_progress(const struct sequencer *sequencer);

/* The name of the partition that a record is in. */
struct text record_partition(const struct record *record, const struct input *input);

/* For a time without a zone beside one with. */
bool fail_mixed_zones(struct error *error, const char *zoneless_file, uint64_t zoneless_line,
                      const char *zoned_file, uint64_t zoned_line);

#endif
