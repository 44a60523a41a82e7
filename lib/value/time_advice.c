/* A format is drafted from the shape of the text, once for each usual order of day, month and year.
 * Only a draft that does read the text is suggested. */
#include "value/time_advice.h"

#include "base/memory.h"
#include "base/names.h"
#include "value/time_parts.h"
#include "value/time_pattern.h"

enum { LONGEST_TIME = 64 };

struct drafter {
    struct text whole, rest;
    const char *order; /* the directives left for the short numbers of the date */
    bool has_clock;
    struct buffer format;
};

static void put(struct drafter *drafter, const char *string)
{
    buffer_add_text(&drafter->format, text_of(string));
}

static bool is_name_of(struct text word, enum time_part part)
{
    return time_take_name(&word, part) && !word.size;
}

static bool has_name_of(struct text rest, enum time_part part)
{
    for (; rest.size; rest = text_after(rest, MIN(rest.size, 1)))
        if (is_name_of(take_while(&rest, is_letter), part))
            return true;
    return false;
}

static void draft_fraction(struct drafter *drafter)
{
    const char *point = drafter->rest.data;
    struct text after = drafter->rest;

    if ((take(&after, '.') || take(&after, ',') || take(&after, ':')) &&
        take_while(&after, is_digit).size) {
        buffer_printf(&drafter->format, "%c%%f", *point);
        drafter->rest = after;
    }
}

/* The hour has been taken. */
static void draft_clock(struct drafter *drafter)
{
    drafter->has_clock = true;
    put(drafter, has_name_of(drafter->rest, PART_AFTERNOON) ? "%I" : "%H");
    for (const char *letter = "MS"; *letter; letter++) {
        const char *separator = drafter->rest.data;

        if (!take(&drafter->rest, ':') && !take(&drafter->rest, '.') && !take(&drafter->rest, '-'))
            return;
        take_while(&drafter->rest, is_digit);
        buffer_printf(&drafter->format, "%c%%%c", *separator, *letter);
    }
    draft_fraction(drafter);
}

static bool has_drafted(struct drafter *drafter, const char *directive)
{
    return strstr(buffer_string(&drafter->format), directive) != NULL;
}

static void draft_date_number(struct drafter *drafter)
{
    while ((*drafter->order == 'm' && has_name_of(drafter->whole, PART_MONTH)) ||
           (*drafter->order == 'y' && has_drafted(drafter, "%Y")))
        drafter->order++;
    if (*drafter->order)
        buffer_printf(&drafter->format, "%%%c", *drafter->order++);
    else
        draft_clock(drafter);
}

static void draft_number(struct drafter *drafter, size_t size)
{
    static const char *const runs[] = {
        [4] = "%Y",          [6] = "%H%M%S",        [8] = "%Y%m%d",
        [12] = "%Y%m%d%H%M", [14] = "%Y%m%d%H%M%S", [17] = "%Y%m%d%H%M%S%f"};

    if (size <= 2 && text_starts_with(drafter->rest, TEXT(":")) && has_drafted(drafter, "%d") &&
        !drafter->has_clock)
        draft_clock(drafter);
    else if (size <= 2)
        draft_date_number(drafter);
    else if (size < COUNT_OF(runs) && runs[size])
        put(drafter, runs[size]);
}

static void draft_word(struct drafter *drafter, struct text word)
{
    if (is_name_of(word, PART_MONTH)) {
        put(drafter, "%b");
    } else if (is_name_of(word, PART_WEEKDAY)) {
        put(drafter, "%a");
    } else if (is_name_of(word, PART_AFTERNOON)) {
        put(drafter, "%p");
    } else if (drafter->has_clock &&
               (word.data[word.size - 1] <= 'Z' || take(&drafter->rest, '/'))) {
        take_while(&drafter->rest, is_zone_character);
        put(drafter, "%Z");
    } else {
        buffer_add_text(&drafter->format, word);
    }
}

static void draft_next(struct drafter *drafter)
{
    struct text *rest = &drafter->rest;
    char c = *rest->data;

    if (is_digit(c)) {
        draft_number(drafter, take_while(rest, is_digit).size);
    } else if (is_letter(c)) {
        draft_word(drafter, take_while(rest, is_letter));
    } else if (drafter->has_clock && (take(rest, '+') || take(rest, '-'))) {
        while (take_while(rest, is_digit).size && take(rest, ':'))
            continue;
        put(drafter, "%z");
    } else {
        /* What is not fit to paste into a shell is left out, and the draft then fails. */
        if (c >= ' ' && c <= '~' && c != '\'')
            buffer_add_char(&drafter->format, c);
        *rest = text_after(*rest, 1);
    }
}

static bool reads(const char *format, struct text text)
{
    struct time_pattern pattern;
    struct time_cache cache = {0};
    struct error ignored = {0};
    struct civil_time civil;
    struct text zone_name;
    bool compiled = time_pattern_compile(&pattern, format, &ignored);

    error_clear(&ignored);
    return compiled && pattern_has(&pattern, PART_DAY) &&
           time_read_pattern(&pattern, &cache, text, &civil, &zone_name) == TIME_READ;
}

size_t time_suggest_formats(struct text text, struct buffer *list)
{
    static const char *const orders[] = {"dmy", "mdy", "ymd"};
    bool starts_with_year = digits_at(text.data, text_end(text)).size >= 4;
    struct names found = {0};

    if (text.size > LONGEST_TIME)
        return 0;
    for (size_t i = starts_with_year ? COUNT_OF(orders) - 1 : 0; i < COUNT_OF(orders); i++) {
        struct drafter drafter = {.whole = text, .rest = text, .order = orders[i]};

        while (drafter.rest.size)
            draft_next(&drafter);

        const char *format = buffer_string(&drafter.format);
        if (!names_contain(&found, text_of(format)) && reads(format, text)) {
            buffer_printf(list, "%s'%s'", found.count ? " or " : "", format);
            names_add(&found, text_of(format));
        }
        buffer_free(&drafter.format);
    }

    size_t count = found.count;
    names_free(&found);
    return count;
}
