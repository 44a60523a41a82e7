/* In a stream, a time mostly differs from the one before only in its last digits. A stencil is a
 * time that has been read in full, with those digits cut out: any text that fits it is read by
 * adding them up. A zeroed stencil fits nothing. */
#ifndef TJOIN_VALUE_STENCIL_H
#define TJOIN_VALUE_STENCIL_H

#include "value/digits.h"

enum { STENCIL_SIZE = 32, STENCIL_HOLES = 3 };

struct stencil {
    unsigned char least[STENCIL_SIZE]; /* that each byte may be */
    unsigned char leeway[STENCIL_SIZE];
    size_t size;
    int64_t base; /* the time with zeros in the holes */
    unsigned flags;
    size_t hole_count;
    struct {
        size_t at, digits;
        int64_t unit;
    } holes[STENCIL_HOLES];
};

/* `text` was read as `time`. These cut out the seconds and the fraction of an ISO time, and the
 * last digits of an epoch number whose unit is 10 to the `places` nanoseconds, where that is safe.
 */
void stencil_cut_clock(struct stencil *stencil, struct text text, int64_t time, unsigned flags);
void stencil_cut_number(struct stencil *stencil, struct text text, int64_t time, size_t places);

ALWAYS_INLINE uint32_t stencil_misfits(const struct stencil *stencil, struct text text, size_t at)
{
    typedef unsigned char bytes __attribute__((vector_size(16)));
    bytes above = (bytes)lanes_load(text.data + at) - (bytes)lanes_load(stencil->least + at);

    return lanes_mask((lanes)(above > (bytes)lanes_load(stencil->leeway + at)));
}

/* `text` is followed by PADDING readable bytes. */
ALWAYS_INLINE bool stencil_read(const struct stencil *stencil, struct text text, int64_t *time)
{
    if (text.size != stencil->size || !stencil->hole_count ||
        (stencil_misfits(stencil, text, 0) | stencil_misfits(stencil, text, LANES)))
        return false;

    int64_t sum = stencil->base;
    for (size_t i = 0; i < stencil->hole_count; i++)
        sum += (int64_t)digits_value(text.data + stencil->holes[i].at, stencil->holes[i].digits) *
               stencil->holes[i].unit;
    *time = sum;
    return true;
}

#endif
