/* Numbers, two to an input and one to a line: the shortcut agrees with the full reader, the order
 * of numerals with that of decimals, and arithmetic with its inverse. */
#include <math.h>

#include "fuzz.h"
#include "value/numeral.h"

static int sign_of(int order)
{
    return (order > 0) - (order < 0);
}

static bool is_identical(struct decimal a, struct decimal b)
{
    return a.coefficient == b.coefficient && a.scale == b.scale;
}

/* Returns the number as the C library reads its spelling. */
static long double require_read_back(struct decimal number)
{
    char spelling[DECIMAL_SPELLING_SIZE + 1] = "";
    struct text text = {spelling, decimal_spell(&number, spelling)};
    struct numeral numeral;
    struct decimal again;

    REQUIRE(numeral_scan(text, false, &numeral) && numeral_to_decimal(&numeral, &again));
    REQUIRE(is_identical(again, number));
    return strtold(spelling, NULL);
}

static bool read_number(struct text text, bool comma, struct numeral *numeral,
                        struct decimal *number)
{
    struct decimal plain;
    bool is_read = numeral_scan(text, comma, numeral) && numeral_to_decimal(numeral, number);

    if (numeral_read_plain(text, comma, &plain))
        REQUIRE(is_read && !numeral->like_id && is_identical(plain, *number));
    return is_read;
}

static void require_near(struct decimal result, long double expected, long double slack)
{
    REQUIRE(fabsl(require_read_back(result) - expected) <= fabsl(expected) * 1e-14L + slack);
}

static void check_sum(struct decimal a, struct decimal b)
{
    struct decimal sum = a, difference = a;

    if (decimal_subtract(&difference, &b))
        REQUIRE(sign_of(decimal_compare(&a, &b)) ==
                (difference.coefficient > 0) - (difference.coefficient < 0));
    if (!decimal_add(&sum, &b))
        return;
    require_read_back(sum);
    if (decimal_subtract(&sum, &b))
        REQUIRE(decimal_compare(&sum, &a) == 0);
}

static void check_product(struct decimal a, struct decimal b)
{
    long double x = require_read_back(a), y = require_read_back(b);
    struct decimal product = a, quotient = a, remainder = a;
    bool is_multiplied = decimal_multiply(&product, &b);

    if (is_multiplied)
        require_near(product, x * y, 0);
    if (b.coefficient == 0)
        return;
    if (is_multiplied)
        REQUIRE(decimal_divide(&product, &b) && decimal_compare(&product, &a) == 0);
    if (decimal_divide(&quotient, &b))
        require_near(quotient, x / y, 1e-38L);
    if (decimal_remainder(&remainder, &b)) {
        long double rest = require_read_back(remainder);

        REQUIRE(fabsl(rest) <= fabsl(y) && rest * x >= 0);
    }
}

static void check_rounding(struct decimal number, int places)
{
    long double exact = require_read_back(number);

    if (decimal_round(&number, places))
        require_near(number, exact, powl(10, -places) * 0.50001L);
}

void fuzz(struct text input)
{
    uint8_t choice = take_choice(&input);
    struct numeral numerals[2];
    struct decimal a, b;

    if (!read_number(take_line(&input), choice & 1, &numerals[0], &a) ||
        !read_number(input, choice & 1, &numerals[1], &b))
        return;
    REQUIRE(sign_of(numeral_compare(&numerals[0], &numerals[1])) ==
            sign_of(decimal_compare(&a, &b)));
    check_sum(a, b);
    check_product(a, b);
    check_rounding(a, choice / 2 - 64);
}
