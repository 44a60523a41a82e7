/* What one thread needs to evaluate expressions. A subject may use the same evaluator to compute a
 * field, so `scratch` is never held while an operand is evaluated. */
#ifndef TJOIN_EXPR_EVALUATOR_H
#define TJOIN_EXPR_EVALUATOR_H

#include "base/arena.h"
#include "base/regex.h"
#include "expr/expr.h"

struct evaluator {
    struct arena arena;       /* the text of computed values */
    struct buffer scratch;    /* text on its way there */
    struct matcher *matcher;  /* NULL until a regex is used */
    struct pattern *patterns; /* likewise */
};

/* Moves the scratch text to the arena. */
struct text evaluator_keep_scratch(struct evaluator *evaluator);

struct matcher *evaluator_matcher(struct evaluator *evaluator);

/* For a pattern that comes from the data. The regex is good until the next call. */
const struct regex *evaluator_regex(struct evaluator *evaluator, struct text pattern,
                                    struct error *error);

#endif
