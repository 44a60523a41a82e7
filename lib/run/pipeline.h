/* The inside of a run, for the files of this folder and of flink/. */
#ifndef TJOIN_RUN_PIPELINE_H
#define TJOIN_RUN_PIPELINE_H

#include "output/outputs.h"
#include "run/link.h"
#include "run/run.h"
#include "run/state.h"

struct run {
    const struct plan *plan;
    struct error *error;
    int64_t started;
    bool is_live;

    struct state state;
    struct spill spill;
    struct intake_context context;
    struct intake intakes[MAX_INPUTS];
    struct stage *stages;
    const struct sequencer *first_timed;

    bool has_outputs;
    struct shape output_shape;
    struct outputs outputs;
    struct outfile *stats;
    struct outfile *inspection;
    struct outfile *metrics; /* the last */
    int64_t metrics_due;
    int64_t flushed_at;
};

/* Makes the budget, and the places for what exceeds it. */
void memory_prepare(struct run *run);
void memory_relieve(struct run *run);

/* Compiles the plan and opens its inputs. */
void build_stages(struct run *run);

/* Looks for names that no input has, as scope_check does. */
void check_names(struct run *run, bool is_at_end);

/* The same for an input that has no files, and just these columns. `source` is for messages. */
void check_columns(struct run *run, const struct input *input, const struct names *columns,
                   const char *source);

/* Names and opens every output, and connects the stages to them. The inputs' syntax is known. */
bool route_outputs(struct run *run);

/* An output of rows, at the path that an option gives, else by its name in --output-dir. */
struct sink *route_rows(struct run *run, const char *given, const char *name, struct shape *shape);

/* For any stage; they do nothing unless it has a script. build_script loads it, and returns whether
 * it emits tables, which are then of the type `made`. */
bool build_script(struct run *run, struct stage *stage, struct row_type pair,
                  struct row_type *made);
void check_script_names(struct run *run, const struct stage *stage);
void route_script(struct run *run, struct stage *stage);

/* For the stages that look up in a store. */
void build_lookups(struct run *run);
bool connect_lookups(struct run *run);
void check_lookup_names(struct run *run, const struct stage *stage, bool is_at_end);

/* Whether the records that a side sets aside have somewhere to go. */
bool route_has_late(const struct plan *plan, const struct stage_plan *stage, enum side side);
bool route_has_raw(const struct plan *plan, const struct stage_plan *stage, enum side side);
bool route_has_rejects(const struct plan *plan, const struct stage_plan *stage);

/* Reads the pipes that the merge will not ask for but that must not be kept waiting. */
void tend_pipes(struct run *run);

static inline struct stage *last_stage(const struct run *run)
{
    return &run->stages[run->plan->stage_count - 1];
}

#endif
