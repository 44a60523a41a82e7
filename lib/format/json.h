/* JSON syntax (RFC 8259): a validating scanner that yields spans and builds no tree. Every text
 * given to it is followed by PADDING readable bytes, whose content does not matter. Whether the
 * bytes are UTF-8 is the caller's business. */
#ifndef TJOIN_FORMAT_JSON_H
#define TJOIN_FORMAT_JSON_H

#include "base/buffer.h"
#include "base/simd.h"
#include "value/value.h"

enum { JSON_MAX_DEPTH = 1000 };

/* A value as it stands in the text. A string's span leaves out its quotes, and that of a null
 * covers the word. */
struct json_span {
    const char *data;
    uint32_t size;
    uint16_t type;    /* enum value_type */
    uint16_t escaped; /* whether it is a string with a backslash in it */
};

struct json_member {
    struct json_span name; /* empty for the element of an array */
    struct json_span value;
};

/* The members of one object or array. Start it zeroed, reuse it, and free `at`. */
struct json_members {
    struct json_member *at;
    size_t count;
    size_t capacity;
};

enum json_status {
    JSON_OK,
    JSON_CUT,    /* the text ends inside the value */
    JSON_INVALID /* whatever might follow */
};

struct json_scan {
    struct json_span value;
    const char *stop;  /* just past the value, or where the fault is */
    const char *cause; /* unless JSON_OK, in words for a message */
};

/* Scans the first value of `text`, after any white space. If it is an object or an array and
 * `members` is not NULL, lists what is directly in it; the list means nothing unless the status is
 * JSON_OK. A text that is blank is cut, and a number that ends with the text is whole. */
enum json_status json_scan(struct text text, struct json_members *members, struct json_scan *scan);

/* Scans the value of a member of a record, and returns the place after it, or NULL. */
const char *json_scan_member(struct text text, struct json_span *value);

/* A value as it is written, quotes and all. */
static inline struct text json_source(struct json_span span)
{
    size_t quotes = span.type == VALUE_TEXT;

    return (struct text){span.data - quotes, span.size + 2 * quotes};
}

/* A bit for each of 16 bytes that interrupts a string: a quote, a backslash or a control. The
 * exclusive or makes the quote and the controls the greatest bytes, side by side. */
ALWAYS_INLINE unsigned json_marks(const char *at)
{
    lanes bytes = lanes_load(at);

    return lanes_mask(((bytes ^ 0x7d) > 0x5e) | (bytes == '\\'));
}

/* Writes the content of a scanned string to `out`, which has room for `string.size` + PADDING
 * bytes, and returns its size. A lone surrogate becomes U+FFFD. */
size_t json_unescape(struct text string, char *out);

/* Adds `text`, which need not be padded, as a string in quotes. Bytes that are not UTF-8 become
 * U+FFFD. */
void json_add_string(struct buffer *out, struct text text);

/* Adds a value, which need not be padded, as compact JSON; a missing one is null. */
void json_add_value(struct buffer *out, struct value value);

/* Adds valid JSON without the white space between its tokens. */
void json_add_compact(struct buffer *out, struct text json);

/* The same as json_add_string, faster, for text that is followed by PADDING readable bytes. */
static inline void json_add_padded_string(struct buffer *out, struct text text)
{
    char *copy = buffer_reserve(out, text.size + 2);

    *copy++ = '"';
    for (size_t at = 0; at < text.size; at += LANES) {
        lanes bytes = lanes_load(text.data + at);

        if (lanes_mask((bytes < ' ') | (bytes == '"') | (bytes == '\\')) &
            lanes_first(text.size - at)) {
            json_add_string(out, text);
            return;
        }
        memcpy(copy + at, &bytes, LANES);
    }
    copy[text.size] = '"';
    out->size += text.size + 2;
}

#endif
