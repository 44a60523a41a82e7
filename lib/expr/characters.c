#include "expr/characters.h"

#include <utf8proc.h>

enum { LONGEST_CHARACTER = 4 };

int32_t characters_take(struct text *text)
{
    int32_t code = (unsigned char)*text->data;
    utf8proc_ssize_t size = 1;

    if (code >= 0x80)
        size = utf8proc_iterate((const uint8_t *)text->data, (utf8proc_ssize_t)text->size, &code);
    *text = text_after(*text, size > 0 ? (size_t)size : 1);
    return size > 0 ? code : INVALID_CHARACTER;
}

size_t characters_count(struct text text)
{
    size_t count = 0;

    for (; text.size; count++)
        characters_take(&text);
    return count;
}

struct text characters_after(struct text text, int64_t count)
{
    for (; count > 0 && text.size; count--)
        characters_take(&text);
    return text;
}

void characters_add_in_case(struct buffer *out, struct text text, bool upper)
{
    char from = upper ? 'a' : 'A';

    while (text.size) {
        char first = *text.data;
        int32_t code = characters_take(&text);

        if (code < 0x80) {
            buffer_add_char(out, first >= from && first < from + 26 ? first ^ ('a' - 'A') : first);
            continue;
        }
        code = upper ? utf8proc_toupper(code) : utf8proc_tolower(code);
        out->size +=
            (size_t)utf8proc_encode_char(code, (uint8_t *)buffer_reserve(out, LONGEST_CHARACTER));
    }
}

static struct text take_bytes_of_character(struct text *text)
{
    const char *first = text->data;

    characters_take(text);
    return text_between(first, text->data);
}

/* An escape with nothing after it stands for itself. */
static bool take_escape(struct text *pattern, struct text escape)
{
    if (!escape.size || pattern->size <= escape.size || !text_starts_with(*pattern, escape))
        return false;
    *pattern = text_after(*pattern, escape.size);
    return true;
}

/* Only the last % is ever tried again: whatever an earlier one could take, it can take too. */
bool characters_like(struct text text, struct text pattern, struct text escape)
{
    struct text retry_text = {0}, retry_pattern = {0};

    while (text.size || pattern.size) {
        if (pattern.size) {
            bool escaped = take_escape(&pattern, escape);
            struct text wanted = take_bytes_of_character(&pattern);

            if (!escaped && *wanted.data == '%') {
                if (!pattern.size)
                    return true;
                retry_text = text;
                retry_pattern = pattern;
                continue;
            }
            if (!text.size)
                return false;

            struct text found = take_bytes_of_character(&text);
            if ((!escaped && *wanted.data == '_') ||
                (*found.data == *wanted.data && text_equal(found, wanted)))
                continue;
        }
        if (!retry_text.size)
            return false;
        characters_take(&retry_text);
        text = retry_text;
        pattern = retry_pattern;
    }
    return true;
}
