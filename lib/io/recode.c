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

/* What can't be converted becomes a byte that is not UTF-8, and so a bad record with a line. */
static void convert(struct recoder *self, bool is_last)
{
    char *in = self->input.data;
    size_t left = self->input.size;

    self->output.size = self->taken = 0;
    while (left) {
        size_t room = left + MOST_GROWTH;
        char *out = buffer_reserve(&self->output, room);
        int fault = iconv(self->converter, &in, &left, &out, &room) == (size_t)-1 ? errno : 0;

        self->output.size = (size_t)(out - self->output.data);
        if (fault == EINVAL && !is_last)
            break;
        if (fault == EILSEQ || fault == EINVAL) {
            buffer_add_char(&self->output, '\xff');
            in++;
            left--;
        }
    }
    buffer_drop_front(&self->input, self->input.size - left);
}

static ssize_t read_recoded(struct source *source, char *into, size_t size, struct error *error)
{
    struct recoder *self = (struct recoder *)source;

    while (self->taken == self->output.size) {
        size_t wanted = MIN(size, INPUT_SIZE);
        ssize_t got =
            self->inner->read(self->inner, buffer_reserve(&self->input, wanted), wanted, error);

        if (got < 0 || (got == SOURCE_END && self->input.size == 0))
            return got;
        self->input.size += (size_t)got;
        convert(self, got == SOURCE_END);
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
                             .converter = iconv_open("UTF-8", encoding)};
    if (!is_open(self->converter))
        out_of_memory();
    return &self->source;
}
