/* A stream of bytes that never blocks. A file is the innermost source; filters wrap it. One thread
 * at a time may use a source. */
#ifndef TJOIN_IO_SOURCE_H
#define TJOIN_IO_SOURCE_H

#include <sys/types.h>

#include "base/error.h"

enum { SOURCE_END = 0, SOURCE_WAIT = -1, SOURCE_FAILED = -2 };

struct source {
    /* Returns the bytes read, as soon as there are any, or one of the three above. Errors do not
     * name the file. */
    ssize_t (*read)(struct source *source, char *into, size_t size, struct error *error);
    void (*close)(struct source *source);
};

/* A filter owns the source that it wraps. */

/* Undoes zstd or gzip, recognised by content; anything else passes through. */
struct source *decompress_open(struct source *inner);

/* Converts from an encoding that exists to UTF-8. */
struct source *recode_open(struct source *inner, const char *encoding);
bool encoding_exists(const char *encoding);

#endif
