/* The named functions, and the operators that work like them. */
#ifndef TJOIN_EXPR_FUNCTIONS_H
#define TJOIN_EXPR_FUNCTIONS_H

#include "expr/tree.h"

enum { MOST_ARGUMENTS = 3 }; /* of a NODE_CALL */

/* No argument is null. The result takes the place of the first. */
struct call {
    struct datum arguments[MOST_ARGUMENTS];
    const struct node *node;
    struct evaluator *evaluator;
    struct error *error;
};

struct function {
    const char *name;
    size_t least, most;               /* arguments */
    bool (*apply)(struct call *call); /* for a NODE_CALL */
    enum node_kind kind;
    bool takes_pattern; /* as its second argument */
};

/* NULL if there is none of that name, in any letter case. */
const struct function *function_named(struct text name);

/* Their names, parted by commas. */
void functions_list(struct buffer *out);

extern const struct function operator_concatenate, operator_like, operator_minus, operator_plus;

#endif
