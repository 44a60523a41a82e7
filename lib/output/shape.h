/* What a row's columns are: whole records of inputs, and single values. */
#ifndef TJOIN_OUTPUT_SHAPE_H
#define TJOIN_OUTPUT_SHAPE_H

#include "stream/scope.h"

enum element_kind {
    ELEMENT_RECORD,
    ELEMENT_FIELD,
    ELEMENT_EXPRESSION,
};

struct element {
    enum element_kind kind;
    size_t input; /* of the record, or that the value's name belongs to */
    int reference;
    const struct expr *expr;
    char *name;
};

struct shape {
    struct scope scope;
    bool is_selected;            /* flat, even in NDJSON */
    const struct dialect *model; /* of its one record, if that is of no input */
    struct element *elements;
    size_t count;
    size_t capacity;
};

/* `select` is the argument of --select, or NULL for all that the rows have. */
void shape_init(struct shape *shape, struct row_type type, const char *select, struct error *error);
void shape_free(struct shape *shape);

static inline bool shape_has_groups(const struct shape *shape)
{
    return shape->scope.type.builtins >> BUILTIN_KEY & 1;
}

#endif
