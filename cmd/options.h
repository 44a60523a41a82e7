/* The one table of modes and options, from which the parser, --help and completions are made. */
#ifndef TJOIN_CMD_OPTIONS_H
#define TJOIN_CMD_OPTIONS_H

#include "run/plan.h"

/* A bit for each mode. */
enum {
    IN_INTERVAL = 1 << 0,
    IN_RECONCILE = 1 << 1,
    IN_WINDOW = 1 << 2,
    IN_TEMPORAL = 1 << 3,
    IN_BROADCAST = 1 << 4,
    IN_REGULAR = 1 << 5,
    IN_JOINS = (1 << 6) - 1,
    IN_MERGE = 1 << 6,
    IN_INSPECT = 1 << 7,
    IN_LOOKUP = 1 << 8,
    IN_PROCESS = 1 << 9,
    IN_WRITERS = IN_JOINS | IN_MERGE | IN_LOOKUP | IN_PROCESS, /* of rows */
    IN_ALL = IN_WRITERS | IN_INSPECT,
};

struct mode_entry {
    const char *name;
    unsigned bit;
    const struct mode *mode;
    const char *operands; /* as its usage shows them */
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
    OPTION_MAX_JUMP,
    OPTION_PARTITION,
    OPTION_PARTITIONS,
    OPTION_FOLLOW,
    OPTION_IDLE_TIMEOUT,
    OPTION_FORMAT,
    OPTION_DEBEZIUM,
    OPTION_SKIP_LINES,
    OPTION_DELIMITER,
    OPTION_COLUMNS,
    OPTION_ENCODING,
    OPTION_NULL,
    OPTION_DECIMAL_COMMA,
    OPTION_SET,
    OPTION_WHERE,
    OPTION_UNIQUE,
    OPTION_NAME,

    FIRST_JOIN_OPTION,
    OPTION_NO_KEY = FIRST_JOIN_OPTION,
    OPTION_JOIN,
    OPTION_ON,
    OPTION_BETWEEN,
    OPTION_WITHIN,
    OPTION_EXCLUSIVE,
    OPTION_EAGER,
    OPTION_COMPARE,
    OPTION_PREFER,
    OPTION_MANY,
    OPTION_TUMBLE,
    OPTION_HOP,
    OPTION_CUMULATE,
    OPTION_SESSION,
    OPTION_OFFSET,
    OPTION_COGROUP,
    OPTION_DIRECTION,
    OPTION_TOLERANCE,
    OPTION_STRICT,
    OPTION_DELETE_IF,
    OPTION_RULE_ID,
    OPTION_RULE_CONDITION,
    OPTION_TABLE,
    OPTION_QUERY,
    OPTION_KEY_PREFIX,
    OPTION_CACHE_ROWS,
    OPTION_CACHE_TTL,
    OPTION_CACHE_IDLE,
    OPTION_NO_CACHE_MISSING,
    OPTION_LOOKUP_BATCH,
    OPTION_LOOKUP_TIMEOUT,
    OPTION_LOOKUP_RETRIES,
    OPTION_SCRIPT,
    OPTION_TTL,
    OPTION_TRACE,

    FIRST_SIDE_OUTPUT_OPTION,
    OPTION_LEFT_UNMATCHED = FIRST_SIDE_OUTPUT_OPTION,
    OPTION_RIGHT_UNMATCHED,
    OPTION_UNMATCHED,
    OPTION_LEFT_LATE,
    OPTION_RIGHT_LATE,
    OPTION_LATE,
    OPTION_MISMATCHED,
    OPTION_REJECTS,
    OPTION_SIDE,

    /* The rest belong to the run, not to a stage. */
    FIRST_RUN_OPTION,
    OPTION_OUTPUT = FIRST_RUN_OPTION,
    OPTION_OUTPUT_DIR,
    OPTION_OUTPUT_FORMAT,
    OPTION_SELECT,
    OPTION_STATS,
    OPTION_METRICS,
    OPTION_FAIL_ON,
    OPTION_STATE,
    OPTION_UNTIL,
    OPTION_DRAIN,
    OPTION_MEMORY,
    OPTION_TEMP_DIR,
    OPTION_MAX_RECORD_SIZE,
    OPTION_THREADS,
    OPTION_SHARD,
    OPTION_PRINT_FLINK_SQL,
    OPTION_QUIET,
    OPTION_VERBOSE,
    OPTION_HELP,
    OPTION_LIST_OPTIONS,
    OPTION_VERSION,
    OPTION_COUNT
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that the table reads */
struct option_entry {
    const char *name;
    int letter;
    const char *argument; /* NULL if it takes none; words between bars are its only values */
    unsigned modes;
    const char *help;
};

extern const struct mode_entry mode_table[]; /* ends with a NULL name */
extern const struct option_entry option_table[OPTION_COUNT];

const struct mode_entry *find_mode(const char *name);

#endif
