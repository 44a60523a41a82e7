#include "expr/compare.h"

#include "base/memory.h"

static enum order order_of(int difference)
{
    return difference < 0 ? ORDER_LESS : difference > 0 ? ORDER_GREATER : ORDER_EQUAL;
}

static enum order compare_texts(const struct datum *a, const struct datum *b)
{
    struct value x = a->value, y = b->value;
    int difference = memcmp(x.data, y.data, MIN(x.size, y.size));

    return order_of(difference ? difference : (x.size > y.size) - (x.size < y.size));
}

static enum order compare_truths(const struct datum *a, const struct datum *b, struct error *error)
{
    enum truth x = datum_truth(a, error), y = datum_truth(b, error);

    return x == IS_FAILED || y == IS_FAILED ? ORDER_FAILED : order_of((int)x - (int)y);
}

static enum order not_a_number(const struct datum *datum, struct error *error)
{
    datum_fail_number(datum, error);
    return ORDER_FAILED;
}

/* As numerals, which need not fit in a decimal. */
static enum order compare_numbers(const struct datum *a, const struct datum *b, struct error *error)
{
    char room[2][DECIMAL_SPELLING_SIZE];
    struct numeral x, y;

    if (!datum_scan(a, room[0], &x))
        return not_a_number(a, error);
    if (!datum_scan(b, room[1], &y))
        return not_a_number(b, error);
    return order_of(numeral_compare(&x, &y));
}

static bool written_as_number(const struct datum *field, struct numeral *numeral)
{
    return numeral_scan(value_text(field->value), field->decimal_comma, numeral) &&
           (!numeral->like_id || field->value.type == VALUE_NUMBER);
}

static enum order compare_fields(const struct datum *a, const struct datum *b, struct error *error)
{
    struct numeral x, y;
    bool a_is_number = written_as_number(a, &x), b_is_number = written_as_number(b, &y);

    if (a_is_number && b_is_number)
        return order_of(numeral_compare(&x, &y));

    enum order order = compare_texts(a, b);
    const struct datum *other = a_is_number ? b : a;
    if (order != ORDER_EQUAL && (a_is_number || b_is_number) && datum_has_other_mark(other))
        return not_a_number(other, error);
    return order;
}

enum order datum_compare(struct datum *a, struct datum *b, struct error *error)
{
    bool are_fields = a->kind == DATUM_FIELD && b->kind == DATUM_FIELD;

    if (are_fields) {
        if (a->decimal_comma == b->decimal_comma &&
            text_equal(value_text(a->value), value_text(b->value)))
            return ORDER_EQUAL;
    } else if (a->kind != DATUM_NUMBER && b->kind != DATUM_NUMBER) {
        if (a->kind == DATUM_BOOLEAN || b->kind == DATUM_BOOLEAN)
            return compare_truths(a, b, error);
        return compare_texts(a, b);
    }
    if (datum_try_number(a) && datum_try_number(b))
        return order_of(decimal_compare(&a->number, &b->number));
    return are_fields ? compare_fields(a, b, error) : compare_numbers(a, b, error);
}

/* The text 1.000 is equal to itself, and to 1 or to 1000 as the decimal mark has it. So a digest
 * has to forget factors of a thousand. */
static void add_numeral(const struct numeral *numeral, struct buffer *digest)
{
    char *out = buffer_reserve(digest, numeral->digits.size + 2), *at = out;

    *at++ = numeral->sign < 0 ? '-' : '+';
    for (size_t i = 0; i < numeral->digits.size; i++)
        if (is_digit(numeral->digits.data[i]))
            *at++ = numeral->digits.data[i];
    *at++ = (char)('a' + (numeral->power % 3 + 3) % 3);
    digest->size += (size_t)(at - out);
}

static void add_text(struct value value, struct buffer *digest)
{
    enum truth truth = truth_of_text(value_text(value));

    buffer_add_char(digest, truth == IS_TRUE ? 't' : truth == IS_FALSE ? 'f' : '"');
    if (truth == IS_UNKNOWN) {
        buffer_add(digest, &value.size, sizeof value.size);
        buffer_add_text(digest, value_text(value));
    }
}

void datum_add_digest(const struct datum *datum, struct buffer *digest)
{
    char room[DECIMAL_SPELLING_SIZE];
    struct numeral numeral;

    if (datum_scan(datum, room, &numeral) ||
        numeral_scan(value_text(datum->value), !datum->decimal_comma, &numeral))
        add_numeral(&numeral, digest);
    else
        add_text(datum->value, digest);
}
