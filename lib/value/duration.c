#include "value/duration.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/memory.h"
#include "value/calendar.h"

#define DAY (SECOND * SECONDS_PER_DAY)

static const struct unit {
    const char *name;
    int64_t size;
} units[] = {
    {"w", DAY * 7},
    {"d", DAY},
    {"h", SECOND *SECONDS_PER_HOUR},
    {"m", SECOND *SECONDS_PER_MINUTE},
    {"s", SECOND},
    {"ms", MILLISECOND},
    {"us", 1000},
    {"ns", 1},
};

static const char malformed[] = "is not a duration; write it as 500ms, 30s, 1h30m, 2d, 0 or inf";
static const char no_unit[] = "needs a unit after each number: ns, us, ms, s, m, h, d or w";
static const char too_long[] = "is over the limit of 292 years; inf means no limit";
static const char too_fine[] = "is finer than a nanosecond";

/* Takes a run of digits, or of anything else. */
static struct text take_run(struct text *rest, bool of_digits)
{
    struct text run = {rest->data, 0};

    while (run.size < rest->size && is_digit(run.data[run.size]) == of_digits)
        run.size++;
    *rest = text_after(*rest, run.size);
    return run;
}

static const struct unit *find_unit(struct text name)
{
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (text_equal(name, text_of(units[i].name)))
            return &units[i];
    return NULL;
}

/* Adds whole.fraction times `unit`. Returns NULL, or what is wrong. */
static const char *add_amount(struct text whole, struct text fraction, int64_t unit, int64_t *total)
{
    int64_t amount = 0;
    int64_t part = 0;

    for (size_t i = 0; i < whole.size; i++) {
        if (amount > TIME_MAX / 10)
            return too_long;
        amount = time_add(amount * 10, (whole.data[i] - '0') * unit);
    }
    for (size_t i = fraction.size; i > 0; i--) {
        part += (fraction.data[i - 1] - '0') * unit;
        if (part % 10)
            return too_fine;
        part /= 10;
    }
    *total = time_add(*total, time_add(amount, part));
    return *total == TIME_MAX ? too_long : NULL;
}

/* Takes one number and its unit. Returns NULL, or what is wrong. */
static const char *take_term(struct text *rest, int64_t *total)
{
    struct text whole = take_run(rest, true);
    struct text fraction = TEXT("");

    if (text_starts_with(*rest, TEXT("."))) {
        *rest = text_after(*rest, 1);
        fraction = take_run(rest, true);
    }
    if (!whole.size && !fraction.size)
        return malformed;

    const struct unit *unit = find_unit(take_run(rest, false));
    return unit ? add_amount(whole, fraction, unit->size, total) : no_unit;
}

bool duration_parse(struct text text, int64_t *duration, struct error *error)
{
    struct text rest = text_trim(text);
    bool negative = text_starts_with(rest, TEXT("-"));
    int64_t total = 0;

    if (negative || text_starts_with(rest, TEXT("+")))
        rest = text_after(rest, 1);
    if (text_equal(rest, TEXT("inf"))) {
        total = TIME_MAX;
    } else if (!text_equal(rest, TEXT("0"))) {
        do {
            const char *fault = take_term(&rest, &total);

            if (fault)
                return fail(error, "%s %s", quote(text).string, fault);
        } while (rest.size);
    }
    *duration = negative ? -total : total;
    return true;
}

struct duration_string duration_spell(int64_t duration)
{
    if (duration == 0)
        return (struct duration_string){"0"};
    if (duration == TIME_MAX)
        return (struct duration_string){"inf"};
    if (duration <= TIME_MIN)
        return (struct duration_string){"-inf"};

    struct duration_string spelled = {"-"};
    size_t size = duration < 0;
    int64_t rest = imaxabs(duration);

    /* Days read better than weeks. */
    for (const struct unit *unit = find_unit(TEXT("d")); rest; rest %= unit++->size)
        if (rest >= unit->size)
            size += (size_t)snprintf(spelled.string + size, sizeof spelled.string - size,
                                     "%" PRId64 "%s", rest / unit->size, unit->name);
    return spelled;
}
