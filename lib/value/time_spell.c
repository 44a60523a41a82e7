#include "value/calendar.h"
#include "value/timestamp.h"

/* Writes `width` digits and then `after`. */
ALWAYS_INLINE char *put_digits(char *at, uint32_t number, int width, char after)
{
#pragma GCC unroll 4
    for (int i = width - 1; i >= 0; i--, number /= 10)
        at[i] = (char)('0' + number % 10);
    at[width] = after;
    return at + width + 1;
}

/* Divides towards the past, and returns the remainder. */
static int64_t divide(int64_t *number, int64_t divisor)
{
    int64_t remainder = *number % divisor;

    *number = *number / divisor - (remainder < 0);
    return remainder < 0 ? remainder + divisor : remainder;
}

struct time_string time_spell(int64_t time)
{
    int64_t fraction = divide(&time, SECOND);
    int64_t second = divide(&time, 60);
    int64_t minute = divide(&time, 60);
    int64_t hour = divide(&time, 24);
    struct date date = date_from_days((int)time);
    struct time_string spelled = {""};
    int decimals = 9;

    for (; decimals > 3 && fraction % 1000 == 0; decimals -= 3)
        fraction /= 1000;

    char *at = put_digits(spelled.string, date.year, 4, '-');
    at = put_digits(at, date.month, 2, '-');
    at = put_digits(at, date.day, 2, 'T');
    at = put_digits(at, hour, 2, ':');
    at = put_digits(at, minute, 2, ':');
    at = put_digits(at, second, 2, '.');
    put_digits(at, fraction, decimals, 'Z');
    return spelled;
}
