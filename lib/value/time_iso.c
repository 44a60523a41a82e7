/* ISO 8601 and RFC 3339: a date, and then optionally a clock, a fraction and a zone. The date is
 * seldom read, as it is seldom different from the last; the clock is checked and converted as one
 * word. */
#include "value/time_parts.h"
#include "value/time_reader.h"

enum { LONGEST_DATE = sizeof "2027-01-02" - 1, CLOCK_SIZE = sizeof "10:00:00" - 1 };

/* 2027-01-02, 2027/1/2 or 20270102. Looks at no more than LONGEST_DATE bytes. */
static bool take_date(struct text *rest, struct date *date)
{
    if (!take_number(rest, 4, 4, &date->year))
        return false;

    char separator = *rest->data;
    if (take(rest, '-') || take(rest, '/'))
        return take_number(rest, 1, 2, &date->month) && take(rest, separator) &&
               take_number(rest, 1, 2, &date->day);
    return take_number(rest, 2, 2, &date->month) && take_number(rest, 2, 2, &date->day);
}

static inline bool is_cached(const struct time_cache *cache, struct text text)
{
    return cache->usable && text.size >= LONGEST_DATE && cache->head == word_load(text.data) &&
           cache->tail == (uint16_t)word_load(text.data + 8);
}

__attribute__((noinline)) static enum time_verdict cache_date(struct time_cache *cache,
                                                              struct text text)
{
    struct text rest = text;
    struct date date;

    if (!take_date(&rest, &date))
        return TIME_UNKNOWN;
    if (!date_exists(date)) /* bare digits were hardly meant as a date */
        return digits_at(text.data, text_end(text)).size > 4 ? TIME_UNKNOWN : TIME_NO_SUCH_DATE;
    cache->usable = text.size >= LONGEST_DATE;
    cache->head = word_load(text.data);
    cache->tail = (uint16_t)word_load(text.data + 8);
    cache->size = (uint8_t)(text.size - rest.size);
    cache->midnight = (int64_t)days_from_date(date) * SECONDS_PER_DAY;
    return TIME_READ;
}

/* 10:00:00, all at once. */
static inline bool take_full_clock(struct text *rest, struct clock *clock)
{
    /* A digit becomes its value and a colon zero; adding `slack` carries any more to bit 7. */
    uint64_t word = word_load(rest->data) ^ word_load("00:00:00");
    uint64_t slack = word_load("\x76\x76\x7f\x76\x76\x7f\x76\x76");

    if (rest->size < CLOCK_SIZE || ((word | (word + slack)) & EVERY_BYTE(0x80)))
        return false;
    word = word * 10 + (word >> 8);
    *clock = (struct clock){(uint8_t)word, (uint8_t)(word >> 24), (uint8_t)(word >> 48), true};
    *rest = text_after(*rest, CLOCK_SIZE);
    return true;
}

/* 9:00:00, 10:00, 100000, 1000 or 10. */
static inline bool take_short_clock(struct text *rest, struct clock *clock)
{
    size_t digits = digits_at(rest->data, text_end(*rest)).size;

    *clock = (struct clock){0};
    if (!take_number(rest, 1, 2, &clock->hour))
        return false;
    if (take(rest, ':')) {
        if (!take_number(rest, 2, 2, &clock->minute))
            return false;
        clock->has_seconds = take(rest, ':');
    } else {
        if (digits % 2 || (digits >= 4 && !take_number(rest, 2, 2, &clock->minute)))
            return false;
        clock->has_seconds = digits >= 6;
    }
    return !clock->has_seconds || take_number(rest, 2, 2, &clock->second);
}

static inline bool take_fraction(struct text *rest, int32_t *nanoseconds)
{
    return (!take(rest, '.') && !take(rest, ',')) || take_decimals(rest, nanoseconds);
}

ALWAYS_INLINE bool read_offset(struct text rest, int32_t *offset)
{
    int hours;
    int minutes = 0;

    *offset = 0;
    if (take(&rest, 'Z') || take(&rest, 'z'))
        return rest.size == 0;
    if (text_starts_with(rest, TEXT("UTC")) || text_starts_with(rest, TEXT("GMT"))) {
        rest = text_after(rest, 3);
        if (rest.size == 0)
            return true;
    }

    bool west = take(&rest, '-');
    if (!(west || take(&rest, '+')) || !take_number(&rest, 2, 2, &hours))
        return false;
    if ((take(&rest, ':') || rest.size) && !take_number(&rest, 2, 2, &minutes))
        return false;
    *offset = (hours * SECONDS_PER_HOUR + minutes * SECONDS_PER_MINUTE) * (west ? -1 : 1);
    return rest.size == 0 && hours < 24 && minutes < 60;
}

bool time_read_offset(struct text text, int32_t *offset)
{
    return read_offset(text, offset);
}

static inline enum time_verdict read_time_of_day(struct text rest, struct civil_time *civil)
{
    struct clock clock;

    if (!take(&rest, 'T') && !take(&rest, ' ') && !take(&rest, 't'))
        return TIME_UNKNOWN;
    if (!take_full_clock(&rest, &clock) && !take_short_clock(&rest, &clock))
        return TIME_UNKNOWN;
    if (clock.has_seconds && !take_fraction(&rest, &civil->nanoseconds))
        return TIME_UNKNOWN;
    if (rest.size) {
        take(&rest, ' ');
        civil->zoned = true;
        if (!read_offset(rest, &civil->offset))
            return TIME_UNKNOWN;
    }
    civil->seconds += clock_seconds(clock);
    return clock_exists(clock, civil->nanoseconds) ? TIME_READ : TIME_NO_SUCH_CLOCK;
}

enum time_verdict time_read_iso(struct time_cache *cache, struct text text,
                                struct civil_time *civil)
{
    enum time_verdict verdict = is_cached(cache, text) ? TIME_READ : cache_date(cache, text);

    if (verdict != TIME_READ)
        return verdict;
    *civil = (struct civil_time){.seconds = cache->midnight};
    return text.size == cache->size ? TIME_READ
                                    : read_time_of_day(text_after(text, cache->size), civil);
}
