/* The command line sorted into stages, options and operands, with nothing interpreted yet. */
#ifndef TJOIN_CMD_WORDS_H
#define TJOIN_CMD_WORDS_H

#include "options.h"

/* The third spelling of an input's option. */
enum { BOTH_SIDES = RIGHT + 1 };

struct given {
    enum option_id id;
    int side;
    size_t stage;
    const char *value; /* "" for an option that takes none */
};

struct stage_words {
    const struct mode_entry *mode;
    const char **operands;
    size_t operand_count;
};

struct words {
    struct stage_words stages[MAX_INPUTS - 1];
    size_t stage_count;
    struct given *given;
    size_t given_count;
    const char **operands;
};

bool words_sort(struct words *words, int argc, char **argv, struct error *error);
void words_free(struct words *words);

/* The last time that an option was given for this stage and side, or NULL. A sided spelling wins
 * over the plain one; an option of the run is found from any stage. */
const struct given *words_find(const struct words *words, size_t stage, int side,
                               enum option_id id);

/* As the user spelled it: --left-key. */
struct option_name {
    char string[48];
};
struct option_name option_name(enum option_id id, int side);

/* The spellings of an option are those from this side up to BOTH_SIDES. */
int first_spelling(enum option_id id);
bool mode_takes(const struct mode_entry *mode, enum option_id id, int side);

#endif
