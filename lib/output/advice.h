/* What `inspect` concludes from its findings, and its report in both forms. */
#ifndef TJOIN_OUTPUT_ADVICE_H
#define TJOIN_OUTPUT_ADVICE_H

#include "join/findings.h"

/* The parts of the user's command, quoted for a shell, that a suggested one repeats. */
struct echo {
    const char *options;
    const char *operands;
};

struct advice {
    struct names notes; /* why records would not match */
    struct buffer command;
};

struct advice advice_from(const struct findings *findings, struct echo echo);
void advice_free(struct advice *advice);

int64_t suggested_delay(const struct side_findings *side);
const char *findings_format(const struct side_findings *side);
const struct dialect *findings_dialect(const struct side_findings *side);

/* Adds why a traced record did or did not match. */
void add_verdict(struct buffer *out, const struct findings *findings, const struct traced *traced);

void inspection_add_text(struct buffer *out, const struct findings *findings, struct echo echo);
void inspection_add_json(struct buffer *out, const struct findings *findings, struct echo echo);

#endif
