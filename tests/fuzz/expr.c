/* Expressions: a line of source, then the values of `a`, on the left, and of `b`, on the right. A
 * condition holds just if its value is true, and then both sides have the same digest. */
#include "expr/expr.h"
#include "fuzz.h"
#include "value/instant.h"

struct pair {
    struct subject subject;
    struct value values[2];
    bool decimal_comma;
};

static bool bind_name(struct binder *binder, struct text name, struct binding *binding,
                      struct error *error)
{
    enum side side = text_equal(name, TEXT("b")) ? RIGHT : LEFT;

    (void)binder;
    *binding = (struct binding){(int)side, 1U << side};
    return name.size == 1 || fail(error, "no field %s", quote(name).string);
}

static struct value get_field(struct subject *subject, int index, bool *decimal_comma)
{
    struct pair *pair = (struct pair *)subject;

    *decimal_comma = index == RIGHT && pair->decimal_comma;
    return pair->values[index];
}

static bool get_input(struct subject *subject, int index, int64_t *time, uint64_t *line)
{
    (void)subject;
    *time = index == LEFT ? TIME_MAX - 1 : -1;
    *line = 1;
    return true;
}

static bool seek(struct subject *subject, size_t member)
{
    (void)subject;
    return member < 2;
}

static void require_same_digests(const struct expr *expr, struct evaluator *evaluator,
                                 struct pair *pair)
{
    struct buffer digests[2] = {0};

    for (enum side side = LEFT; side <= RIGHT; side++)
        REQUIRE(expr_add_digest(expr, side, evaluator, &pair->subject, &digests[side]));
    require_same(buffer_text(&digests[LEFT]), buffer_text(&digests[RIGHT]));
    buffer_free(&digests[LEFT]);
    buffer_free(&digests[RIGHT]);
}

static void evaluate(const struct expr *expr, struct pair *pair)
{
    struct evaluator *evaluator = evaluator_new(shared_budget());
    struct error error = {0};
    struct value value = NULL_VALUE;

    require_explained(expr_value(expr, evaluator, &pair->subject, &value, &error), &error);
    REQUIRE(text_valid_prefix(value_text(value)) == value.size);

    bool holds = expr_holds(expr, evaluator, &pair->subject, &error);
    if (value.type == VALUE_BOOLEAN || value_is_null(value))
        REQUIRE(holds == text_equal(value_text(value), TEXT("true")));
    if (holds)
        require_same_digests(expr, evaluator, pair);
    error_clear(&error);
    evaluator_free(evaluator);
}

/* The scanners let only UTF-8 through. */
static struct value take_value(struct text *input)
{
    struct text line = take_line(input);

    line.size = text_valid_prefix(line);
    return value_of(line.size ? VALUE_TEXT : VALUE_NULL, padded_copy(line, '1'));
}

static void compile_as_list(struct text source, struct binder *binder)
{
    struct error error = {0};
    size_t count = 0;
    struct expr_item *items = expr_compile_list(source, binder, &count, &error);

    require_explained(items, &error);
    for (size_t i = 0; items && i < count; i++) {
        expr_free(items[i].expr);
        free(items[i].name);
    }
    free(items);
}

void fuzz(struct text input)
{
    struct binder binder = {bind_name, bind_name, true};
    struct pair pair = {.subject = {get_field, get_input, seek}};
    struct text source = take_line(&input);
    struct error error = {0};
    struct expr *expr = expr_compile(source, &binder, &error);

    require_explained(expr, &error);
    compile_as_list(source, &binder);
    if (!expr)
        return;
    pair.values[LEFT] = take_value(&input);
    pair.values[RIGHT] = take_value(&input);
    pair.decimal_comma = input.size;
    evaluate(expr, &pair);
    padded_free(value_text(pair.values[LEFT]));
    padded_free(value_text(pair.values[RIGHT]));
    expr_free(expr);
}
