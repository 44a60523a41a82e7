/* The files that an operand stands for. */
#ifndef TJOIN_IO_LISTING_H
#define TJOIN_IO_LISTING_H

#include "base/error.h"
#include "base/names.h"

/* Adds the operand itself; or what it matches, if it is a pattern and no file's name; and in place
 * of a directory every file below it whose name does not start with a dot. All in order of bytes.
 * An empty directory stays, and reads as an empty file. */
bool list_files(const char *operand, struct names *paths, struct error *error);

#endif
