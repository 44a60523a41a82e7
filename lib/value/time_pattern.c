/* Reads a time by a pattern: the mould takes what it can at once, the steps after it collect the
 * other parts, and then the parts are held against the calendar. */
#include "value/time_pattern.h"

#include "base/memory.h"
#include "value/time_parts.h"

enum { SHORT_NAME = 3, FIRST_SHORT_YEAR = 69, MOST_EPOCH_DIGITS = 12, LOWER_CASE = 0x20 };

struct reading {
    int32_t part[PART_NONE];
    struct text zone_name;
    int64_t epoch; /* without its sign */
    bool is_negative;
};

static size_t letters_shared(struct text text, const char *lower)
{
    size_t count = 0;

    while (count < text.size && (text.data[count] | LOWER_CASE) == lower[count])
        count++;
    return count;
}

int time_take_name(struct text *rest, enum time_part part)
{
    static const char names[][13][sizeof "september"] = {
        {"january", "february", "march", "april", "may", "june", "july", "august", "september",
         "october", "november", "december"},
        {"sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"},
        {"am", "pm"},
    };
    size_t list = part == PART_MONTH ? 0 : part == PART_WEEKDAY ? 1 : 2;

    for (int i = 0; *names[list][i]; i++) {
        size_t shared = letters_shared(*rest, names[list][i]);
        bool is_whole = !names[list][i][shared];

        if (is_whole || shared >= SHORT_NAME) {
            *rest = text_after(*rest, is_whole ? shared : SHORT_NAME);
            return i + 1;
        }
    }
    return 0;
}

/* A name or an offset. The colon of +08:00 is the only one that belongs to it. */
static struct text take_zone(struct text *rest)
{
    struct text zone = take_while(rest, is_zone_character);

    if (zone.size && is_digit(rest->data[-1]) && rest->size > 1 && is_digit(rest->data[1]) &&
        take(rest, ':'))
        take_while(rest, is_digit);
    return text_between(zone.data, rest->data);
}

/* AM and PM are no zones, whatever stands in their place. */
static bool take_zone_name(struct text *rest, struct text *name)
{
    struct text other = *name = take_zone(rest);

    return name->size && !(name->size == 2 && time_take_name(&other, PART_AFTERNOON));
}

static bool take_epoch(struct text *rest, struct reading *reading)
{
    reading->is_negative = take(rest, '-');

    struct text digits = take_while(rest, is_digit);
    reading->epoch =
        (int64_t)MIN(digits_scaled(digits, digits.size), power_of_ten(MOST_EPOCH_DIGITS));
    return digits.size > 0;
}

/* Any amount of it, but none does not part two numbers. */
static bool take_space(struct text *rest, const char *begin)
{
    return take_while(rest, is_space).size || !rest->size || rest->data == begin ||
           !is_digit(rest->data[-1]) || !is_digit(rest->data[0]);
}

ALWAYS_INLINE bool take_step(const struct step *step, struct text *rest, const char *begin,
                             struct reading *reading)
{
    int32_t *part = reading->part;

    switch ((enum step_kind)step->kind) {
    case STEP_NUMBER:
        return take_number(rest, step->fewest, step->most, &part[step->part]);
    case STEP_PADDED_NUMBER:
        if (take(rest, ' '))
            return take_number(rest, 1, 1, &part[step->part]);
        return take_number(rest, step->fewest, step->most, &part[step->part]);
    case STEP_DIGITS:
        return take_decimals(rest, &part[PART_FRACTION]);
    case STEP_FRACTION:
        return !take(rest, step->literal) || take_decimals(rest, &part[PART_FRACTION]);
    case STEP_NAME:
        return (part[step->part] = time_take_name(rest, step->part)) != 0;
    case STEP_OFFSET:
        return time_read_offset(take_zone(rest), &part[PART_OFFSET]);
    case STEP_ZONE:
        return take_zone_name(rest, &reading->zone_name);
    case STEP_EPOCH:
        return take_epoch(rest, reading);
    case STEP_SPACE:
        return take_space(rest, begin);
    case STEP_LITERAL:
        return take(rest, step->literal);
    }
    return false;
}

static inline bool take_mould(const struct mould *mould, struct text *rest, int32_t *part)
{
    typedef unsigned char bytes __attribute__((vector_size(LANES)));
    lanes outside = {0};

    for (size_t at = 0; at < LONGEST_MOULD; at += LANES)
        outside |= (bytes)lanes_load(rest->data + at) - (bytes)lanes_load(mould->least + at) >
                   (bytes)lanes_load(mould->range + at);
    if (rest->size < mould->size || lanes_mask(outside))
        return false;
    for (size_t i = 0; i < mould->number_count; i++)
        part[mould->numbers[i].part] =
            (int32_t)digits_value(rest->data + mould->numbers[i].at, mould->numbers[i].size);
    *rest = text_after(*rest, mould->size);
    return true;
}

__attribute__((noinline)) static bool count_days(const struct time_pattern *pattern,
                                                 struct date date, int *days)
{
    if (pattern->has_short_year)
        date.year += date.year < FIRST_SHORT_YEAR ? 2000 : 1900;
    if (!pattern->has_day_of_year && !date_exists(date))
        return false;
    *days = days_from_date(date);
    return !pattern->has_day_of_year ||
           (date.day >= 1 && *days < days_from_date((struct date){date.year + 1, 1, 1}));
}

static inline enum time_verdict assemble(const struct time_pattern *pattern,
                                         struct time_cache *cache, const int32_t *part,
                                         struct civil_time *civil)
{
    struct date date = {part[PART_YEAR], part[PART_MONTH], part[PART_DAY]};
    struct clock clock = {part[PART_HOUR], part[PART_MINUTE], part[PART_SECOND], true};
    int key = (date.year * 100 + date.month) * 1000 + date.day + 1;

    if (key != cache->date_key) {
        cache->date_key = count_days(pattern, date, &cache->days) ? key : 0;
        if (!cache->date_key)
            return TIME_NO_SUCH_DATE;
    }
    if (part[PART_WEEKDAY] && part[PART_WEEKDAY] != weekday_of(cache->days) + 1)
        return TIME_WRONG_WEEKDAY;
    if (part[PART_AFTERNOON]) {
        if (clock.hour < 1 || clock.hour > 12)
            return TIME_NO_SUCH_CLOCK;
        clock.hour = clock.hour % 12 + (part[PART_AFTERNOON] - 1) * 12;
    }
    civil->seconds = (int64_t)cache->days * SECONDS_PER_DAY + clock_seconds(clock);
    civil->nanoseconds = part[PART_FRACTION];
    civil->offset = part[PART_OFFSET];
    civil->zoned = pattern_has(pattern, PART_OFFSET);
    return clock_exists(clock, civil->nanoseconds) ? TIME_READ : TIME_NO_SUCH_CLOCK;
}

static enum time_verdict assemble_epoch(const struct reading *reading, struct civil_time *civil)
{
    int32_t fraction = reading->part[PART_FRACTION];

    *civil = (struct civil_time){.seconds = reading->epoch, .nanoseconds = fraction, .zoned = true};
    if (reading->is_negative) {
        civil->seconds = -civil->seconds - (fraction > 0);
        civil->nanoseconds = (int32_t)((SECOND - fraction) % SECOND);
    }
    return TIME_READ;
}

enum time_verdict time_read_pattern(const struct time_pattern *pattern, struct time_cache *cache,
                                    struct text text, struct civil_time *civil,
                                    struct text *zone_name)
{
    struct reading reading = {.part = {[PART_MONTH] = 1, [PART_DAY] = 1}};
    struct text rest = text;
    size_t done = take_mould(&pattern->mould, &rest, reading.part) ? pattern->mould.step_count : 0;

    *zone_name = TEXT("");
    for (; done < pattern->step_count; done++)
        if (!take_step(&pattern->steps[done], &rest, text.data, &reading))
            return TIME_UNKNOWN;
    if (rest.size)
        return TIME_UNKNOWN;
    if (pattern_has(pattern, PART_EPOCH))
        return assemble_epoch(&reading, civil);
    if (!pattern_has(pattern, PART_OFFSET))
        *zone_name = reading.zone_name;
    return assemble(pattern, cache, reading.part, civil);
}
