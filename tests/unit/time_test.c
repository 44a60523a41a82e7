/* Times and durations: tables of spellings, and random dates against timegm. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/memory.h"
#include "support.h"
#include "value/duration.h"
#include "value/timestamp.h"

/* Last, because its macro fail() would hide the declaration in base/error.h. */
#include <cmocka.h>

struct example {
    const char *text;
    const char *outcome; /* the time as it is spelled, or words from the error */
    unsigned flags;
};

/* Parses a copy that has just the promised padding, filled with `filler`. */
static bool parse(const struct time_format *format, struct time_cache *cache, const char *string,
                  char filler, struct timestamp *parsed, struct error *error)
{
    struct text text = text_of(string);
    char *padded = xmalloc(text.size + PADDING);

    memset(mempcpy(padded, text.data, text.size), filler, PADDING);
    bool read = timestamp_parse(format, cache, (struct text){padded, text.size}, parsed, error);
    free(padded);
    return read;
}

static void check_example(const struct time_format *format, struct time_cache *cache,
                          const struct example *example, char filler)
{
    struct error error = {0};
    struct timestamp parsed;

    if (parse(format, cache, example->text, filler, &parsed, &error)) {
        assert_string_equal(time_spell(parsed.time).string, example->outcome);
        assert_int_equal(parsed.flags, example->flags);
    } else if (!strstr(error.message, example->outcome) || strchr(example->outcome, 'Z')) {
        fail_msg("expected %s: %s", example->outcome, error.message);
    }
    error_clear(&error);
}

/* One cache serves the whole table, so each example meets it both stale and fresh. */
static void check(const char *spelling, const char *zone, const struct example *examples,
                  size_t count)
{
    struct error error = {0};
    struct time_format *format = time_format_new(spelling, zone, &error);
    struct time_cache cache = {0};

    assert_non_null(format);
    for (size_t i = 0; i < count; i++)
        for (const char *filler = " :.Z-e0"; *filler; filler++)
            check_example(format, &cache, &examples[i], *filler);
    time_format_free(format);
}

#define CHECK(spelling, zone, examples) check(spelling, zone, examples, COUNT_OF(examples))
#define TEN "2027-01-02T10:00:00.000Z"

static void auto_reads_iso_times(void **state)
{
    static const struct example examples[] = {
        {"2027-01-02T10:00:00Z", TEN, 0},
        {"2027-01-02t10:00:00z", TEN, 0},
        {" 2027-01-02 10:00:00 UTC ", TEN, 0},
        {"2027-01-02 18:00:00 +0800", TEN, 0},
        {"2027-01-02T04:30:00-05:30", TEN, 0},
        {"2027-01-02 11:00:00+01", TEN, 0},
        {"2027-01-02T11:00 GMT+01:00", TEN, 0},
        {"20270102T100000Z", TEN, 0},
        {"20270102T1000Z", TEN, 0},
        {"2027-01-02T10Z", TEN, 0},
        {"2027-01-02 10:00", TEN, TIME_ZONELESS},
        {"2027/01/02 10:00:00", TEN, TIME_ZONELESS},
        {"20270102 10:00:00", TEN, TIME_ZONELESS},
        {"2027/1/2 9:05:00", "2027-01-02T09:05:00.000Z", TIME_ZONELESS},
        {"20270102", "2027-01-02T00:00:00.000Z", TIME_ZONELESS},
        {"2027-01-2", "2027-01-02T00:00:00.000Z", TIME_ZONELESS},
        {"2027-01-20", "2027-01-20T00:00:00.000Z", TIME_ZONELESS},
        {"2027-01-02T10:00:00,5Z", "2027-01-02T10:00:00.500Z", 0},
        {"2027-01-02T10:00:00.1234Z", "2027-01-02T10:00:00.123400Z", 0},
        {"2027-01-02T10:00:00.123456789987654321Z", "2027-01-02T10:00:00.123456789Z", 0},
        {"2016-12-31T23:59:60Z", "2017-01-01T00:00:00.000Z", 0},
        {"2000-02-29T24:00:00Z", "2000-03-01T00:00:00.000Z", 0},
        {"1678-01-01T00:00:00Z", "1678-01-01T00:00:00.000Z", 0},
        {"2261-12-31T23:59:59.999999999Z", "2261-12-31T23:59:59.999999999Z", 0},
    };

    (void)state;
    CHECK(NULL, NULL, examples);
}

static void auto_reads_epoch_numbers(void **state)
{
    static const struct example examples[] = {
        {"1798884000", TEN, 0},
        {"1798884000.25", "2027-01-02T10:00:00.250Z", 0},
        {"1798884000123", "2027-01-02T10:00:00.123Z", 0},
        {"1798884000123456", "2027-01-02T10:00:00.123456Z", 0},
        {"1798884000123456789", "2027-01-02T10:00:00.123456789Z", 0},
        {"-1000000000", "1938-04-24T22:13:20.000Z", 0},
        {"2027010210", "2034-03-26T18:23:30.000Z", TIME_LIKE_DATE},
        {"2027010224", "2034-03-26T18:23:44.000Z", 0},
    };

    (void)state;
    CHECK("auto", NULL, examples);
}

static void auto_never_guesses(void **state)
{
    static const struct example examples[] = {
        {"", "--time-format", 0},
        {"01/02/2027", "--time-format", 0},
        {"2027-01/02", "--time-format", 0},
        {"2027-01-02T", "--time-format", 0},
        {"2027-01-02T10:00:0", "--time-format", 0},
        {"2027-01-02T10:00.5", "--time-format", 0},
        {"2027-01-02T10:00:00.", "--time-format", 0},
        {"2027-01-02T10:00:00+01:", "--time-format", 0},
        {"2027-01-02T10:00:00+24:00", "--time-format", 0},
        {"2027-01-02 10:00:00 PM", "--time-format", 0},
        {"2027-01-02 10:00:00 CST", "--time-format", 0},
        {"1000", "no clear unit", 0},
        {"86400000", "no clear unit", 0},
        {"20270102100000", "no clear unit", 0},
        {"1798884000e3", "no clear unit", 0},
        {"2027-02-31", "calendar", 0},
        {"2100-02-29", "calendar", 0},
        {"2027-13-01", "calendar", 0},
        {"0000-00-00 00:00:00", "calendar", 0},
        {"2027-01-02T24:00:01", "clock", 0},
        {"2027-01-02T10:60:00", "clock", 0},
        {"1677-12-31T23:59:59.999Z", "1678 to 2261", 0},
        {"2262-01-01", "1678 to 2261", 0},
        {"9999-12-31", "1678 to 2261", 0},
        {"9214646400", "1678 to 2261", 0},
        {"9999999999999999999", "1678 to 2261", 0},
    };

    (void)state;
    CHECK(NULL, NULL, examples);
}

static void a_given_unit_reads_any_number(void **state)
{
    static const struct example seconds[] = {
        {"0", "1970-01-01T00:00:00.000Z", 0},
        {"-1.5", "1969-12-31T23:59:58.500Z", 0},
        {"+.5", "1970-01-01T00:00:00.500Z", 0},
        {"1.798884E+9", TEN, 0},
        {"1798884000000000000000000e-15", TEN, 0},
        {"1e-99999999999999999999999", "1970-01-01T00:00:00.000Z", 0},
        {"2027010210", "2034-03-26T18:23:30.000Z", 0},
        {"1e400", "1678 to 2261", 0},
        {"-9214560000.000000001", "1678 to 2261", 0},
        {"1e", "not a number", 0},
        {"-", "not a number", 0},
        {"2027-01-02", "not a number", 0},
    };
    static const struct example milliseconds[] = {{"1000.5", "1970-01-01T00:00:01.000500Z", 0}};
    static const struct example microseconds[] = {{"1000", "1970-01-01T00:00:00.001Z", 0}};
    static const struct example nanoseconds[] = {{"1000.9", "1970-01-01T00:00:00.000001Z", 0}};

    (void)state;
    CHECK("s", NULL, seconds);
    CHECK("ms", NULL, milliseconds);
    CHECK("us", NULL, microseconds);
    CHECK("ns", NULL, nanoseconds);
}

static void the_zone_is_for_times_without_one(void **state)
{
    static const struct example east[] = {
        {"2027-01-02 18:00:00", TEN, 0}, {"2027-01-02T10:00:00Z", TEN, 0}, {"1798884000", TEN, 0}};
    static const struct example utc[] = {{"2027-01-02 10:00:00", TEN, 0}};

    (void)state;
    CHECK(NULL, "+08:00", east);
    CHECK(NULL, "UTC", utc);
}

static void unknown_formats_and_zones_are_refused(void **state)
{
    struct error error = {0};

    (void)state;
    assert_null(time_format_new("fortnights", NULL, &error));
    assert_non_null(strstr(error.message, "--time-format"));
    error_clear(&error);
    assert_null(time_format_new(NULL, "Nowhere/Land", &error));
    assert_non_null(strstr(error.message, "--timezone"));
    error_clear(&error);
}

static void random_times_agree_with_timegm(void **state)
{
    struct error error = {0};
    struct time_format *format = time_format_new(NULL, NULL, &error);
    struct time_cache cache = {0};
    uint64_t random = 1;

    (void)state;
    for (int i = 0; i < 50000; i++) {
        struct tm fields = {0};
        struct timestamp parsed;
        char text[64];

        fields.tm_year = 1678 - 1900 + (int)random_below(&random, 2262 - 1678);
        fields.tm_mon = (int)random_below(&random, 12);
        fields.tm_hour = (int)random_below(&random, 24);
        fields.tm_min = (int)random_below(&random, 60);
        fields.tm_sec = (int)random_below(&random, 60);
        int day = fields.tm_mday = 1 + (int)random_below(&random, 31);
        uint32_t fraction = random_below(&random, SECOND) | 1;
        size_t size = strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", &fields);
        snprintf(text + size, sizeof text - size, ".%09uZ", fraction);

        /* timegm moves a day that does not exist into the next month. */
        int64_t expected = timegm(&fields) * SECOND + fraction;
        bool read = parse(format, &cache, text, '0', &parsed, &error);
        assert_int_equal(read, fields.tm_mday == day);
        if (read) {
            assert_int_equal(parsed.time, expected);
            assert_string_equal(time_spell(expected).string, text);
        }
        error_clear(&error);
    }
    time_format_free(format);
}

static void durations_are_read_and_spelled(void **state)
{
    static const struct {
        const char *text;
        int64_t duration;
        const char *spelled;
    } examples[] = {
        {"0", 0, "0"},
        {"-0s", 0, "0"},
        {"inf", TIME_MAX, "inf"},
        {"-inf", TIME_MIN, "-inf"},
        {"4999ms", 4999 * MILLISECOND, "4s999ms"},
        {"+90s", 90 * SECOND, "1m30s"},
        {"-1h30m", -5400 * SECOND, "-1h30m"},
        {"1.25h", 4500 * SECOND, "1h15m"},
        {"1w2d", 777600 * SECOND, "9d"},
        {"3us7ns", 3007, "3us7ns"},
        {"-9223372036854775806ns", TIME_MIN + 1, "-106751d23h47m16s854ms775us806ns"},
    };
    struct error error = {0};
    int64_t duration;

    (void)state;
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        assert_true(duration_parse(text_of(examples[i].text), &duration, &error));
        assert_int_equal(duration, examples[i].duration);
        assert_string_equal(duration_spell(duration).string, examples[i].spelled);
        assert_true(duration_parse(text_of(examples[i].spelled), &duration, &error));
        assert_int_equal(duration, examples[i].duration);
    }
}

static void bad_durations_are_refused(void **state)
{
    static const char *const examples[][2] = {
        {"", "not a duration"},  {"--5s", "not a duration"}, {"ms", "not a duration"},
        {"5", "needs a unit"},   {"1h30", "needs a unit"},   {"5M", "needs a unit"},
        {"0.5ns", "nanosecond"}, {"106752d", "292 years"},   {"99999999999999999999w", "292 years"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        struct error error = {0};
        int64_t duration;

        assert_false(duration_parse(text_of(examples[i][0]), &duration, &error));
        assert_non_null(strstr(error.message, examples[i][1]));
        error_clear(&error);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(auto_reads_iso_times),
        cmocka_unit_test(auto_reads_epoch_numbers),
        cmocka_unit_test(auto_never_guesses),
        cmocka_unit_test(a_given_unit_reads_any_number),
        cmocka_unit_test(the_zone_is_for_times_without_one),
        cmocka_unit_test(unknown_formats_and_zones_are_refused),
        cmocka_unit_test(random_times_agree_with_timegm),
        cmocka_unit_test(durations_are_read_and_spelled),
        cmocka_unit_test(bad_durations_are_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
