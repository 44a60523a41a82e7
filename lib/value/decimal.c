#include "value/decimal.h"

#include "base/memory.h"
#include "value/digits.h"

typedef unsigned __int128 uint128;

enum { QUOTIENT_DIGITS = 16, QUOTIENT_PLACES = 6 };
enum { WORD_DIGITS = MOST_DIGITS - 1 }; /* that always fit in an int64_t */

#define TEN_TO_19 UINT64_C(10000000000000000000)
#define TEN_TO_38 ((int128)TEN_TO_19 * TEN_TO_19)

static bool fits(int128 coefficient)
{
    return coefficient < TEN_TO_38 && coefficient > -TEN_TO_38;
}

static bool is_word(int128 coefficient)
{
    return coefficient == (int64_t)coefficient;
}

static uint128 magnitude(int128 coefficient)
{
    return (uint128)(coefficient < 0 ? -coefficient : coefficient);
}

/* Dividing 128 bits is a slow library call, and seldom needed. */
static inline uint128 divide(uint128 dividend, uint128 divisor, uint128 *remainder)
{
    uint128 quotient =
        (dividend | divisor) >> 64 ? dividend / divisor : (uint64_t)dividend / (uint64_t)divisor;

    *remainder = dividend - quotient * divisor;
    return quotient;
}

static int128 wide_power_of_ten(int exponent)
{
    int128 power = 1;

    for (; exponent > WORD_DIGITS; exponent -= WORD_DIGITS)
        power *= power_of_ten(WORD_DIGITS);
    return power * power_of_ten((size_t)exponent);
}

/* Appends up to 38 zeros. */
static inline bool shift(int128 *coefficient, int zeros)
{
    if (zeros <= WORD_DIGITS && is_word(*coefficient)) {
        *coefficient = (int128)(int64_t)*coefficient * (int64_t)power_of_ten((size_t)zeros);
        return true;
    }
    return !__builtin_mul_overflow(*coefficient, wide_power_of_ten(zeros), coefficient) &&
           fits(*coefficient);
}

/* Gives both the greater of their scales. */
static inline bool align(struct decimal *a, struct decimal *b)
{
    int zeros = a->scale - b->scale;

    if (zeros == 0)
        return true;
    a->scale = b->scale = MAX(a->scale, b->scale);
    return zeros > 0 ? shift(&b->coefficient, zeros) : shift(&a->coefficient, -zeros);
}

int decimal_compare(const struct decimal *a, const struct decimal *b)
{
    struct decimal x = *a, y = *b;

    if (align(&x, &y))
        return (x.coefficient > y.coefficient) - (x.coefficient < y.coefficient);
    /* The one that could not be shifted is the farther from zero. */
    return (a->scale < b->scale ? a->coefficient > 0 : b->coefficient < 0) ? 1 : -1;
}

bool decimal_add(struct decimal *a, const struct decimal *b)
{
    struct decimal term = *b;

    return align(a, &term) &&
           !__builtin_add_overflow(a->coefficient, term.coefficient, &a->coefficient) &&
           fits(a->coefficient);
}

bool decimal_subtract(struct decimal *a, const struct decimal *b)
{
    return decimal_add(a, &(struct decimal){-b->coefficient, b->scale});
}

static inline bool multiply(struct decimal *a, const struct decimal *b)
{
    int128 product;

    if (__builtin_mul_overflow(a->coefficient, b->coefficient, &product) || !fits(product) ||
        a->scale + b->scale > DECIMAL_DIGITS)
        return false;
    a->coefficient = product;
    a->scale += b->scale;
    return true;
}

bool decimal_multiply(struct decimal *a, const struct decimal *b)
{
    if (multiply(a, b))
        return true;

    /* Databases pad their decimals with many zeros, which need not be what overflows. */
    struct decimal factor = *b;
    decimal_trim(a);
    decimal_trim(&factor);
    return multiply(a, &factor);
}

/* Long division, without signs. The scale is negative until the whole part is complete. */
struct division {
    uint128 quotient;
    uint128 remainder;
    uint128 divisor;
    int scale;
};

static bool has_room(const struct division *division)
{
    return division->quotient < TEN_TO_38 / 10 && division->scale < DECIMAL_DIGITS;
}

static void take_digit(struct division *division)
{
    uint128 rest = division->remainder;

    division->quotient *= 10;
    division->scale++;
    if (division->divisor < TEN_TO_38 / 10) {
        division->quotient += divide(rest * 10, division->divisor, &division->remainder);
        return;
    }
    /* Ten times the remainder might overflow. */
    for (int i = 1; i < 10; i++) {
        division->remainder += rest;
        if (division->remainder >= division->divisor) {
            division->remainder -= division->divisor;
            division->quotient++;
        }
    }
}

/* It ends if the divisor, less its twos and fives, divides what is left. */
static bool terminates(const struct division *division)
{
    uint128 odd = division->divisor, rest;

    while (odd % 2 == 0)
        odd /= 2;
    for (uint128 fifth; fifth = divide(odd, 5, &rest), rest == 0;)
        odd = fifth;
    divide(division->remainder, odd, &rest);
    return rest == 0;
}

static bool finish_exactly(struct division *division)
{
    struct division trial = *division;

    if (!terminates(division))
        return false;
    while (trial.remainder && has_room(&trial))
        take_digit(&trial);
    if (trial.remainder)
        return false;
    *division = trial;
    return true;
}

static void finish_rounded(struct division *division)
{
    while (has_room(division) && (division->scale < QUOTIENT_PLACES ||
                                  division->quotient < power_of_ten(QUOTIENT_DIGITS - 1)))
        take_digit(division);
    division->quotient += division->remainder * 2 >= division->divisor;
}

bool decimal_divide(struct decimal *a, const struct decimal *b)
{
    struct division division = {.divisor = magnitude(b->coefficient), .scale = a->scale - b->scale};
    int sign = (a->coefficient < 0) == (b->coefficient < 0) ? 1 : -1;

    division.quotient = divide(magnitude(a->coefficient), division.divisor, &division.remainder);
    while (division.scale < 0 && has_room(&division))
        take_digit(&division);
    if (division.scale < 0)
        return false;
    if (!finish_exactly(&division))
        finish_rounded(&division);
    *a = (struct decimal){sign * (int128)division.quotient, division.scale};
    decimal_trim(a);
    return fits(a->coefficient);
}

bool decimal_remainder(struct decimal *a, const struct decimal *b)
{
    struct decimal divisor = *b;
    uint128 rest;

    if (!align(a, &divisor))
        return false;
    divide(magnitude(a->coefficient), magnitude(divisor.coefficient), &rest);
    a->coefficient = a->coefficient < 0 ? -(int128)rest : (int128)rest;
    return true;
}

bool decimal_round(struct decimal *number, int64_t places)
{
    if (places > DECIMAL_DIGITS)
        return false;

    int64_t dropped = number->scale - places;
    number->scale = (int)MAX(places, 0);
    if (dropped <= 0)
        return shift(&number->coefficient, (int)-dropped);
    if (dropped > DECIMAL_DIGITS) {
        number->coefficient = 0;
        return true;
    }

    uint128 unit = (uint128)wide_power_of_ten((int)dropped), rest;
    int128 kept = (int128)divide(magnitude(number->coefficient), unit, &rest);
    kept += rest * 2 >= unit;
    number->coefficient = number->coefficient < 0 ? -kept : kept;
    return shift(&number->coefficient, (int)(number->scale - places));
}

void decimal_trim(struct decimal *number)
{
    uint128 digits = magnitude(number->coefficient), rest;

    for (; number->scale > 0; number->scale--) {
        uint128 tenth = divide(digits, 10, &rest);

        if (rest)
            break;
        digits = tenth;
    }
    number->coefficient = number->coefficient < 0 ? -(int128)digits : (int128)digits;
}

bool decimal_to_integer(struct decimal number, int64_t *integer)
{
    decimal_trim(&number);
    *integer = (int64_t)MAX(MIN(number.coefficient, INT32_MAX), INT32_MIN);
    return number.scale == 0;
}

ALWAYS_INLINE char *put_digit(char *at, unsigned digit, int place)
{
    *--at = (char)('0' + digit);
    if (place == 1)
        *--at = '.';
    return at;
}

size_t decimal_spell(const struct decimal *number, char *out)
{
    char spelling[DECIMAL_SPELLING_SIZE];
    char *end = spelling + DECIMAL_SPELLING_SIZE, *at = end;
    uint128 digits = magnitude(number->coefficient);
    int place = number->scale;

    for (; digits >> 64; digits /= 10)
        at = put_digit(at, digits % 10, place--);
    for (uint64_t word = (uint64_t)digits; word || place >= 0; word /= 10)
        at = put_digit(at, word % 10, place--);
    if (number->coefficient < 0)
        *--at = '-';
    memcpy(out, at, (size_t)(end - at));
    return (size_t)(end - at);
}
