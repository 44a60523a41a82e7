#include <stdlib.h>

#include "base/clock.h"
#include "run/pipeline.h"

#define FLUSH_PERIOD (5 * MILLISECOND)
#define METRICS_PERIOD (2 * SECOND)

struct run *run_new(const struct plan *plan, struct error *error)
{
    struct run *run = xcalloc(1, sizeof *run);

    run->plan = plan;
    run->error = error;
    run->started = clock_read(CLOCK_MONOTONIC);
    run->context.pool = pool_new(plan->threads);
    run->context.latest_watermark = TIME_MIN;
    memory_prepare(run);
    run->context.read_limit = plan->read_limit;
    run->outputs = (struct outputs){.context = &run->context, .error = error};
    run->context.goes_on = plan->state && !plan->drains;
    run->context.until = plan->until;
    build_stages(run);
    if (plan->state && !failed(error))
        state_load(run);
    return run;
}

void run_free(struct run *run)
{
    pool_stop(run->context.pool);
    outputs_free(&run->outputs);
    lock_release(&run->state.lock);
    shape_free(&run->output_shape);
    for (struct stage *stage = run->stages; stage <= last_stage(run); stage++) {
        stage_free(stage);
        if (stage->link)
            link_free(stage->link);
    }
    for (size_t i = 0; i < run->context.catalog.input_count; i++)
        intake_free(&run->intakes[i]);
    catalog_free(&run->context.catalog);
    names_free(&run->context.warnings);
    free(run->context.pipes);
    free(run->state.taken.at);
    spill_free(&run->spill);
    swap_free(run->context.swap);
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
    if (!connect_lookups(run))
        return STOPPED;
    for (size_t i = 0; i < run->context.catalog.input_count; i++) {
        enum progress progress = intake_start(&run->intakes[i], run->error);

        if (progress != FINISHED)
            return progress;
    }
    check_names(run, false);
    if (failed(run->error) || !route_outputs(run))
        return STOPPED;
    run->has_outputs = true;
    for (struct stage *stage = run->stages; stage <= last_stage(run); stage++)
        stage_start(stage);
    return PROGRESSED;
}

static void replace_metrics(struct run *run)
{
    struct outfile *file = outfile_new(run->plan->metrics, run->context.pool, run->error);
    struct report report;

    run_report(run, &report);
    report_add_metrics(&report, outfile_buffer(file));
    if (outfile_open(file, false) && outfile_finish(file) && outfile_prepare(file))
        outfile_commit(file);
    outfile_free(file);
}

/* What is done by the clock. A busy live run never waits, and must flush all the same. */
static void keep_time(struct run *run)
{
    int64_t now = clock_read(CLOCK_MONOTONIC);

    if (run->is_live && now - run->flushed_at >= FLUSH_PERIOD) {
        outputs_flush(&run->outputs);
        run->flushed_at = now;
    }
    if (run->plan->metrics && now >= run->metrics_due) {
        replace_metrics(run);
        run->metrics_due = now + METRICS_PERIOD;
    }
    run->context.patience = run->plan->metrics ? run->metrics_due - now : TIME_MAX;
    run->context.is_ticking = false;
    for (struct stage *stage = run->stages; stage <= last_stage(run); stage++)
        if (stage->plan->join.mode->tick)
            stage->plan->join.mode->tick(stage->mode_state);
}

enum progress run_step(struct run *run)
{
    if (failed(run->error))
        return STOPPED;
    tend_pipes(run);
    memory_relieve(run);
    run->context.patience = TIME_MAX;
    if (run->has_outputs)
        keep_time(run);

    enum progress progress = run->has_outputs ? stage_step(last_stage(run)) : start(run);
    if (progress == FINISHED)
        check_names(run, true);
    return progress;
}

static void write_inspection(struct run *run)
{
    const struct plan *plan = run->plan;
    bool is_json = plan->output_format == OUTPUT_NDJSON ||
                   (plan->output && output_format_of(plan->output) == OUTPUT_NDJSON);

    (is_json ? inspection_add_json : inspection_add_text)(
        outfile_buffer(run->inspection), inspection_conclude(run->stages->mode_state), plan->echo);
}

/* A night with no records can't be known by its files, but it may have timed out open items. */
static void refuse_empty_repeat(struct run *run)
{
    struct report report;
    const char *spoiled = outputs_first_filled(&run->outputs, run->state.file);

    run_report(run, &report);
    for (size_t i = 0; i < run->context.catalog.input_count; i++)
        if (input_has_time(&run->intakes[i].input) && run->intakes[i].counts->of[COUNT_READ])
            return;
    if (spoiled && (!run->plan->drains || !report_total(&report, COUNT_CARRIED)))
        fail(run->error,
             "%s: an earlier run with this --state has already gone this far, and this one "
             "would replace its results with nothing",
             spoiled);
}

bool run_finish(struct run *run)
{
    struct report report;

    if (run->state.has_been_this_far && !run->is_live && !failed(run->error))
        refuse_empty_repeat(run);
    if (failed(run->error) || (!run->has_outputs && !route_outputs(run))) {
        outputs_flush(&run->outputs);
        return false;
    }
    if (run->state.file)
        state_save(run);
    if (run->inspection && run->stages->mode_state)
        write_inspection(run);
    run_report(run, &report);
    if (run->stats)
        report_add_json(&report, outfile_buffer(run->stats));
    if (run->metrics)
        report_add_metrics(&report, outfile_buffer(run->metrics));
    return !failed(run->error) && outputs_commit(&run->outputs);
}

void run_report(const struct run *run, struct report *report)
{
    report->rows = last_stage(run)->joiner.row_count;
    report->elapsed = clock_read(CLOCK_MONOTONIC) - run->started;
    report->side_count = report->peak_state_bytes = 0;
    for (const struct stage *stage = run->stages; stage <= last_stage(run); stage++) {
        report->peak_state_bytes += stage->peak_state_bytes;
        for (int side = LEFT; side <= stage->plan->has_right; side++, report->side_count++) {
            report->sides[report->side_count].name = stage->plan->sides[side].input.name;
            report->sides[report->side_count].counts = stage->joiner.counts[side];
            report->sides[report->side_count].state_bytes = stage->joiner.stores[side].live_bytes;
        }
    }
}

struct names *run_warnings(struct run *run)
{
    return &run->context.warnings;
}
