/* A compiled expression. */
#ifndef TJOIN_EXPR_TREE_H
#define TJOIN_EXPR_TREE_H

#include "base/regex.h"
#include "expr/datum.h"
#include "expr/expr.h"

/* What each has for operands is in its comment. Those from NODE_COMPARE on yield a truth. */
enum node_kind {
    NODE_LITERAL,
    NODE_FIELD,
    NODE_TIME,
    NODE_LINE,
    NODE_ARITHMETIC,  /* a, b */
    NODE_CALL,        /* the arguments, of which a null makes the result null */
    NODE_COALESCE,    /* any number */
    NODE_CASE,        /* when, then, when, then... else */
    NODE_SIMPLE_CASE, /* the same, after the value that each `when` is compared with */
    NODE_SUM,         /* a */
    NODE_COUNT,       /* a */
    NODE_COMPARE,     /* a, b */
    NODE_BETWEEN,     /* a, low, high */
    NODE_IN,          /* a, the list */
    NODE_IS_NULL,     /* a */
    NODE_NOT,         /* a */
    NODE_AND,         /* a, b */
    NODE_OR,          /* a, b */
};

enum { BOTH_SIDES = 1 << LEFT | 1 << RIGHT };

struct arithmetic {
    char symbol;
    bool divides;
    bool (*apply)(struct decimal *a, const struct decimal *b);
};

struct node {
    enum node_kind kind;
    union {
        int index;       /* of a field or an input */
        unsigned orders; /* for which a comparison is true */
        const struct arithmetic *arithmetic;
        const struct function *function;
    };
    struct node **operands;
    size_t count;
    char *string;        /* a literal's text, or a field's name fit for a message */
    struct regex *regex; /* a call's pattern, if it is a literal */
    struct datum literal;
    unsigned sides; /* that it needs, as in a binding */
    int depth;      /* the levels below it */
    size_t capacity;
};

struct expr {
    struct node *root;
};

struct node *node_new(enum node_kind kind);

/* The node takes the operand over, and is returned. */
struct node *node_add(struct node *node, struct node *operand);

#endif
