#include "value/zone_rule.h"

#include <stdio.h>

#include "value/time_parts.h"

enum { MOST_HOURS = 167, LAST_WEEK = 5, DAYS_BEFORE_MARCH = 59 };

static bool take_between(struct text *rest, int least, int most, int *number)
{
    return take_number(rest, 1, 3, number) && *number >= least && *number <= most;
}

/* CET or <+03>. */
static bool take_abbreviation(struct text *rest, struct zone_setting *setting)
{
    bool bracketed = take(rest, '<');
    struct text name = take_while(rest, bracketed ? is_zone_character : is_letter);

    snprintf(setting->abbreviation, sizeof setting->abbreviation, "%.*s", (int)name.size,
             name.data);
    return name.size && (!bracketed || take(rest, '>'));
}

/* [+-]h[:mm[:ss]], in seconds, times `sign`. */
static bool take_span(struct text *rest, int sign, int32_t *span)
{
    struct clock clock = {0};

    if (!take(rest, '+') && take(rest, '-'))
        sign = -sign;
    if (!take_between(rest, 0, MOST_HOURS, &clock.hour) ||
        (take(rest, ':') && !take_between(rest, 0, 59, &clock.minute)) ||
        (take(rest, ':') && !take_between(rest, 0, 59, &clock.second)))
        return false;
    *span = sign * clock_seconds(clock);
    return true;
}

/* M3.5.0, J60 or 59. */
static bool take_day(struct text *rest, struct season *season)
{
    if (take(rest, 'M')) {
        season->form = BY_WEEKDAY;
        return take_between(rest, 1, 12, &season->month) && take(rest, '.') &&
               take_between(rest, 1, LAST_WEEK, &season->week) && take(rest, '.') &&
               take_between(rest, 0, DAYS_PER_WEEK - 1, &season->day);
    }
    season->form = take(rest, 'J') ? BY_DAY_OF_COMMON_YEAR : BY_DAYS_PASSED;
    return take_between(rest, season->form == BY_DAY_OF_COMMON_YEAR, 365, &season->day);
}

static bool take_start(struct text *rest, struct season *season)
{
    season->seconds = 2 * SECONDS_PER_HOUR;
    return take(rest, ',') && take_day(rest, season) &&
           (!take(rest, '/') || take_span(rest, 1, &season->seconds));
}

/* POSIX counts offsets westward. */
bool zone_rule_parse(struct text text, struct zone_rule *rule)
{
    struct zone_setting *standard = &rule->standard.setting, *summer = &rule->summer.setting;

    *rule = (struct zone_rule){0};
    if (!take_abbreviation(&text, standard) || !take_span(&text, -1, &standard->offset))
        return false;
    if (!text.size)
        return true;
    rule->has_summer = true;
    summer->offset = standard->offset + SECONDS_PER_HOUR;
    return take_abbreviation(&text, summer) &&
           (text_starts_with(text, TEXT(",")) || take_span(&text, -1, &summer->offset)) &&
           take_start(&text, &rule->summer) && take_start(&text, &rule->standard) && !text.size;
}

static int first_day(const struct season *season, int year)
{
    if (season->form == BY_DAY_OF_COMMON_YEAR && season->day > DAYS_BEFORE_MARCH)
        return days_from_date((struct date){year, 3, season->day - DAYS_BEFORE_MARCH});
    if (season->form != BY_WEEKDAY)
        return days_from_date((struct date){year, 1, season->day}) +
               (season->form == BY_DAYS_PASSED);

    struct date date = {year, season->month, 1};
    date.day += (season->day - weekday_of(days_from_date(date)) + DAYS_PER_WEEK) % DAYS_PER_WEEK +
                (season->week - 1) * DAYS_PER_WEEK;
    return days_from_date(date) - (date_exists(date) ? 0 : DAYS_PER_WEEK);
}

static struct zone_change change_to(const struct season *to, const struct season *from, int year)
{
    int64_t midnight = (int64_t)first_day(to, year) * SECONDS_PER_DAY;

    return (struct zone_change){midnight + to->seconds - from->setting.offset, to->setting};
}

void zone_rule_changes(const struct zone_rule *rule, int year, struct zone_change changes[2])
{
    struct zone_change spring = change_to(&rule->summer, &rule->standard, year);
    struct zone_change autumn = change_to(&rule->standard, &rule->summer, year);
    bool is_southern = autumn.time < spring.time;

    changes[is_southern] = spring;
    changes[!is_southern] = autumn;
}
