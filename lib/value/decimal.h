/* Exact decimal arithmetic on up to 38 digits, of which up to 38 follow the point. Scales are
 * SQL's: 10.50 + 1 is 11.50, and 1.5 * 1.5 is 2.25. An operation that returns false has a result
 * that does not fit; only division and decimal_round ever round. */
#ifndef TJOIN_VALUE_DECIMAL_H
#define TJOIN_VALUE_DECIMAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { DECIMAL_DIGITS = 38 };

typedef __int128 int128;

/* coefficient / 10^scale */
struct decimal {
    int128 coefficient;
    int scale;
};

/* Negative, zero or positive as `a` is less than, equal to or greater than `b`. */
int decimal_compare(const struct decimal *a, const struct decimal *b);

/* These leave their result in `a`, which means nothing after a failure. */
bool decimal_add(struct decimal *a, const struct decimal *b);
bool decimal_subtract(struct decimal *a, const struct decimal *b);
bool decimal_multiply(struct decimal *a, const struct decimal *b);

/* `b` is not zero. The quotient has no trailing zeros, and is exact if it ends within 38 digits.
 * Otherwise it is rounded, half away from zero, as soon as it has both 16 significant digits and 6
 * places, and no fewer places than `a` has more than `b`. */
bool decimal_divide(struct decimal *a, const struct decimal *b);

/* `b` is not zero. The remainder has the sign of `a`. */
bool decimal_remainder(struct decimal *a, const struct decimal *b);

/* To exactly that many places, half away from zero; -2 rounds to hundreds. */
bool decimal_round(struct decimal *number, int64_t places);

/* Drops the zeros at the end of the fraction. */
void decimal_trim(struct decimal *number);

/* Returns false if the number has a fraction. One beyond an int32_t gives the nearest that isn't.
 */
bool decimal_to_integer(struct decimal number, int64_t *integer);

/* Writes the plain spelling, such as -0.50, with no NUL, and returns its size. */
enum { DECIMAL_SPELLING_SIZE = 48 };
size_t decimal_spell(const struct decimal *number, char *out);

#endif
