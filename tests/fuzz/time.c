/* Times: a line for --time-format, one for --timezone, then a time to a line. Neither the cache nor
 * the bytes after a time change its reading, and what is spelled is read back. */
#include "fuzz.h"
#include "value/timestamp.h"

static bool parse(const struct time_format *format, struct time_cache *cache, struct text line,
                  char filler, struct timestamp *parsed)
{
    struct text text = padded_copy(line, filler);
    struct error error = {0};
    bool is_read = timestamp_parse(format, cache, text, parsed, &error);

    require_explained(is_read, &error);
    padded_free(text);
    return is_read;
}

static void require_read_back(int64_t time)
{
    struct error error = {0};
    struct time_format *format = time_format_new(NULL, NULL, &error);
    struct timestamp again;

    REQUIRE(parse(format, &(struct time_cache){0}, text_of(time_spell(time).string), '0', &again));
    REQUIRE(again.time == time);
    time_format_free(format);
}

static void check_time(const struct time_format *format, struct time_cache *cache, struct text line)
{
    struct timestamp fresh, cached;
    bool is_read = parse(format, &(struct time_cache){0}, line, '\0', &fresh);

    REQUIRE(parse(format, cache, line, "5:.Z-"[line.size % 5], &cached) == is_read);
    if (!is_read)
        return;
    REQUIRE(cached.time == fresh.time && cached.later == fresh.later);
    REQUIRE(cached.flags == fresh.flags);
    REQUIRE(fresh.flags & TIME_TWICE ? fresh.later > fresh.time : fresh.later == fresh.time);
    require_read_back(fresh.time);
}

static char *take_option(struct text *input)
{
    struct text line = take_line(input);

    return line.size ? xstrndup(line.data, line.size) : NULL;
}

void fuzz(struct text input)
{
    char *spelling = take_option(&input), *zone = take_option(&input);
    struct error error = {0};
    struct time_format *format = time_format_new(spelling, zone, &error);
    struct time_cache cache = {0};

    require_explained(format, &error);
    while (format && input.size)
        check_time(format, &cache, take_line(&input));
    if (format)
        time_format_free(format);
    free(spelling);
    free(zone);
}
