/* Gives the sorted words their meaning, and refuses what makes no sense together. */
#ifndef TJOIN_CMD_COMMAND_H
#define TJOIN_CMD_COMMAND_H

#include "values.h"

enum verbosity { VERBOSITY_SILENT, VERBOSITY_QUIET, VERBOSITY_AUTO, VERBOSITY_VERBOSE };

struct command {
    struct plan plan;
    unsigned fail_on; /* a bit for each enum count */
    enum verbosity verbosity;
    struct buffer echoed_options;
    struct buffer echoed_operands;
};

bool command_read(struct command *command, const struct words *words, struct error *error);
void command_free(struct command *command);

/* Writes the script to standard output, in place of a run. */
void print_flink_sql(const struct words *words, const struct plan *plan, struct error *error);

/* For command.c. */
void read_side(struct asker asker, struct side_plan *side);
void read_live(struct asker asker, struct input_options *input);
void read_lookup(struct asker asker, struct stage_plan *stage);
void read_process(struct asker asker, struct stage_plan *stage);
void read_state(struct asker asker, struct plan *plan);
void read_shard(struct asker asker, struct plan *plan);
void read_join(struct asker asker, struct stage_plan *stage);

/* The number of fields in a list, which may be NULL. */
size_t count_parts(const char *list);

#endif
