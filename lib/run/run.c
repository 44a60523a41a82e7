#include <stdlib.h>

#include "base/clock.h"
#include "run/pipeline.h"

static struct scope scope_of(struct run *run, unsigned visible)
{
    return (struct scope){
        .intakes = run->intakes, .catalog = &run->context.catalog, .visible = visible};
}

static void prepare_input(struct run *run, struct stage *stage, enum side side, uint64_t seed)
{
    struct catalog *catalog = &run->context.catalog;
    const struct input_options *options = &stage->plan->sides[side].input;
    struct intake *intake = stage->intakes[side] = &run->intakes[catalog->input_count];

    catalog->input_names[catalog->input_count++] = options->name;
    intake->input.side = side;
    intake->input.seed = seed;
    intake->input.keeps_late = route_has_late(run->plan, stage->plan, side);
    intake->input.keeps_bad = route_has_rejects(run->plan, stage->plan);
    input_init(&intake->input, options, run->error);
}

static void prepare_shapes(struct run *run)
{
    struct stage *stage = run->stages;
    const char *select = run->plan->select;
    unsigned left = 1, right = 2;

    shape_init(&stage->side_shapes[LEFT], scope_of(run, left), NULL, run->error);
    shape_init(&stage->side_shapes[RIGHT], scope_of(run, right), NULL, run->error);
    shape_init(&stage->row_shape, scope_of(run, left | right), select, run->error);
    if (joiner_writes_pairs(&stage->joiner))
        left |= right;
    shape_init(&run->output_shape, scope_of(run, left), select, run->error);
}

/* At equal times RIGHT comes first, so it has the first rank. */
static void open_inputs(struct run *run, struct stage *stage)
{
    for (int side = LEFT; side <= RIGHT && !failed(run->error); side++)
        intake_open(stage->intakes[side], &run->context,
                    (size_t)(stage->intakes[side] - run->intakes), &stage->joiner.counts[side],
                    run->error);
    for (int side = RIGHT; side >= LEFT && !failed(run->error); side--) {
        struct intake *intake = stage->intakes[side];

        for (size_t i = 0; i < intake->feed_count; i++) {
            merge_add_feed(&stage->merge, &intake->feeds[i].feed);
            run->is_live |= run->context.pipe_count && intake->input.options.max_delay != NO_DELAY;
        }
    }
}

struct run *run_new(const struct plan *plan, struct error *error)
{
    struct run *run = xcalloc(1, sizeof *run);
    uint64_t seed = (uint64_t)clock_read(CLOCK_REALTIME); /* so no keys collide in every run */

    run->plan = plan;
    run->error = error;
    run->started = clock_read(CLOCK_MONOTONIC);
    run->context.pool = pool_new(plan->threads);
    run->context.budget = budget_new();
    run->context.read_limit = plan->read_limit;
    run->outputs = (struct outputs){.context = &run->context, .error = error};
    run->stages = xcalloc(plan->stage_count, sizeof *run->stages);
    stage_init(run->stages, plan->stages, 0, run->context.budget, error);
    run->stages->first_timed = &run->first_timed;
    prepare_input(run, run->stages, LEFT, seed);
    prepare_input(run, run->stages, RIGHT, seed);
    prepare_shapes(run);
    open_inputs(run, run->stages);
    return run;
}

void run_free(struct run *run)
{
    pool_stop(run->context.pool);
    outputs_free(&run->outputs);
    shape_free(&run->output_shape);
    for (size_t i = 0; i < run->plan->stage_count; i++)
        stage_free(&run->stages[i]);
    for (size_t i = 0; i < run->context.catalog.input_count; i++)
        intake_free(&run->intakes[i]);
    catalog_free(&run->context.catalog);
    names_free(&run->context.warnings);
    free(run->context.pipes);
    budget_free(run->context.budget);
    pool_free(run->context.pool);
    free(run->stages);
    free(run);
}

bool run_is_live(const struct run *run)
{
    return run->is_live;
}

static enum progress start(struct run *run)
{
    for (size_t i = 0; i < run->context.catalog.input_count; i++) {
        enum progress progress = intake_start(&run->intakes[i], run->error);

        if (progress != FINISHED)
            return progress;
    }
    run->has_outputs =
        scope_check(&run->output_shape.scope, false, run->error) && route_outputs(run);
    return run->has_outputs ? PROGRESSED : STOPPED;
}

enum progress run_step(struct run *run)
{
    if (failed(run->error))
        return STOPPED;
    take_backlogs(run);

    enum progress progress = run->has_outputs ? stage_step(last_stage(run)) : start(run);
    if (progress == FINISHED)
        scope_check(&run->output_shape.scope, true, run->error);
    return progress;
}

bool run_finish(struct run *run)
{
    struct report report;

    if (failed(run->error) || (!run->has_outputs && !route_outputs(run))) {
        outputs_flush(&run->outputs);
        return false;
    }
    run_report(run, &report);
    if (run->stats)
        report_add_json(&report, outfile_buffer(run->stats));
    return outputs_commit(&run->outputs);
}

void run_report(const struct run *run, struct report *report)
{
    report->rows = last_stage(run)->joiner.row_count;
    report->elapsed = clock_read(CLOCK_MONOTONIC) - run->started;
    report->side_count = 0;
    for (const struct stage *stage = run->stages; stage <= last_stage(run); stage++) {
        for (int side = LEFT; side <= RIGHT; side++, report->side_count++) {
            report->sides[report->side_count].name = stage->plan->sides[side].input.name;
            report->sides[report->side_count].counts = stage->joiner.counts[side];
        }
    }
}

struct names *run_warnings(struct run *run)
{
    return &run->context.warnings;
}
