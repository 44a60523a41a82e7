/* SQL's expressions, with its null logic and exact decimal arithmetic. An expression is compiled
 * once and is then read-only, so threads may share it; each needs an evaluator of its own. What
 * names mean is the caller's business: a binder turns them into numbers, and a subject gives those
 * values. */
#ifndef TJOIN_EXPR_EXPR_H
#define TJOIN_EXPR_EXPR_H

#include "base/buffer.h"
#include "base/error.h"
#include "record/record.h"

enum { EXPR_MAX_DEPTH = 200 };

struct binding {
    int index;
    unsigned sides; /* a bit for each enum side that its value may come from */
};

/* The first member of the caller's own struct. On failure both set the error. */
struct binder {
    /* `name` is whole and unquoted: left."unit price" comes as `left.unit price`. */
    bool (*field)(struct binder *binder, struct text name, struct binding *binding,
                  struct error *error);
    /* The argument of time_ms() or line(). */
    bool (*input)(struct binder *binder, struct text name, struct binding *binding,
                  struct error *error);
    bool allows_aggregates; /* sum() and count() */
};

struct expr;

/* The error's first line gives the cause and the column. Two more, each starting with two spaces,
 * show the source, escaped, and a caret under that column. The caller adds the option's name. */
struct expr *expr_compile(struct text source, struct binder *binder, struct error *error);
void expr_free(struct expr *expr);

/* The binding's index if the expression is just a field, else -1. */
int expr_as_field(const struct expr *expr);

/* The sides, a bit for each, that it needs other than inside sum() and count(). */
unsigned expr_sides_outside_aggregates(const struct expr *expr);

/* One item of a list such as `a, b * 2 as c, right.*`. */
struct expr_item {
    struct expr *expr; /* NULL for a star */
    char *name; /* after `as`, else a lone field's name, else the item's source; for a star, what is
                   before its dot, which is empty for a bare one */
    bool has_alias;
};

/* The caller frees the list, and each item's expression and name. */
struct expr_item *expr_compile_list(struct text source, struct binder *binder, size_t *count,
                                    struct error *error);

/* What an expression is evaluated on; the first member of the caller's own struct. */
struct subject {
    /* A null may have text, such as NA. Sets `*decimal_comma` if the value's input has that option.
     */
    struct value (*field)(struct subject *subject, int index, bool *decimal_comma);
    /* Returns false if the input is padded. The time is TIME_MIN if it has none. */
    bool (*input)(struct subject *subject, int index, int64_t *time, uint64_t *line);
    /* For aggregates: makes the subject stand for that pair of its group; false past the last,
     * which leaves it as it was before the first. */
    bool (*seek)(struct subject *subject, size_t member);
};

struct evaluator;

struct evaluator *evaluator_new(struct budget *budget);
void evaluator_free(struct evaluator *evaluator);

/* Forgets the values computed so far. Call it for each new subject. */
void evaluator_reset(struct evaluator *evaluator);

/* A field comes out untouched; a computed number is a VALUE_NUMBER in plain spelling. The value is
 * followed by PADDING bytes. The error names the value at fault and any option that mends it; the
 * caller adds the place. */
bool expr_value(const struct expr *expr, struct evaluator *evaluator, struct subject *subject,
                struct value *value, struct error *error);

/* Whether the expression is true: not for null, and not after an error. */
bool expr_holds(const struct expr *expr, struct evaluator *evaluator, struct subject *subject,
                struct error *error);

/* Adds one side's half of each `A = B` that the expression is a conjunction of, where A needs only
 * one side and B only the other, spelled so that a pair for which the expression holds has the same
 * bytes on both sides. Adds nothing if there is none. Returns false if a half is null or can't be
 * evaluated. This lets a join look its partners up instead of trying them all. */
bool expr_add_digest(const struct expr *expr, enum side side, struct evaluator *evaluator,
                     struct subject *subject, struct buffer *digest);

#endif
