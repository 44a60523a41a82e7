#include "format/csv.h"

#include <csv.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/simd.h"
#include "format/lines.h"

bool csv_is_delimiter(char c)
{
    return c && (unsigned char)c < 0x80 && c != '"' && !is_line_end(c);
}

static bool is_padding(char c, char delimiter)
{
    return (c == ' ' || c == '\t') && c != delimiter;
}

static const char *skip_padding(const char *at, const char *end, char delimiter)
{
    while (at < end && is_padding(*at, delimiter))
        at++;
    return at;
}

/* Returns the place after the closing quote, or NULL. */
static const char *skip_quoted(const char *at, const char *end)
{
    do {
        at = memchr(at + 1, '"', (size_t)(end - at - 1));
        if (!at)
            return NULL;
    } while (++at < end && *at == '"');
    return at;
}

/* Returns the place of the delimiter or line end after the field. */
static const char *frame_field(const char *start, const char *end, char delimiter,
                               struct csv_frame *frame)
{
    const char *at = skip_padding(start, end, delimiter);
    bool is_quoted = at < end && *at == '"';

    frame->is_strict &= at == start;
    if (is_quoted) {
        at = skip_quoted(at, end);
        if (!at) {
            frame->is_unclosed = true;
            return end;
        }
    }
    for (; at < end && *at != delimiter && !is_line_end(*at); at++) {
        frame->is_strict &= *at != '"';
        frame->has_trailer |= is_quoted && !is_padding(*at, delimiter);
    }
    frame->is_strict &= at == start || !is_padding(at[-1], delimiter);
    return at;
}

struct csv_frame csv_frame(struct text text, char delimiter)
{
    struct csv_frame frame = {.is_strict = true};
    const char *end = text_end(text);
    const char *at = frame_field(text.data, end, delimiter, &frame);

    while (at < end && *at == delimiter)
        at = frame_field(at + 1, end, delimiter, &frame);
    frame.row = text_between(text.data, at);
    frame.is_ended = at < end;
    return frame;
}

static void start_row(struct csv_fields *fields, struct text row)
{
    fields->count = 0;
    fields->decoded.size = 0;
    buffer_reserve(&fields->decoded, row.size + 1); /* so that it never moves */
}

ALWAYS_INLINE void add_value(struct csv_fields *fields, struct value value)
{
    RESERVE(fields->at, fields->capacity, fields->count + 1);
    fields->at[fields->count++] = value;
}

static void take_field(void *data, size_t size, void *context)
{
    struct csv_fields *fields = context;
    struct text text = {fields->decoded.data + fields->decoded.size, size};

    buffer_add(&fields->decoded, data, size);
    add_value(fields, value_of(size ? VALUE_TEXT : VALUE_NULL, text));
}

void csv_split(struct csv_fields *fields, struct text row, char delimiter)
{
    if (!fields->parser) {
        fields->parser = xmalloc(sizeof *fields->parser);
        csv_init(fields->parser, 0);
    }
    start_row(fields, row);
    csv_set_delim(fields->parser, (unsigned char)delimiter);
    csv_set_blk_size(fields->parser, row.size + 1);
    if (csv_parse(fields->parser, row.data, row.size, take_field, NULL, fields) != row.size)
        out_of_memory();
    csv_fini(fields->parser, take_field, NULL, fields);
}

struct value csv_unescape(struct value field, struct buffer *out)
{
    struct text rest = value_text(field);
    size_t start = out->size;

    for (const char *quote; (quote = memchr(rest.data, '"', rest.size));) {
        buffer_add_text(out, text_between(rest.data, quote + 1));
        rest = text_between(quote + 2, text_end(rest));
    }
    if (out->size == start)
        return field;
    buffer_add_text(out, rest);
    return value_of(VALUE_TEXT, text_after(buffer_text(out), start));
}

ALWAYS_INLINE void add_plain(struct csv_fields *fields, const char *start, const char *end,
                             size_t quotes)
{
    struct value value = csv_plain_value(start, end);

    add_value(fields, UNLIKELY(quotes > 2) ? csv_unescape(value, &fields->decoded) : value);
}

void csv_split_plain(struct csv_fields *fields, struct text row, char delimiter)
{
    const char *start = row.data;
    size_t quotes = 0;

    start_row(fields, row);
    for (size_t at = 0; at < row.size; at += LANES) {
        lanes bytes = lanes_load(row.data + at);
        unsigned marks = lanes_mask((bytes == (signed char)delimiter) | (bytes == '"'));

        for (marks &= lanes_first(row.size - at); marks; marks &= marks - 1) {
            const char *mark = row.data + at + __builtin_ctz(marks);

            if (*mark == '"') {
                quotes++;
            } else if (quotes % 2 == 0) {
                add_plain(fields, start, mark, quotes);
                start = mark + 1;
                quotes = 0;
            }
        }
    }
    add_plain(fields, start, text_end(row), quotes);
}

void csv_fields_free(struct csv_fields *fields)
{
    if (fields->parser)
        csv_free(fields->parser);
    free(fields->parser);
    free(fields->at);
    buffer_free(&fields->decoded);
}

void csv_add_quoted(struct buffer *out, struct text field)
{
    size_t most = 2 * field.size + 2;
    char *room = buffer_reserve(out, most);

    out->size += csv_write(room, most, field.data, field.size);
}
