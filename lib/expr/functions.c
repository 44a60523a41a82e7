#include "expr/functions.h"

#include "base/memory.h"
#include "expr/characters.h"
#include "expr/evaluator.h"

/* Nested calls of replace() could otherwise grow a text beyond any memory. */
enum { LONGEST_TEXT_MIB = 256 };

static struct text text_argument(struct call *call, size_t index)
{
    return datum_text(&call->arguments[index], &call->evaluator->arena);
}

/* Leaves `integer` as it is if the argument was not given. */
static bool integer_argument(struct call *call, size_t index, int64_t *integer)
{
    return index >= call->node->count ||
           datum_need_integer(&call->arguments[index], integer, call->error);
}

static bool scratch_is_too_long(const struct call *call)
{
    return call->evaluator->scratch.size > (size_t)LONGEST_TEXT_MIB << 20;
}

static bool return_scratch(struct call *call)
{
    if (!scratch_is_too_long(call))
        return datum_rewrite(call->arguments, evaluator_keep_scratch(call->evaluator));
    buffer_free(&call->evaluator->scratch);
    return fail(call->error, "%s makes a text of over %d MiB", call->node->function->name,
                LONGEST_TEXT_MIB);
}

static bool return_truth(struct call *call, bool truth)
{
    return datum_set_truth(call->arguments, truth ? IS_TRUE : IS_FALSE);
}

static bool apply_plus(struct call *call)
{
    return datum_need_number(call->arguments, call->error) && datum_keep_number(call->arguments);
}

static bool apply_minus(struct call *call)
{
    if (!apply_plus(call))
        return false;
    call->arguments->number.coefficient *= -1;
    return true;
}

static bool apply_abs(struct call *call)
{
    return apply_plus(call) && (call->arguments->number.coefficient >= 0 || apply_minus(call));
}

static bool apply_number(struct call *call)
{
    if (!apply_plus(call))
        return false;
    decimal_trim(&call->arguments->number);
    return true;
}

static bool apply_round(struct call *call)
{
    int64_t places = 0;

    if (!apply_plus(call) || !integer_argument(call, 1, &places))
        return false;

    struct decimal rounded = call->arguments->number;
    if (!decimal_round(&rounded, places))
        return fail(call->error, "%s rounded to %lld places needs more than %d digits",
                    datum_describe(call->arguments).string, (long long)places, DECIMAL_DIGITS);
    call->arguments->number = rounded;
    return true;
}

static bool apply_lower(struct call *call)
{
    characters_add_in_case(&call->evaluator->scratch, text_argument(call, 0), false);
    return return_scratch(call);
}

static bool apply_upper(struct call *call)
{
    characters_add_in_case(&call->evaluator->scratch, text_argument(call, 0), true);
    return return_scratch(call);
}

static bool apply_trim(struct call *call)
{
    return datum_rewrite(call->arguments, text_trim(text_argument(call, 0)));
}

static bool apply_length(struct call *call)
{
    return datum_set_integer(call->arguments, characters_count(text_argument(call, 0)));
}

/* The first character is 1 and the last is -1. Places outside the text count, but hold nothing. */
static bool apply_substr(struct call *call)
{
    struct text text = text_argument(call, 0);
    int64_t start = 1, length = UINT32_MAX;

    if (!integer_argument(call, 1, &start) || !integer_argument(call, 2, &length))
        return false;
    if (length < 0)
        return fail(call->error, "the length %s in substr is negative",
                    datum_describe(&call->arguments[2]).string);

    int64_t skipped = start < 0 ? (int64_t)characters_count(text) + start : start - 1;
    text = characters_after(text, skipped);

    struct text rest = characters_after(text, length + MIN(skipped, 0));
    return datum_rewrite(call->arguments, text_between(text.data, rest.data));
}

static bool apply_replace(struct call *call)
{
    struct text text = text_argument(call, 0);
    struct text old = text_argument(call, 1), new = text_argument(call, 2);
    struct buffer *out = &call->evaluator->scratch;
    const char *found;

    while (old.size && !scratch_is_too_long(call) &&
           (found = memmem(text.data, text.size, old.data, old.size))) {
        buffer_add_text(out, text_between(text.data, found));
        buffer_add_text(out, new);
        text = text_between(found + old.size, text_end(text));
    }
    buffer_add_text(out, text);
    return return_scratch(call);
}

static bool apply_concatenate(struct call *call)
{
    struct datum *a = &call->arguments[0], *b = &call->arguments[1];

    buffer_add_text(&call->evaluator->scratch, text_argument(call, 0));
    buffer_add_text(&call->evaluator->scratch, text_argument(call, 1));
    a->decimal_comma |= b->decimal_comma;
    if (!a->origin)
        a->origin = b->origin;
    return return_scratch(call);
}

static bool apply_like(struct call *call)
{
    struct text escape = call->node->count > 2 ? text_argument(call, 2) : TEXT("");

    if (characters_after(escape, 1).size)
        return fail(call->error, "the escape %s is more than one character", quote(escape).string);
    return return_truth(call,
                        characters_like(text_argument(call, 0), text_argument(call, 1), escape));
}

static enum match search(struct call *call, int64_t group)
{
    const struct regex *regex = call->node->regex;

    if (!regex && !(regex = evaluator_regex(call->evaluator, text_argument(call, 1), call->error)))
        return MATCH_FAILED;
    if (group < 0 || (size_t)group > regex_group_count(regex)) {
        fail(call->error, "the regular expression %s has no group %lld",
             quote(text_argument(call, 1)).string, (long long)group);
        return MATCH_FAILED;
    }
    return regex_match(regex, evaluator_matcher(call->evaluator), text_argument(call, 0),
                       call->error);
}

static bool apply_regexp_matches(struct call *call)
{
    enum match match = search(call, 0);

    return match != MATCH_FAILED && return_truth(call, match == MATCH_FOUND);
}

static bool apply_regexp_extract(struct call *call)
{
    int64_t group = 0;
    struct text taken;

    if (!integer_argument(call, 2, &group))
        return false;

    enum match match = search(call, group);
    if (match == MATCH_FOUND &&
        matcher_group(call->evaluator->matcher, text_argument(call, 0), (size_t)group, &taken))
        return datum_rewrite(call->arguments, taken);
    return match != MATCH_FAILED && datum_set_null(call->arguments);
}

const struct function operator_concatenate = {"||", 2, 2, apply_concatenate, NODE_CALL, false};
const struct function operator_like = {"like", 2, 3, apply_like, NODE_CALL, false};
const struct function operator_minus = {"-", 1, 1, apply_minus, NODE_CALL, false};
const struct function operator_plus = {"+", 1, 1, apply_plus, NODE_CALL, false};

static const struct function functions[] = {
    {"abs", 1, 1, apply_abs, NODE_CALL, false},
    {"coalesce", 1, SIZE_MAX, NULL, NODE_COALESCE, false},
    {"count", 0, 1, NULL, NODE_COUNT, false},
    {"length", 1, 1, apply_length, NODE_CALL, false},
    {"line", 1, 1, NULL, NODE_LINE, false},
    {"lower", 1, 1, apply_lower, NODE_CALL, false},
    {"number", 1, 1, apply_number, NODE_CALL, false},
    {"regexp_extract", 2, 3, apply_regexp_extract, NODE_CALL, true},
    {"regexp_matches", 2, 2, apply_regexp_matches, NODE_CALL, true},
    {"replace", 3, 3, apply_replace, NODE_CALL, false},
    {"round", 1, 2, apply_round, NODE_CALL, false},
    {"substr", 2, 3, apply_substr, NODE_CALL, false},
    {"sum", 1, 1, NULL, NODE_SUM, false},
    {"time_ms", 1, 1, NULL, NODE_TIME, false},
    {"trim", 1, 1, apply_trim, NODE_CALL, false},
    {"upper", 1, 1, apply_upper, NODE_CALL, false},
};

const struct function *function_named(struct text name)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (text_alike(name, text_of(functions[i].name)))
            return &functions[i];
    return NULL;
}

void functions_list(struct buffer *out)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        buffer_printf(out, "%s%s", i ? ", " : "", functions[i].name);
}
