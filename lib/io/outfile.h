/* A file to write, whole or not at all: its bytes go to a file with no name, which takes the place
 * of the old one on commit. Standard output (`-`), devices and FIFOs are written in place. A worker
 * compresses and writes one buffer while the main thread fills the next.
 *
 * Failures go to the error given at opening, and what is written after one is dropped. */
#ifndef TJOIN_IO_OUTFILE_H
#define TJOIN_IO_OUTFILE_H

#include <sys/stat.h>

#include "base/buffer.h"
#include "base/error.h"
#include "base/pool.h"

struct outfile;

/* Finds out what `path` is, and touches nothing. */
struct outfile *outfile_new(const char *path, struct pool *pool, struct error *error);

/* Discards the file unless it was committed; if the error has been set since, it undoes the commit.
 * The pool has been stopped, or the file flushed. */
void outfile_free(struct outfile *file);

const char *outfile_path(const struct outfile *file);

/* Whether writing would spoil the other file. */
bool outfile_overwrites(const struct outfile *file, const struct stat *other);
bool outfile_collides(const struct outfile *file, const struct outfile *other);

bool outfile_open(struct outfile *file, bool in_place);

/* Add to this buffer, and call outfile_send whenever it holds OUTFILE_BUFFER bytes or more. */
enum { OUTFILE_BUFFER = 512 * 1024 };
struct buffer *outfile_buffer(struct outfile *file);
void outfile_send(struct outfile *file);

/* Returns once a reader can see all that was added. */
void outfile_flush(struct outfile *file);

/* The three steps of ending. Take all files through one before the next, so that whatever can fail
 * has done so before the first old file is replaced. */
bool outfile_finish(struct outfile *file);
bool outfile_prepare(struct outfile *file);
bool outfile_commit(struct outfile *file);

/* The absolute path that a commit would replace; NULL if it is no regular file. */
const char *outfile_target(const struct outfile *file);

#endif
