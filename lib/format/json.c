/* Recursive descent. Each scan_ function takes the position of its token and returns the position
 * after it, or NULL once it has noted a fault. No byte past the end is ever accepted, so a fault at
 * the end is a cut, and a fault before it is final. */
#include "format/json.h"

#include "base/memory.h"
#include "base/simd.h"
#include "value/digits.h"

_Static_assert((int)WINDOW <= (int)PADDING, "a window may start at the end of the text");
_Static_assert(JSON_MAX_DEPTH == 1000, "the message in scan_container names the limit");

/* A mark is a byte that interrupts a string: a quote, a backslash, a control character, or the end
 * of the text. They are found a window at a time, and one window serves several strings. */
struct scanner {
    const char *end;
    const char *window;
    uint64_t marks; /* bit i stands for window[i] */
    struct json_scan *result;
};

static const char *scan_container(const char *at, const char *end, int depth,
                                  struct json_members *members, struct json_scan *result);

static const char *fault(struct json_scan *result, const char *at, const char *cause)
{
    result->stop = at;
    result->cause = cause;
    return NULL;
}

ALWAYS_INLINE void move_window(struct scanner *s, const char *at)
{
    s->window = at;
    s->marks = 0;
#pragma GCC unroll 4
    for (size_t lane = 0; lane < WINDOW; lane += LANES)
        s->marks |= (uint64_t)json_marks(at + lane) << lane;
    if (s->end - at < WINDOW)
        s->marks |= UINT64_C(1) << (s->end - at);
}

ALWAYS_INLINE const char *next_mark(struct scanner *s, const char *at)
{
    size_t offset = (size_t)(at - s->window);

    if (__builtin_expect(offset < WINDOW && s->marks >> offset, true))
        return at + __builtin_ctzll(s->marks >> offset);
    for (move_window(s, at); !s->marks;)
        move_window(s, s->window + WINDOW);
    return s->window + __builtin_ctzll(s->marks);
}

ALWAYS_INLINE const char *skip_space(const char *at, const char *end)
{
    while ((unsigned char)*at <= ' ' && at < end && is_space(*at))
        at++;
    return at;
}

/* Moves over any white space, and then over `c` if that comes next. */
ALWAYS_INLINE bool take(const char **at, const char *end, char c)
{
    if (UNLIKELY(**at != c) || UNLIKELY(*at >= end)) {
        *at = skip_space(*at, end);
        if (!stands_at(*at, end, c))
            return false;
    }
    ++*at;
    return true;
}

static bool is_one_of(const char *at, const char *end, const char *set)
{
    return at < end && *at && strchr(set, *at);
}

/* Takes any mark but a quote. */
__attribute__((noinline)) static const char *scan_escape(const char *at, const char *end,
                                                         struct json_scan *result)
{
    if (!stands_at(at, end, '\\'))
        return fault(result, at, "a line break or control character inside a string");
    if (is_one_of(++at, end, "\"\\/bfnrt"))
        return at + 1;
    if (!stands_at(at, end, 'u'))
        return fault(result, at, "an unknown escape in a string");
    for (int i = 0; i < 4; i++)
        if (!is_one_of(++at, end, "0123456789abcdefABCDEF"))
            return fault(result, at, "expected four hexadecimal digits after \\u");
    return at + 1;
}

/* From a mark that is no quote to the closing quote. JSON in a string is full of escaped quotes, so
 * those are passed a window at a time: up to the first other mark, each backslash starts an escape.
 */
__attribute__((noinline)) static const char *scan_escaped(const char *at, const char *end,
                                                          struct json_scan *result)
{
    struct scanner s = {.end = end};

    while (at && !stands_at(at, end, '"')) {
        move_window(&s, at);

        uint64_t pairs = window_find(at, '\\') & window_find(at, '"') >> 1;
        if (end - at < WINDOW)
            pairs &= ((UINT64_C(1) << (end - at)) - 1) >> 1;

        uint64_t marks = s.marks & ~(pairs | pairs << 1);
        if (marks & 1)
            at = scan_escape(at, end, result);
        else
            at += marks ? __builtin_ctzll(marks) : WINDOW;
    }
    return at;
}

/* Starts after the opening quote. */
ALWAYS_INLINE const char *scan_string(struct scanner *s, const char *begin, struct json_span *span)
{
    const char *at = next_mark(s, begin);

    *span = (struct json_span){begin, (uint32_t)(at - begin), VALUE_TEXT, false};
    if (__builtin_expect(stands_at(at, s->end, '"'), true))
        return at + 1;
    at = scan_escaped(at, s->end, s->result);
    if (!at)
        return NULL;
    *span = (struct json_span){begin, (uint32_t)(at - begin), VALUE_TEXT, true};
    return at + 1;
}

ALWAYS_INLINE const char *scan_digits(const struct scanner *s, const char *at)
{
    struct text digits = digits_at(at, s->end);

    return digits.size ? text_end(digits) : fault(s->result, at, "expected a digit");
}

ALWAYS_INLINE const char *scan_number(const struct scanner *s, const char *at)
{
    const char *whole = *at == '-' ? at + 1 : at;

    at = scan_digits(s, whole);
    if (at && *whole == '0' && at > whole + 1)
        return fault(s->result, whole + 1, "a number with a leading zero");
    if (at && stands_at(at, s->end, '.'))
        at = scan_digits(s, at + 1);
    if (at && at < s->end && (*at == 'e' || *at == 'E'))
        at = scan_digits(s, is_one_of(at + 1, s->end, "+-") ? at + 2 : at + 1);
    return at;
}

ALWAYS_INLINE const char *scan_word(const struct scanner *s, const char *at, struct text word)
{
    if (text_starts_with(text_between(at, s->end), word))
        return at + word.size;
    for (const char *letter = word.data; stands_at(at, s->end, *letter); letter++)
        at++;
    return fault(s->result, at, "expected true, false or null");
}

/* `depth` counts the containers around the value. */
ALWAYS_INLINE const char *scan_value(struct scanner *s, const char *at, int depth,
                                     struct json_members *members, struct json_span *span)
{
    enum value_type type;
    const char *stop;

    if (take(&at, s->end, '"'))
        return scan_string(s, at, span);
    if (at == s->end)
        return fault(s->result, at, "expected a value");
    if (is_digit(*at) || *at == '-') {
        type = VALUE_NUMBER;
        stop = scan_number(s, at);
    } else if (*at == '{' || *at == '[') {
        type = VALUE_JSON;
        stop = scan_container(at, s->end, depth + 1, members, s->result);
    } else if (*at == 't' || *at == 'f') {
        type = VALUE_BOOLEAN;
        stop = *at == 't' ? scan_word(s, at, TEXT("true")) : scan_word(s, at, TEXT("false"));
    } else if (*at == 'n') {
        type = VALUE_NULL;
        stop = scan_word(s, at, TEXT("null"));
    } else {
        return fault(s->result, at, "expected a value");
    }
    if (stop)
        *span = (struct json_span){at, (uint32_t)(stop - at), type, false};
    return stop;
}

/* Scans from after an opening quote, if the string has no escape and `ending` is its closing quote
 * and what comes right after. Compact JSON is mostly that, and takes one comparison this way. */
ALWAYS_INLINE bool take_plain_string(struct scanner *s, const char **at, struct text ending,
                                     struct json_span *span)
{
    const char *mark = next_mark(s, *at);

    if (UNLIKELY(memcmp(mark, ending.data, ending.size) != 0 || mark + ending.size >= s->end))
        return false;
    *span = (struct json_span){*at, (uint32_t)(mark - *at), VALUE_TEXT, false};
    *at = mark + ending.size;
    return true;
}

/* Starts after the opening quote, and takes the colon too. */
ALWAYS_INLINE const char *scan_name(struct scanner *s, const char *at, struct json_span *name)
{
    if (take_plain_string(s, &at, TEXT("\":"), name))
        return at;
    at = scan_string(s, at, name);
    if (at && !take(&at, s->end, ':'))
        return fault(s->result, at, "expected ':' after a name");
    return at;
}

ALWAYS_INLINE struct json_member *add_member(struct json_members *members)
{
    RESERVE(members->at, members->capacity, members->count + 1);
    return &members->at[members->count++];
}

/* Starts after the opening brace. */
ALWAYS_INLINE const char *scan_object(struct scanner *s, const char *at, int depth,
                                      struct json_members *members)
{
    for (struct json_member unlisted;;) {
        struct json_member *member = members ? add_member(members) : &unlisted;

        if (!take(&at, s->end, '"'))
            return fault(s->result, at, "expected a name in double quotes");
        if (!(at = scan_name(s, at, &member->name)))
            return NULL;

        const char *inside = at + 1;
        if (stands_at(at, s->end, '"') &&
            take_plain_string(s, &inside, TEXT("\","), &member->value))
            at = inside;
        else if (!(at = scan_value(s, at, depth, NULL, &member->value)))
            return NULL;
        else if (!take(&at, s->end, ','))
            return take(&at, s->end, '}') ? at : fault(s->result, at, "expected ',' or '}'");
    }
}

ALWAYS_INLINE const char *scan_array(struct scanner *s, const char *at, int depth,
                                     struct json_members *members)
{
    struct json_member unlisted;

    do {
        struct json_member *member = members ? add_member(members) : &unlisted;

        member->name = (struct json_span){"", 0, VALUE_MISSING, false};
        if (!(at = scan_value(s, at, depth, NULL, &member->value)))
            return NULL;
    } while (take(&at, s->end, ','));
    return take(&at, s->end, ']') ? at : fault(s->result, at, "expected ',' or ']'");
}

static const char *scan_container(const char *at, const char *end, int depth,
                                  struct json_members *members, struct json_scan *result)
{
    struct scanner s = {.end = end, .result = result};

    if (depth > JSON_MAX_DEPTH)
        return fault(result, at, "nested over the limit of 1,000 deep");

    bool is_object = *at++ == '{';
    if (take(&at, end, is_object ? '}' : ']'))
        return at;
    move_window(&s, at);
    return is_object ? scan_object(&s, at, depth, members) : scan_array(&s, at, depth, members);
}

enum json_status json_scan(struct text text, struct json_members *members, struct json_scan *scan)
{
    /* A window with no marks is moved at its first use. */
    struct scanner s = {.end = text_end(text), .window = text.data, .result = scan};

    if (members)
        members->count = 0;
    const char *stop = scan_value(&s, text.data, 0, members, &scan->value);
    if (stop) {
        scan->stop = stop;
        scan->cause = NULL;
        return JSON_OK;
    }
    if (scan->stop < s.end) {
        if (*scan->stop == '\0')
            scan->cause = "a NUL byte; if the text is UTF-16, say so with --encoding";
        return JSON_INVALID;
    }
    scan->cause = "the text ends before the value is complete";
    return JSON_CUT;
}

const char *json_scan_member(struct text text, struct json_span *value)
{
    struct json_scan ignored;
    struct scanner s = {.end = text_end(text), .window = text.data, .result = &ignored};

    return scan_value(&s, text.data, 1, NULL, value);
}
