/* Fits a script into the run. The tables that it emits are the records of one more input, which has
 * no files; so --select, the layouts and later stages treat them as any others. */

#include "join/process.h"
#include "run/pipeline.h"

static struct script *script_in(const struct stage *stage)
{
    struct process *process = stage->mode_state;

    return stage->plan->join.mode == &process_mode && process ? &process->script : NULL;
}

static void add_script_input(struct run *run, struct stage *stage, struct script_output *output)
{
    struct catalog *catalog = &run->context.catalog;
    struct intake *intake = &run->intakes[catalog->input_count];
    struct input_options options = {.name = stage->plan->join.process.name,
                                    .format.max_record_size = RECORD_MAX_SIZE};

    intake->context = &run->context;
    intake->index = output->origin->input = catalog->input_count;
    intake->counts = &stage->joiner.counts[LEFT];
    intake->seen = UINT64_MAX;
    catalog->input_names[catalog->input_count++] = options.name;
    input_init(&intake->input, &options, run->error);
    output->input = &intake->input;
}

static size_t inputs_after(const struct run *run, const struct stage *stage)
{
    size_t count = 0;

    for (size_t i = (size_t)(stage - run->stages) + 1; i < run->plan->stage_count; i++)
        count += run->plan->stages[i].has_right;
    return count;
}

static bool declares(const struct script *script, struct text name)
{
    for (size_t i = 1; i < script->output_count; i++)
        if (text_equal(name, text_of(script->outputs[i].name)))
            return true;
    return false;
}

static void check_sides(struct run *run, const struct script *script, const struct names *given)
{
    for (size_t i = 0; i < given->count; i++)
        if (!declares(script, given->at[i]))
            fail(run->error, "--side: %s has no output named %s", script->path,
                 quote(given->at[i]).string);
    for (size_t i = 1; i < script->output_count && !run->plan->output_dir; i++)
        if (!names_contain(given, text_of(script->outputs[i].name)))
            fail(run->error, "%s: the output %s has nowhere to go; give --side %s=FILE",
                 script->path, quote(text_of(script->outputs[i].name)).string,
                 script->outputs[i].name);
}

static void shape_sides(struct run *run, struct stage *stage, struct row_type pair)
{
    const struct script *script = script_in(stage);
    struct row_type lone = {.intakes = run->intakes, .visible = 1};

    stage->named_shapes = xcalloc(script->output_count, sizeof *stage->named_shapes);
    for (size_t i = 1; i < script->output_count; i++) {
        const struct origin *origin = script->outputs[i].origin;
        struct shape *shape = &stage->named_shapes[stage->named_count++];

        shape_init(shape, origin ? lone : pair, NULL, run->error);
        shape->model = origin ? &origin->dialect : NULL;
        shape->is_selected = shape->count == 1;
    }
}

bool build_script(struct run *run, struct stage *stage, struct row_type pair, struct row_type *made)
{
    if (stage->plan->join.mode != &process_mode || failed(run->error))
        return false;
    stage->mode_state = process_new(&stage->joiner, pair);

    struct script *script = script_in(stage);
    if (!script)
        return false;
    check_sides(run, script, &stage->plan->join.process.side_names);
    shape_sides(run, stage, pair);
    if (!script->outputs->origin)
        return false;
    if (run->context.catalog.input_count + inputs_after(run, stage) >= MAX_INPUTS - 1)
        return fail(run->error, "a run has fewer than %d inputs and scripts with columns",
                    MAX_INPUTS);
    add_script_input(run, stage, script->outputs);
    *made =
        (struct row_type){.intakes = run->intakes, .visible = 1U << script->outputs->origin->input};
    return true;
}

void check_script_names(struct run *run, const struct stage *stage)
{
    const struct script *script = script_in(stage);

    if (script && script->outputs->input)
        check_columns(run, script->outputs->input, &script->outputs->origin->dialect.columns,
                      script->path);
}

void route_script(struct run *run, struct stage *stage)
{
    const struct process_options *options = &stage->plan->join.process;
    struct script *script = script_in(stage);

    for (size_t i = 0; i < stage->named_count; i++) {
        struct script_output *output = &script->outputs[i + 1];
        struct text name = text_of(output->name);
        const char *given =
            names_contain(&options->side_names, name)
                ? options->side_paths.at[names_find(&options->side_names, name)].data
                : NULL;

        output->sink = route_rows(run, given, output->name, &stage->named_shapes[i]);
    }
}
