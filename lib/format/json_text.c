/* JSON strings to plain text and back, and the writing of values. */
#include "format/json.h"

#include <utf8proc.h>

#include "base/memory.h"
#include "base/simd.h"

enum { REPLACEMENT = 0xfffd, HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATES = 0x400 };

#define UNIT_ESCAPE_SIZE (sizeof "\\u0000" - 1)

/* The characters that have a short escape, and the letter of each. */
static const char escaped_characters[] = "\"\\/\b\f\n\r\t";
static const char escape_letters[] = "\"\\/bfnrt";

/* The UTF-16 code unit that a \u escape stands for. */
static int32_t code_unit(const char *escape)
{
    int32_t unit = 0;

    for (const char *at = escape + 2; at < escape + UNIT_ESCAPE_SIZE; at++)
        unit = unit * 16 + (is_digit(*at) ? *at - '0' : (*at | 0x20) - 'a' + 10);
    return unit;
}

static bool is_surrogate(int32_t unit, int32_t first)
{
    return unit >= first && unit < first + SURROGATES;
}

/* Takes one escape, or two if they are a surrogate pair, and returns the code point. */
static int32_t take_escape(struct text *string)
{
    const char *escape = string->data;

    if (escape[1] != 'u') {
        *string = text_after(*string, 2);
        return escaped_characters[strchrnul(escape_letters, escape[1]) - escape_letters];
    }
    int32_t unit = code_unit(escape);
    *string = text_after(*string, UNIT_ESCAPE_SIZE);
    if (!is_surrogate(unit, HIGH_SURROGATE))
        return is_surrogate(unit, LOW_SURROGATE) ? REPLACEMENT : unit;

    int32_t low = text_starts_with(*string, TEXT("\\u")) ? code_unit(string->data) : 0;
    if (!is_surrogate(low, LOW_SURROGATE))
        return REPLACEMENT;
    *string = text_after(*string, UNIT_ESCAPE_SIZE);
    return 0x10000 + (unit - HIGH_SURROGATE) * SURROGATES + (low - LOW_SURROGATE);
}

/* Copies up to the first escape that is not of a quote, but no more than a window. JSON in a string
 * is full of those. */
ALWAYS_INLINE char *copy_window(struct text *string, char *out)
{
    const char *start = string->data, *from = start;
    const char *end = start + MIN(string->size, WINDOW);

    for (uint64_t bits = window_find(start, '\\'); bits; bits &= bits - 1) {
        const char *backslash = start + __builtin_ctzll(bits);

        if (UNLIKELY(backslash >= end || backslash[1] != '"')) {
            end = MIN(end, backslash);
            break;
        }
        out = lanes_copy(out, from, (size_t)(backslash - from));
        from = backslash + 1;
    }
    *string = text_between(end, text_end(*string));
    return lanes_copy(out, from, (size_t)(end - from));
}

size_t json_unescape(struct text string, char *out)
{
    char *end = out;

    while (string.size) {
        if (string.data[0] == '\\' && string.data[1] != '"')
            end += utf8proc_encode_char(take_escape(&string), (uint8_t *)end);
        else
            end = copy_window(&string, end);
    }
    return (size_t)(end - out);
}

static bool is_plain(char c)
{
    return (signed char)c >= ' ' && c != '"' && c != '\\';
}

/* Adds the longest prefix of `text` that is ASCII and needs no escape, and returns the rest. */
static struct text add_plain(struct buffer *out, struct text text)
{
    char *copy = buffer_reserve(out, text.size);
    size_t size = 0;

    for (; size + LANES <= text.size; size += LANES) {
        lanes bytes = lanes_load(text.data + size);

        if (lanes_mask((bytes < ' ') | (bytes == '"') | (bytes == '\\')))
            break;
        memcpy(copy + size, &bytes, LANES);
    }
    for (; size < text.size && is_plain(text.data[size]); size++)
        copy[size] = text.data[size];
    out->size += size;
    return text_after(text, size);
}

static void add_escape(struct buffer *out, char c)
{
    const char *known = c ? strchr(escaped_characters, c) : NULL;

    if (!known) {
        buffer_printf(out, "\\u%04x", (unsigned)c);
        return;
    }
    buffer_add_char(out, '\\');
    buffer_add_char(out, escape_letters[known - escaped_characters]);
}

/* Adds the first character of `text`, which is not plain, and returns the rest. */
static struct text add_special(struct buffer *out, struct text text)
{
    int32_t code;
    utf8proc_ssize_t size =
        utf8proc_iterate((const uint8_t *)text.data, (utf8proc_ssize_t)text.size, &code);

    if (size > 1) {
        buffer_add(out, text.data, (size_t)size);
        return text_after(text, (size_t)size);
    }
    if (size == 1)
        add_escape(out, *text.data);
    else
        buffer_add_text(out, TEXT("\xef\xbf\xbd"));
    return text_after(text, 1);
}

void json_add_string(struct buffer *out, struct text text)
{
    buffer_add_char(out, '"');
    while (text.size)
        text = is_plain(*text.data) ? add_plain(out, text) : add_special(out, text);
    buffer_add_char(out, '"');
}

void json_add_value(struct buffer *out, struct value value)
{
    if (value_is_null(value))
        buffer_add_text(out, TEXT("null"));
    else if (value.type == VALUE_TEXT)
        json_add_string(out, value_text(value));
    else if (value.type == VALUE_JSON)
        json_add_compact(out, value_text(value));
    else
        buffer_add_text(out, value_text(value));
}

void json_add_compact(struct buffer *out, struct text json)
{
    char *copy = buffer_reserve(out, json.size);
    size_t size = 0;
    bool in_string = false;

    for (size_t i = 0; i < json.size; i++) {
        char c = json.data[i];

        if (in_string || !is_space(c))
            copy[size++] = c;
        if (c == '\\')
            copy[size++] = json.data[++i];
        else if (c == '"')
            in_string = !in_string;
    }
    out->size += size;
}
