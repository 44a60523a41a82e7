#define ZLIB_CONST
#include <stdint.h>
#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/memory.h"
#include "base/text.h"
#include "io/source.h"

enum { MAGIC_SIZE = 4, INPUT_SIZE = 128 * 1024 };

struct decompressor;

struct codec {
    const char *name;
    unsigned char magic[MAGIC_SIZE];
    unsigned char mask[MAGIC_SIZE];
    /* Moves bytes from `pending` to `out`. Returns NULL, or what is wrong with them. */
    const char *(*decode)(struct decompressor *self, ZSTD_outBuffer *out);
};

struct decompressor {
    struct source source;
    struct source *inner;
    bool is_known;
    const struct codec *codec; /* NULL for plain input */
    char magic[MAGIC_SIZE];
    char *input;
    struct text pending;
    bool inside_frame;
    bool may_hold_output; /* the codec filled all the room that it last had */
    const char *fault;
    ZSTD_DCtx *zstd;
    z_stream *gzip;
};

static const char *decode_zstd(struct decompressor *self, ZSTD_outBuffer *out)
{
    ZSTD_inBuffer in = {self->pending.data, self->pending.size, 0};

    if (!self->zstd) {
        self->zstd = allocated(ZSTD_createDCtx());
        ZSTD_DCtx_setParameter(self->zstd, ZSTD_d_windowLogMax, /* for zstd --long */
                               ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    }
    size_t status = ZSTD_decompressStream(self->zstd, out, &in);
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
        out_of_memory();
    self->pending = text_after(self->pending, in.pos);
    self->inside_frame = status != 0;
    return ZSTD_isError(status) ? ZSTD_getErrorName(status) : NULL;
}

static const char *decode_gzip(struct decompressor *self, ZSTD_outBuffer *out)
{
    if (!self->gzip) {
        self->gzip = xcalloc(1, sizeof *self->gzip);
        if (inflateInit2(self->gzip, MAX_WBITS + 16) != Z_OK)
            out_of_memory();
    }
    z_stream *stream = self->gzip;
    stream->next_in = (const Bytef *)self->pending.data;
    stream->avail_in = (uInt)self->pending.size;
    stream->next_out = out->dst;
    stream->avail_out = (uInt)out->size;

    int status = inflate(stream, Z_SYNC_FLUSH);
    if (status == Z_MEM_ERROR)
        out_of_memory();
    out->pos = out->size - stream->avail_out;
    self->pending = (struct text){(const char *)stream->next_in, stream->avail_in};
    self->inside_frame = status != Z_STREAM_END;
    if (status == Z_STREAM_END)
        inflateReset(stream);
    else if (status != Z_OK && status != Z_BUF_ERROR)
        return stream->msg ? stream->msg : zError(status);
    return NULL;
}

static const struct codec codecs[] = {
    {"zstd", {0x28, 0xb5, 0x2f, 0xfd}, {0xff, 0xff, 0xff, 0xff}, decode_zstd},
    {"zstd", {0x50, 0x2a, 0x4d, 0x18}, {0xf0, 0xff, 0xff, 0xff}, decode_zstd}, /* skippable frame */
    {"gzip", {0x1f, 0x8b}, {0xff, 0xff}, decode_gzip},
};

static const struct codec *codec_starting_with(struct text bytes)
{
    for (const struct codec *codec = codecs; codec < codecs + COUNT_OF(codecs); codec++) {
        size_t i = 0;

        while (i < bytes.size && (bytes.data[i] & codec->mask[i]) == codec->magic[i])
            i++;
        if (i == bytes.size)
            return codec;
    }
    return NULL;
}

/* Reads no further than it must: the first line of a live stream may be short. */
static ssize_t recognise(struct decompressor *self, struct error *error)
{
    struct text *seen = &self->pending;

    while (seen->size < MAGIC_SIZE && codec_starting_with(*seen)) {
        ssize_t got = self->inner->read(self->inner, self->magic + seen->size,
                                        MAGIC_SIZE - seen->size, error);
        if (got < 0)
            return got;
        if (got == SOURCE_END)
            break;
        seen->size += (size_t)got;
    }
    self->codec = seen->size > 1 ? codec_starting_with(*seen) : NULL;
    self->is_known = true;
    return 1;
}

static ssize_t read_plain(struct decompressor *self, char *into, size_t size, struct error *error)
{
    if (self->pending.size == 0)
        return self->inner->read(self->inner, into, size, error);
    size = MIN(size, self->pending.size);
    memcpy(into, self->pending.data, size);
    self->pending = text_after(self->pending, size);
    return (ssize_t)size;
}

static ssize_t refill(struct decompressor *self, struct error *error)
{
    if (!self->input)
        self->input = xmalloc(INPUT_SIZE);
    ssize_t got = self->inner->read(self->inner, self->input, INPUT_SIZE, error);
    if (got > 0)
        self->pending = (struct text){self->input, (size_t)got};
    if (got == SOURCE_END && self->inside_frame) {
        fail(error, "the %s data is truncated", self->codec->name);
        return SOURCE_FAILED;
    }
    return got;
}

static ssize_t read_compressed(struct decompressor *self, ZSTD_outBuffer out, struct error *error)
{
    while (!self->fault) {
        /* zstd takes it for a fault if it is called again and again with nothing to do. */
        if (self->pending.size || self->may_hold_output) {
            self->fault = self->codec->decode(self, &out);
            self->may_hold_output = self->inside_frame && out.pos == out.size;
        }
        if (out.pos)
            return (ssize_t)out.pos;
        if (self->pending.size == 0 && !self->fault) {
            ssize_t got = refill(self, error);

            if (got <= 0)
                return got;
        }
    }
    fail(error, "the %s data is corrupt: %s", self->codec->name, self->fault);
    return SOURCE_FAILED;
}

static ssize_t read_any(struct source *source, char *into, size_t size, struct error *error)
{
    struct decompressor *self = (struct decompressor *)source;
    ssize_t status = self->is_known ? 1 : recognise(self, error);

    if (status < 0)
        return status;
    if (self->codec)
        return read_compressed(self, (ZSTD_outBuffer){into, size, 0}, error);
    return read_plain(self, into, size, error);
}

static void close_decompressor(struct source *source)
{
    struct decompressor *self = (struct decompressor *)source;

    self->inner->close(self->inner);
    ZSTD_freeDCtx(self->zstd);
    if (self->gzip)
        inflateEnd(self->gzip);
    free(self->gzip);
    free(self->input);
    free(self);
}

struct source *decompress_open(struct source *inner)
{
    struct decompressor *self = xcalloc(1, sizeof *self);

    self->source = (struct source){read_any, close_decompressor};
    self->inner = inner;
    self->pending.data = self->magic;
    return &self->source;
}
