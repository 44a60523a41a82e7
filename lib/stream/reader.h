/* Reads one file ahead on the pool, and hands back its parsed blocks in order.
 *
 * A task reads the next block and cuts it at its last line end, lets another task start on the one
 * after, and parses. That a block starts with a record is a guess, wrong when the cut fell inside
 * quotes: then the block before has a leftover, and the main thread parses the two together. */
#ifndef TJOIN_STREAM_READER_H
#define TJOIN_STREAM_READER_H

#include "base/pool.h"
#include "io/fingerprint.h"
#include "stream/parser.h"

/* What the readers of one input share. Start it zeroed but for the first four members. */
struct workshop {
    const struct input *input;
    struct pool *pool;
    struct budget *budget;
    size_t most_ahead;
    bool is_stopping; /* set under the pool's lock: read no more, but hand over what has been */
    struct block *spare_blocks;
    struct parser **spare_parsers;
    size_t spare_count;
    size_t spare_capacity;
    size_t blocks_ahead;
};

void workshop_free(struct workshop *workshop);

struct reader;

struct reader *reader_new(struct workshop *workshop, struct infile *file,
                          const struct origin *origin);

/* The pool has been stopped, or the file read to its end. */
void reader_free(struct reader *reader);

enum read_result { READ_BLOCK, READ_WAIT, READ_END, READ_FAILED };

/* Never waits for a pipe. The block is the caller's, who takes its batch, until reader_release. */
enum read_result reader_next(struct reader *reader, struct parsed **parsed, struct error *error);
void reader_release(struct reader *reader);

/* From the first block on; NULL if the file failed before that. */
const struct layout *reader_layout(const struct reader *reader);

/* Before the first block: takes the fingerprint of a pipe as it goes by. */
void reader_recognise(struct reader *reader, const struct fingerprints *known,
                      struct recognition *recognition);

/* How many bytes of the decoded file the blocks so far account for. Before the first block, a
 * reader can be made to pass over the records up to such a position. */
uint64_t reader_position(const struct reader *reader);
void reader_skip_to(struct reader *reader, uint64_t position);

/* Before the first block: it may leave out all but one record of each partition. */
void reader_make_survey(struct reader *reader);

#endif
