/* Picks the reader for a text, places what it read in time, and explains what it could not. */
#include "value/timestamp.h"

#include <stdlib.h>

#include "base/memory.h"
#include "value/time_advice.h"
#include "value/time_parts.h"
#include "value/time_pattern.h"
#include "value/zone_names.h"

/* The whole years that fit: from 1678-01-01T00:00:00Z up to, but not including, 2262. */
#define FIRST_SECOND INT64_C(-9214560000)
#define END_SECOND INT64_C(9214646400)

/* What `auto` reads besides ISO 8601 and numbers: Apache's logs, and RFC 2822. */
static const char *const worded_formats[] = {
    "[%d/%b/%Y:%T.%f %z]", "%d/%b/%Y:%T.%f %z",  "%a, %d %b %Y %T %Z",
    "%d %b %Y %T %Z",      "%a, %d %b %Y %R %Z", "%d %b %Y %R %Z",
};

struct time_format {
    enum { BY_SHAPE, BY_UNIT, BY_PATTERN } method;
    enum epoch_unit unit;
    bool has_zone;
    int32_t offset;    /* of --timezone, if it is no name */
    struct zone *zone; /* and if it is */
    struct atlas *atlas;
    char *name;
    struct time_pattern patterns[COUNT_OF(worded_formats)]; /* BY_PATTERN has just one */
};

static bool set_spelling(struct time_format *format, const char *name, struct error *error)
{
    static const char *const units[] = {
        [EPOCH_S] = "s", [EPOCH_MS] = "ms", [EPOCH_US] = "us", [EPOCH_NS] = "ns"};

    format->name = xstrdup(name);
    if (strcmp(name, "auto") == 0) {
        format->method = BY_SHAPE;
        format->unit = EPOCH_BY_LENGTH;
        for (size_t i = 0; i < COUNT_OF(worded_formats); i++)
            if (!time_pattern_compile(&format->patterns[i], worded_formats[i], error))
                return false;
        return true;
    }
    for (size_t unit = 0; unit < COUNT_OF(units); unit++) {
        if (units[unit] && strcmp(name, units[unit]) == 0) {
            format->method = BY_UNIT;
            format->unit = (enum epoch_unit)unit;
            return true;
        }
    }
    if (!strchr(name, '%'))
        return fail(error,
                    "unknown time format %s; --time-format takes auto, s, ms, us, ns or a strptime "
                    "format such as '%%d/%%m/%%Y %%H:%%M:%%S'",
                    quote(text_of(name)).string);
    format->method = BY_PATTERN;
    return time_pattern_compile(format->patterns, name, error);
}

static bool set_zone(struct time_format *format, struct text name, struct error *error)
{
    struct error cause = {0};

    format->has_zone = true;
    if (time_read_offset(name, &format->offset) || (format->zone = zone_load(name, &cause)))
        return true;
    fail(error,
         "unknown time zone %s: %s; --timezone takes UTC, an offset such as +08:00 or a name such "
         "as Europe/Berlin",
         quote(name).string, cause.message);
    error_clear(&cause);
    return false;
}

struct time_format *time_format_new(const char *format, const char *zone, struct error *error)
{
    struct time_format *made = xcalloc(1, sizeof *made);

    made->atlas = atlas_new();
    if (set_spelling(made, format ? format : "auto", error) &&
        (!zone || set_zone(made, text_of(zone), error)))
        return made;
    time_format_free(made);
    return NULL;
}

void time_format_free(struct time_format *format)
{
    atlas_free(format->atlas);
    zone_free(format->zone);
    free(format->name);
    free(format);
}

static inline enum time_verdict place_at(int32_t offset, const struct civil_time *civil,
                                         struct timestamp *parsed)
{
    int64_t seconds = civil->seconds - offset;

    if (seconds < FIRST_SECOND || seconds >= END_SECOND)
        return TIME_OUT_OF_RANGE;
    parsed->time = parsed->later = seconds * SECOND + civil->nanoseconds;
    parsed->flags = 0;
    return TIME_READ;
}

static inline const struct era *find_era(const struct zone *zone, struct time_cache *cache,
                                         int64_t local)
{
    if (cache->zone != zone || !era_holds(cache->era, local)) {
        cache->zone = zone;
        cache->era = zone_era(zone, local);
    }
    return cache->era;
}

static enum time_verdict place_in(const struct zone *zone, struct time_cache *cache,
                                  const struct civil_time *civil, struct timestamp *parsed)
{
    const struct era *era = find_era(zone, cache, civil->seconds);
    enum time_verdict verdict = place_at(era->setting.offset, civil, parsed);

    if (verdict == TIME_READ && civil->seconds >= era->repeated) {
        parsed->later = time_add(parsed->time, (era->end - era->repeated) * SECOND);
        parsed->flags = TIME_TWICE;
    }
    return verdict;
}

/* Finds the instant of a civil time, by its own offset or else the format's zone. */
ALWAYS_INLINE enum time_verdict place(const struct time_format *format, struct time_cache *cache,
                                      const struct civil_time *civil, struct timestamp *parsed)
{
    if (civil->zoned)
        return place_at(civil->offset, civil, parsed);
    if (format->zone)
        return place_in(format->zone, cache, civil, parsed);

    enum time_verdict verdict = place_at(format->offset, civil, parsed);
    parsed->flags = format->has_zone ? 0 : TIME_ZONELESS;
    return verdict;
}

/* An abbreviation of --timezone tells the two readings of a time apart, unless both go by it. */
static enum time_verdict place_by_own_name(const struct zone *zone, struct time_cache *cache,
                                           const struct civil_time *civil, struct text name,
                                           struct timestamp *parsed)
{
    const struct era *era = find_era(zone, cache, civil->seconds);
    const struct zone_setting *setting = zone_setting_named(zone, era, civil->seconds, name);

    if (!setting)
        return TIME_NO_SUCH_ZONE;
    if (civil->seconds >= era->repeated &&
        strcmp(era[0].setting.abbreviation, era[1].setting.abbreviation) == 0)
        return place_in(zone, cache, civil, parsed);
    return place_at(setting->offset, civil, parsed);
}

/* Abbreviations come before files: CET in a time is an offset, not the zone of that name. */
static enum time_verdict place_by_name(const struct time_format *format, struct time_cache *cache,
                                       const struct civil_time *civil, struct text name,
                                       struct timestamp *parsed)
{
    enum time_verdict verdict = TIME_NO_SUCH_ZONE;
    int32_t offset;

    if (time_read_offset(name, &offset))
        return place_at(offset, civil, parsed);
    if (format->zone)
        verdict = place_by_own_name(format->zone, cache, civil, name, parsed);
    if (verdict != TIME_NO_SUCH_ZONE)
        return verdict;
    if (zone_abbreviation_offset(name, format->method == BY_SHAPE, &offset))
        return place_at(offset, civil, parsed);

    const struct zone *zone = atlas_find(format->atlas, name);
    return zone ? place_in(zone, cache, civil, parsed) : TIME_NO_SUCH_ZONE;
}

static enum time_verdict read_pattern(const struct time_format *format, size_t index,
                                      struct time_cache *cache, struct text text,
                                      struct timestamp *parsed)
{
    struct civil_time civil;
    struct text name;
    enum time_verdict verdict =
        time_read_pattern(&format->patterns[index], cache, text, &civil, &name);

    if (verdict != TIME_READ)
        return verdict;
    return name.size ? place_by_name(format, cache, &civil, name, parsed)
                     : place(format, cache, &civil, parsed);
}

/* In mail a comment may follow, as in `+0100 (CET)`. */
static struct text without_comment(struct text text)
{
    const char *open =
        text.size && text_end(text)[-1] == ')' ? memchr(text.data, '(', text.size) : NULL;

    return open ? text_trim(text_between(text.data, open)) : text;
}

__attribute__((noinline)) static enum time_verdict read_worded(const struct time_format *format,
                                                               struct time_cache *cache,
                                                               struct text text,
                                                               struct timestamp *parsed)
{
    enum time_verdict verdict = TIME_UNKNOWN;

    text = without_comment(text);
    for (size_t i = 0; i < COUNT_OF(worded_formats) && verdict == TIME_UNKNOWN; i++)
        verdict = read_pattern(format, i, cache, text, parsed);
    return verdict;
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

    if (format->method == BY_PATTERN)
        return read_pattern(format, 0, cache, text, parsed);
    if (format->method == BY_UNIT || looks_like_epoch(text))
        return read_epoch(format->unit, text, parsed);

    enum time_verdict verdict = time_read_iso(cache, text, &civil);
    if (verdict == TIME_READ)
        return place(format, cache, &civil, parsed);
    return verdict == TIME_UNKNOWN ? read_worded(format, cache, text, parsed) : verdict;
}

static bool is_number(struct text text)
{
    struct timestamp ignored;

    return time_read_epoch(EPOCH_NS, text, &ignored) == TIME_READ;
}

static void explain_spelling(const struct time_format *format, struct text text, struct buffer *why)
{
    struct buffer list = {0};
    size_t count = time_suggest_formats(text, &list);
    const char *fitting = buffer_string(&list);

    if (format->method == BY_UNIT)
        buffer_printf(why, "is not a number, as --time-format %s needs", format->name);
    else if (format->method == BY_PATTERN)
        buffer_printf(why, "does not fit --time-format %s", quote(text_of(format->name)).string);
    else if (is_number(text))
        buffer_printf(why, "is a number of no clear unit; give --time-format s, ms, us or ns");
    else if (count > 1)
        buffer_printf(why, "can be read in more than one way");
    else
        buffer_printf(why, "is not ISO 8601, RFC 2822, an Apache log time or an epoch number%s",
                      count ? "" : "; describe it with --time-format, as in '%d/%m/%Y %H:%M:%S'");
    if (count)
        buffer_printf(why, "; it fits --time-format %s", fitting);
    buffer_free(&list);
}

__attribute__((cold)) static bool refuse(const struct time_format *format, struct text text,
                                         enum time_verdict verdict, struct error *error)
{
    static const char *const causes[] = {
        [TIME_NO_SUCH_DATE] = "has a date that is not in the calendar",
        [TIME_NO_SUCH_CLOCK] = "has a time of day that is not on the clock",
        [TIME_WRONG_WEEKDAY] = "has a weekday that is not that of its date",
        [TIME_NO_SUCH_ZONE] = ("has a zone that is unknown or has several meanings; for an "
                               "abbreviation, give --timezone a zone that uses it"),
        [TIME_OUT_OF_RANGE] = "is outside the years 1678 to 2261",
    };
    struct buffer why = {0};

    if (verdict == TIME_UNKNOWN)
        explain_spelling(format, text, &why);
    else
        buffer_add_text(&why, text_of(causes[verdict]));
    if (verdict == TIME_OUT_OF_RANGE && is_number(text))
        buffer_printf(&why, "; check its unit, which --time-format sets");
    if (verdict == TIME_NO_SUCH_DATE && format->method == BY_PATTERN)
        buffer_printf(&why, " when read by --time-format %s", quote(text_of(format->name)).string);
    fail(error, "time %s %s", quote(text).string, buffer_string(&why));
    buffer_free(&why);
    return false;
}

/* Not for times all over the place, where a stencil would never be used. */
static void cut_stencil(const struct time_format *format, struct time_cache *cache,
                        struct text text, const struct timestamp *parsed)
{
    bool is_near = llabs(parsed->time / SECOND - cache->last_read / SECOND) < 10;

    cache->last_read = parsed->time;
    if (!is_near || format->method == BY_PATTERN)
        return;
    if (format->method == BY_UNIT)
        stencil_cut_number(&cache->stencil, text, parsed->time, (size_t)format->unit);
    else if (looks_like_epoch(text))
        stencil_cut_number(&cache->stencil, text, parsed->time,
                           (size_t)MAX(19 - (ptrdiff_t)text.size, 0));
    else if (!format->zone && text.size > 4 && digits_at(text.data, text_end(text)).size >= 4)
        stencil_cut_clock(&cache->stencil, text, parsed->time, parsed->flags);
}

bool timestamp_parse_in_full(const struct time_format *format, struct time_cache *cache,
                             struct text text, struct timestamp *parsed, struct error *error)
{
    enum time_verdict verdict;

    /* Spaces around a time are rare, so they are looked for only after a failure. */
    while (__builtin_expect((verdict = read_time(format, cache, text, parsed)) != TIME_READ, 0)) {
        struct text trimmed = text_trim(text);

        if (trimmed.size == text.size)
            return refuse(format, text, verdict, error);
        text = trimmed;
    }
    cut_stencil(format, cache, text, parsed);
    return true;
}
