/* strptime formats, compiled once into steps. Names are English, in any letter case. */
#ifndef TJOIN_VALUE_TIME_PATTERN_H
#define TJOIN_VALUE_TIME_PATTERN_H

#include "value/time_reader.h"

enum time_part {
    PART_YEAR,
    PART_MONTH,
    PART_DAY,
    PART_HOUR,
    PART_MINUTE,
    PART_SECOND,
    PART_FRACTION,
    PART_AFTERNOON,
    PART_WEEKDAY,
    PART_OFFSET,
    PART_ZONE,
    PART_EPOCH,
    PART_NONE
};

enum step_kind {
    STEP_NUMBER,
    STEP_PADDED_NUMBER, /* may have a space in front */
    STEP_DIGITS,        /* of a fraction */
    STEP_FRACTION,      /* .%f or ,%f, which many writers leave out when it is zero */
    STEP_NAME,
    STEP_OFFSET,
    STEP_ZONE,
    STEP_EPOCH,
    STEP_SPACE,
    STEP_LITERAL
};

struct step {
    uint8_t kind, part;
    uint8_t fewest, most; /* digits */
    char literal;
};

enum { MOST_STEPS = 96, LONGEST_MOULD = 32 };

/* The leading steps as they look with every number at full width, to be checked all at once. */
struct mould {
    char least[LONGEST_MOULD], range[LONGEST_MOULD]; /* of each byte */
    uint8_t size, step_count, number_count;
    struct {
        uint8_t part, at, size;
    } numbers[PART_FRACTION];
};

struct time_pattern {
    struct step steps[MOST_STEPS];
    size_t step_count;
    struct mould mould;
    unsigned parts; /* a bit for each that it has */
    bool has_short_year, has_day_of_year;
};

static inline bool pattern_has(const struct time_pattern *pattern, enum time_part part)
{
    return pattern->parts >> part & 1;
}

/* Refuses a format that cannot tell an instant, such as one with no year. */
bool time_pattern_compile(struct time_pattern *pattern, const char *format, struct error *error);

/* `zone_name` is set to what %Z took, if the time has no offset, and else is empty. */
enum time_verdict time_read_pattern(const struct time_pattern *pattern, struct time_cache *cache,
                                    struct text text, struct civil_time *civil,
                                    struct text *zone_name);

/* Takes the name of a month, a weekday (Sunday is 1) or a half of the day (AM is 1), in full or as
 * three letters. Returns its number, or 0. */
int time_take_name(struct text *rest, enum time_part part);

#endif
