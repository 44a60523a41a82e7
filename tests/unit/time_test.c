/* Times and durations: tables of spellings, and random times against glibc. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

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
    } else if (!strstr(error.message, example->outcome) || strchr(example->outcome, 'T')) {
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

static void auto_reads_mail_and_log_times(void **state)
{
    static const struct example examples[] = {
        {"Sat, 02 Jan 2027 10:00:00 GMT", TEN, 0},
        {"Sat,  2 Jan 2027 11:00:00 +0100 (CET)", TEN, 0},
        {"2 jan 2027 04:00 CST", TEN, 0},
        {"[02/Jan/2027:03:00:00 -0700]", TEN, 0},
        {"02/Jan/2027:10:00:00 +0000", TEN, 0},
        {"[02/Jan/2027:10:00:00 +0000", "--time-format", 0},
        {"Sun, 02 Jan 2027 10:00:00 GMT", "weekday", 0},
        {"30 Feb 2027 10:00:00 GMT", "calendar", 0},
        {"2 Jan 2027 10:00:00 IST", "--timezone", 0},
    };

    (void)state;
    CHECK(NULL, NULL, examples);
}

static void refusals_suggest_formats(void **state)
{
    static const struct example examples[] = {
        {"01/02/2027", "one way; it fits --time-format '%d/%m/%Y' or '%m/%d/%Y'", 0},
        {"31.01.23", "--time-format '%d.%m.%y' or '%y.%m.%d'", 0},
        {"1/31/2027 9:05 PM", "--time-format '%m/%d/%Y %I:%M %p'", 0},
        {"2 Jan 2027 10:00:00 PM", "--time-format '%d %b %Y %I:%M:%S %p'", 0},
        {"Sat Jan 2 10:00:00 CET 2027", "--time-format '%a %b %d %H:%M:%S %Z %Y'", 0},
        {"2027.01.02 10:00:00,5+01:00", "--time-format '%Y.%m.%d %H:%M:%S,%f%z'", 0},
        {"2027-01-02 10:00 Asia/Tokyo", "--time-format '%Y-%m-%d %H:%M %Z'", 0},
        {"20270102100000", "--time-format '%Y%m%d%H%M%S'", 0},
    };

    (void)state;
    CHECK(NULL, NULL, examples);
}

static void strptime_formats_are_read(void **state)
{
    static const char *const examples[][3] = {
        {"%d/%m/%Y %T", "02/01/2027 10:00:00", TEN},
        {"%d/%m/%Y %T", " 2/1/2027   10:0:0 ", TEN},
        {"%D%t%I:%M%p", "01/02/27 10:00am", TEN},
        {"%D %I %p", "01/02/69 12 AM", "1969-01-02T00:00:00.000Z"},
        {"%D %I %p", "01/02/68 12 PM", "2068-01-02T12:00:00.000Z"},
        {"%A, %B %e, %Y%n%R", "SATURDAY, January  2, 2027 10:00", TEN},
        {"%Y%h%e%%%H", "2027jan 2%10", TEN},
        {"%Y%m%d%H%M%S%f", "20270102100000123", "2027-01-02T10:00:00.123Z"},
        {"%F %T.%f", "2027-01-02 10:00:00", TEN},
        {"%F %R", "2027-12-31 24:00", "2028-01-01T00:00:00.000Z"},
        {"%Y-%j", "2028-366", "2028-12-31T00:00:00.000Z"},
        {"%b %Y", "Mar 2027", "2027-03-01T00:00:00.000Z"},
        {"%F %T%z", "2027-01-02 04:30:00-05:30", TEN},
        {"%F %T %z %Z", "2027-01-02 18:00:00 +0800 CST", TEN},
        {"%s %z", "1798884000 +0100", TEN},
        {"%s.%f", "-1.25", "1969-12-31T23:59:58.750Z"},
        {"%F %H %Z", "2027-01-02 10 Z", TEN},
        {"%F %H %Z", "2027-01-02 19 Asia/Tokyo", TEN},
        {"%F %H %Z", "2027-07-02 11 CET", "2027-07-02T10:00:00.000Z"},
        {"%F %H %Z", "2027-01-02 10 CST", "several meanings"},
        {"%F %H %Z", "2027-01-02 10 Asia/../UTC", "does not fit"},
        {"%s", "99999999999999999999999", "1678 to 2261"},
        {"%Y-%j", "2027-366", "calendar"},
        {"%Y-%j", "2027-000", "calendar"},
        {"%d.%m.%Y", "31.02.2027", "calendar"},
        {"%d.%m.%Y", "31.01.23", "does not fit"},
        {"%Y%m%d", "2027112", "does not fit"},
        {"%F %H", "2027-01-021", "does not fit"},
        {"%F", "2027-01-02 10:00", "does not fit"},
        {"%F %R", "2027-01-02 24:01", "clock"},
        {"%F %I %p", "2027-01-02 13 PM", "clock"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        check(examples[i][0], "UTC", &(struct example){examples[i][1], examples[i][2], 0}, 1);
}

static void check_refused(const char *format, const char *zone, const char *words)
{
    struct error error = {0};

    assert_null(time_format_new(format, zone, &error));
    if (!strstr(error.message, words))
        fail_msg("expected %s: %s", words, error.message);
    error_clear(&error);
}

static void formats_that_tell_no_instant_are_refused(void **state)
{
    (void)state;
    check_refused("fortnights", NULL, "--time-format");
    check_refused("%b %d %T", NULL, "no year");
    check_refused("%F %Q", NULL, "'%Q' is not a directive");
    check_refused("%F %", NULL, "'%' is not a directive");
    check_refused("%F %H:%m", NULL, "twice");
    check_refused("%Y-%M-%d", NULL, "no month");
    check_refused("%F %I:%M", NULL, "%p");
    check_refused("%F %s", NULL, "whole time");
}

static void abbreviations_of_the_zone_come_first(void **state)
{
    static const struct example chicago[] = {
        {"2027-11-07 01:30 CDT", "2027-11-07T06:30:00.000Z", 0},
        {"2027-11-07 01:30 CST", "2027-11-07T07:30:00.000Z", 0},
        {"2027-07-01 12:00 CST", "2027-07-01T18:00:00.000Z", 0},
        {"2027-01-02 11:00 Europe/Berlin", TEN, 0},
        {"2027-01-02 10:00 IST", "several meanings", 0},
    };
    static const struct example shanghai[] = {{"2027-01-02 18:00 CST", TEN, 0},
                                              {"2027-01-02 18:00 CDT", "several meanings", 0}};
    static const struct example moscow[] = {
        {"2014-10-26 01:30 MSK", "2014-10-25T21:30:00.000Z", TIME_TWICE}};

    (void)state;
    CHECK("%F %R %Z", "America/Chicago", chicago);
    CHECK("%F %R %Z", "Asia/Shanghai", shanghai);
    CHECK("%F %R %Z", "Europe/Moscow", moscow);
}

static void both_clock_changes_are_known(void **state)
{
    static const struct example examples[] = {
        {"2027-03-28 02:00:00", "2027-03-28T01:00:00.000Z", 0},
        {"2027-03-28 02:59:59", "2027-03-28T01:59:59.000Z", 0},
        {"2027-03-28 03:00:00", "2027-03-28T01:00:00.000Z", 0},
        {"2027-10-31 01:59:59", "2027-10-30T23:59:59.000Z", 0},
        {"2027-10-31 02:00:00", "2027-10-31T00:00:00.000Z", TIME_TWICE},
        {"2027-10-31 02:59:59", "2027-10-31T00:59:59.000Z", TIME_TWICE},
        {"2027-10-31 03:00:00", "2027-10-31T02:00:00.000Z", 0},
    };

    (void)state;
    CHECK(NULL, "Europe/Berlin", examples);
}

static void spell_locally(int64_t time, char text[static 32])
{
    time_t seconds = time / SECOND;
    struct tm fields;

    strftime(text, 32, "%d.%m.%Y %H:%M:%S", localtime_r(&seconds, &fields));
}

/* The instant is one of the readings of its local time, and each reading has that local time. */
static void check_against_localtime(const struct time_format *format, struct time_cache *cache,
                                    int64_t time)
{
    struct error error = {0};
    struct timestamp parsed;
    char text[32], other[32];

    spell_locally(time, text);
    assert_true(parse(format, cache, text, '0', &parsed, &error));
    if (parsed.time != time && parsed.later != time)
        fail_msg("%s in %s is not %s", text, getenv("TZ"), time_spell(parsed.time).string);
    assert_int_equal(parsed.flags, parsed.later > parsed.time ? TIME_TWICE : 0);
    spell_locally(parsed.time == time ? parsed.later : parsed.time, other);
    assert_string_equal(other, text);
}

static void random_times_agree_with_localtime(void **state)
{
    static const char *const zones[] = {
        "Europe/Berlin",    "Europe/Dublin",  "America/New_York",  "America/Nuuk",
        "America/Santiago", "Asia/Kathmandu", "Asia/Jerusalem",    "Australia/Lord_Howe",
        "Pacific/Apia",     "Etc/GMT+5",      "Africa/Casablanca", "Antarctica/Troll"};
    uint64_t random = 1;

    (void)state;
    for (size_t i = 0; i < COUNT_OF(zones); i++) {
        struct error error = {0};
        struct time_format *format = time_format_new("%d.%m.%Y %T", zones[i], &error);
        struct time_cache cache = {0};

        assert_non_null(format);
        setenv("TZ", zones[i], 1);
        tzset();
        for (int n = 0; n < 10000; n++) {
            int64_t minutes = (int64_t)random_below(&random, 400 * 365 * 1440) - 110 * 365 * 1440;

            check_against_localtime(format, &cache, minutes * 60 * SECOND);
        }
        /* Every half hour of a year that only the rule covers. */
        for (int64_t n = 0; n < 366 * 48; n++)
            check_against_localtime(format, &cache, (INT64_C(4102444800) + n * 1800) * SECOND);
        time_format_free(format);
    }
}

/* A zone at UTC with no table, so that its rule says everything. */
static size_t write_zone(const char *path, const char *rule)
{
    static const char half[54] = {
        'T', 'Z', 'i', 'f', '2', [39] = 1, [43] = 4, [50] = 'A', 'A', 'A'};
    FILE *file = fopen(path, "w");

    assert_non_null(file);
    fwrite(half, sizeof half, 1, file);
    fwrite(half, sizeof half, 1, file);
    size_t size = 2 * sizeof half + (size_t)fprintf(file, "\n%s\n", rule);
    assert_int_equal(fclose(file), 0);
    return size;
}

static void zone_files_are_read_from_tzdir_and_checked(void **state)
{
    static const struct example by_day[] = {{"2028-02-29 12:00", "2028-02-29T12:00:00.000Z", 0},
                                            {"2028-03-01 12:00", "2028-03-01T11:00:00.000Z", 0},
                                            {"2028-04-09 12:00", "2028-04-09T11:00:00.000Z", 0},
                                            {"2028-04-10 12:00", "2028-04-10T12:00:00.000Z", 0}};
    static const struct example all_year[] = {{"2027-01-01 00:30", "2026-12-31T23:30:00.000Z", 0}};
    char directory[] = "/tmp/zonesXXXXXX";

    (void)state;
    assert_non_null(mkdtemp(directory));
    setenv("TZDIR", directory, 1);

    char *path = xprintf("%s/Own", directory);
    write_zone(path, "AAA0BBB,J60,100");
    CHECK(NULL, "Own", by_day);
    write_zone(path, "AAA0BBB,J60,100\nwhat a later version adds");
    CHECK(NULL, "Own", by_day);
    write_zone(path, "AAA0BBB,0/0,J365/25");
    CHECK(NULL, "Own", all_year);
    write_zone(path, "AAA0BBB,M13.1.0,M10.5.0");
    check_refused(NULL, "Own", "damaged");
    for (size_t size = write_zone(path, "AAA0"); size--;) {
        assert_int_equal(truncate(path, (off_t)size), 0);
        check_refused(NULL, "Own", "damaged");
    }
    check_refused(NULL, "Europe/Berlin", "there is no");
    check_refused(NULL, "../Own", "not the name");
    check_refused(NULL, path, "not the name");
    unlink(path);
    rmdir(directory);
    unsetenv("TZDIR");
    free(path);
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
        cmocka_unit_test(auto_reads_mail_and_log_times),
        cmocka_unit_test(refusals_suggest_formats),
        cmocka_unit_test(strptime_formats_are_read),
        cmocka_unit_test(formats_that_tell_no_instant_are_refused),
        cmocka_unit_test(abbreviations_of_the_zone_come_first),
        cmocka_unit_test(both_clock_changes_are_known),
        cmocka_unit_test(random_times_agree_with_localtime),
        cmocka_unit_test(zone_files_are_read_from_tzdir_and_checked),
        cmocka_unit_test(random_times_agree_with_timegm),
        cmocka_unit_test(durations_are_read_and_spelled),
        cmocka_unit_test(bad_durations_are_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
