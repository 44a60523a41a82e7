/* A run's figures at one moment. */
#ifndef TJOIN_OUTPUT_REPORT_H
#define TJOIN_OUTPUT_REPORT_H

#include "record/counts.h"
#include "record/origin.h"

struct report {
    uint64_t rows;
    int64_t elapsed;
    size_t peak_state_bytes; /* as seen between batches, so it varies as timings do */
    size_t side_count;
    struct {
        const char *name;
        struct counts counts;
        size_t state_bytes;
    } sides[2 * MAX_INPUTS];
};

uint64_t report_total(const struct report *report, enum count kind);

/* As --stats writes it. */
void report_add_json(const struct report *report, struct buffer *out);

/* As --metrics writes it. */
void report_add_metrics(const struct report *report, struct buffer *out);

void json_add_seconds(struct buffer *out, int64_t duration);

#endif
