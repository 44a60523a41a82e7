/* Expressions in Flink SQL. Here a field has no type, and there it is a STRING, so each value is
 * printed in the form that its place needs. What would mean something else there is refused. */
#ifndef TJOIN_FLINK_EXPRESSION_H
#define TJOIN_FLINK_EXPRESSION_H

#include "expr/expr.h"
#include "flink/sql.h"

enum form { FORM_TEXT, FORM_NUMBER, FORM_TRUTH };

struct printer {
    struct sql sql;
    const char *option; /* for messages */

    /* Adds the text of a field, given its binding's index. */
    void (*add_field)(const struct printer *printer, int index);
    const void *context;
};

/* What it adds needs no parentheses around it. */
void expression_add(const struct printer *printer, const struct expr *expr, enum form form);

#endif
