/* Compression of an output, chosen by the ending of its name: .zst or .gz. */
#ifndef TJOIN_IO_COMPRESS_H
#define TJOIN_IO_COMPRESS_H

#include "base/buffer.h"

enum flush { FLUSH_NONE, FLUSH_SYNC, FLUSH_END };

struct compressor;

/* NULL if the name asks for none. */
struct compressor *compressor_for(const char *path);
void compressor_free(struct compressor *compressor);

/* Returns the bytes to write, valid until the next call. */
struct text compressor_run(struct compressor *compressor, struct text plain, enum flush flush);

/* Whether the name ends in `extension`, in any case, before any .zst or .gz. */
bool path_has_extension(const char *path, const char *extension);

#endif
