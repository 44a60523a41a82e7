/* Numbers as they are written: a sign, digits that may be grouped in threes, a fraction and an
 * exponent. The decimal mark is `.` and groups are parted by `,` or `'`; with a decimal comma, the
 * point and the comma change places. A numeral may be of any length. */
#ifndef TJOIN_VALUE_NUMERAL_H
#define TJOIN_VALUE_NUMERAL_H

#include "base/text.h"
#include "value/decimal.h"

struct numeral {
    struct text digits; /* from the first that isn't 0 to the last, with any marks among them */
    int64_t power;      /* of ten, of the first of those */
    int64_t scale;      /* the places that were written, less the exponent */
    int sign;           /* -1, 0 or 1 */
    bool like_id;       /* bare digits with a zero before them or an `e` among them: 007, 12e3 */
};

/* Returns false unless all of the text, but for spaces around it, is a number. */
bool numeral_scan(struct text text, bool decimal_comma, struct numeral *numeral);

int numeral_compare(const struct numeral *a, const struct numeral *b);

/* Returns false if it has too many digits. */
bool numeral_to_decimal(const struct numeral *numeral, struct decimal *number);

/* A shortcut for the usual number: short, ungrouped, with no exponent, and not like an id. Returns
 * false for any other text, which may still be a numeral. */
static inline bool numeral_read_plain(struct text text, bool decimal_comma, struct decimal *number)
{
    enum { LONGEST = 18 };
    const char *at = text.data, *end = text_end(text);
    int64_t digits = 0;

    if (text.size == 0 || text.size > LONGEST)
        return false;

    bool negative = *at == '-';
    const char *first = at += negative;
    for (; at < end && is_digit(*at); at++)
        digits = digits * 10 + (*at - '0');
    if (at == first || (*first == '0' && at > first + 1))
        return false;
    if (at < end && *at++ != (decimal_comma ? ',' : '.'))
        return false;
    number->scale = (int)(end - at);
    for (; at < end && is_digit(*at); at++)
        digits = digits * 10 + (*at - '0');
    number->coefficient = negative ? -digits : digits;
    return at == end;
}

#endif
