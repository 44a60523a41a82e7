#include "value/stencil.h"

#include "base/memory.h"
#include "value/instant.h"

enum {
    HOLE_DIGITS = 8,
    /* An epoch's holes span about a day. */
    EPOCH_PLACES = 14,
};

/* Far enough from the ends of time that no filling of the holes goes past them. */
#define LATEST (INT64_C(8) * 1000 * 1000 * 1000 * SECOND)

static bool trace(struct stencil *stencil, struct text text, int64_t time, unsigned flags)
{
    stencil->holes[0].unit = stencil->holes[1].unit = 0;
    if (text.size > STENCIL_SIZE || time < 0 || time > LATEST)
        return false;
    memcpy(stencil->least, text.data, STENCIL_SIZE);
    memset(stencil->leeway, UINT8_MAX, STENCIL_SIZE);
    memset(stencil->leeway, 0, text.size);
    stencil->size = text.size;
    stencil->base = time;
    stencil->flags = flags;
    return true;
}

/* Cuts from `end` back to `start`. The last digit stands for 10 to the `places` nanoseconds. */
static void cut(struct stencil *stencil, struct text text, size_t start, size_t end, size_t places)
{
    for (struct hole *hole = stencil->holes; end > start; hole++, places += HOLE_DIGITS) {
        *hole = (struct hole){.unit = (int64_t)power_of_ten(places)};

        unsigned digits = 0;
        while (end > start && digits < HOLE_DIGITS) {
            if (is_digit(text.data[--end])) {
                stencil->least[end] = '0';
                stencil->leeway[end] = 9;
                hole->before = hole->before << 8 | 0x0f;
                hole->after <<= 8;
                hole->shift = 8 * (HOLE_DIGITS - ++digits);
            } else {
                hole->after = hole->before;
                hole->before = 0;
            }
        }
        hole->at = (unsigned)end;
        stencil->base -= hole_value(hole, text);
    }
}

void stencil_cut_clock(struct stencil *stencil, struct text text, int64_t time, unsigned flags)
{
    const char *colon = memchr(text.data, ':', text.size);

    if (!colon)
        return;
    size_t seconds = (size_t)(colon - text.data) + 4;

    /* After 24:00 there is no room for seconds, and a leap second is no ordinary one. */
    if (seconds + 2 > text.size || colon[3] != ':' || colon[4] > '5' ||
        text_starts_with((struct text){colon - 2, 2}, TEXT("24")))
        return;
    bool has_fraction = seconds + 2 < text.size && strchr(".,", text.data[seconds + 2]);
    size_t fraction = has_fraction ? digits_at(text.data + seconds + 3, text_end(text)).size : 0;
    if (fraction > 9 || !trace(stencil, text, time, flags))
        return;
    cut(stencil, text, seconds, seconds + (fraction ? 3 + fraction : 2), 9 - fraction);
    stencil->leeway[seconds] = 5;
}

void stencil_cut_number(struct stencil *stencil, struct text text, int64_t time, size_t places)
{
    size_t digits = MIN(EPOCH_PLACES - places, text.size);

    /* Whether ten digits also read as a date, from 1900 on, depends on the last of them. */
    if (digits_at(text.data, text_end(text)).size == text.size &&
        (text.size != 10 || digits_value(text.data, 2) < 19) && trace(stencil, text, time, 0))
        cut(stencil, text, text.size - digits, text.size, places);
}
