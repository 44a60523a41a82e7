/* The options of `process`. */
#include <stdio.h>

#include "command.h"

static void read_sides(struct asker asker, struct process_options *process)
{
    struct names given = get_all(asker, OPTION_SIDE);

    for (size_t i = 0; i < given.count && !failed(asker.error); i++) {
        const char *start = given.at[i].data, *equals = strchr(start, '=');

        if (!equals || equals == start || !equals[1]) {
            refuse_value(asker, OPTION_SIDE, "expected NAME=FILE");
        } else if (names_contain(&process->side_names, text_between(start, equals))) {
            refuse_value(asker, OPTION_SIDE, "a name is given twice");
        } else {
            names_add(&process->side_names, text_between(start, equals));
            names_add(&process->side_paths, text_of(equals + 1));
        }
    }
    names_free(&given);
}

void read_process(struct asker asker, struct stage_plan *stage)
{
    struct process_options *process = &stage->join.process;

    process->script = get_string(asker, OPTION_SCRIPT);
    process->ttl = get_duration(asker, OPTION_TTL, TIME_MAX);
    process->is_followed = asker.stage + 1 < asker.words->stage_count;
    snprintf(process->name, sizeof process->name, "script%.0zu", asker.stage ? asker.stage + 1 : 0);
    if (!process->script)
        fail(asker.error, "name the script with --script FILE");
    read_sides(asker, process);
    for (const struct given *given = asker.words->given;
         !stage->has_right && given < asker.words->given + asker.words->given_count; given++)
        if (given->stage == asker.stage &&
            (given->side == RIGHT || given->id == OPTION_RIGHT_UNMATCHED ||
             given->id == OPTION_RIGHT_LATE))
            fail(asker.error, "%s does not apply to process with no RIGHT",
                 option_name(given->id, given->side).string);
}
