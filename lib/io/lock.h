/* Keeps other runs away from a file that may not exist yet and will be replaced, by locking a
 * hidden one beside it. The kernel lets go when the process ends, however it ends. */
#ifndef TJOIN_IO_LOCK_H
#define TJOIN_IO_LOCK_H

#include "base/error.h"

struct lock {
    char *path; /* NULL unless it is held */
    int fd;
};

/* `target` is `name` as outfile_target resolves it. Does not wait. */
bool lock_take(struct lock *lock, const char *target, const char *name, struct error *error);
void lock_release(struct lock *lock);

#endif
