/* Opens a state file: checks all of it, and reads the index at its end. */
#ifndef TJOIN_RUN_STATE_INDEX_H
#define TJOIN_RUN_STATE_INDEX_H

#include "run/state_format.h"

struct state_index {
    int64_t watermarks[MAX_INPUTS];
    bool has_other_slots[MAX_INPUTS]; /* the command names other fields than it did then */
    uint32_t *origin_ids;             /* today's, by the saved one */
    size_t origin_id_count;
};

/* Gives the stages their clocks, the state its taken files, and the catalog the saved origins.
 * Errors do not name the file. */
bool state_index_read(struct state_index *index, struct run *run, int fd);

bool fail_damaged(struct error *error);

#endif
