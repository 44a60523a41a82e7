/* The one table of modes and options, from which both the parser and --help are made. */
#ifndef TJOIN_CMD_OPTIONS_H
#define TJOIN_CMD_OPTIONS_H

#include "run/plan.h"

/* A bit for each mode. */
enum {
    IN_INTERVAL = 1 << 0,
    IN_JOINS = IN_INTERVAL,
    IN_ALL = IN_JOINS,
};

struct mode_entry {
    const char *name;
    unsigned bit;
    const struct mode *mode;
    const char *summary;
    const char *example;
};

enum option_id {
    /* Those of an input also have a --left- and a --right- spelling. */
    OPTION_KEY,
    OPTION_TIME,
    OPTION_TIME_FORMAT,
    OPTION_TIMEZONE,
    OPTION_MAX_DELAY,
    OPTION_FORMAT,
    OPTION_NAME,

    FIRST_JOIN_OPTION,
    OPTION_NO_KEY = FIRST_JOIN_OPTION,
    OPTION_JOIN,
    OPTION_BETWEEN,
    OPTION_WITHIN,
    OPTION_EXCLUSIVE,

    FIRST_SIDE_OUTPUT_OPTION,
    OPTION_LEFT_UNMATCHED = FIRST_SIDE_OUTPUT_OPTION,
    OPTION_RIGHT_UNMATCHED,
    OPTION_UNMATCHED,
    OPTION_LEFT_LATE,
    OPTION_RIGHT_LATE,
    OPTION_LATE,
    OPTION_REJECTS,

    /* The rest belong to the run, not to a stage. */
    FIRST_RUN_OPTION,
    OPTION_OUTPUT = FIRST_RUN_OPTION,
    OPTION_OUTPUT_DIR,
    OPTION_OUTPUT_FORMAT,
    OPTION_SELECT,
    OPTION_STATS,
    OPTION_FAIL_ON,
    OPTION_MAX_RECORD_SIZE,
    OPTION_THREADS,
    OPTION_QUIET,
    OPTION_VERBOSE,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
};

struct option_entry {
    const char *name;
    char letter;
    const char *argument; /* NULL if it takes none; words between bars are its only values */
    unsigned modes;
    const char *help;
};

extern const struct mode_entry mode_table[]; /* ends with a NULL name */
extern const struct option_entry option_table[OPTION_COUNT];

const struct mode_entry *find_mode(const char *name);

#endif
