/* What several modules do with a file descriptor. Failures leave their cause in errno. */
#ifndef TJOIN_IO_FD_H
#define TJOIN_IO_FD_H

#include <sys/types.h>

#include "base/error.h"
#include "base/text.h"

bool write_all(int fd, struct text bytes);

/* Reads exactly `size` bytes, and moves the offset past them. */
bool read_at(int fd, off_t *offset, void *into, size_t size);

/* Gives the space back, where the file system can take it. */
void free_range(int fd, off_t offset, size_t size);

/* For any failure with a temporary file. Returns false. */
bool fail_temporary(struct error *error, const char *directory);

/* A file in `directory` that has no name, so that nothing is left behind however the process ends.
 * Returns -1 on failure. */
int open_nameless(const char *directory, mode_t mode);

/* Gives such a file the name `path`, which is in the same directory and does not exist. */
bool name_file(int fd, const char *path);

#endif
