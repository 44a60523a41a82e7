/* Runs of decimal digits, several at a time. Every text here is followed by PADDING readable
 * bytes. */
#ifndef TJOIN_VALUE_DIGITS_H
#define TJOIN_VALUE_DIGITS_H

#include <endian.h>

#include "base/simd.h"
#include "base/text.h"

#define EVERY_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* Eight bytes, with the first in the lowest place. */
static inline uint64_t word_load(const char *bytes)
{
    uint64_t word;

    memcpy(&word, bytes, sizeof word);
    return le64toh(word);
}

/* The digits that start at `at`; there may be none. */
ALWAYS_INLINE struct text digits_at(const char *at, const char *end)
{
    for (const char *p = at;; p += LANES) {
        lanes bytes = lanes_load(p);
        size_t count = (size_t)__builtin_ctz(~lanes_mask((bytes > '/') & (bytes < ':')));

        if (p + count >= end)
            return text_between(at, end);
        if (count < LANES)
            return text_between(at, p + count);
    }
}

/* Each byte is 0 to 9. Neighbours are combined in pairs, then fours, then eights. */
static inline uint64_t eight_digits(uint64_t word)
{
    word = (word * (10 << 8 | 1) >> 8) & 0x00ff00ff00ff00ff;
    word = (word * (100 << 16 | 1) >> 16) & 0x0000ffff0000ffff;
    return word * (UINT64_C(10000) << 32 | 1) >> 32;
}

/* The value of one to eight digits. */
static inline uint64_t digits_value(const char *digits, size_t count)
{
    return eight_digits((word_load(digits) & EVERY_BYTE(0x0f)) << 8 * (8 - count));
}

enum { MOST_DIGITS = 19 }; /* that always fit in a uint64_t */

static inline uint64_t power_of_ten(size_t exponent)
{
    static const uint64_t powers[MOST_DIGITS] = {1,
                                                 10,
                                                 100,
                                                 1000,
                                                 10000,
                                                 100000,
                                                 1000000,
                                                 10000000,
                                                 100000000,
                                                 1000000000,
                                                 10000000000,
                                                 100000000000,
                                                 1000000000000,
                                                 10000000000000,
                                                 100000000000000,
                                                 1000000000000000,
                                                 10000000000000000,
                                                 100000000000000000,
                                                 1000000000000000000};

    return powers[exponent];
}

/* The number that `digits` spell once they are cut, or filled with zeros on the right, to `width`;
 * UINT64_MAX if it has more than MOST_DIGITS. */
ALWAYS_INLINE uint64_t digits_scaled(struct text digits, size_t width)
{
    for (; width > MOST_DIGITS && digits.size; width--, digits = text_after(digits, 1))
        if (*digits.data != '0')
            return UINT64_MAX;

    size_t count = digits.size < width ? digits.size : width;
    if (count == 0)
        return 0;

    size_t done = (count - 1) % 8 + 1;
    uint64_t value = digits_value(digits.data, done);
    for (; done < count; done += 8)
        value = value * 100000000 + digits_value(digits.data + done, 8);
    return value * power_of_ten(width - count);
}

/* Whether the byte at `at` is `c` and is inside the text. */
static inline bool stands_at(const char *at, const char *end, char c)
{
    return *at == c && __builtin_expect(at < end, true);
}

#endif
