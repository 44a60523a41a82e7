/* --print-flink-sql. */
#include <unistd.h>

#include "command.h"
#include "flink/flink.h"
#include "io/fd.h"

/* Those that are translated, and those that change no row. */
static const bool is_accepted[OPTION_COUNT] = {
    [OPTION_KEY] = true,         [OPTION_TIME] = true,
    [OPTION_TIME_FORMAT] = true, [OPTION_TIMEZONE] = true,
    [OPTION_MAX_DELAY] = true,   [OPTION_FORMAT] = true,
    [OPTION_DELIMITER] = true,   [OPTION_COLUMNS] = true,
    [OPTION_SET] = true,         [OPTION_WHERE] = true,
    [OPTION_NAME] = true,        [OPTION_NO_KEY] = true,
    [OPTION_JOIN] = true,        [OPTION_ON] = true,
    [OPTION_BETWEEN] = true,     [OPTION_WITHIN] = true,
    [OPTION_EXCLUSIVE] = true,   [OPTION_EAGER] = true,
    [OPTION_TUMBLE] = true,      [OPTION_HOP] = true,
    [OPTION_CUMULATE] = true,    [OPTION_OFFSET] = true,
    [OPTION_DIRECTION] = true,   [OPTION_TOLERANCE] = true,
    [OPTION_DELETE_IF] = true,   [OPTION_TTL] = true,
    [OPTION_OUTPUT] = true,      [OPTION_OUTPUT_FORMAT] = true,
    [OPTION_SELECT] = true,      [OPTION_MEMORY] = true,
    [OPTION_TEMP_DIR] = true,    [OPTION_MAX_RECORD_SIZE] = true,
    [OPTION_THREADS] = true,     [OPTION_PRINT_FLINK_SQL] = true,
    [OPTION_QUIET] = true,       [OPTION_VERBOSE] = true,
};

static bool check_words(const struct words *words, const struct plan *plan, struct error *error)
{
    if (words->stage_count > 1)
        fail(error, "'then' is not translated; print each stage by itself");
    for (const struct given *given = words->given; given < words->given + words->given_count;
         given++)
        if (!is_accepted[given->id])
            fail(error, "%s is not translated; see tjoin-flink(7)",
                 option_name(given->id, given->side).string);
    if (!plan->output || strcmp(plan->output, "-") == 0)
        fail(error, "name the directory that Flink is to write with -o");
    return !failed(error);
}

void print_flink_sql(const struct words *words, const struct plan *plan, struct error *error)
{
    struct buffer script = {0};

    if (!check_words(words, plan, error) || !flink_add_script(&script, plan, error))
        fail_at(error, "--print-flink-sql");
    else if (!write_all(STDOUT_FILENO, buffer_text(&script)))
        fail_errno(error, "standard output: cannot write");
    buffer_free(&script);
}
