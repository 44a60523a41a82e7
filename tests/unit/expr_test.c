/* Expressions: tables of sources and outcomes over a toy subject, and properties of random values.
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "expr/expr.h"
#include "support.h"
#include "value/instant.h"

/* Last, because its macro fail() would hide the declaration in base/error.h. */
#include <cmocka.h>

/* The fields are `a` on the left, `b` on the right, and `member`, which is 1.50, null and 2 over a
 * group. A field is NULL for a null, else its text after a tag: `#` for a JSON number, `?` for a
 * JSON boolean, `~` under --decimal-comma, or none. */
struct example {
    const char *source;
    const char *outcome; /* the value, NULL for a null, or `!` and words from the error */
    const char *a, *b;
};

struct toy {
    struct subject subject;
    const char *fields[2];
    size_t member;
};

enum { MEMBER = 2 };
enum { TIMED, FINELY_TIMED, TIMELESS, PADDED };

static struct value toy_field(struct subject *subject, int index, bool *decimal_comma)
{
    static const char *const members[] = {"1.50", NULL, "2"};
    struct toy *toy = (struct toy *)subject;
    const char *field = index == MEMBER ? members[toy->member] : toy->fields[index];

    if (!field)
        return NULL_VALUE;
    if (*field == '#' || *field == '?')
        return value_of(*field == '#' ? VALUE_NUMBER : VALUE_BOOLEAN, text_of(field + 1));
    *decimal_comma = *field == '~';
    return value_of(VALUE_TEXT, text_of(field + *decimal_comma));
}

static bool toy_input(struct subject *subject, int index, int64_t *time, uint64_t *line)
{
    static const int64_t times[] = {1798884000 * SECOND, -1500100, TIME_MIN, 0};

    (void)subject;
    *time = times[index];
    *line = 42;
    return index != PADDED;
}

static bool toy_seek(struct subject *subject, size_t member)
{
    ((struct toy *)subject)->member = member < 3 ? member : 0;
    return member < 3;
}

static struct toy toy_of(const char *a, const char *b)
{
    return (struct toy){{toy_field, toy_input, toy_seek}, {a, b}, 0};
}

static bool bind_among(const char *const *names, size_t count, struct text name,
                       struct binding *binding, struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        *binding = (struct binding){(int)i, i == RIGHT ? 1 << RIGHT : 1 << LEFT};
        if (text_equal(name, text_of(names[i])))
            return true;
    }
    return (fail)(error, "unknown %s", quote(name).string);
}

static bool bind_field(struct binder *binder, struct text name, struct binding *binding,
                       struct error *error)
{
    (void)binder;
    return bind_among((const char *[]){"a", "b", "member"}, 3, name, binding, error);
}

static bool bind_input(struct binder *binder, struct text name, struct binding *binding,
                       struct error *error)
{
    (void)binder;
    return bind_among((const char *[]){"left", "right", "table", "padded"}, 4, name, binding,
                      error);
}

static struct expr *compile(const char *source, struct error *error)
{
    return expr_compile(text_of(source), &(struct binder){bind_field, bind_input, true}, error);
}

static void check(struct evaluator *evaluator, struct example example)
{
    struct toy toy = toy_of(example.a, example.b);
    struct error error = {0};
    struct value value = NULL_VALUE;
    struct expr *expr = compile(example.source, &error);
    const char *outcome = example.outcome;
    bool right;

    evaluator_reset(evaluator);
    if (!expr || !expr_value(expr, evaluator, &toy.subject, &value, &error))
        right = outcome && *outcome == '!' && strstr(error.message, outcome + 1);
    else if (value_is_null(value))
        right = !outcome;
    else
        right = outcome && text_equal(value_text(value), text_of(outcome));
    if (!right)
        fail_msg("%s with %s and %s gave %s", quote(text_of(example.source)).string,
                 example.a ? example.a : "null", example.b ? example.b : "null",
                 failed(&error) ? error.message : quote(value_text(value)).string);
    error_clear(&error);
    expr_free(expr);
}

#define CHECK_ALL(state, examples) \
    for (size_t i = 0; i < COUNT_OF(examples); i++) \
    check(*(state), (examples)[i])

/* A row leaves out the fields that it does not use. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#define NINES "99999999999999999999999999999999999999"

static void arithmetic_is_exact(void **state)
{
    static const struct example examples[] = {
        {"0.1 + 0.2 = 0.3", "true"},
        {"10.50 + 1", "11.50"},
        {"1.5 * -1.5", "-2.25"},
        {"1 + 2 * 3 - -4 - (5 - 6)", "12"},
        {"1e3 + .5 + 25E-2", "1000.75"},
        {"10.00 / 4", "2.5"},
        {"100 / 0.001", "100000"},
        {"1 / 1073741824", "0.000000000931322574615478515625"},
        {"-2 / 3", "-0.6666666666666667"},
        {"1e20 / 3", "33333333333333333333.333333"},
        {"8e37 / 9e37", "0.8888888888888889"},
        {"-7.5 % 2", "-1.5"},
        {"round(2.5) || round(-2.5) || round(-0.4)", "3-30"},
        {"round(1.005, 2)", "1.01"},
        {"round(1.5, 3)", "1.500"},
        {"round(1250, -2)", "1300"},
        {"round(5, -99)", "0"},
        {"abs(a) + abs(2)", "3.10", "-1.10"},
        {"-a", "-7", "007"},
        {"a * a = 40000", "true", "200.000000000000000000"},
        {NINES " - 1 + 1", NINES},
        {NINES " > 0.1", "true"},
        {NINES " + 1", "!more than 38 digits"},
        {NINES " * " NINES, "!more than 38 digits"},
        {NINES " / 0.1", "!more than 38 digits"},
        {"round(" NINES ", -1)", "!more than 38 digits"},
        {"1e-20 * 1e-20", "!more than 38 digits"},
        {"a + 0", "!more than the 38 digits", "1e38"},
        {"1 / a", "!division by zero: '1' / '0.0' from 'a'", "0.0"},
        {"1 % 0", "!division by zero"},
        {"round(1, 0.5)", "!'0.5' is not a whole number"},
    };

    CHECK_ALL(state, examples);
}

static void numbers_are_read_as_people_write_them(void **state)
{
    static const struct example examples[] = {
        {"number(a)", "1000", "1,000.00"},
        {"number(a)", "3441.7", "3'441.70"},
        {"number(a)", "12000", "12e3"},
        {"number(a)", "0", "-0.00"},
        {"number(a)", "5", " +5 "},
        {"number(a)", "-1234.5", "~-1.234,50"},
        {"number(replace(a, '€', ''))", "12.99", "~12,99 €"},
        {"number(a)", "!use --decimal-comma", "-12,99"},
        {"number(a)", "!use --decimal-comma", "0,125"},
        {"number(a)", "!use --decimal-comma", "1234,567"},
        {"number(a)", "!under --decimal-comma", "~12.99"},
        {"number(a)", "!not a number", "1,000'000"},
        {"number(a)", "!not a number", "1e"},
        {"number(a)", "!not a number", "-."},
        {"number(a)", "!not a number", ""},
        {"a + 1", "!'abc' from 'a' is not a number", "abc"},
        {"a + 1", "!not a number", "?true"},
        {"coalesce(a, b)", "007", NULL, "007"},
        {"case when true then a end", "1,000.10", "1,000.10"},
    };

    CHECK_ALL(state, examples);
}

static void what_a_field_meets_decides_how_it_compares(void **state)
{
    static const struct example examples[] = {
        {"a = b", "true", "10.50", "10.5"},
        {"a = b", "true", "1,000.00", "#1e3"},
        {"a = b", "true", "#12e3", "12000"},
        {"a = b", "true", "1.2e4", "12000"},
        {"a = b", "true", "~-12,99", "-12.99"},
        {"a = b", "false", "~1.000", "1.000"},
        {"a = b", "false", "007", "7"},
        {"a = b", "false", "007", "#7"},
        {"a = b", "false", "12e3", "12000"},
        {"a = b", "false", "12345678901234567890", "12345678901234567891"},
        {"a < b", "true", NINES "9", "1" NINES "0"},
        {"a < b", "true", "9", "10"},
        {"a < b", "true", "-1,000", "-999"},
        {"a < b", "true", "10", "9x"},
        {"a = b", "!use --decimal-comma", "-12,99", "-12.99"},
        {"a = b", "!under --decimal-comma", "#1.5", "~1.50"},
        {"a = b", "false", "-12,99", "abc"},
        {"a = 7", "true", "007"},
        {"a = b + 0", "true", "12e3", "12000"},
        {"a < 0.05 and a > 0", "true", "#1e-300"},
        {"a = 7", "!not a number", "seven"},
        {"a < 0", "!use --decimal-comma", "-12,99"},
        {"a = '10.5'", "false", "10.50"},
        {"a = '7'", "true", "#7"},
        {"'7.0' = 7", "true"},
        {"a != 'x' and a <> 'xyz' and a >= 'xy' and a <= 'xy'", "true", "xy"},
        {"a = true", "true", "TRUE"},
        {"a and not b", "true", "?true", "false"},
        {"not a", "!'yes' from 'a' is neither true nor false", "yes"},
        {"not 1", "!neither true nor false"},
    };

    CHECK_ALL(state, examples);
}

static void null_logic_is_sqls(void **state)
{
    static const struct example examples[] = {
        {"a = a", NULL},
        {"a + 1", NULL},
        {"'x' || a", NULL},
        {"not a", NULL},
        {"a and true", NULL},
        {"a and false", "false"},
        {"a or true", "true"},
        {"false or a", NULL},
        {"a IS NULL And b is Not null", "true", NULL, ""},
        {"not 1 = 2 or false and false", "true"},
        {"a in (1, null, 2.0)", "true", "2"},
        {"a not in (1, null)", NULL, "2"},
        {"a not in ('x', 'y')", "true", "2"},
        {"a between 1 and 2 and a not between 3 and 4", "true", "2"},
        {"3 between null and 2", "false"},
        {"1 between null and 2", NULL},
        {"case when a then 1 when b > 1 then 2 else 3 end", "2", NULL, "5"},
        {"case a when 1 then 'x' when 2 then 'y' end", "y", "2.0"},
        {"case a when null then 1 end", NULL},
        {"a <> 0 and 1 / a > 1", "false", "0"},
        {"coalesce(null, 1, 1 / 0)", "1"},
        {"null or 1 / 0 = 1", "!division by zero"},
    };

    CHECK_ALL(state, examples);
}

static void text_is_unicode(void **state)
{
    static const struct example examples[] = {
        {"'it''s ' || 1.50 || true", "it's 1.50true"},
        {"UPPER(a) || lower('ÀZ@[')", "ÉZ{\xffàz@[", "éz{\xff"},
        {"length(a)", "4", "é日\xffx"},
        {"trim('  a b ')", "a b"},
        {"substr('héllo', 2, 3)", "éll"},
        {"substr('héllo', -4)", "éllo"},
        {"substr('héllo', 0, 2)", "h"},
        {"substr('héllo', 1e30)", ""},
        {"substr('x', 1, -1)", "!negative"},
        {"replace('aaa', 'aa', 'b') || replace('c', '', 'd')", "bac"},
        {"a like 'h_l%o' and a not like 'H%' and a like '%%l_'", "true", "héllo"},
        {"'' like '%' and '' not like '_' and 'ab' not like 'a'", "true"},
        {"'5%' like '5!%' escape '!' and '5x' not like '5!%' escape '!'", "true"},
        {"a like '%9%9%9%9%9%9%9%9%9%9%9%9%9%9%9%9%9%9%9%9%x'", "false", NINES NINES},
        {"regexp_matches(a, '(?i)^É.$')", "true", "é日"},
        {"regexp_matches(a, '^\\D\\S\\W$')", "true", "é日€"},
        {"regexp_extract(a, '\\S+')", "café", "café noir"},
        {"regexp_matches(a, 'b')", "true",
         "\xff"
         "b"},
        {"regexp_matches(a, b)", "false", "abc", "^b"},
        {"regexp_extract(a, '\\d+')", "42", "INV-42"},
        {"regexp_extract(a, b, 2)", "42", "INV-42", "(\\w+)-(\\d+)"},
        {"regexp_extract('a', 'b')", NULL},
        {"regexp_extract('a', 'a|(b)', 1)", NULL},
        {"regexp_extract('a', 'a', 1)", "!no group 1"},
        {"regexp_matches(a, '(')", "!column 1: '(' is not a regular expression"},
        {"regexp_matches(a, b)", "!not a regular expression", "a", "["},
        {"regexp_matches(a, '^(9+)+$')", "!gave up", NINES "x"},
    };

    CHECK_ALL(state, examples);
}

static void inputs_and_groups_have_functions(void **state)
{
    static const struct example examples[] = {
        {"time_ms(left)", "1798884000000"},
        {"time_ms(right)", "-1.5001"},
        {"time_ms(table)", NULL},
        {"line(table)", "42"},
        {"line(padded)", NULL},
        {"sum(member * 2) + member", "8.50"},
        {"count() || count(*) || count(member) || count(a)", "3320"},
        {"sum(a)", NULL},
        {"sum(count())", "!inside"},
    };
    struct error error = {0};

    CHECK_ALL(state, examples);
    assert_null(expr_compile(TEXT("sum(a)"), &(struct binder){bind_field, NULL, false}, &error));
    assert_non_null(strstr(error.message, "--many"));
    error_clear(&error);
}

static void errors_point_at_the_column(void **state)
{
    static const struct example examples[] = {
        {"'日' =\tc", "!column 7: unknown 'c'\n  '日' =\\x09c\n            ^"},
        {"left.\"unit \"\"price\"", "!unknown 'left.unit \"price'"},
        {"größe_1.b.0", "!unknown 'größe_1.b.0'"},
        {"\"and\"", "!unknown 'and'"},
        {"", "!column 1: expected a value, but found the end"},
        {"a and or b", "!column 7: expected a value, but found 'or'"},
        {"a b", "!column 3: expected an operator"},
        {"(a", "!column 3: expected ')'"},
        {"a = 'caf\xe9'", "!column 9: this byte is not UTF-8"},
        {"a = 'x", "!column 5: this quote is never closed"},
        {"a > 15m", "!column 5: '15m' is not a number"},
        {"1 < a < 3", "!column 7: comparisons can't be chained"},
        {"a not 1", "!expected 'in', 'between' or 'like'"},
        {"case when a then 1", "!expected 'end'"},
        {"sqrt(a)", "!no function 'sqrt'"},
        {"substr(a, 1, 2, 3)", "!substr takes at most 3 arguments, not 4"},
        {"abs()", "!abs takes 1 argument, not 0"},
        {"line(1)", "!the name of an input"},
        {"line(a)", "!column 6: unknown 'a'"},
        {NINES "9", "!more than 38 digits"},
    };

    CHECK_ALL(state, examples);
}

static void check_repeated(struct evaluator *evaluator, const char *const parts[5], int count,
                           const char *outcome)
{
    struct buffer source = {0};

    for (int part = 0; part < 5; part++)
        for (int i = 0; i < (part % 2 ? count : 1); i++)
            buffer_add_text(&source, text_of(parts[part]));
    check(evaluator, (struct example){buffer_string(&source), outcome, "1"});
    buffer_free(&source);
}

static void depth_is_limited_but_lists_are_not(void **state)
{
    static const char *const shapes[][5] = {
        {"", "(", "a", ")", ""},   {"", "abs(", "a", ")", ""},
        {"", "-", "a", "", ""},    {"", "", "a", "*a", ""},
        {"", "a*(", "a", ")", ""}, {"", "case when true then ", "a", " end", ""},
    };

    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        check_repeated(*state, shapes[i], EXPR_MAX_DEPTH, "1");
        check_repeated(*state, shapes[i], EXPR_MAX_DEPTH + 1, "!over 200 deep");
        check_repeated(*state, shapes[i], 100000, "!over 200 deep");
    }
    check_repeated(*state, (const char *[]){"a in (", "0,", "1", "", ")"}, 20000, "true");
}

static void lists_name_their_items(void **state)
{
    static const char *const names[] = {"a", "round(b, 2)", "x y", "right", ""};
    struct binder binder = {bind_field, bind_input, false};
    struct error error = {0};
    size_t count;
    struct expr_item *items = expr_compile_list(
        TEXT("\"a\", round(b, 2) , b AS \"x y\", right.*, *"), &binder, &count, &error);

    (void)state;
    assert_int_equal(count, COUNT_OF(names));
    assert_int_equal(expr_as_field(items[1].expr), -1);
    assert_int_equal(expr_as_field(items[2].expr), RIGHT);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_string_equal(items[i].name, names[i]);
        assert_int_equal(items[i].has_alias, i == 2);
        assert_int_equal(!items[i].expr, i > 2);
        expr_free(items[i].expr);
        free(items[i].name);
    }
    free(items);
    assert_null(expr_compile_list(TEXT("a, b as"), &binder, &count, &error));
    assert_non_null(strstr(error.message, "column 8: expected a name"));
    error_clear(&error);
}

static bool digests_agree(const struct expr *expr, struct evaluator *evaluator, struct toy *toy)
{
    struct buffer left = {0}, right = {0};
    bool agree = expr_add_digest(expr, LEFT, evaluator, &toy->subject, &left) &&
                 expr_add_digest(expr, RIGHT, evaluator, &toy->subject, &right) &&
                 text_equal(buffer_text(&left), buffer_text(&right));

    buffer_free(&left);
    buffer_free(&right);
    return agree;
}

static void digests_tell_pairs_apart(void **state)
{
    static const struct example examples[] = {
        {"a = b", "differ", "10", "100"},
        {"a = b", "differ", "1", "-1"},
        {"a = b", "differ", "x", "y"},
        {"a = b", "differ", NULL, NULL},
        {"a + 0 = b", "differ", "x", "x"},
        {"a > 0 and b = a + 1", "differ", "1", "1"},
        {"a = b", "agree", "-12,99", "-12.99"}, /* so that the error is met */
        {"a = b or a < b", "agree", "1", "2"},
        {"a <= b and a = 1 and a + b = b", "agree", "1", "2"},
        {"sum(a) = b", "agree", "1", "2"},
    };

    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        struct toy toy = toy_of(examples[i].a, examples[i].b);
        struct expr *expr = compile(examples[i].source, &(struct error){0});

        assert_string_equal(digests_agree(expr, *state, &toy) ? "agree" : "differ",
                            examples[i].outcome);
        expr_free(expr);
    }
}

#define PICK(seed, ...) \
    ((const char *[]){__VA_ARGS__})[random_below(seed, COUNT_OF(((const char *[]){__VA_ARGS__})))]

static char *random_field(uint64_t *seed)
{
    if (random_below(seed, 8) == 0)
        return xstrdup(PICK(seed, "?true", "true", "TRUE", "x", "X", "", "#1e3", "#1.0", "#-0"));

    const char *tag = PICK(seed, "", "~");
    const char *sign = PICK(seed, "", "", "-", "+", " ");
    const char *whole = PICK(seed, "0", "1", "1", "01", "10", "1000", "1'000");
    return xprintf("%s%s%s%s", tag, sign, whole,
                   PICK(seed, "", "", ".000", ",000", ".5", ",5", ".500", "e3", "e-3"));
}

static void a_pair_that_holds_has_one_digest(void **state)
{
    static const char *const sources[] = {"a = b",
                                          "b = a + 0",
                                          "trim(a) = b",
                                          "lower(a) = lower(b)",
                                          "(a is not null) = b",
                                          "a = b and abs(b) = abs(a)",
                                          "number(a) || '' = b",
                                          "a * 1000 = b"};
    uint64_t seed = 1;

    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        struct expr *expr = compile(sources[i], &(struct error){0});
        int held = 0;

        for (int round = 0; round < 20000; round++) {
            char *a = random_field(&seed), *b = random_field(&seed);
            struct toy toy = toy_of(a, b);
            struct error error = {0};

            evaluator_reset(*state);
            if (expr_holds(expr, *state, &toy.subject, &error)) {
                held++;
                if (!digests_agree(expr, *state, &toy))
                    fail_msg("%s with %s and %s", sources[i], a, b);
            }
            error_clear(&error);
            free(a);
            free(b);
        }
        assert_true(held > 50);
        expr_free(expr);
    }
}

static struct budget *budget;

static int set_up(void **state)
{
    budget = budget_new(SIZE_MAX);
    *state = evaluator_new(budget);
    return 0;
}

static int tear_down(void **state)
{
    evaluator_free(*state);
    budget_free(budget);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_is_exact),
        cmocka_unit_test(numbers_are_read_as_people_write_them),
        cmocka_unit_test(what_a_field_meets_decides_how_it_compares),
        cmocka_unit_test(null_logic_is_sqls),
        cmocka_unit_test(text_is_unicode),
        cmocka_unit_test(inputs_and_groups_have_functions),
        cmocka_unit_test(errors_point_at_the_column),
        cmocka_unit_test(depth_is_limited_but_lists_are_not),
        cmocka_unit_test(lists_name_their_items),
        cmocka_unit_test(digests_tell_pairs_apart),
        cmocka_unit_test(a_pair_that_holds_has_one_digest),
    };

    return cmocka_run_group_tests(tests, set_up, tear_down);
}
