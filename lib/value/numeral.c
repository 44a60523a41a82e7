#include "value/numeral.h"

#include "base/memory.h"

enum { GROUP_SIZE = 3, MOST_EXPONENT_DIGITS = 15 };

static bool take(struct text *text, char c)
{
    if (text->size == 0 || *text->data != c)
        return false;
    *text = text_after(*text, 1);
    return true;
}

static int take_sign(struct text *text)
{
    return take(text, '+') || !take(text, '-') ? 1 : -1;
}

static size_t take_digits(struct text *text)
{
    size_t count = 0;

    while (count < text->size && is_digit(text->data[count]))
        count++;
    *text = text_after(*text, count);
    return count;
}

/* Takes the digits before the decimal mark, and counts them. Returns false for a bad grouping. */
static bool take_whole(struct text *text, char separator, size_t *count)
{
    const char *first = text->data;

    *count = take_digits(text);
    if (*count == 0 || *count > GROUP_SIZE || *first == '0')
        return true;
    if (text_starts_with(*text, TEXT("'")))
        separator = '\'';
    for (; take(text, separator); *count += GROUP_SIZE)
        if (take_digits(text) != GROUP_SIZE)
            return false;
    return true;
}

static bool take_exponent(struct text *text, int64_t *exponent)
{
    *exponent = 0;
    if (!take(text, 'e') && !take(text, 'E'))
        return true;

    int64_t sign = take_sign(text);
    const char *digit = text->data;
    size_t count = take_digits(text);
    if (count == 0 || count > MOST_EXPONENT_DIGITS)
        return false;
    for (; digit < text->data; digit++)
        *exponent = *exponent * 10 + sign * (*digit - '0');
    return true;
}

static bool is_significant(char c)
{
    return c >= '1' && c <= '9';
}

static void drop_outer_zeros(struct numeral *numeral)
{
    struct text digits = numeral->digits;

    for (; digits.size && !is_significant(*digits.data); digits = text_after(digits, 1))
        numeral->power -= *digits.data == '0';
    while (digits.size && !is_significant(digits.data[digits.size - 1]))
        digits.size--;
    numeral->digits = digits;
    if (digits.size == 0)
        numeral->power = numeral->sign = 0;
}

bool numeral_scan(struct text text, bool decimal_comma, struct numeral *numeral)
{
    size_t whole;
    int64_t exponent;

    text = text_trim(text);
    numeral->sign = take_sign(&text);

    const char *first = text.data;
    if (!take_whole(&text, decimal_comma ? '.' : ',', &whole))
        return false;

    size_t places = take(&text, decimal_comma ? ',' : '.') ? take_digits(&text) : 0;
    if (whole + places == 0)
        return false;
    numeral->digits = text_between(first, text.data);
    numeral->like_id = numeral->digits.size == whole &&
                       ((*first == '0' && whole > 1) || (text.size > 1 && is_digit(text.data[1])));
    if (!take_exponent(&text, &exponent) || text.size)
        return false;
    numeral->power = (int64_t)whole - 1 + exponent;
    numeral->scale = (int64_t)places - exponent;
    drop_outer_zeros(numeral);
    return true;
}

/* Marks never stand last, nor side by side. */
static int next_digit(struct text *digits)
{
    size_t mark = !is_digit(*digits->data);
    int digit = digits->data[mark] - '0';

    *digits = text_after(*digits, mark + 1);
    return digit;
}

int numeral_compare(const struct numeral *a, const struct numeral *b)
{
    struct text x = a->digits, y = b->digits;

    if (a->sign != b->sign)
        return a->sign - b->sign;
    if (a->power != b->power)
        return a->power > b->power ? a->sign : -a->sign;
    while (x.size && y.size) {
        int difference = next_digit(&x) - next_digit(&y);

        if (difference)
            return a->sign * difference;
    }
    return a->sign * ((x.size > 0) - (y.size > 0));
}

bool numeral_to_decimal(const struct numeral *numeral, struct decimal *number)
{
    struct text digits = numeral->digits;
    int64_t whole = numeral->sign ? MAX(numeral->power + 1, 0) : 0;
    int128 coefficient = 0;

    if (whole > DECIMAL_DIGITS)
        return false;

    /* Zeros at the end are kept as far as there is room. */
    int64_t scale = MIN(MAX(numeral->scale, 0), DECIMAL_DIGITS - whole);
    for (int64_t power = numeral->power; power >= -scale; power--)
        coefficient = coefficient * 10 + (digits.size ? next_digit(&digits) : 0);
    *number = (struct decimal){numeral->sign * coefficient, (int)scale};
    return digits.size == 0;
}
