#include "expr/evaluator.h"

#include <stdlib.h>

#include "base/memory.h"
#include "record/key.h"

/* Compiled patterns are kept by hash, in sets of a few with the newest first. */
enum { PATTERN_SETS = 512, SET_SIZE = 8, PATTERN_COUNT = PATTERN_SETS * SET_SIZE };

struct pattern {
    struct buffer source;
    struct regex *regex;
};

struct evaluator *evaluator_new(struct budget *budget)
{
    struct evaluator *evaluator = xcalloc(1, sizeof *evaluator);

    evaluator->arena.budget = budget;
    return evaluator;
}

static void forget_pattern(struct pattern *pattern)
{
    buffer_free(&pattern->source);
    regex_free(pattern->regex);
}

void evaluator_free(struct evaluator *evaluator)
{
    if (!evaluator)
        return;
    for (size_t i = 0; evaluator->patterns && i < PATTERN_COUNT; i++)
        forget_pattern(&evaluator->patterns[i]);
    free(evaluator->patterns);
    matcher_free(evaluator->matcher);
    buffer_free(&evaluator->scratch);
    arena_clear(&evaluator->arena);
    free(evaluator);
}

void evaluator_reset(struct evaluator *evaluator)
{
    if (evaluator->arena.pieces)
        arena_rewind(&evaluator->arena);
}

struct text evaluator_keep_scratch(struct evaluator *evaluator)
{
    struct text text = buffer_text(&evaluator->scratch);
    char *kept = arena_take(&evaluator->arena, round_up(text.size + 1, 8));

    evaluator->scratch.size = 0;
    return (struct text){memcpy(kept, text.data, text.size), text.size};
}

struct matcher *evaluator_matcher(struct evaluator *evaluator)
{
    if (!evaluator->matcher)
        evaluator->matcher = matcher_new();
    return evaluator->matcher;
}

const struct regex *evaluator_regex(struct evaluator *evaluator, struct text pattern,
                                    struct error *error)
{
    if (!evaluator->patterns)
        evaluator->patterns = xcalloc(PATTERN_COUNT, sizeof *evaluator->patterns);

    size_t hash = XXH3_64bits(pattern.data, pattern.size);
    struct pattern *set = evaluator->patterns + hash % PATTERN_SETS * SET_SIZE;
    for (size_t i = 0; i < SET_SIZE && set[i].regex; i++)
        if (text_equal(buffer_text(&set[i].source), pattern))
            return set[i].regex;

    struct regex *regex = regex_compile(pattern, error);
    if (regex) {
        forget_pattern(&set[SET_SIZE - 1]);
        memmove(set + 1, set, (SET_SIZE - 1) * sizeof *set);
        *set = (struct pattern){.regex = regex};
        buffer_add_text(&set->source, pattern);
    }
    return regex;
}
