/* Between the two halves of the parser: parser.c reads operators, and operands.c what stands
 * between them. Each function returns a node even after an error, which is the lexer's to keep. */
#ifndef TJOIN_EXPR_PARSER_H
#define TJOIN_EXPR_PARSER_H

#include "expr/functions.h"
#include "expr/lexer.h"

struct expr_parser {
    struct lexer lexer;
    struct binder *binder;
    int nesting;
    bool in_aggregate;
};

/* A whole expression inside another. */
struct node *parse_nested(struct expr_parser *parser);
struct node *parse_operand(struct expr_parser *parser);

/* Adds expressions that are parted by commas to the node. */
void parse_arguments(struct expr_parser *parser, struct node *node);

/* Passes over a symbol or keyword that has to come next. */
void parse_word(struct expr_parser *parser, const char *spelling);

#endif
