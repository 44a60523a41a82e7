#include "base/text.h"

#include <stdint.h>
#include <stdio.h>
#include <utf8proc.h>

#include "base/simd.h"

/* Returns the size of the first character, or 0 if it is invalid. */
static size_t decode(struct text text, int32_t *code)
{
    utf8proc_ssize_t size =
        utf8proc_iterate((const uint8_t *)text.data, (utf8proc_ssize_t)text.size, code);

    return size > 0 ? (size_t)size : 0;
}

static size_t ascii_prefix(struct text text)
{
    size_t at = 0;

    for (; at + 4 * LANES <= text.size; at += 4 * LANES) {
        const char *p = text.data + at;

        if (lanes_mask(lanes_load(p) | lanes_load(p + LANES) | lanes_load(p + 2 * LANES) |
                       lanes_load(p + 3 * LANES)))
            break;
    }
    for (; at + LANES <= text.size; at += LANES) {
        unsigned high = lanes_mask(lanes_load(text.data + at));

        if (high)
            return at + (size_t)__builtin_ctz(high);
    }
    while (at < text.size && (unsigned char)text.data[at] < 0x80)
        at++;
    return at;
}

size_t text_valid_prefix(struct text text)
{
    size_t at = 0;

    while (at < text.size) {
        struct text rest = text_after(text, at);
        int32_t code;
        size_t size = (unsigned char)*rest.data < 0x80 ? ascii_prefix(rest) : decode(rest, &code);

        if (size == 0)
            break;
        at += size;
    }
    return at;
}

static int32_t take_lowercase(struct text *text)
{
    int32_t code = (unsigned char)*text->data;
    size_t size = code < 0x80 ? 1 : decode(*text, &code);

    *text = text_after(*text, size ? size : 1);
    if (code < 0x80)
        return code >= 'A' && code <= 'Z' ? code + ('a' - 'A') : code;
    return utf8proc_tolower(utf8proc_toupper(code)); /* Σ has two lower cases */
}

bool text_alike(struct text a, struct text b)
{
    a = text_trim(a);
    b = text_trim(b);
    while (a.size && b.size)
        if (take_lowercase(&a) != take_lowercase(&b))
            return false;
    return a.size == b.size;
}

static bool is_printable(int32_t code)
{
    utf8proc_category_t category = utf8proc_category(code);

    return category != UTF8PROC_CATEGORY_CC && category != UTF8PROC_CATEGORY_CF &&
           category != UTF8PROC_CATEGORY_ZL && category != UTF8PROC_CATEGORY_ZP;
}

size_t text_escape_first(struct text *text, char *out)
{
    int32_t code;
    size_t size = decode(*text, &code);
    const char *first = text->data;

    if (size && is_printable(code)) {
        memcpy(out, first, size);
        *text = text_after(*text, size);
        return size;
    }
    *text = text_after(*text, 1);
    return (size_t)snprintf(out, ESCAPE_SIZE, "\\x%02x", (unsigned char)*first);
}

struct quoted quote(struct text text)
{
    enum { SHOWN = 80 };
    struct quoted quoted = {"'"};
    size_t size = 1;

    while (text.size && size <= SHOWN)
        size += text_escape_first(&text, quoted.string + size);
    snprintf(quoted.string + size, sizeof quoted.string - size, "%s'", text.size ? "..." : "");
    return quoted;
}
