/* Literals, fields, calls, case and parentheses. */
#include "base/memory.h"
#include "expr/parser.h"

/* Gives the place to an error from elsewhere. */
static void fail_there(struct expr_parser *parser, const char *at, struct error *error)
{
    if (failed(error))
        lexer_fail(&parser->lexer, at, "%s", error->message);
    error_clear(error);
}

static struct node *parse_number(struct lexer *lexer)
{
    struct node *node = node_new(NODE_LITERAL);
    struct text token = lexer->token;
    struct numeral numeral;

    if (!numeral_scan(token, false, &numeral))
        lexer_fail(lexer, token.data,
                   "%s is not a number; text goes in 'single quotes', an odd name in \"double\"",
                   quote(token).string);
    else if (!numeral_to_decimal(&numeral, &node->literal.number))
        lexer_fail(lexer, token.data, "%s needs more than %d digits; quote it if it is text",
                   quote(token).string, DECIMAL_DIGITS);
    datum_keep_number(&node->literal);
    lexer_advance(lexer);
    return node;
}

static struct node *parse_text(struct lexer *lexer)
{
    struct node *node = node_new(NODE_LITERAL);
    struct text text = buffer_text(&lexer->unquoted);

    node->string = xcalloc(text.size + PADDING, 1);
    text.data = memcpy(node->string, text.data, text.size);
    datum_rewrite(&node->literal, text);
    lexer_advance(lexer);
    return node;
}

static struct node *truth_literal(enum truth truth)
{
    struct node *node = node_new(NODE_LITERAL);

    datum_set_truth(&node->literal, truth);
    return node;
}

/* A field, or the input of a NODE_TIME or NODE_LINE. */
static void parse_name(struct expr_parser *parser, struct node *node)
{
    struct binder *binder = parser->binder;
    struct text name = buffer_text(&parser->lexer.unquoted);
    struct binding binding = {0};
    struct error error = {0};

    (node->kind == NODE_FIELD ? binder->field : binder->input)(binder, name, &binding, &error);
    fail_there(parser, parser->lexer.token.data, &error);
    node->index = binding.index;
    node->sides = binding.sides;
    node->string = xstrdup(quote(name).string);
    lexer_advance(&parser->lexer);
}

static struct node *parse_case(struct expr_parser *parser)
{
    struct lexer *lexer = &parser->lexer;
    struct node *node = node_new(lexer_is(lexer, "when") ? NODE_CASE : NODE_SIMPLE_CASE);

    if (node->kind == NODE_SIMPLE_CASE)
        node_add(node, parse_nested(parser));
    parse_word(parser, "when");
    do {
        node_add(node, parse_nested(parser));
        parse_word(parser, "then");
        node_add(node, parse_nested(parser));
    } while (lexer_take(lexer, "when"));
    node_add(node, lexer_take(lexer, "else") ? parse_nested(parser) : node_new(NODE_LITERAL));
    parse_word(parser, "end");
    return node;
}

static void check_count(struct lexer *lexer, const char *at, const struct node *node)
{
    const struct function *function = node->function;
    bool too_few = node->count < function->least;
    size_t bound = too_few ? function->least : function->most;
    const char *side = too_few ? "at least " : "at most ";

    if (too_few || node->count > function->most)
        lexer_fail(lexer, at, "%s takes %s%zu argument%s, not %zu", function->name,
                   function->least == function->most ? "" : side, bound, bound == 1 ? "" : "s",
                   node->count);
}

static void compile_pattern(struct expr_parser *parser, const char *at, struct node *node)
{
    struct error error = {0};

    if (node->count < 2 || node->operands[1]->literal.kind != DATUM_TEXT)
        return;
    node->regex = regex_compile(value_text(node->operands[1]->literal.value), &error);
    fail_there(parser, at, &error);
}

static void parse_call_arguments(struct expr_parser *parser, const char *at, struct node *node)
{
    if (!lexer_is(&parser->lexer, ")"))
        parse_arguments(parser, node);
    if (lexer_is(&parser->lexer, ")"))
        check_count(&parser->lexer, at, node);
    if (node->function->takes_pattern)
        compile_pattern(parser, at, node);
}

static void parse_aggregate(struct expr_parser *parser, const char *at, struct node *node)
{
    const char *name = node->function->name;

    if (!parser->binder->allows_aggregates)
        lexer_fail(&parser->lexer, at, "%s() needs a group, which only --compare with --many has",
                   name);
    if (parser->in_aggregate)
        lexer_fail(&parser->lexer, at, "%s() can't stand inside sum() or count()", name);
    parser->in_aggregate = true;
    if (node->kind != NODE_COUNT || !lexer_take(&parser->lexer, "*"))
        parse_call_arguments(parser, at, node);
    if (node->count == 0)
        node_add(node, truth_literal(IS_TRUE)); /* never null, so every pair counts */
    parser->in_aggregate = false;
    node->sides = BOTH_SIDES; /* no record has a group by itself */
}

static struct node *refuse_function(struct lexer *lexer)
{
    struct buffer names = {0};

    functions_list(&names);
    lexer_fail(lexer, lexer->token.data, "there is no function %s; the functions are %s",
               quote(lexer->token).string, buffer_string(&names));
    buffer_free(&names);
    return node_new(NODE_LITERAL);
}

static struct node *parse_call(struct expr_parser *parser)
{
    struct lexer *lexer = &parser->lexer;
    const char *at = lexer->token.data;
    const struct function *function = function_named(lexer->token);

    if (!function)
        return refuse_function(lexer);

    struct node *node = node_new(function->kind);
    node->function = function;
    lexer_advance(lexer);
    parse_word(parser, "(");
    if (node->kind == NODE_SUM || node->kind == NODE_COUNT)
        parse_aggregate(parser, at, node);
    else if (node->kind != NODE_TIME && node->kind != NODE_LINE)
        parse_call_arguments(parser, at, node);
    else if (lexer->kind == TOKEN_NAME)
        parse_name(parser, node);
    else
        lexer_refuse(lexer, "the name of an input");
    parse_word(parser, ")");
    return node;
}

/* `end` and `escape` are not among them, as fields are often called so. */
static bool at_reserved_word(const struct lexer *lexer)
{
    static const char *const words[] = {"and",  "as",  "between", "else", "in",  "is",
                                        "like", "not", "or",      "then", "when"};

    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (lexer_is(lexer, words[i]))
            return true;
    return false;
}

struct node *parse_operand(struct expr_parser *parser)
{
    struct lexer *lexer = &parser->lexer;
    struct node *node;

    if (lexer->kind == TOKEN_NUMBER)
        return parse_number(lexer);
    if (lexer->kind == TOKEN_TEXT)
        return parse_text(lexer);
    if (lexer_take(lexer, "true"))
        return truth_literal(IS_TRUE);
    if (lexer_take(lexer, "false"))
        return truth_literal(IS_FALSE);
    if (lexer_take(lexer, "null"))
        return truth_literal(IS_UNKNOWN);
    if (lexer_take(lexer, "case"))
        return parse_case(parser);
    if (lexer_take(lexer, "(")) {
        node = parse_nested(parser);
        parse_word(parser, ")");
        return node;
    }
    if (lexer->kind != TOKEN_NAME || at_reserved_word(lexer)) {
        lexer_refuse(lexer, "a value");
        return node_new(NODE_LITERAL);
    }
    if (lexer_precedes(lexer, '('))
        return parse_call(parser);
    node = node_new(NODE_FIELD);
    parse_name(parser, node);
    return node;
}
