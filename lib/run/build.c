/* Makes the stages of a plan. All names are resolved before any file is read, because a later stage
 * may ask an earlier input to keep a field. */
#include "base/clock.h"
#include "run/pipeline.h"

enum {
    WINDOW_BUILTINS = 1 << BUILTIN_WINDOW_START | 1 << BUILTIN_WINDOW_END,
    GROUP_BUILTINS = 1 << BUILTIN_KEY | 1 << BUILTIN_LEFT_COUNT | 1 << BUILTIN_RIGHT_COUNT,
};

static void add_input(struct run *run, struct stage *stage, enum side side, uint64_t seed)
{
    struct catalog *catalog = &run->context.catalog;
    const struct input_options *options = &stage->plan->sides[side].input;
    struct intake *intake = stage->intakes[side] = &run->intakes[catalog->input_count];

    intake->context = &run->context;
    intake->index = catalog->input_count;
    intake->counts = &stage->joiner.counts[side];
    intake->input.side = side;
    intake->input.seed = seed;
    intake->input.keeps_late = route_has_late(run->plan, stage->plan, side);
    intake->input.keeps_bad = route_has_rejects(run->plan, stage->plan);
    intake->input.keeps_raw = route_has_raw(run->plan, stage->plan, side);
    catalog->input_names[catalog->input_count++] = options->name;
    input_init(&intake->input, options, run->error);
}

/* `type` comes as that of the stage's LEFT, and leaves as that of its rows. */
static void compile_stage(struct run *run, struct stage *stage, struct row_type *type)
{
    const struct join_options *options = &stage->plan->join;
    struct joiner *joiner = &stage->joiner;
    struct row_type pair = *type,
                    right = {.intakes = run->intakes,
                             .visible = (unsigned)stage->plan->has_right << joiner->right};

    shape_init(&stage->side_shapes[LEFT], *type, NULL, run->error);
    shape_init(&stage->side_shapes[RIGHT], right, NULL, run->error);
    pair.visible |= right.visible;
    pair.builtins |= options->window.size ? WINDOW_BUILTINS : 0;

    bool writes_pairs = joiner_writes_pairs(joiner) && !build_script(run, stage, pair, type);
    shape_init(&stage->row_shape, pair,
               stage == last_stage(run) && writes_pairs && !options->window.is_cogroup
                   ? run->plan->select
                   : NULL,
               run->error);
    if (writes_pairs)
        *type = pair;
    type->builtins |= options->window.is_cogroup ? GROUP_BUILTINS : 0;

    pair.right = joiner->right;
    scope_init(&joiner->scope, pair, run->error);
    joiner->on = scope_compile(&joiner->scope, options->on, "--on");
    joiner->scope.binder.allows_aggregates = options->mode == &many_mode;
    joiner->compare = scope_compile(&joiner->scope, options->compare, "--compare");
}

static bool makes_live(const struct run *run, const struct input_options *options)
{
    return options->follows || options->is_timed_now || options->is_eager ||
           options->idle_timeout != TIME_MAX ||
           (run->context.pipe_count && options->max_delay != NO_DELAY);
}

/* At equal times RIGHT comes first, so it has the first rank. */
static void add_feeds(struct run *run, struct stage *stage)
{
    for (int side = RIGHT; side >= LEFT; side--) {
        struct intake *intake = stage->intakes[side];

        merge_add_feed(&stage->merge, &stage->carried[side]);
        stage->carried[side].bound = TIME_MAX;
        if (side == LEFT && stage->link)
            merge_add_feed(&stage->merge, link_feed(stage->link));
        if (!intake)
            continue;
        for (size_t i = 0; i < intake->feed_count; i++)
            merge_add_feed(&stage->merge, &intake->feeds[i].feed);
        run->is_live |= makes_live(run, &intake->input.options);
    }
}

void build_stages(struct run *run)
{
    uint64_t seed = (uint64_t)clock_read(CLOCK_REALTIME); /* so no keys collide in every run */
    struct row_type type = {.intakes = run->intakes, .visible = 1};

    run->stages = xcalloc(run->plan->stage_count, sizeof *run->stages);
    for (size_t i = 0; i < run->plan->stage_count; i++) {
        struct stage *stage = &run->stages[i];

        stage_init(stage, &run->plan->stages[i], run->context.budget, run->context.swap,
                   run->error);
        stage->first_timed = &run->first_timed;
        if (i == 0)
            add_input(run, stage, LEFT, seed);
        else
            stage->link = link_new(stage - 1, stage, &type, seed);
        stage->joiner.right = run->context.catalog.input_count;
        if (stage->plan->has_right)
            add_input(run, stage, RIGHT, seed);
        compile_stage(run, stage, &type);
    }
    shape_init(&run->output_shape, type, run->plan->select, run->error);
    run->output_shape.is_selected |=
        run->context.catalog.input_count == 1 ||
        (type.visible == 1U << (run->context.catalog.input_count - 1) &&
         last_stage(run)->plan->join.mode == &process_mode);
    for (size_t i = 0; i < run->context.catalog.input_count && !failed(run->error); i++)
        intake_open(&run->intakes[i], run->error);
    build_lookups(run);
    for (size_t i = 0; i < run->plan->stage_count && !failed(run->error); i++)
        add_feeds(run, &run->stages[i]);
    for (size_t i = 0; i < run->context.catalog.input_count; i++)
        if (run->intakes[i].unique)
            run->intakes[i].unique->remembers_all = run->context.goes_on && !run->is_live;
}

void check_columns(struct run *run, const struct input *input, const struct names *columns,
                   const char *source)
{
    for (size_t i = 0; i < input->names.count; i++) {
        const struct field *field = &input->fields[i];
        struct buffer list = {0};

        if (!field->option || names_lead_to(columns, field->name))
            continue;
        names_describe(columns, field->name, "columns", &list);
        fail(run->error, "%s: no column %s for %s; %s", source, quote(field->name).string,
             field->option, buffer_string(&list));
        buffer_free(&list);
    }
}

void check_names(struct run *run, bool is_at_end)
{
    for (struct stage *stage = run->stages; stage <= last_stage(run); stage++) {
        if (stage->link)
            scope_check(link_scope(stage->link), is_at_end);
        scope_check(&stage->joiner.scope, is_at_end);
        check_script_names(run, stage);
        check_lookup_names(run, stage, is_at_end);
    }
    scope_check(&run->output_shape.scope, is_at_end);
}
