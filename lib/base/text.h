/* A span of bytes that someone else owns. */
#ifndef TJOIN_BASE_TEXT_H
#define TJOIN_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* Whoever owns a buffer of input or records keeps this many readable bytes after its end, so that
 * scanners and copies can work a vector at a time. */
enum { PADDING = 64 };

struct text {
    const char *data;
    size_t size;
};

#define TEXT(literal) ((struct text){literal, sizeof(literal) - 1})

#define BYTE_ORDER_MARK TEXT("\xef\xbb\xbf")

static inline struct text text_of(const char *string)
{
    return (struct text){string, strlen(string)};
}

static inline struct text text_between(const char *begin, const char *end)
{
    return (struct text){begin, (size_t)(end - begin)};
}

static inline const char *text_end(struct text text)
{
    return text.data + text.size;
}

static inline struct text text_after(struct text text, size_t skipped)
{
    return (struct text){text.data + skipped, text.size - skipped};
}

static inline bool text_starts_with(struct text text, struct text prefix)
{
    return text.size >= prefix.size &&
           (prefix.size == 0 || memcmp(text.data, prefix.data, prefix.size) == 0);
}

static inline bool text_equal(struct text a, struct text b)
{
    return a.size == b.size && text_starts_with(a, b);
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

static inline struct text text_trim(struct text text)
{
    while (text.size && is_space(text.data[0]))
        text = text_after(text, 1);
    while (text.size && is_space(text.data[text.size - 1]))
        text.size--;
    return text;
}

/* The length of the longest prefix that is valid UTF-8. */
size_t text_valid_prefix(struct text text);

/* Whether two names differ at most in letter case and outer spaces. */
bool text_alike(struct text a, struct text b);

/* Moves the first character of `text` to `out`, escaped if a terminal would act on it or hide it.
 * Returns the bytes written. */
enum { ESCAPE_SIZE = 5 };
size_t text_escape_first(struct text *text, char *out);

/* A user's text made fit for a message: in quotes, cut short, with control characters and invalid
 * bytes escaped. Use it in the call that formats the message: `quote(name).string`. */
struct quoted {
    char string[96];
};
struct quoted quote(struct text text);

#endif
