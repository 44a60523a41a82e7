/* One file as a feed of the merge: its reader's blocks, through its sequencer. */
#ifndef TJOIN_STREAM_FILE_FEED_H
#define TJOIN_STREAM_FILE_FEED_H

#include "stream/merge.h"
#include "stream/reader.h"
#include "stream/sequencer.h"

struct file_feed {
    struct feed feed;
    struct intake *intake;
    struct origin *origin;
    struct infile file;
    struct reader *reader;
    struct sequencer sequencer;
    bool has_started; /* its origin has its dialect */
    bool has_columns;
    bool has_ended;
    struct recognition recognition; /* with --state */
    struct error error;

    /* For a pipe, on the monotonic clock: see silence.h. */
    int64_t asked_at;
    int64_t silent_since; /* 0 if it had data when last asked */
    int64_t excused_at;
};

/* `feed->file` is open, and the rest zeroed. */
void file_feed_init(struct file_feed *feed, struct intake *intake);

/* The pool has been stopped. */
void file_feed_free(struct file_feed *feed);

/* Takes in one more block, though the merge has not asked for it. An error waits until it does. */
enum progress file_feed_advance(struct file_feed *feed);

/* The same, for one who needs the block: an error comes out, and MUST_WAIT makes it the awaited. */
enum progress file_feed_read(struct file_feed *feed, struct error *error);

#endif
