#include "base/regex.h"

#include <pcre2.h>
#include <stdlib.h>

#include "base/memory.h"

enum { FIRST_STACK = 32 * 1024, LARGEST_STACK = 16 * 1024 * 1024 };
enum { LARGEST_HEAP_KIB = 256 * 1024 }; /* of the interpreter, whose default is 20 GB */

struct regex {
    pcre2_code *code;
    /* For text that is not UTF-8. It is interpreted, since the machine code that PCRE2 10.42 makes
     * for this option finds no \D, \S or \W beyond ASCII. */
    pcre2_code *lenient;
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

static pcre2_code *compile(struct text pattern, uint32_t options, struct error *error)
{
    int status;
    PCRE2_SIZE offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)pattern.data, pattern.size,
                      options | PCRE2_UTF | PCRE2_NEVER_BACKSLASH_C, &status, &offset, NULL);

    if (!code)
        fail(error, "%s is not a regular expression: %s", quote(pattern).string,
             cause_of(status).string);
    return code;
}

struct regex *regex_compile(struct text pattern, struct error *error)
{
    struct regex *regex = xmalloc(sizeof *regex);

    *regex = (struct regex){.code = compile(pattern, 0, error),
                            .lenient = compile(pattern, PCRE2_MATCH_INVALID_UTF, error),
                            .pattern = quote(pattern)};
    if (!regex->code || !regex->lenient) {
        regex_free(regex);
        return NULL;
    }
    pcre2_jit_compile(regex->code, PCRE2_JIT_COMPLETE); /* where this fails, PCRE2 interprets */
    pcre2_pattern_info(regex->code, PCRE2_INFO_CAPTURECOUNT, &regex->group_count);
    return regex;
}

void regex_free(struct regex *regex)
{
    if (!regex)
        return;
    pcre2_code_free(regex->code);
    pcre2_code_free(regex->lenient);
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
    pcre2_set_heap_limit(matcher->context, LARGEST_HEAP_KIB);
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

    bool is_valid = text_valid_prefix(text) == text.size;
    int status =
        pcre2_match(is_valid ? regex->code : regex->lenient, (PCRE2_SPTR)text.data, text.size, 0,
                    is_valid ? PCRE2_NO_UTF_CHECK : 0, matcher->data, matcher->context);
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
