/* Fits a store into the run: it is a RIGHT that has no files, and no outputs of its own. */
#include "join/lookup.h"
#include "run/pipeline.h"

static struct lookup *lookup_in(const struct stage *stage)
{
    return stage->plan->join.mode == &lookup_mode ? stage->mode_state : NULL;
}

void build_lookups(struct run *run)
{
    for (struct stage *stage = run->stages; stage <= last_stage(run); stage++)
        if (stage->plan->join.mode == &lookup_mode && !failed(run->error))
            stage->mode_state = lookup_new(&stage->joiner, stage->intakes[RIGHT]);
}

bool connect_lookups(struct run *run)
{
    for (struct stage *stage = run->stages; stage <= last_stage(run); stage++)
        if (lookup_in(stage) && !lookup_connect(lookup_in(stage)))
            return false;
    return true;
}

void check_lookup_names(struct run *run, const struct stage *stage, bool is_at_end)
{
    const struct origin *origin = lookup_in(stage) ? lookup_origin(lookup_in(stage)) : NULL;

    if (origin && origin->dialect.is_table)
        check_columns(run, &stage->intakes[RIGHT]->input, &origin->dialect.columns, origin->name);
    else if (origin && is_at_end)
        intake_check_fields(stage->intakes[RIGHT], run->error);
}
