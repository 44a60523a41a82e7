/* A walk over the tree, by two functions that call each other: evaluate() yields a datum and test()
 * a truth. Operands are taken from left to right, and no further than the result needs. */
#include "expr/compare.h"
#include "expr/evaluator.h"
#include "expr/functions.h"
#include "value/instant.h"

enum { MILLISECOND_PLACES = 6 };

struct walk {
    struct evaluator *evaluator;
    struct subject *subject;
    struct error *error;
};

static bool compute(const struct walk *walk, const struct node *node, struct datum *result);
static enum truth test(const struct walk *walk, const struct node *node);

/* Most operands are leaves, which are not worth a call. */
static inline bool evaluate(const struct walk *walk, const struct node *node, struct datum *result)
{
    if (node->kind == NODE_LITERAL) {
        *result = node->literal;
        return true;
    }
    if (node->kind != NODE_FIELD)
        return compute(walk, node, result);

    bool decimal_comma = false;
    struct value value = walk->subject->field(walk->subject, node->index, &decimal_comma);
    datum_set(result, value_is_null(value) ? DATUM_NULL : DATUM_FIELD, value);
    result->origin = node->string;
    result->decimal_comma = decimal_comma && value.type == VALUE_TEXT;
    return true;
}

static bool compute_input(const struct walk *walk, const struct node *node, struct datum *result)
{
    int64_t time;
    uint64_t line;

    if (!walk->subject->input(walk->subject, node->index, &time, &line))
        return datum_set_null(result);
    if (node->kind == NODE_LINE)
        return datum_set_integer(result, line);
    if (!time_is_finite(time))
        return datum_set_null(result);
    if (time % MILLISECOND == 0)
        return datum_set_integer(result, time / MILLISECOND);
    result->number = (struct decimal){time, MILLISECOND_PLACES};
    decimal_trim(&result->number);
    return datum_keep_number(result);
}

static bool calculate(const struct arithmetic *arithmetic, struct datum *a, struct datum *b,
                      struct error *error)
{
    if (!datum_need_number(a, error) || !datum_need_number(b, error))
        return false;
    if (arithmetic->divides && b->number.coefficient == 0)
        return fail(error, "division by zero: %s %c %s; guard it with case",
                    datum_describe(a).string, arithmetic->symbol, datum_describe(b).string);

    int128 coefficient = a->number.coefficient;
    int scale = a->number.scale;
    if (arithmetic->apply(&a->number, &b->number))
        return datum_keep_number(a);
    a->number = (struct decimal){coefficient, scale};
    return fail(error, "%s %c %s needs more than %d digits; round() can drop some",
                datum_describe(a).string, arithmetic->symbol, datum_describe(b).string,
                DECIMAL_DIGITS);
}

static bool compute_arithmetic(const struct walk *walk, const struct node *node,
                               struct datum *result)
{
    struct datum other;

    if (!evaluate(walk, node->operands[0], result) || !evaluate(walk, node->operands[1], &other))
        return false;
    if (result->kind == DATUM_NULL || other.kind == DATUM_NULL)
        return datum_set_null(result);
    return calculate(node->arithmetic, result, &other, walk->error);
}

static bool compute_call(const struct walk *walk, const struct node *node, struct datum *result)
{
    struct call call;

    for (size_t i = 0; i < node->count; i++) {
        if (!evaluate(walk, node->operands[i], &call.arguments[i]))
            return false;
        if (call.arguments[i].kind == DATUM_NULL)
            return datum_set_null(result);
    }
    call.node = node;
    call.evaluator = walk->evaluator;
    call.error = walk->error;
    if (!node->function->apply(&call))
        return false;
    *result = call.arguments[0];
    return true;
}

static bool compute_coalesce(const struct walk *walk, const struct node *node, struct datum *result)
{
    for (size_t i = 0; i < node->count; i++) {
        if (!evaluate(walk, node->operands[i], result))
            return false;
        if (result->kind != DATUM_NULL)
            return true;
    }
    return datum_set_null(result);
}

/* Whether `a` stands to the node's value in one of the orders. */
static inline enum truth compare(const struct walk *walk, struct datum *a, unsigned orders,
                                 const struct node *node)
{
    struct datum b;

    if (!evaluate(walk, node, &b))
        return IS_FAILED;
    if (a->kind == DATUM_NULL || b.kind == DATUM_NULL)
        return IS_UNKNOWN;

    enum order order = datum_compare(a, &b, walk->error);
    if (order == ORDER_FAILED)
        return IS_FAILED;
    return order & orders ? IS_TRUE : IS_FALSE;
}

static bool compute_case(const struct walk *walk, const struct node *node, struct datum *result)
{
    bool is_simple = node->kind == NODE_SIMPLE_CASE;
    size_t i = is_simple;

    if (is_simple && !evaluate(walk, node->operands[0], result))
        return false;
    for (; i + 1 < node->count; i += 2) {
        const struct node *when = node->operands[i];
        enum truth truth = is_simple ? compare(walk, result, ORDER_EQUAL, when) : test(walk, when);

        if (truth == IS_FAILED)
            return false;
        if (truth == IS_TRUE)
            return evaluate(walk, node->operands[i + 1], result);
    }
    return evaluate(walk, node->operands[i], result);
}

/* Adds the share of the pair that the subject stands for. */
static bool accumulate(const struct walk *walk, const struct node *node, struct datum *total)
{
    static const struct arithmetic addition = {'+', false, decimal_add};
    struct datum term;

    if (!evaluate(walk, node->operands[0], &term))
        return false;
    if (term.kind == DATUM_NULL)
        return true;
    if (node->kind == NODE_COUNT)
        datum_set_integer(&term, 1);
    if (total->kind == DATUM_NULL)
        datum_set_integer(total, 0);
    return calculate(&addition, total, &term, walk->error);
}

static bool compute_aggregate(const struct walk *walk, const struct node *node, struct datum *total)
{
    struct subject *subject = walk->subject;
    bool sound = true;

    datum_set_null(total);
    if (node->kind == NODE_COUNT)
        datum_set_integer(total, 0);
    for (size_t member = 0; sound && subject->seek(subject, member); member++)
        sound = accumulate(walk, node, total);
    subject->seek(subject, SIZE_MAX);
    return sound;
}

static bool compute(const struct walk *walk, const struct node *node, struct datum *result)
{
    switch (node->kind) {
    case NODE_TIME:
    case NODE_LINE:
        return compute_input(walk, node, result);
    case NODE_ARITHMETIC:
        return compute_arithmetic(walk, node, result);
    case NODE_CALL:
        return compute_call(walk, node, result);
    case NODE_COALESCE:
        return compute_coalesce(walk, node, result);
    case NODE_CASE:
    case NODE_SIMPLE_CASE:
        return compute_case(walk, node, result);
    case NODE_SUM:
    case NODE_COUNT:
        return compute_aggregate(walk, node, result);
    default:
        return datum_set_truth(result, test(walk, node));
    }
}

/* `decisive` is IS_FALSE for a conjunction and IS_TRUE for a disjunction. */
static bool settles(enum truth truth, enum truth decisive)
{
    return truth == decisive || truth == IS_FAILED;
}

/* The whole, when `first` has not settled it. */
static enum truth combine(enum truth first, enum truth second, enum truth decisive)
{
    return first == IS_UNKNOWN && !settles(second, decisive) ? IS_UNKNOWN : second;
}

static enum truth test_connective(const struct walk *walk, const struct node *node,
                                  enum truth decisive)
{
    enum truth first = test(walk, node->operands[0]);

    if (settles(first, decisive))
        return first;
    return combine(first, test(walk, node->operands[1]), decisive);
}

static enum truth test_between(const struct walk *walk, const struct node *node, struct datum *a)
{
    enum truth above = compare(walk, a, ORDER_GREATER | ORDER_EQUAL, node->operands[1]);

    if (settles(above, IS_FALSE))
        return above;
    return combine(above, compare(walk, a, ORDER_LESS | ORDER_EQUAL, node->operands[2]), IS_FALSE);
}

static enum truth test_in(const struct walk *walk, const struct node *node, struct datum *a)
{
    enum truth truth = IS_FALSE;

    for (size_t i = 1; i < node->count && !settles(truth, IS_TRUE); i++)
        truth = combine(truth, compare(walk, a, ORDER_EQUAL, node->operands[i]), IS_TRUE);
    return truth;
}

static enum truth negate(enum truth truth)
{
    return truth == IS_TRUE ? IS_FALSE : truth == IS_FALSE ? IS_TRUE : truth;
}

static enum truth test(const struct walk *walk, const struct node *node)
{
    struct datum a;

    if (node->kind == NODE_AND || node->kind == NODE_OR)
        return test_connective(walk, node, node->kind == NODE_AND ? IS_FALSE : IS_TRUE);
    if (node->kind == NODE_NOT)
        return negate(test(walk, node->operands[0]));
    if (!evaluate(walk, node->kind >= NODE_COMPARE ? node->operands[0] : node, &a))
        return IS_FAILED;

    switch (node->kind) {
    case NODE_COMPARE:
        return compare(walk, &a, node->orders, node->operands[1]);
    case NODE_BETWEEN:
        return test_between(walk, node, &a);
    case NODE_IN:
        return test_in(walk, node, &a);
    case NODE_IS_NULL:
        return a.kind == DATUM_NULL ? IS_TRUE : IS_FALSE;
    default:
        return datum_truth(&a, walk->error);
    }
}

bool expr_value(const struct expr *expr, struct evaluator *evaluator, struct subject *subject,
                struct value *value, struct error *error)
{
    static const char nothing[1 + PADDING];
    struct datum result;

    if (!evaluate(&(struct walk){evaluator, subject, error}, expr->root, &result))
        return false;
    if (result.kind == DATUM_NUMBER)
        datum_spell(&result, &evaluator->arena);
    *value = result.value;
    if (value->size == 0)
        value->data = nothing;
    return true;
}

bool expr_holds(const struct expr *expr, struct evaluator *evaluator, struct subject *subject,
                struct error *error)
{
    return test(&(struct walk){evaluator, subject, error}, expr->root) == IS_TRUE;
}

/* The operand that needs just `side`, if the node equates it with one that needs just the other. */
static const struct node *half_of(const struct node *node, enum side side)
{
    if (node->kind != NODE_COMPARE || node->orders != ORDER_EQUAL)
        return NULL;

    unsigned own = 1u << side;
    for (int i = 0; i < 2; i++)
        if (node->operands[i]->sides == own && node->operands[!i]->sides == (BOTH_SIDES ^ own))
            return node->operands[i];
    return NULL;
}

static bool add_halves(const struct walk *walk, const struct node *node, enum side side,
                       struct buffer *digest)
{
    struct datum datum;

    if (node->kind == NODE_AND)
        return add_halves(walk, node->operands[0], side, digest) &&
               add_halves(walk, node->operands[1], side, digest);

    const struct node *half = half_of(node, side);
    if (!half)
        return true;
    if (!evaluate(walk, half, &datum) || datum.kind == DATUM_NULL)
        return false;
    datum_add_digest(&datum, digest);
    return true;
}

bool expr_add_digest(const struct expr *expr, enum side side, struct evaluator *evaluator,
                     struct subject *subject, struct buffer *digest)
{
    struct error error = {0};
    bool added = add_halves(&(struct walk){evaluator, subject, &error}, expr->root, side, digest);

    if (!added)
        error_clear(&error);
    return added;
}
