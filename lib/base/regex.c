#include "base/regex.h"

#include <pcre2.h>
#include <stdlib.h>

#include "base/memory.h"

enum { FIRST_STACK = 32 * 1024, LARGEST_STACK = 16 * 1024 * 1024 };

struct regex {
    pcre2_code *code;
    uint32_t group_count;
    struct quoted pattern;
};

struct matcher {
    pcre2_match_data *data;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
};

struct cause {
    PCRE2_UCHAR string[128];
};

static struct cause cause_of(int status)
{
    struct cause cause;

    pcre2_get_error_message(status, cause.string, sizeof cause.string);
    return cause;
}

struct regex *regex_compile(struct text pattern, struct error *error)
{
    const uint32_t options = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_NEVER_BACKSLASH_C;
    int status;
    PCRE2_SIZE offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)pattern.data, pattern.size, options, &status, &offset, NULL);

    if (!code) {
        fail(error, "%s is not a regular expression: %s", quote(pattern).string,
             cause_of(status).string);
        return NULL;
    }
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE); /* where this fails, PCRE2 interprets */

    struct regex *regex = xmalloc(sizeof *regex);
    *regex = (struct regex){.code = code, .pattern = quote(pattern)};
    pcre2_pattern_info(code, PCRE2_INFO_CAPTURECOUNT, &regex->group_count);
    return regex;
}

void regex_free(struct regex *regex)
{
    if (regex)
        pcre2_code_free(regex->code);
    free(regex);
}

size_t regex_group_count(const struct regex *regex)
{
    return regex->group_count;
}

struct matcher *matcher_new(void)
{
    struct matcher *matcher = xmalloc(sizeof *matcher);

    matcher->data = allocated(pcre2_match_data_create(1, NULL));
    matcher->context = allocated(pcre2_match_context_create(NULL));
    matcher->stack = pcre2_jit_stack_create(FIRST_STACK, LARGEST_STACK, NULL);
    pcre2_jit_stack_assign(matcher->context, NULL, matcher->stack);
    return matcher;
}

void matcher_free(struct matcher *matcher)
{
    if (!matcher)
        return;
    pcre2_match_data_free(matcher->data);
    pcre2_match_context_free(matcher->context);
    pcre2_jit_stack_free(matcher->stack);
    free(matcher);
}

enum match regex_match(const struct regex *regex, struct matcher *matcher, struct text text,
                       struct error *error)
{
    if (pcre2_get_ovector_count(matcher->data) <= regex->group_count) {
        pcre2_match_data_free(matcher->data);
        matcher->data = allocated(pcre2_match_data_create_from_pattern(regex->code, NULL));
    }

    int status = pcre2_match(regex->code, (PCRE2_SPTR)text.data, text.size, 0, 0, matcher->data,
                             matcher->context);
    if (status >= 0)
        return MATCH_FOUND;
    if (status == PCRE2_ERROR_NOMATCH)
        return MATCH_NONE;
    fail(error, "the regular expression %s gave up on %s: %s; make it backtrack less",
         regex->pattern.string, quote(text).string, cause_of(status).string);
    return MATCH_FAILED;
}

bool matcher_group(const struct matcher *matcher, struct text text, size_t group,
                   struct text *taken)
{
    const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(matcher->data) + 2 * group;

    if (bounds[0] == PCRE2_UNSET || bounds[0] > bounds[1])
        return false;
    *taken = text_between(text.data + bounds[0], text.data + bounds[1]);
    return true;
}
