#include "io/compress.h"

#define ZLIB_CONST
#include <stdlib.h>
#include <strings.h>
#include <zlib.h>
#include <zstd.h>

#include "base/memory.h"

enum { STEP = 128 * 1024 };

struct compressor {
    ZSTD_CCtx *zstd; /* NULL for gzip */
    z_stream gzip;
    struct buffer out;
};

static bool strip_ending(struct text *path, const char *ending)
{
    size_t size = strlen(ending);

    if (path->size < size || strncasecmp(text_end(*path) - size, ending, size) != 0)
        return false;
    path->size -= size;
    return true;
}

bool path_has_extension(const char *path, const char *extension)
{
    struct text name = text_of(path);

    if (!strip_ending(&name, ".zst"))
        strip_ending(&name, ".gz");
    return strip_ending(&name, extension);
}

struct compressor *compressor_for(const char *path)
{
    struct text name = text_of(path);
    bool is_zstd = strip_ending(&name, ".zst");

    if (!is_zstd && !strip_ending(&name, ".gz"))
        return NULL;
    struct compressor *compressor = xcalloc(1, sizeof *compressor);
    if (is_zstd) {
        compressor->zstd = allocated(ZSTD_createCCtx());
        ZSTD_CCtx_setParameter(compressor->zstd, ZSTD_c_compressionLevel, 1);
        ZSTD_CCtx_setParameter(compressor->zstd, ZSTD_c_checksumFlag, 1);
    } else if (deflateInit2(&compressor->gzip, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, 8,
                            Z_DEFAULT_STRATEGY) != Z_OK) {
        out_of_memory();
    }
    return compressor;
}

void compressor_free(struct compressor *compressor)
{
    if (!compressor)
        return;
    if (compressor->zstd)
        ZSTD_freeCCtx(compressor->zstd);
    else
        deflateEnd(&compressor->gzip);
    buffer_free(&compressor->out);
    free(compressor);
}

static void run_zstd(struct compressor *compressor, struct text plain, enum flush flush)
{
    static const ZSTD_EndDirective directives[] = {ZSTD_e_continue, ZSTD_e_flush, ZSTD_e_end};
    ZSTD_inBuffer in = {plain.data, plain.size, 0};
    size_t held;

    do {
        ZSTD_outBuffer out = {buffer_reserve(&compressor->out, STEP), STEP, 0};

        held = ZSTD_compressStream2(compressor->zstd, &out, &in, directives[flush]);
        if (ZSTD_isError(held))
            out_of_memory();
        compressor->out.size += out.pos;
    } while (in.pos < in.size || (flush != FLUSH_NONE && held));
}

static void run_gzip(struct compressor *compressor, struct text plain, enum flush flush)
{
    static const int directives[] = {Z_NO_FLUSH, Z_SYNC_FLUSH, Z_FINISH};
    z_stream *stream = &compressor->gzip;

    stream->next_in = (const Bytef *)plain.data;
    stream->avail_in = (uInt)plain.size;
    do {
        stream->next_out = (Bytef *)buffer_reserve(&compressor->out, STEP);
        stream->avail_out = STEP;
        deflate(stream, directives[flush]);
        compressor->out.size += STEP - stream->avail_out;
    } while (stream->avail_out == 0);
}

struct text compressor_run(struct compressor *compressor, struct text plain, enum flush flush)
{
    compressor->out.size = 0;
    (compressor->zstd ? run_zstd : run_gzip)(compressor, plain, flush);
    return buffer_text(&compressor->out);
}
