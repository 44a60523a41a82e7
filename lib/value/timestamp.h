/* Reading and writing times. Nothing here depends on the locale or on TZ. */
#ifndef TJOIN_VALUE_TIMESTAMP_H
#define TJOIN_VALUE_TIMESTAMP_H

#include "base/error.h"
#include "base/text.h"
#include "value/instant.h"
#include "value/stencil.h"

/* How an input spells its times. Threads may share it. */
struct time_format;

/* Takes the arguments of --time-format and --timezone, or NULL for one that was not given. */
struct time_format *time_format_new(const char *format, const char *zone, struct error *error);
void time_format_free(struct time_format *format);

enum {
    TIME_ZONELESS = 1, /* it names no zone and the format has none: read as UTC */
    TIME_TWICE = 2,    /* the clocks went back: `time` is the first reading, `later` the second */
    TIME_LIKE_DATE = 4 /* an epoch number that also reads as YYYYMMDDHH, from 1900 on */
};

struct timestamp {
    int64_t time;
    int64_t later;
    unsigned flags;
};

/* What one thread remembers between times of one format. It changes no result. Start it zeroed. */
struct time_cache {
    struct stencil stencil;
    int64_t last_read;

    uint64_t head;    /* the first eight bytes of the last text that began with a date */
    uint16_t tail;    /* and the next two */
    uint8_t size;     /* of the date among them */
    bool usable;      /* there was such a text, and it had all ten bytes */
    int64_t midnight; /* in seconds */

    int date_key; /* the last date that a strptime format read, or 0 */
    int days;

    const struct zone *zone; /* the last named zone, and its era */
    const struct era *era;
};

bool timestamp_parse_in_full(const struct time_format *format, struct time_cache *cache,
                             struct text text, struct timestamp *parsed, struct error *error);

/* `text` is followed by PADDING readable bytes. The error gives the text, the cause and the option
 * that mends it; the caller adds the place. */
ALWAYS_INLINE bool timestamp_parse(const struct time_format *format, struct time_cache *cache,
                                   struct text text, struct timestamp *parsed, struct error *error)
{
    if (UNLIKELY(!stencil_read(&cache->stencil, text, &parsed->time)))
        return timestamp_parse_in_full(format, cache, text, parsed, error);
    cache->last_read = parsed->later = parsed->time;
    parsed->flags = cache->stencil.flags;
    return true;
}

/* As 2027-01-02T10:00:00.000Z, with six or nine decimals where the time needs them. */
struct time_string {
    char string[32];
};
struct time_string time_spell(int64_t time);

#endif
