/* CSV rows. csv_frame is the one authority on where a row ends; libcsv decodes and quotes fields.
 */
#ifndef TJOIN_FORMAT_CSV_H
#define TJOIN_FORMAT_CSV_H

#include "base/buffer.h"
#include "value/value.h"

struct csv_frame {
    struct text row;  /* without its line end */
    bool is_ended;    /* by a line end, not by the end of the text */
    bool is_unclosed; /* the text ends inside quotes */
    bool has_trailer; /* there is text after a closing quote */
    bool is_strict;   /* no padding, and no quote in an unquoted field */
};

/* Any ASCII character that has no other meaning. */
bool csv_is_delimiter(char c);

/* Finds the first row of `text`. */
struct csv_frame csv_frame(struct text text, char delimiter);

/* The fields of one row; an empty one is null. They hold until the next split, and as long as the
 * row does. Start it zeroed. */
struct csv_fields {
    struct value *at;
    size_t count;
    size_t capacity;
    struct buffer decoded;
    struct csv_parser *parser;
};

/* `row` was framed without a fault. */
void csv_split(struct csv_fields *fields, struct text row, char delimiter);

/* The same, faster, for a row that the index has found plain. */
void csv_split_plain(struct csv_fields *fields, struct text row, char delimiter);
void csv_fields_free(struct csv_fields *fields);

/* The number of fields up to the last that is not empty. */
static inline size_t csv_filled_width(const struct csv_fields *fields)
{
    size_t width = fields->count;

    while (width && fields->at[width - 1].size == 0)
        width--;
    return width;
}

/* A field of a plain row, without the quotes around it. */
static inline struct value csv_plain_value(const char *begin, const char *end)
{
    if (*begin == '"' && begin < end)
        begin++, end--;
    return (struct value){begin, (uint32_t)(end - begin), VALUE_TEXT - (begin == end)};
}

/* Undoes the doubling of quotes in such a field, if there is any, in room that `out` has. */
struct value csv_unescape(struct value field, struct buffer *out);

void csv_add_quoted(struct buffer *out, struct text field);

/* Adds a field, which is followed by PADDING readable bytes, in quotes if it would not be read back
 * as it is. */
ALWAYS_INLINE void csv_add_field(struct buffer *out, struct text field, char delimiter)
{
    char *copy = buffer_reserve(out, field.size);
    size_t plain = 0;

    for (size_t at = 0; at < field.size && plain == at; at += LANES) {
        lanes bytes = lanes_load(field.data + at);
        lanes special =
            (bytes == (signed char)delimiter) | (bytes == '"') | (bytes == '\n') | (bytes == '\r');

        memcpy(copy + at, &bytes, LANES);
        plain += (unsigned)__builtin_ctz(lanes_mask(special) | 1U << LANES);
    }
    if (UNLIKELY(plain < field.size ||
                 (field.size && (is_space(*field.data) || is_space(text_end(field)[-1])))))
        csv_add_quoted(out, field);
    else
        out->size += field.size;
}

#endif
