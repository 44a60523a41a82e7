#include "values.h"

#include <math.h>
#include <string.h>
#include <time.h>

/* SplitMix64. */
uint64_t draw(uint64_t *random)
{
    uint64_t bits = *random += 0x9e3779b97f4a7c15;

    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

int64_t draw_below(uint64_t *random, int64_t limit)
{
    return (int64_t)(draw(random) % (uint64_t)limit);
}

int64_t draw_exponential(uint64_t *random, double mean)
{
    return (int64_t)(-mean * log((double)((draw(random) >> 11) + 1) * 0x1p-53));
}

char *put_digits(char *end, const char *prefix, uint64_t value, unsigned base, int width)
{
    end = stpcpy(end, prefix);
    for (int i = width; i-- > 0; value /= base)
        end[i] = "0123456789abcdef"[value % base];
    end[width] = '\0';
    return end + width;
}

static char *put_clock(char *end, const char *prefix, const struct tm *parts, int64_t milliseconds)
{
    end = put_digits(end, prefix, parts->tm_hour, 10, 2);
    end = put_digits(end, ":", parts->tm_min, 10, 2);
    end = put_digits(end, ":", parts->tm_sec, 10, 2);
    return put_digits(end, ".", milliseconds, 10, 3);
}

void put_time(char *end, bool local, int64_t milliseconds)
{
    time_t seconds = milliseconds / 1000;
    struct tm parts;

    if (local) {
        end += strftime(end, MAX_FIELD, "%d/%m/%Y", localtime_r(&seconds, &parts));
        put_clock(end, " ", &parts, milliseconds);
        return;
    }
    gmtime_r(&seconds, &parts);
    end = put_digits(end, "", parts.tm_year + 1900, 10, 4);
    end = put_digits(end, "-", parts.tm_mon + 1, 10, 2);
    end = put_digits(end, "-", parts.tm_mday, 10, 2);
    stpcpy(put_clock(end, "T", &parts, milliseconds), "Z");
}

char *put_number(char *end, int64_t number)
{
    int width = 1;

    for (int64_t rest = number / 10; rest; rest /= 10)
        width++;
    return put_digits(end, "", number, 10, width);
}

void put_amount(char *end, int64_t cents)
{
    put_digits(put_number(end, cents / 100), ".", cents, 10, 2);
}
