/* Operators, by precedence climbing. Depth is limited twice: `nesting` bounds the parser's own
 * recursion, and a node's `depth` that of whatever walks the tree, which a chain deepens too. */
#include "expr/parser.h"

#include <stdlib.h>

#include "base/memory.h"
#include "expr/compare.h"

/* From the loosest to the tightest. */
enum precedence { OR, AND, NOT, IS, COMPARISON, CONCATENATION, SUM, PRODUCT, SIGN };

struct infix {
    const char *spelling;
    enum precedence precedence;
    enum node_kind kind;
    unsigned orders;
    const struct function *function;
    struct arithmetic arithmetic;
};

static const struct infix infixes[] = {
    {"or", OR, .kind = NODE_OR},
    {"and", AND, .kind = NODE_AND},
    {"is", IS, .kind = NODE_IS_NULL},
    {"=", COMPARISON, NODE_COMPARE, .orders = ORDER_EQUAL},
    {"<>", COMPARISON, NODE_COMPARE, .orders = ORDER_LESS | ORDER_GREATER},
    {"!=", COMPARISON, NODE_COMPARE, .orders = ORDER_LESS | ORDER_GREATER},
    {"<", COMPARISON, NODE_COMPARE, .orders = ORDER_LESS},
    {"<=", COMPARISON, NODE_COMPARE, .orders = ORDER_LESS | ORDER_EQUAL},
    {">", COMPARISON, NODE_COMPARE, .orders = ORDER_GREATER},
    {">=", COMPARISON, NODE_COMPARE, .orders = ORDER_GREATER | ORDER_EQUAL},
    {"not", COMPARISON, .kind = NODE_NOT},
    {"in", COMPARISON, .kind = NODE_IN},
    {"between", COMPARISON, .kind = NODE_BETWEEN},
    {"like", COMPARISON, NODE_CALL, .function = &operator_like},
    {"||", CONCATENATION, NODE_CALL, .function = &operator_concatenate},
    {"+", SUM, NODE_ARITHMETIC, .arithmetic = {'+', false, decimal_add}},
    {"-", SUM, NODE_ARITHMETIC, .arithmetic = {'-', false, decimal_subtract}},
    {"*", PRODUCT, NODE_ARITHMETIC, .arithmetic = {'*', false, decimal_multiply}},
    {"/", PRODUCT, NODE_ARITHMETIC, .arithmetic = {'/', true, decimal_divide}},
    {"%", PRODUCT, NODE_ARITHMETIC, .arithmetic = {'%', true, decimal_remainder}},
};

static struct node *parse_from(struct expr_parser *parser, enum precedence loosest);

static void limit_depth(struct expr_parser *parser, const char *at, int depth)
{
    if (depth > EXPR_MAX_DEPTH)
        lexer_fail(&parser->lexer, at,
                   "the expression is over %d deep; each operator of a chain counts, but a list "
                   "after 'in' may be of any length",
                   EXPR_MAX_DEPTH);
}

static struct node *parse_deeper(struct expr_parser *parser, enum precedence loosest)
{
    limit_depth(parser, parser->lexer.token.data, ++parser->nesting);

    struct node *node = parse_from(parser, loosest);
    parser->nesting--;
    return node;
}

struct node *parse_nested(struct expr_parser *parser)
{
    return parse_deeper(parser, OR);
}

void parse_arguments(struct expr_parser *parser, struct node *node)
{
    do
        node_add(node, parse_nested(parser));
    while (lexer_take(&parser->lexer, ","));
}

void parse_word(struct expr_parser *parser, const char *spelling)
{
    if (!lexer_take(&parser->lexer, spelling))
        lexer_refuse(&parser->lexer, quote(text_of(spelling)).string);
}

static struct node *negation(struct node *operand)
{
    return node_add(node_new(NODE_NOT), operand);
}

static struct node *signed_operand(const struct function *sign, struct node *operand)
{
    if (operand->literal.kind == DATUM_NUMBER) {
        operand->literal.number.coefficient *= sign == &operator_minus ? -1 : 1;
        return operand;
    }

    struct node *node = node_new(NODE_CALL);
    node->function = sign;
    return node_add(node, operand);
}

static struct node *parse_prefixed(struct expr_parser *parser)
{
    if (lexer_take(&parser->lexer, "not"))
        return negation(parse_deeper(parser, NOT));
    if (lexer_take(&parser->lexer, "-"))
        return signed_operand(&operator_minus, parse_deeper(parser, SIGN));
    if (lexer_take(&parser->lexer, "+"))
        return signed_operand(&operator_plus, parse_deeper(parser, SIGN));
    return parse_operand(parser);
}

static const struct infix *infix_at(const struct lexer *lexer)
{
    for (size_t i = 0; i < COUNT_OF(infixes); i++)
        if (lexer_is(lexer, infixes[i].spelling))
            return &infixes[i];
    return NULL;
}

static struct node *parse_is(struct expr_parser *parser, struct node *node)
{
    bool negated = lexer_take(&parser->lexer, "not");

    parse_word(parser, "null");
    return negated ? negation(node) : node;
}

/* Takes the operator, which is the token, and all that it needs after it. */
static struct node *parse_infix(struct expr_parser *parser, const struct infix *infix,
                                struct node *left)
{
    struct lexer *lexer = &parser->lexer;
    enum precedence tighter = infix->precedence + 1;

    lexer_advance(lexer);
    if (infix->kind == NODE_NOT) {
        if (lexer_is(lexer, "in") || lexer_is(lexer, "between") || lexer_is(lexer, "like"))
            return negation(parse_infix(parser, infix_at(lexer), left));
        lexer_refuse(lexer, "'in', 'between' or 'like'");
        return left;
    }

    struct node *node = node_add(node_new(infix->kind), left);
    if (infix->kind == NODE_IS_NULL)
        return parse_is(parser, node);
    if (infix->kind == NODE_IN) {
        parse_word(parser, "(");
        parse_arguments(parser, node);
        parse_word(parser, ")");
        return node;
    }
    if (infix->kind == NODE_COMPARE)
        node->orders = infix->orders;
    else if (infix->kind == NODE_ARITHMETIC)
        node->arithmetic = &infix->arithmetic;
    else
        node->function = infix->function;
    node_add(node, parse_from(parser, tighter));
    if (infix->kind == NODE_BETWEEN) {
        parse_word(parser, "and");
        node_add(node, parse_from(parser, tighter));
    } else if (infix->function == &operator_like && lexer_take(lexer, "escape")) {
        node_add(node, parse_from(parser, tighter));
    }
    return node;
}

/* An expression whose operators bind at least as tightly as `loosest`. */
static struct node *parse_from(struct expr_parser *parser, enum precedence loosest)
{
    struct lexer *lexer = &parser->lexer;
    const char *at = lexer->token.data;
    struct node *node = parse_prefixed(parser);

    for (const struct infix *infix, *previous = NULL;; previous = infix) {
        limit_depth(parser, at, node->depth);
        infix = infix_at(lexer);
        if (!infix || infix->precedence < loosest)
            return node;
        at = lexer->token.data;
        if (previous && previous->precedence == COMPARISON && infix->precedence == COMPARISON)
            lexer_fail(lexer, at, "comparisons can't be chained; join them with 'and'");
        node = parse_infix(parser, infix, node);
    }
}

static struct expr *parse_expr(struct expr_parser *parser)
{
    struct expr *expr = xmalloc(sizeof *expr);

    expr->root = parse_from(parser, OR);
    return expr;
}

static bool finish(struct lexer *lexer, const char *wanted, struct error *error)
{
    if (lexer->kind != TOKEN_END)
        lexer_refuse(lexer, wanted);
    buffer_free(&lexer->unquoted);
    if (!failed(&lexer->error))
        return true;
    error_move(error, &lexer->error);
    return false;
}

struct expr *expr_compile(struct text source, struct binder *binder, struct error *error)
{
    struct expr_parser parser = {.lexer.source = source, .binder = binder};

    lexer_advance(&parser.lexer);

    struct expr *expr = parse_expr(&parser);
    if (finish(&parser.lexer, "an operator", error))
        return expr;
    expr_free(expr);
    return NULL;
}

static char *copy_name(struct lexer *lexer)
{
    return xstrdup(buffer_string(&lexer->unquoted));
}

static struct expr_item parse_item(struct expr_parser *parser)
{
    struct lexer *lexer = &parser->lexer;
    struct text first = lexer->token;
    struct expr_item item = {.name = copy_name(lexer)};

    if (lexer->kind == TOKEN_STAR || lexer_is(lexer, "*")) {
        lexer_advance(lexer);
        return item;
    }
    item.expr = parse_expr(parser);
    if (lexer_take(lexer, "as")) {
        if (lexer->kind != TOKEN_NAME)
            lexer_refuse(lexer, "a name");
        free(item.name);
        item.name = copy_name(lexer);
        item.has_alias = true;
        lexer_advance(lexer);
    } else if (!failed(&lexer->error) &&
               (item.expr->root->kind != NODE_FIELD || lexer->previous_end != text_end(first))) {
        free(item.name);
        item.name = xstrndup(first.data, (size_t)(lexer->previous_end - first.data));
    }
    return item;
}

struct expr_item *expr_compile_list(struct text source, struct binder *binder, size_t *count,
                                    struct error *error)
{
    struct expr_parser parser = {.lexer.source = source, .binder = binder};
    struct expr_item *items = NULL;
    size_t capacity = 0;

    *count = 0;
    lexer_advance(&parser.lexer);
    do {
        RESERVE(items, capacity, *count + 1);
        items[(*count)++] = parse_item(&parser);
    } while (lexer_take(&parser.lexer, ","));
    if (finish(&parser.lexer, "an operator, 'as' or a comma", error))
        return items;
    for (; *count; --*count) {
        expr_free(items[*count - 1].expr);
        free(items[*count - 1].name);
    }
    free(items);
    return NULL;
}
