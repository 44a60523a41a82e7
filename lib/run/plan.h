/* What to do, as the command line said it. Read-only; its strings outlive the run. */
#ifndef TJOIN_RUN_PLAN_H
#define TJOIN_RUN_PLAN_H

#include "join/mode.h"
#include "output/advice.h"
#include "output/writer.h"

struct side_plan {
    struct input_options input;
    char default_name[32];
    const char *unmatched;
    const char *late;
};

struct stage_plan {
    const char *mode_name;
    struct join_options join;
    struct side_plan sides[2];
    bool has_right;
    const char *unmatched; /* both sides' */
    const char *late;
    const char *mismatched;
    const char *rejects;
};

struct plan {
    struct stage_plan stages[MAX_INPUTS - 1];
    size_t stage_count;

    const char *output;
    const char *output_dir;
    const char *stats;
    const char *metrics;
    const char *select;
    enum output_format output_format;
    struct echo echo;

    const char *state;
    int64_t until; /* TIME_MIN if it was not given */
    bool drains;

    size_t memory;
    const char *temp_dir;
    size_t threads;
    size_t read_limit; /* the largest read, which only tests lower */
};

#endif
