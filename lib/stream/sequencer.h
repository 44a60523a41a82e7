/* Goes through one file's records in file order, and decides all that depends on the records
 * before: the watermark, and with it which are late.
 *
 * A late or bad record becomes an event, whose turn in the stream is the watermark at which it was
 * read. So outputs that several files share are also in an order that timing can't change. */
#ifndef TJOIN_STREAM_SEQUENCER_H
#define TJOIN_STREAM_SEQUENCER_H

#include "record/counts.h"
#include "stream/parser.h"

struct sequencer {
    const struct input *input;
    const struct origin *origin;
    struct counts *counts;
    int64_t greatest;
    int64_t watermark;
    int64_t previous;    /* the time of the last record */
    uint64_t first_line; /* of a record with a time; 0 until there is one */
    bool is_zoneless;    /* as that one was */
};

void sequencer_init(struct sequencer *sequencer, const struct input *input,
                    const struct origin *origin, struct counts *counts);

/* Leaves in the batch what goes on to the merge: on failure, the records before the fault. */
bool sequencer_take(struct sequencer *sequencer, struct parsed *parsed, struct items *spare,
                    struct error *error);

/* For a time without a zone beside one with. */
bool fail_mixed_zones(struct error *error, const char *zoneless_file, uint64_t zoneless_line,
                      const char *zoned_file, uint64_t zoned_line);

#endif
