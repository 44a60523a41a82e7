/* The pieces that times are written in. Each take_ function moves `rest` past what it has read. */
#ifndef TJOIN_VALUE_TIME_PARTS_H
#define TJOIN_VALUE_TIME_PARTS_H

#include "value/calendar.h"
#include "value/digits.h"

static inline bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool is_zone_character(char c)
{
    return is_letter(c) || is_digit(c) || c == '/' || c == '_' || c == '+' || c == '-';
}

static inline bool take(struct text *rest, char c)
{
    if (!rest->size || *rest->data != c)
        return false;
    *rest = text_after(*rest, 1);
    return true;
}

ALWAYS_INLINE bool take_number(struct text *rest, size_t fewest, size_t most, int *number)
{
    size_t count = 0;

    *number = 0;
#pragma GCC unroll 4
    for (; count < most; count++) {
        if (count == rest->size || !is_digit(rest->data[count]))
            break;
        *number = *number * 10 + (rest->data[count] - '0');
    }
    *rest = text_after(*rest, count);
    return count >= fewest;
}

static inline struct text take_while(struct text *rest, bool (*belongs)(char))
{
    const char *begin = rest->data;

    while (rest->size && belongs(*rest->data))
        *rest = text_after(*rest, 1);
    return text_between(begin, rest->data);
}

/* Digits beyond the ninth are dropped. The text is followed by PADDING readable bytes. */
ALWAYS_INLINE bool take_decimals(struct text *rest, int32_t *nanoseconds)
{
    struct text digits = digits_at(rest->data, text_end(*rest));

    *nanoseconds = (int32_t)digits_scaled(digits, 9);
    *rest = text_after(*rest, digits.size);
    return digits.size > 0;
}

struct clock {
    int hour, minute, second;
    bool has_seconds;
};

/* A leap second and 24:00:00 exist, and run over into what follows them. */
static inline bool clock_exists(struct clock clock, int32_t nanoseconds)
{
    if (clock.hour < 24)
        return clock.minute < 60 && clock.second <= 60;
    return clock.hour == 24 && clock.minute == 0 && clock.second == 0 && nanoseconds == 0;
}

static inline int clock_seconds(struct clock clock)
{
    return clock.hour * SECONDS_PER_HOUR + clock.minute * SECONDS_PER_MINUTE + clock.second;
}

#endif
