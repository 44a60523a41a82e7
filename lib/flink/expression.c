#include "flink/expression.h"

#include "base/memory.h"
#include "expr/compare.h"
#include "expr/functions.h"

/* The type of every number that is read from text, and the spellings that it holds exactly. */
#define DECIMAL "DECIMAL(29, 9)"
#define PLAIN_NUMBER "'^-?(0|[1-9][0-9]{0,19})([.][0-9]{1,9})?$'"

/* What a value may turn out to be. A null is none of them. */
enum {
    MAY_BE_TEXT = 1 << FORM_TEXT,
    MAY_BE_NUMBER = 1 << FORM_NUMBER,
    MAY_BE_TRUTH = 1 << FORM_TRUTH,
    MAY_BE_FIELD = 1 << 3,
};

static void add(const struct printer *printer, const struct node *node, enum form form);

static void refuse(const struct printer *printer, const char *what)
{
    fail(printer->sql.error, "%s: %s is not translated", printer->option, what);
}

static bool is_natural_literal(const struct node *node, int least)
{
    const struct decimal *number = &node->literal.number;

    return node->literal.kind == DATUM_NUMBER && number->scale == 0 &&
           number->coefficient >= least && number->coefficient <= INT16_MAX;
}

static bool has_natural_arguments(const struct node *node, size_t from, int least)
{
    return from >= node->count || is_natural_literal(node->operands[from], least);
}

static bool suits_round(const struct node *node)
{
    return has_natural_arguments(node, 1, 0);
}

static bool suits_substr(const struct node *node)
{
    return has_natural_arguments(node, 1, 1) && has_natural_arguments(node, 2, 0);
}

static bool suits_replace(const struct node *node)
{
    return node->operands[1]->literal.kind == DATUM_TEXT && *node->operands[1]->string;
}

static bool suits_like(const struct node *node)
{
    return node->count == 2 && node->operands[1]->literal.kind == DATUM_TEXT &&
           !strchr(node->operands[1]->string, '\\');
}

static const struct translation {
    const char *name;
    const char *before, *between, *after;
    enum form first, rest, result;
    bool (*suits)(const struct node *node);
    const char *unsuited;
} translations[] = {
    {"+", "(", "", ")", FORM_NUMBER, .result = FORM_NUMBER},
    {"-", "(- ", "", ")", FORM_NUMBER, .result = FORM_NUMBER},
    {"abs", "ABS(", "", ")", FORM_NUMBER, .result = FORM_NUMBER},
    {"number", "(", "", ")", FORM_NUMBER, .result = FORM_NUMBER},
    {"round", "ROUND(", ", ", ")", FORM_NUMBER, FORM_NUMBER, FORM_NUMBER, suits_round,
     "round() to places that are computed or negative"},
    {"length", "CHAR_LENGTH(", "", ")", FORM_TEXT, .result = FORM_NUMBER},
    {"||", "(", " || ", ")", FORM_TEXT, FORM_TEXT, .result = FORM_TEXT},
    {"lower", "LOWER(", "", ")", FORM_TEXT, .result = FORM_TEXT},
    {"upper", "UPPER(", "", ")", FORM_TEXT, .result = FORM_TEXT},
    {"trim", "BTRIM(", "", ", U&' \\0009\\000A\\000D')", FORM_TEXT, .result = FORM_TEXT},
    {"substr", "SUBSTRING(", ", ", ")", FORM_TEXT, FORM_NUMBER, FORM_TEXT, suits_substr,
     "substr() of places that are computed or not positive"},
    {"replace", "REPLACE(", ", ", ")", FORM_TEXT, FORM_TEXT, FORM_TEXT, suits_replace,
     "replace() of text that is computed or empty"},
    {"like", "(", " LIKE ", ")", FORM_TEXT, FORM_TEXT, FORM_TRUTH, suits_like,
     "'like' with a computed pattern, an escape or a backslash"},
};

static const struct translation *translation_of(const struct node *call)
{
    for (size_t i = 0; i < COUNT_OF(translations); i++)
        if (strcmp(translations[i].name, call->function->name) == 0)
            return &translations[i];
    return NULL;
}

static bool is_choice(const struct node *node)
{
    return node->kind == NODE_COALESCE || node->kind == NODE_CASE || node->kind == NODE_SIMPLE_CASE;
}

/* Whether a choice may yield that operand. */
static bool is_outcome(const struct node *node, size_t index)
{
    return node->kind == NODE_COALESCE || index + 1 == node->count ||
           (index > 0 && index % 2 == (node->kind == NODE_CASE));
}

static unsigned kinds_of(const struct node *node)
{
    static const unsigned literals[] = {
        [DATUM_TEXT] = MAY_BE_TEXT, [DATUM_NUMBER] = MAY_BE_NUMBER, [DATUM_BOOLEAN] = MAY_BE_TRUTH};
    unsigned kinds = 0;

    if (node->kind == NODE_LITERAL)
        return literals[node->literal.kind];
    if (node->kind == NODE_FIELD)
        return MAY_BE_FIELD;
    if (node->kind == NODE_CALL)
        return translation_of(node) ? 1U << translation_of(node)->result : MAY_BE_TEXT;
    if (!is_choice(node))
        return node->kind >= NODE_COMPARE ? MAY_BE_TRUTH : MAY_BE_NUMBER;
    for (size_t i = 0; i < node->count; i++)
        kinds |= is_outcome(node, i) ? kinds_of(node->operands[i]) : 0;
    return kinds;
}

static enum form form_of(unsigned kinds)
{
    return kinds & MAY_BE_NUMBER ? FORM_NUMBER : kinds == MAY_BE_TRUTH ? FORM_TRUTH : FORM_TEXT;
}

static void add_between(const struct printer *printer, const char *before, const struct node *node,
                        enum form form, const char *after)
{
    sql_add(printer->sql, "%s", before);
    add(printer, node, form);
    sql_add(printer->sql, "%s", after);
}

static void add_infix(const struct printer *printer, const struct node *a, const char *symbol,
                      const struct node *b, enum form form)
{
    add_between(printer, "(", a, form, " ");
    sql_add(printer->sql, "%s", symbol);
    add_between(printer, " ", b, form, ")");
}

/* By the rules of expr/compare.h. */
static void add_comparison(const struct printer *printer, const struct node *a, unsigned orders,
                           const struct node *b)
{
    static const char *const symbols[] = {"", "<", "=", "<=", ">", "<>", ">="};
    unsigned first = kinds_of(a), second = kinds_of(b), both = first | second;

    if (first == MAY_BE_FIELD && second == MAY_BE_FIELD) {
        add_between(printer, "CASE WHEN REGEXP(", a, FORM_TEXT, ", " PLAIN_NUMBER ")");
        add_between(printer, "\n      AND REGEXP(", b, FORM_TEXT, ", " PLAIN_NUMBER ")\n    THEN ");
        add_infix(printer, a, symbols[orders], b, FORM_NUMBER);
        sql_add(printer->sql, "\n    ELSE ");
        add_infix(printer, a, symbols[orders], b, FORM_TEXT);
        sql_add(printer->sql, " END");
    } else if (first == MAY_BE_NUMBER || second == MAY_BE_NUMBER) {
        add_infix(printer, a, symbols[orders], b, FORM_NUMBER);
    } else if (first == MAY_BE_TRUTH || second == MAY_BE_TRUTH) {
        add_infix(printer, a, symbols[orders], b, FORM_TRUTH);
    } else if (!(first & second & MAY_BE_FIELD) && !(both & (MAY_BE_NUMBER | MAY_BE_TRUTH))) {
        add_infix(printer, a, symbols[orders], b, FORM_TEXT);
    } else {
        refuse(printer, "a comparison whose type 'case' or coalesce() leaves open");
    }
}

/* Of the first operand with each of the others. */
static void add_comparisons(const struct printer *printer, const struct node *node)
{
    bool is_in = node->kind == NODE_IN;

    for (size_t i = 1; i < node->count; i++) {
        sql_add(printer->sql, "%s", i == 1 ? "(" : is_in ? " OR " : " AND ");
        add_comparison(printer, node->operands[0],
                       ORDER_EQUAL | (is_in    ? 0
                                      : i == 1 ? ORDER_GREATER
                                               : ORDER_LESS),
                       node->operands[i]);
    }
    sql_add(printer->sql, ")");
}

static void add_choice(const struct printer *printer, const struct node *node, enum form form)
{
    if (node->kind == NODE_COALESCE) {
        for (size_t i = 0; i < node->count; i++)
            add_between(printer, i ? ", " : "COALESCE(", node->operands[i], form, "");
        sql_add(printer->sql, ")");
        return;
    }
    sql_add(printer->sql, "CASE");
    for (size_t i = node->kind == NODE_SIMPLE_CASE; i + 1 < node->count; i += 2) {
        sql_add(printer->sql, " WHEN ");
        if (node->kind == NODE_CASE)
            add(printer, node->operands[i], FORM_TRUTH);
        else
            add_comparison(printer, node->operands[0], ORDER_EQUAL, node->operands[i]);
        add_between(printer, " THEN ", node->operands[i + 1], form, "");
    }
    add_between(printer, " ELSE ", node->operands[node->count - 1], form, " END");
}

static void add_call(const struct printer *printer, const struct node *node)
{
    const struct translation *call = translation_of(node);

    if (!call) {
        fail(printer->sql.error, "%s: %s() is not translated", printer->option,
             node->function->name);
        return;
    }
    if (call->suits && !call->suits(node))
        refuse(printer, call->unsuited);
    for (size_t i = 0; i < node->count; i++)
        add_between(printer, i ? call->between : call->before, node->operands[i],
                    i ? call->rest : call->first, "");
    sql_add(printer->sql, "%s", call->after);
}

/* Where a result needs more than 38 digits, Flink rounds it to as few as six places. */
static void add_arithmetic(const struct printer *printer, const struct node *node)
{
    const struct node *a = node->operands[0], *b = node->operands[1];
    char symbol[] = {node->arithmetic->symbol, '\0'};

    if (node->arithmetic->divides)
        refuse(printer, "division, which Flink rounds otherwise,");
    if (*symbol == '*' && a->kind != NODE_LITERAL && b->kind != NODE_LITERAL)
        refuse(printer, "a product of two fields, which Flink rounds,");
    add_infix(printer, a, symbol, b, FORM_NUMBER);
}

static void add_literal(const struct printer *printer, const struct datum *literal)
{
    char digits[DECIMAL_SPELLING_SIZE];

    if (literal->kind == DATUM_TEXT)
        sql_add_string(printer->sql, value_text(literal->value));
    else if (literal->kind == DATUM_NUMBER)
        buffer_add(printer->sql.out, digits, decimal_spell(&literal->number, digits));
    else
        buffer_add_text(printer->sql.out, value_text(literal->value));
}

/* In the form that the node has by itself. */
static void add_unconverted(const struct printer *printer, const struct node *node)
{
    struct node *const *operands = node->operands;

    switch (node->kind) {
    case NODE_LITERAL:
        add_literal(printer, &node->literal);
        break;
    case NODE_FIELD:
        printer->add_field(printer, node->index);
        break;
    case NODE_ARITHMETIC:
        add_arithmetic(printer, node);
        break;
    case NODE_COMPARE:
        add_comparison(printer, operands[0], node->orders, operands[1]);
        break;
    case NODE_BETWEEN:
    case NODE_IN:
        add_comparisons(printer, node);
        break;
    case NODE_IS_NULL:
        add_between(printer, "(", operands[0], form_of(kinds_of(operands[0])), " IS NULL)");
        break;
    case NODE_NOT:
        add_between(printer, "(NOT ", operands[0], FORM_TRUTH, ")");
        break;
    case NODE_AND:
    case NODE_OR:
        add_infix(printer, operands[0], node->kind == NODE_AND ? "AND" : "OR", operands[1],
                  FORM_TRUTH);
        break;
    case NODE_CALL:
        add_call(printer, node);
        break;
    default: /* choices are printed elsewhere, and only `reconcile` has aggregates */
        refuse(printer, node->kind == NODE_TIME ? "time_ms()" : "line()");
    }
}

static void add_converted(const struct printer *printer, const struct node *node, enum form form)
{
    static const char *const types[] = {"STRING", DECIMAL, "BOOLEAN"};
    enum form own = form_of(kinds_of(node));

    sql_add(printer->sql, "%s", own == FORM_TRUTH ? "LOWER(CAST(" : "CAST(");
    if (kinds_of(node))
        add_unconverted(printer, node);
    else
        sql_add(printer->sql, "NULL");
    sql_add(printer->sql, " AS %s)%s", types[form], own == FORM_TRUTH ? ")" : "");
    if (own == FORM_NUMBER && form == FORM_TEXT && node->kind != NODE_LITERAL)
        refuse(printer, "a computed number as text, which Flink spells otherwise,");
    else if (own != FORM_TEXT && form != FORM_TEXT)
        refuse(printer, "a number in place of a truth, or the reverse,");
}

static void add(const struct printer *printer, const struct node *node, enum form form)
{
    if (failed(printer->sql.error))
        return;
    if (is_choice(node))
        add_choice(printer, node, form);
    else if (kinds_of(node) && form_of(kinds_of(node)) == form)
        add_unconverted(printer, node);
    else
        add_converted(printer, node, form);
}

void expression_add(const struct printer *printer, const struct expr *expr, enum form form)
{
    add(printer, expr->root, form);
}
