/* Picks the reader for a text, places what it read in time, and explains what it could not. */
#include "value/timestamp.h"

#include <stdlib.h>

#include "base/memory.h"
#include "value/calendar.h"
#include "value/digits.h"
#include "value/time_reader.h"

/* The whole years that fit: from 1678-01-01T00:00:00Z up to, but not including, 2262. */
#define FIRST_SECOND INT64_C(-9214560000)
#define END_SECOND INT64_C(9214646400)

struct time_format {
    const char *name;
    enum epoch_unit unit; /* EPOCH_BY_LENGTH for `auto` */
    bool has_zone;
    int32_t offset;
};

static const struct time_format formats[] = {
    {.name = "auto", .unit = EPOCH_BY_LENGTH}, {.name = "s", .unit = EPOCH_S},
    {.name = "ms", .unit = EPOCH_MS},          {.name = "us", .unit = EPOCH_US},
    {.name = "ns", .unit = EPOCH_NS},
};

static bool set_spelling(struct time_format *format, const char *name, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (strcmp(name, formats[i].name) == 0) {
            *format = formats[i];
            return true;
        }
    }
    return fail(error, "unknown time format %s; --time-format takes auto, s, ms, us or ns",
                quote(text_of(name)).string);
}

static bool set_zone(struct time_format *format, const char *zone, struct error *error)
{
    format->has_zone = true;
    return time_read_offset(text_of(zone), &format->offset) ||
           fail(error, "unknown time zone %s; --timezone takes UTC or an offset such as +08:00",
                quote(text_of(zone)).string);
}

struct time_format *time_format_new(const char *format, const char *zone, struct error *error)
{
    struct time_format *made = xcalloc(1, sizeof *made);

    if (set_spelling(made, format ? format : "auto", error) &&
        (!zone || set_zone(made, zone, error)))
        return made;
    time_format_free(made);
    return NULL;
}

void time_format_free(struct time_format *format)
{
    free(format);
}

/* Finds the instant of a civil time, in its own zone or else the format's. */
static inline enum time_verdict place(const struct time_format *format,
                                      const struct civil_time *civil, struct timestamp *parsed)
{
    int64_t seconds = civil->seconds - (civil->zoned ? civil->offset : format->offset);

    if (seconds < FIRST_SECOND || seconds >= END_SECOND)
        return TIME_OUT_OF_RANGE;
    parsed->time = parsed->later = seconds * SECOND + civil->nanoseconds;
    parsed->flags = civil->zoned || format->has_zone ? 0 : TIME_ZONELESS;
    return TIME_READ;
}

static inline enum time_verdict read_epoch(enum epoch_unit unit, struct text text,
                                           struct timestamp *parsed)
{
    enum time_verdict verdict = time_read_epoch(unit, text, parsed);

    if (verdict != TIME_READ)
        return verdict;
    parsed->later = parsed->time;
    return parsed->time >= FIRST_SECOND * SECOND && parsed->time < END_SECOND * SECOND
               ? TIME_READ
               : TIME_OUT_OF_RANGE;
}

/* No date has digits in both these places, and every number that `auto` reads has. */
static inline bool looks_like_epoch(struct text text)
{
    return text.size >= 10 && is_digit(text.data[4]) && is_digit(text.data[8]);
}

ALWAYS_INLINE enum time_verdict read_time(const struct time_format *format,
                                          struct time_cache *cache, struct text text,
                                          struct timestamp *parsed)
{
    struct civil_time civil;

    if (format->unit != EPOCH_BY_LENGTH || looks_like_epoch(text))
        return read_epoch(format->unit, text, parsed);

    enum time_verdict verdict = time_read_iso(cache, text, &civil);
    return verdict == TIME_READ ? place(format, &civil, parsed) : verdict;
}

__attribute__((cold)) static bool refuse(const struct time_format *format, struct text text,
                                         enum time_verdict verdict, struct error *error)
{
    struct quoted shown = quote(text);
    struct timestamp number;

    if (verdict == TIME_NO_SUCH_DATE)
        return fail(error, "time %s has a date that is not in the calendar", shown.string);
    if (verdict == TIME_NO_SUCH_CLOCK)
        return fail(error, "time %s has a time of day that is not on the clock", shown.string);

    bool is_number = time_read_epoch(EPOCH_NS, text, &number) == TIME_READ;
    if (verdict == TIME_OUT_OF_RANGE)
        return fail(error, "time %s is outside the years 1678 to 2261%s", shown.string,
                    is_number ? "; check its unit, which --time-format sets" : "");
    if (format->unit != EPOCH_BY_LENGTH)
        return fail(error, "time %s is not a number, as --time-format %s needs", shown.string,
                    format->name);
    if (is_number)
        return fail(error, "time %s is a number of no clear unit; give --time-format %s",
                    shown.string, "s, ms, us or ns");
    return fail(error, "time %s is neither ISO 8601 nor an epoch number; see --time-format",
                shown.string);
}

bool timestamp_parse(const struct time_format *format, struct time_cache *cache, struct text text,
                     struct timestamp *parsed, struct error *error)
{
    enum time_verdict verdict;

    /* Spaces around a time are rare, so they are looked for only after a failure. */
    while (__builtin_expect((verdict = read_time(format, cache, text, parsed)) != TIME_READ, 0)) {
        struct text trimmed = text_trim(text);

        if (trimmed.size == text.size)
            return refuse(format, text, verdict, error);
        text = trimmed;
    }
    return true;
}

/* Writes `width` digits and then `after`. */
static char *put_digits(char *at, int64_t number, int width, char after)
{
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
