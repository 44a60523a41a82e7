/* A file to read: a regular one, a FIFO, a device, or `-`. */
#ifndef TJOIN_IO_INFILE_H
#define TJOIN_IO_INFILE_H

#include <sys/stat.h>

#include "io/source.h"

struct infile {
    const char *path;
    struct stat status;
    off_t start; /* where standard input stood */
    int pipe;    /* to poll after SOURCE_WAIT; -1 for a file that never makes one wait */
    bool is_followed;
    struct tee *tee;   /* what the readers of one pipe owe each other */
    bool is_crowded;   /* one of too many to keep open between reads */
    size_t read_limit; /* the largest read */
};

/* A pipe is opened at once, so that its writer never waits for that. If it is the same pipe as
 * one of `earlier`, each gets all of its bytes. */
bool infile_open(struct infile *file, const char *path, struct infile *const *earlier,
                 size_t earlier_count, struct error *error);
void infile_close(struct infile *file);

/* Makes a regular file wait at its end for more. Its source then ends only when the file has been
 * truncated, or another with something in it has taken its name; go on with infile_rewind. */
bool infile_follow(struct infile *file, struct error *error);
void infile_rewind(struct infile *file);

/* A regular file may be read any number of times, a pipe once. */
struct source *infile_read(struct infile *file);

/* Whether another reader of the same pipe has left bytes for this one. */
bool infile_has_backlog(const struct infile *file);

static inline bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

#endif
