#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "io/source.h"

enum { INPUT_SIZE = 64 * 1024, MOST_GROWTH = 16 };

struct recoder {
    struct source source;
    struct source *inner;
    iconv_t converter;
    size_t unit;         /* the bytes to pass over at a fault, so as to stay in step */
    bool is_marked;      /* the last thing put out stands for a fault */
    struct buffer input; /* between reads, at most part of a character */
    struct buffer output;
    size_t taken;
};

static bool is_open(iconv_t converter)
{
    return (intptr_t)converter != -1;
}

bool encoding_exists(const char *encoding)
{
    iconv_t converter = iconv_open("UTF-8", encoding);

    return is_open(converter) && iconv_close(converter) == 0;
}

/* The size of a line feed: 2 in UTF-16, 4 in UTF-32, and else 1. The first may come with a BOM. */
static size_t unit_of(const char *encoding)
{
    iconv_t converter = iconv_open(encoding, "UTF-8");
    size_t unit = 1;

    for (int i = 0; i < 2 && is_open(converter); i++) {
        char line_feed = '\n', bytes[MOST_GROWTH], *in = &line_feed, *out = bytes;
        size_t left = 1, room = sizeof bytes;

        iconv(converter, &in, &left, &out, &room);
        unit = MAX((size_t)(out - bytes), 1);
    }
    if (is_open(converter))
        iconv_close(converter);
    return unit;
}

/* One call of iconv. Returns its errno, or 0. */
static int convert_some(struct recoder *self, char **in, size_t *left)
{
    size_t room = *left + MOST_GROWTH;
    char *out = buffer_reserve(&self->output, room);
    int fault = iconv(self->converter, in, left, &out, &room) == (size_t)-1 ? errno : 0;

    self->is_marked &= out == self->output.data + self->output.size;
    self->output.size = (size_t)(out - self->output.data);
    return fault;
}

/* What can't be converted becomes a byte that is not UTF-8, and so a bad record with a line. */
static void convert(struct recoder *self, bool is_last)
{
    char *in = self->input.data;
    size_t left = self->input.size;

    self->output.size = self->taken = 0;
    while (left) {
        const char *start = in;
        int fault = convert_some(self, &in, &left);

        if (fault == EINVAL && !is_last)
            break;
        if (fault != EILSEQ && fault != EINVAL)
            continue;
        if (!self->is_marked)
            buffer_add_char(&self->output, '\xff');
        self->is_marked = true;

        /* Some converters, such as CP949's, stop after the fault and not before it. */
        size_t skipped = in == start ? MIN(self->unit, left) : 0;
        in += skipped;
        left -= skipped;
    }
    buffer_drop_front(&self->input, self->input.size - left);
    if (is_last) /* a letter may be held back in case an accent follows */
        convert_some(self, NULL, &left);
}

static ssize_t read_recoded(struct source *source, char *into, size_t size, struct error *error)
{
    struct recoder *self = (struct recoder *)source;

    while (self->taken == self->output.size) {
        size_t wanted = MIN(size, INPUT_SIZE);
        ssize_t got =
            self->inner->read(self->inner, buffer_reserve(&self->input, wanted), wanted, error);

        if (got < 0)
            return got;
        self->input.size += (size_t)got;
        convert(self, got == SOURCE_END);
        if (got == SOURCE_END && self->output.size == 0)
            return got;
    }
    size = MIN(size, self->output.size - self->taken);
    memcpy(into, self->output.data + self->taken, size);
    self->taken += size;
    return (ssize_t)size;
}

static void close_recoder(struct source *source)
{
    struct recoder *self = (struct recoder *)source;

    self->inner->close(self->inner);
    iconv_close(self->converter);
    buffer_free(&self->input);
    buffer_free(&self->output);
    free(self);
}

struct source *recode_open(struct source *inner, const char *encoding)
{
    struct recoder *self = xmalloc(sizeof *self);

    *self = (struct recoder){.source = {read_recoded, close_recoder},
                             .inner = inner,
                             .converter = iconv_open("UTF-8", encoding),
                             .unit = unit_of(encoding)};
    if (!is_open(self->converter))
        out_of_memory();
    return &self->source;
}
