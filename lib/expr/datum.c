#include "expr/datum.h"

#include <stdio.h>

bool datum_set_truth(struct datum *datum, enum truth truth)
{
    static const char words[][8 + PADDING] = {[IS_FALSE] = "false", [IS_TRUE] = "true"};

    if (truth == IS_FAILED)
        return false;
    if (truth == IS_UNKNOWN)
        return datum_set_null(datum);
    return datum_set(datum, DATUM_BOOLEAN, value_of(VALUE_BOOLEAN, text_of(words[truth])));
}

static struct text spelling(const struct datum *datum, char *room)
{
    if (datum->kind != DATUM_NUMBER)
        return value_text(datum->value);
    return (struct text){room, decimal_spell(&datum->number, room)};
}

void datum_spell(struct datum *datum, struct arena *arena)
{
    struct text text = spelling(datum, arena_take(arena, DECIMAL_SPELLING_SIZE));

    datum_set(datum, DATUM_TEXT, value_of(VALUE_NUMBER, text));
}

enum truth truth_of_text(struct text text)
{
    if (text_alike(text, TEXT("true")))
        return IS_TRUE;
    return text_alike(text, TEXT("false")) ? IS_FALSE : IS_UNKNOWN;
}

enum truth datum_truth(const struct datum *datum, struct error *error)
{
    if (datum->kind == DATUM_NULL)
        return IS_UNKNOWN;
    if (datum->kind != DATUM_NUMBER) {
        if (datum->value.type == VALUE_BOOLEAN)
            return *datum->value.data == 't' ? IS_TRUE : IS_FALSE;

        enum truth truth = truth_of_text(value_text(datum->value));
        if (truth != IS_UNKNOWN)
            return truth;
    }
    fail(error, "%s is neither true nor false; compare it with something",
         datum_describe(datum).string);
    return IS_FAILED;
}

bool datum_scan(const struct datum *datum, char *room, struct numeral *numeral)
{
    bool decimal_comma = datum->kind != DATUM_NUMBER && datum->decimal_comma;

    return numeral_scan(spelling(datum, room), decimal_comma, numeral);
}

bool datum_has_other_mark(const struct datum *datum)
{
    struct text text = value_text(datum->value);
    struct numeral numeral;

    return numeral_scan(text, !datum->decimal_comma, &numeral) &&
           !numeral_scan(text, datum->decimal_comma, &numeral);
}

bool datum_fail_number(const struct datum *datum, struct error *error)
{
    const char *remedy = "";

    if (datum->origin && datum_has_other_mark(datum))
        remedy = datum->decimal_comma ? " under --decimal-comma; give that option only to an input "
                                        "that writes 1.234,5"
                                      : "; if its input writes 1.234,5, use --decimal-comma";
    return fail(error, "%s is not a number%s", datum_describe(datum).string, remedy);
}

bool datum_read_numeral(struct datum *datum, struct error *error)
{
    struct numeral numeral;

    if (!numeral_scan(value_text(datum->value), datum->decimal_comma, &numeral))
        return datum_fail_number(datum, error);
    if (!numeral_to_decimal(&numeral, &datum->number))
        return fail(error, "%s needs more than the %d digits that arithmetic has",
                    datum_describe(datum).string, DECIMAL_DIGITS);
    return true;
}

bool datum_need_integer(struct datum *datum, int64_t *integer, struct error *error)
{
    if (!datum_need_number(datum, error))
        return false;
    return decimal_to_integer(datum->number, integer) ||
           fail(error, "%s is not a whole number", datum_describe(datum).string);
}

struct description datum_describe(const struct datum *datum)
{
    char room[DECIMAL_SPELLING_SIZE];
    struct description description;
    const char *origin = datum->kind == DATUM_NUMBER ? NULL : datum->origin;

    snprintf(description.string, sizeof description.string, "%s%s%s",
             quote(spelling(datum, room)).string, origin ? " from " : "", origin ? origin : "");
    return description;
}
