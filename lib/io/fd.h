/* What several modules do with a file descriptor. Failures leave their cause in errno. */
#ifndef TJOIN_IO_FD_H
#define TJOIN_IO_FD_H

#include <sys/types.h>

#include "base/text.h"

bool write_all(int fd, struct text bytes);

/* A file in `directory` that has no name, so that nothing is left behind however the process ends.
 * Returns -1 on failure. */
int open_nameless(const char *directory, mode_t mode);

/* Gives such a file the name `path`, which is in the same directory and does not exist. */
bool name_file(int fd, const char *path);

#endif
