/* One input while it is being read: a feed for each of its files. */
#ifndef TJOIN_STREAM_INTAKE_H
#define TJOIN_STREAM_INTAKE_H

#include "format/view.h"
#include "stream/file_feed.h"

/* What all the inputs of a run share. */
struct intake_context {
    struct pool *pool;
    struct budget *budget;
    struct catalog catalog;
    size_t read_limit;
    struct infile **pipes;
    size_t pipe_count;
    size_t pipe_capacity;
    size_t blocks_ahead; /* for each input */
    size_t timed_files;  /* that have shown a time */
    int64_t begun_at;    /* when the first block came, on the monotonic clock */
    int64_t latest_watermark;
    struct swap *swap;

    /* With --state. */
    const struct fingerprints *taken;
    bool goes_on;  /* another run will follow */
    int64_t until; /* the inputs are complete before it */

    /* After MUST_WAIT. */
    struct file_feed *awaited;
    int64_t patience; /* until a pipe becomes idle */
    bool is_ticking;  /* event time is moving with the wall clock */

    struct names warnings;
};

void intake_warn(struct intake_context *context, const char *message);

struct intake {
    struct input input;
    struct intake_context *context;
    size_t index; /* among the run's inputs */
    struct counts *counts;
    struct unique *unique;
    struct workshop workshop;
    struct file_feed *feeds;
    size_t feed_count;
    size_t ended_count;
    uint64_t seen; /* as in struct parsed */
    struct sequencer_room room;
    struct names paths;
    const struct origin *first_csv;
};

/* The first four members are set. Opens the files. */
bool intake_open(struct intake *intake, struct error *error);

/* Reads until the input's columns are known, which is FINISHED. */
enum progress intake_start(struct intake *intake, struct error *error);

/* For a file feed that has ended well. Returns its last bound: in a series, the last file to end
 * holds time back for the files of the next run. */
int64_t intake_end_file(struct intake *intake, struct error *error);

/* For the end: JSON has no header, so a mistyped name shows only then. */
bool intake_check_fields(struct intake *intake, struct error *error);

/* The pool has been stopped. */
void intake_free(struct intake *intake);

/* Whether any record so far had the field. Beyond the first 64 it is taken on trust. */
static inline bool intake_has_seen(const struct intake *intake, size_t field)
{
    return field >= 64 || intake->seen >> field & 1;
}

#endif
