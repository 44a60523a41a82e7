/* Times as a count of units since 1970. The digits are shifted, never put through a double, so
 * that every nanosecond is kept; anything finer is dropped. */
#include "base/memory.h"
#include "value/calendar.h"
#include "value/digits.h"
#include "value/time_reader.h"

/* Any greater exponent is as good as infinite. */
enum { GREATEST_EXPONENT = 9999 };

/* Before this year YYYYMMDDHH is unheard of, while those numbers are the seconds up to 2030. */
enum { FIRST_LIKELY_YEAR = 1900 };

struct number {
    struct text whole;
    struct text fraction;
    int exponent;
    bool negative;
};

/* Returns whether it is a minus. */
static inline bool take_sign(const char **at, const char *end)
{
    bool minus = stands_at(*at, end, '-');

    if (minus || stands_at(*at, end, '+'))
        ++*at;
    return minus;
}

static inline bool read_exponent(const char *at, const char *end, int *exponent)
{
    if (*at != 'e' && *at != 'E')
        return false;
    at++;

    bool negative = take_sign(&at, end);
    struct text digits = digits_at(at, end);
    uint64_t size = digits_scaled(digits, digits.size);

    *exponent = (int)MIN(size, GREATEST_EXPONENT) * (negative ? -1 : 1);
    return digits.size && text_end(digits) == end;
}

static inline bool read_number(const char *at, const char *end, struct number *number)
{
    *number = (struct number){.negative = !is_digit(*at) && take_sign(&at, end)};
    number->whole = digits_at(at, end);
    at = text_end(number->whole);
    if (stands_at(at, end, '.')) {
        number->fraction = digits_at(at + 1, end);
        at = text_end(number->fraction);
    }
    return (number->whole.size || number->fraction.size) &&
           (at == end || read_exponent(at, end, &number->exponent));
}

/* Only 10, 13, 16 and 19 whole digits tell their unit. */
static inline bool unit_by_length(const struct number *number, enum epoch_unit *unit)
{
    size_t length = number->whole.size;

    if (number->exponent || (length != 10 && length != 13 && length != 16 && length != 19))
        return false;
    *unit = (enum epoch_unit)(19 - length);
    return true;
}

static bool is_like_date(const char *digits)
{
    int year = (int)digits_value(digits, 4);

    return year >= FIRST_LIKELY_YEAR && digits_value(digits + 8, 2) < 24 &&
           date_exists((struct date){year, (int)digits_value(digits + 4, 2),
                                     (int)digits_value(digits + 6, 2)});
}

/* The number with its point moved `places` to the right, saturated. */
static inline int64_t shift(const struct number *number, int64_t places)
{
    int64_t width = (int64_t)number->whole.size + places;
    uint64_t whole = digits_scaled(number->whole, (size_t)MAX(width, 0));
    uint64_t fraction = digits_scaled(number->fraction, (size_t)MAX(places, 0));
    int64_t sum;

    if (__builtin_add_overflow(whole, fraction, &sum))
        sum = TIME_MAX;
    return number->negative ? -sum : sum;
}

enum time_verdict time_read_epoch(enum epoch_unit unit, struct text text, struct timestamp *parsed)
{
    struct number number;
    bool by_length = unit == EPOCH_BY_LENGTH;

    if (!read_number(text.data, text_end(text), &number) ||
        (by_length && !unit_by_length(&number, &unit)))
        return TIME_UNKNOWN;
    parsed->time = shift(&number, (int64_t)unit + number.exponent);
    parsed->flags = by_length && text.size == 10 && is_like_date(text.data) ? TIME_LIKE_DATE : 0;
    return TIME_READ;
}
