/* One join while it runs: takes what its merge releases, and hands the records to the mode and the
 * events to their outputs. */
#ifndef TJOIN_RUN_STAGE_H
#define TJOIN_RUN_STAGE_H

#include "run/plan.h"

struct stage {
    const struct stage_plan *plan;
    struct intake *intakes[2]; /* after `then`, LEFT has none */
    struct link *link;
    struct feed carried[2]; /* what waited for its turn when the last run ended */
    struct merge merge;
    struct joiner joiner;
    void *mode_state;
    size_t peak_state_bytes;
    bool has_finished; /* for this run, though not for the series */

    struct shape row_shape;
    struct shape side_shapes[2];
    struct shape *named_shapes; /* of a script's named outputs */
    size_t named_count;
    struct outlet late[2];
    struct outlet pending[2];
    struct sink *rejects;
    struct sink *earlier_rejects; /* for those that earlier stages pass on */

    const struct sequencer **first_timed; /* the run's: the file that the others' zones must suit */
    size_t zones_checked;
};

void stage_init(struct stage *stage, const struct stage_plan *plan, struct budget *budget,
                struct swap *swap, struct error *error);
void stage_free(struct stage *stage);

/* Readies the mode, once the outputs are connected. */
void stage_start(struct stage *stage);

/* Does one batch's worth of work. */
enum progress stage_step(struct stage *stage);

/* No row still to come has a time before this. */
int64_t stage_earliest(const struct stage *stage);

/* Two parts of a step, for emptying the merge into a state file. */
void stage_drop_repeats(struct stage *stage, struct items *items);
void stage_write_event(struct stage *stage, const struct record *record);

#endif
