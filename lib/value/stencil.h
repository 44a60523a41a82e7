/* In a stream, a time mostly differs from the one before only in its last digits. A stencil is a
 * time that has been read in full, with those digits cut out: any text that fits it is read by
 * adding them up. A zeroed stencil fits nothing. */
#ifndef TJOIN_VALUE_STENCIL_H
#define TJOIN_VALUE_STENCIL_H

#include "value/digits.h"

enum { STENCIL_SIZE = 32 };

/* Up to eight digits, perhaps with a decimal point among them. */
struct hole {
    uint64_t before; /* masks the digits before the point, in the word at `at` */
    uint64_t after;  /* and those after it, in the word one byte on */
    unsigned at;
    unsigned shift; /* puts the last digit in the word's last byte */
    int64_t unit;   /* 0 if there is no such hole */
};

struct stencil {
    unsigned char least[STENCIL_SIZE]; /* that each byte may be */
    unsigned char leeway[STENCIL_SIZE];
    size_t size;
    int64_t base; /* the time with zeros in the holes */
    unsigned flags;
    struct hole holes[2];
};

/* `text` was read as `time`. These cut out the seconds and the fraction of an ISO time, and the
 * last digits of an epoch number whose unit is 10 to the `places` nanoseconds, where that is safe.
 */
void stencil_cut_clock(struct stencil *stencil, struct text text, int64_t time, unsigned flags);
void stencil_cut_number(struct stencil *stencil, struct text text, int64_t time, size_t places);

ALWAYS_INLINE lanes stencil_misfits(const struct stencil *stencil, struct text text, size_t at)
{
    typedef unsigned char bytes __attribute__((vector_size(16)));
    bytes above = (bytes)lanes_load(text.data + at) - (bytes)lanes_load(stencil->least + at);

    return (lanes)(above > (bytes)lanes_load(stencil->leeway + at));
}

ALWAYS_INLINE int64_t hole_value(const struct hole *hole, struct text text)
{
    const char *at = text.data + hole->at;
    uint64_t digits = (word_load(at) & hole->before) | (word_load(at + 1) & hole->after);

    return (int64_t)eight_digits(digits << hole->shift) * hole->unit;
}

/* `text` is followed by PADDING readable bytes. */
ALWAYS_INLINE bool stencil_read(const struct stencil *stencil, struct text text, int64_t *time)
{
    if (text.size != stencil->size || !stencil->holes[0].unit ||
        lanes_mask(stencil_misfits(stencil, text, 0) | stencil_misfits(stencil, text, LANES)))
        return false;
    *time = stencil->base + hole_value(&stencil->holes[0], text);
    if (stencil->holes[1].unit)
        *time += hole_value(&stencil->holes[1], text);
    return true;
}

#endif
