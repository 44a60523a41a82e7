/* A value in the course of an evaluation. A field has no type of its own: what it meets decides
 * whether it is read as a number, a truth or text. */
#ifndef TJOIN_EXPR_DATUM_H
#define TJOIN_EXPR_DATUM_H

#include "base/arena.h"
#include "base/error.h"
#include "value/numeral.h"
#include "value/value.h"

enum datum_kind { DATUM_NULL, DATUM_FIELD, DATUM_TEXT, DATUM_NUMBER, DATUM_BOOLEAN };

struct datum {
    struct decimal number; /* if `has_number` */
    struct value value;    /* unless it is a DATUM_NUMBER */
    const char *origin;    /* of a field, or text made from one: its name, quoted for messages */
    enum datum_kind kind;
    bool has_number;
    bool decimal_comma;
};

/* SQL's three, and an error. */
enum truth { IS_FALSE, IS_TRUE, IS_UNKNOWN, IS_FAILED };

/* The setters return true, for `return datum_set_null(...)`. */
static inline bool datum_set(struct datum *datum, enum datum_kind kind, struct value value)
{
    datum->value = value;
    datum->origin = NULL;
    datum->kind = kind;
    datum->has_number = false;
    datum->decimal_comma = false;
    return true;
}

static inline bool datum_set_null(struct datum *datum)
{
    return datum_set(datum, DATUM_NULL, NULL_VALUE);
}

/* Makes the datum stand for its `number` alone. */
static inline bool datum_keep_number(struct datum *datum)
{
    datum->kind = DATUM_NUMBER;
    datum->has_number = true;
    return true;
}

static inline bool datum_set_integer(struct datum *datum, int128 integer)
{
    datum->number = (struct decimal){integer, 0};
    return datum_keep_number(datum);
}

/* Puts other text in the place of the datum's, to be read by the same rules. */
static inline bool datum_rewrite(struct datum *datum, struct text text)
{
    datum->value = value_of(VALUE_TEXT, text);
    datum->kind = DATUM_TEXT;
    datum->has_number = false;
    return true;
}

/* Returns false for IS_FAILED. */
bool datum_set_truth(struct datum *datum, enum truth truth);

/* Gives a DATUM_NUMBER its `value`, and makes it text. */
void datum_spell(struct datum *datum, struct arena *arena);

static inline struct text datum_text(struct datum *datum, struct arena *arena)
{
    if (datum->kind == DATUM_NUMBER)
        datum_spell(datum, arena);
    return value_text(datum->value);
}

/* `true` or `false` in any letter case; IS_UNKNOWN for other text. */
enum truth truth_of_text(struct text text);
enum truth datum_truth(const struct datum *datum, struct error *error);

/* The rest take no nulls. */

/* The datum as a numeral. A DATUM_NUMBER is spelled in `room`, of DECIMAL_SPELLING_SIZE bytes. */
bool datum_scan(const struct datum *datum, char *room, struct numeral *numeral);

/* Whether the text would be a number if its input had the other decimal mark. */
bool datum_has_other_mark(const struct datum *datum);

/* Says why the datum is not a number, and returns false. */
bool datum_fail_number(const struct datum *datum, struct error *error);

bool datum_read_numeral(struct datum *datum, struct error *error);

/* Fills in `number` if that is quickly done. */
static inline bool datum_try_number(struct datum *datum)
{
    if (!datum->has_number)
        datum->has_number =
            numeral_read_plain(value_text(datum->value), datum->decimal_comma, &datum->number);
    return datum->has_number;
}

static inline bool datum_need_number(struct datum *datum, struct error *error)
{
    return datum_try_number(datum) || datum_read_numeral(datum, error);
}

bool datum_need_integer(struct datum *datum, int64_t *integer, struct error *error);

/* The value, and the field that it came from, for a message. */
struct description {
    char string[2 * sizeof(struct quoted) + 8];
};
struct description datum_describe(const struct datum *datum);

#endif
