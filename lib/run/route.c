/* Which file each kind of record goes to, and in what format. An option wins over --output-dir. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "run/pipeline.h"

bool route_has_late(const struct plan *plan, const struct stage_plan *stage, enum side side)
{
    return plan->output_dir || stage->join.mode->observe || stage->late || stage->sides[side].late;
}

bool route_has_rejects(const struct plan *plan, const struct stage_plan *stage)
{
    return plan->output_dir || stage->join.mode->observe || stage->rejects;
}

bool route_has_raw(const struct plan *plan, const struct stage_plan *stage, enum side side)
{
    return route_has_late(plan, stage, side) || route_has_rejects(plan, stage) || plan->state ||
           stage->sides[side].unmatched || stage->join.mode == &merge_mode;
}

static bool make_directories(const char *path, struct error *error)
{
    char *partial = xprintf("%s/", path);

    for (char *slash = partial; !failed(error) && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(partial, 0777) < 0 && errno != EEXIST)
            fail_errno(error, "%s: cannot make the directory", partial);
        *slash = '/';
    }
    free(partial);
    return !failed(error);
}

static enum output_format format_of_input(const struct run *run, size_t input)
{
    const struct dialect *model = catalog_model(&run->context.catalog, input);

    return model->syntax == SYNTAX_JSON && !model->is_table ? OUTPUT_NDJSON : OUTPUT_CSV;
}

/* `path` is NULL for a file that is yet to be named. */
static enum output_format format_of_rows(const struct run *run, const char *path)
{
    if (run->plan->output_format != OUTPUT_AUTO)
        return run->plan->output_format;
    if (path && output_format_of(path) != OUTPUT_AUTO)
        return output_format_of(path);
    for (size_t i = 0; i < run->context.catalog.input_count; i++)
        if (format_of_input(run, i) != OUTPUT_CSV && run->intakes[i].input.options.paths)
            return OUTPUT_NDJSON;
    return OUTPUT_CSV;
}

/* The path that an option gives, else the one in --output-dir, else NULL. The caller frees it. */
static char *choose_path(const struct run *run, const char *given, const char *name,
                         const char *kind, const char *extension)
{
    if (given)
        return xstrdup(given);
    if (!run->plan->output_dir || !name)
        return NULL;
    return xprintf("%s/%s%s%s", run->plan->output_dir, name, kind, extension);
}

static struct sink *add_sink(struct run *run, char *path, enum output_format format,
                             struct shape *shape)
{
    struct sink *sink = path ? outputs_add(&run->outputs, path, format, shape) : NULL;

    free(path);
    return sink;
}

static struct sink *add_rows(struct run *run, const char *given, const char *name, const char *kind,
                             struct shape *shape)
{
    enum output_format format = format_of_rows(run, given);

    return add_sink(run, choose_path(run, given, name, kind, output_extension(format)), format,
                    shape);
}

struct sink *route_rows(struct run *run, const char *given, const char *name, struct shape *shape)
{
    return add_rows(run, given, name, "", shape);
}

static struct sink *add_side(struct run *run, struct stage *stage, enum side side,
                             const char *given, const char *kind)
{
    const char *name = stage->plan->sides[side].input.name;
    struct shape *shape = &stage->side_shapes[side];

    if (!stage->intakes[side])
        return add_rows(run, given, name, kind, shape);
    const char *extension = output_extension(format_of_input(run, stage->intakes[side]->index));

    /* These are opened in a spreadsheet as well. */
    bool is_excel = run->plan->output_format == OUTPUT_EXCEL &&
                    format_of_input(run, stage->intakes[side]->index) == OUTPUT_CSV;
    return add_sink(run, choose_path(run, given, name, kind, extension),
                    is_excel ? OUTPUT_EXCEL : OUTPUT_AS_READ, shape);
}

static bool reconciles(const struct stage *stage)
{
    return strcmp(stage->plan->mode_name, "reconcile") == 0;
}

/* In --output-dir, the first reconcile stage has the plain name and later ones their number too. */
static void route_mismatched(struct run *run, struct stage *stage)
{
    char number[24] = "";

    if (!reconciles(stage))
        return;
    for (const struct stage *earlier = run->stages; earlier < stage; earlier++)
        if (reconciles(earlier))
            snprintf(number, sizeof number, "%td", stage - run->stages + 1);
    stage->joiner.mismatched =
        add_rows(run, stage->plan->mismatched, "mismatched", number, &stage->row_shape);
}

static void route_rejects(struct run *run, struct stage *stage)
{
    if (stage < last_stage(run))
        stage->earlier_rejects = link_rejects(stage[1].link);
    else if (run->plan->stage_count > 1 || !stage->plan->rejects)
        stage->earlier_rejects =
            add_sink(run, choose_path(run, NULL, "rejects", "", ".ndjson"), OUTPUT_REJECTS, NULL);
    stage->rejects = stage->plan->rejects
                         ? outputs_add(&run->outputs, stage->plan->rejects, OUTPUT_REJECTS, NULL)
                         : stage->earlier_rejects;
}

static void route_stage(struct run *run, struct stage *stage)
{
    const struct stage_plan *plan = stage->plan;
    struct sink *unmatched = add_rows(run, plan->unmatched, NULL, "", &stage->row_shape);
    struct sink *late = plan->has_right || !plan->late
                            ? add_rows(run, plan->late, NULL, "", &stage->row_shape)
                            : add_side(run, stage, LEFT, plan->late, "");

    for (enum side side = LEFT; side <= (plan->join.mode == &lookup_mode ? LEFT : RIGHT); side++) {
        const struct side_plan *own = &plan->sides[side];

        if (plan->has_right || (side == LEFT && plan->join.mode == &process_mode))
            stage->joiner.unmatched[side] = (struct outlet){
                add_side(run, stage, side, own->unmatched, ".unmatched"), unmatched};
        if (run->plan->state && side <= plan->has_right)
            stage->pending[side].as_read = add_side(run, stage, side, NULL, ".pending");
        if (stage->intakes[side])
            stage->late[side] =
                (struct outlet){add_side(run, stage, side, own->late, ".late"), late};
    }
    route_mismatched(run, stage);
    route_script(run, stage);
    route_rejects(run, stage);
}

/* The records of a lone input stay as they were read, unless another format is asked for. */
static struct sink *add_main_output(struct run *run, const char *path)
{
    const struct plan *plan = run->plan;
    enum output_format named = path ? output_format_of(path) : OUTPUT_AUTO;

    if (last_stage(run)->plan->join.mode == &merge_mode && !plan->select &&
        plan->output_format == OUTPUT_AUTO &&
        (named == OUTPUT_AUTO || named == format_of_input(run, 0)))
        return add_sink(
            run, choose_path(run, path, "matched", "", output_extension(format_of_input(run, 0))),
            OUTPUT_AS_READ, &run->output_shape);
    return add_rows(run, path, "matched", "", &run->output_shape);
}

static void spare_path(const struct run *run, const char *path)
{
    struct infile file = {.path = path};

    if (path && stat(path, &file.status) == 0)
        outputs_spare(&run->outputs, &file);
}

static bool spare_inputs(const struct run *run)
{
    for (size_t i = 0; i < run->context.catalog.input_count; i++)
        for (size_t j = 0; j < run->intakes[i].feed_count; j++)
            outputs_spare(&run->outputs, &run->intakes[i].feeds[j].file);
    for (const struct stage *stage = run->stages; stage <= last_stage(run); stage++) {
        spare_path(run, stage->plan->join.process.script);
        spare_path(run, stage->plan->join.lookup.path);
    }
    return !failed(run->error);
}

bool route_outputs(struct run *run)
{
    const struct plan *plan = run->plan;
    const char *output = plan->output || plan->output_dir ? plan->output : "-";

    if (plan->output_dir && !make_directories(plan->output_dir, run->error))
        return false;
    if (last_stage(run)->plan->join.mode == &inspect_mode)
        run->inspection = outputs_add_file(&run->outputs, output);
    else
        last_stage(run)->joiner.rows = add_main_output(run, output);
    for (size_t i = 0; i < plan->stage_count; i++)
        route_stage(run, &run->stages[i]);

    char *stats = choose_path(run, plan->stats, "stats", "", ".json");
    if (stats)
        run->stats = outputs_add_file(&run->outputs, stats);
    free(stats);
    if (plan->metrics)
        run->metrics = outputs_add_file(&run->outputs, plan->metrics);
    if (plan->state) /* last, so that it is replaced last */
        run->state.file = outputs_add_file(&run->outputs, plan->state);
    return spare_inputs(run) && outputs_open(&run->outputs, run->is_live);
}
