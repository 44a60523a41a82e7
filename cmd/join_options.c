/* The options that say how a stage's records pair. */
#include "command.h"

enum { EXCLUDE_LOWER = 1, EXCLUDE_UPPER = 2, MOST_WINDOWS = 100000 };

size_t count_parts(const char *list)
{
    size_t count = list != NULL;

    while (list && (list = strchr(list + 1, ',')))
        count++;
    return count;
}

static void check_keys(struct asker asker, const struct stage_plan *stage, bool is_optional)
{
    size_t left = count_parts(stage->sides[LEFT].input.key);
    size_t right = count_parts(stage->sides[RIGHT].input.key);

    if (get_string(asker, OPTION_NO_KEY)) {
        if (left || right)
            fail(asker.error, "--no-key and --key exclude each other");
    } else if (!left && !right && !is_optional) {
        fail(asker.error,
             "name the join key with --key FIELD, or join on time alone with --no-key");
    } else if (left != right) {
        fail(asker.error,
             "LEFT's key has %zu fields and RIGHT's has %zu; give --left-key and "
             "--right-key as many",
             left, right);
    }
}

static bool has_time(const struct stage_plan *stage, enum side side)
{
    return stage->sides[side].input.time || stage->sides[side].input.is_timed_now;
}

static void require_time(struct asker asker, const struct stage_plan *stage, enum side side)
{
    if (has_time(stage, side))
        return;
    if (side == LEFT && asker.stage)
        fail(asker.error, "the rows before 'then' need a time; give the first stage --time FIELD");
    else
        fail(asker.error, "name the field with the event time: --time FIELD, or %s FIELD",
             option_name(OPTION_TIME, side).string);
}

static void read_bounds(struct asker asker, struct join_options *join)
{
    int64_t within = get_duration(asker, OPTION_WITHIN, 0), bounds[] = {-within, within};
    bool has_between = get_durations(asker, OPTION_BETWEEN, bounds, 2);
    int excluded = get_choice(asker, OPTION_EXCLUSIVE, -1) + 1;

    if (has_between == (get_string(asker, OPTION_WITHIN) != NULL))
        fail(asker.error, "give either --between LO,HI or --within DUR");
    else if (has_between &&
             (bounds[0] > bounds[1] || bounds[0] == TIME_MAX || bounds[1] == TIME_MIN))
        refuse_value(asker, OPTION_BETWEEN, "no time is within these bounds");
    join->lower = time_add(bounds[0], (excluded & EXCLUDE_LOWER) != 0);
    join->upper = time_subtract(bounds[1], (excluded & EXCLUDE_UPPER) != 0);
}

static void read_window_sizes(struct asker asker, enum option_id id, struct window_options *window)
{
    int64_t sizes[2] = {0};
    bool has_step = id == OPTION_HOP || id == OPTION_CUMULATE;

    get_durations(asker, id, sizes, has_step ? 2 : 1);
    window->size = sizes[0];
    window->step = sizes[has_step];
    window->is_cumulative = id == OPTION_CUMULATE;
    if (window->size <= 0 || window->step <= 0 || window->size == TIME_MAX ||
        window->step == TIME_MAX)
        refuse_value(asker, id, "a duration here is more than 0 and less than inf");
    else if (window->is_cumulative && window->size % window->step)
        refuse_value(asker, id, "SIZE must be a whole number of STEPs");
    else if ((window->size - 1) / window->step >= MOST_WINDOWS)
        refuse_value(asker, id, "a record would be in over 100,000 windows");
}

static void read_window(struct asker asker, struct join_options *join)
{
    struct window_options *window = &join->window;
    int kinds = 0;

    for (enum option_id id = OPTION_TUMBLE; id <= OPTION_SESSION; id++) {
        if (get_string(asker, id)) {
            read_window_sizes(asker, id, window);
            kinds++;
        }
    }
    if (kinds != 1)
        fail(asker.error, "give one of --tumble, --hop, --cumulate and --session");
    if (get_string(asker, OPTION_SESSION))
        join->mode = &session_mode;
    if (get_durations(asker, OPTION_OFFSET, &window->offset, 1) &&
        (join->mode == &session_mode || !time_is_finite(window->offset)))
        refuse_value(asker, OPTION_OFFSET, "an offset is finite, and does not apply to --session");
    window->is_cogroup = get_string(asker, OPTION_COGROUP);
    if (window->is_cogroup)
        join->kind = get_choice(asker, OPTION_JOIN, JOIN_FULL);
    if (window->is_cogroup && (join->on || join->kind >= JOIN_SEMI))
        fail(asker.error, "--on, --join semi and --join anti do not apply to --cogroup");
}

static void read_temporal(struct asker asker, struct stage_plan *stage)
{
    struct temporal_options *temporal = &stage->join.temporal;

    temporal->direction = get_choice(asker, OPTION_DIRECTION, DIRECTION_BACKWARD);
    temporal->tolerance = get_duration(asker, OPTION_TOLERANCE, TIME_MAX);
    temporal->is_strict = get_string(asker, OPTION_STRICT);
    if (temporal->direction != DIRECTION_BACKWARD || temporal->tolerance != TIME_MAX ||
        temporal->is_strict)
        require_time(asker, stage, RIGHT);
}

static void read_reconcile(struct asker asker, struct join_options *join)
{
    bool prefers_nearest = get_choice(asker, OPTION_PREFER, 0);
    bool is_many = get_string(asker, OPTION_MANY);

    join->many_side = get_choice(asker, OPTION_MANY, LEFT);
    if (prefers_nearest && is_many)
        fail(asker.error, "--prefer nearest does not apply to --many, which takes the oldest");
    if (prefers_nearest)
        join->mode = &nearest_mode;
    if (is_many)
        join->mode = &many_mode;
}

static void check_times(struct asker asker, const struct stage_plan *stage, unsigned mode)
{
    bool needs_both =
        mode & (IN_INTERVAL | IN_RECONCILE | IN_WINDOW) || get_string(asker, OPTION_TTL);

    /* A LEFT with no time would come before every version or rule that has one. */
    if (needs_both || (mode & (IN_TEMPORAL | IN_BROADCAST) && has_time(stage, RIGHT)))
        require_time(asker, stage, LEFT);
    if (needs_both && stage->has_right)
        require_time(asker, stage, RIGHT);
}

void read_join(struct asker asker, struct stage_plan *stage)
{
    const struct mode_entry *mode = asker.words->stages[asker.stage].mode;
    struct join_options *join = &stage->join;

    join->mode = get_string(asker, OPTION_EAGER) ? &eager_mode : mode->mode;
    join->ends_with_left = mode->bit & (IN_TEMPORAL | IN_BROADCAST);
    stage->mode_name = mode->name;
    join->kind = get_choice(asker, OPTION_JOIN, JOIN_INNER);
    join->on = get_string(asker, OPTION_ON);
    join->compare = get_string(asker, OPTION_COMPARE);
    join->trace = get_string(asker, OPTION_TRACE);
    join->upper = get_duration(asker, OPTION_TTL, TIME_MAX);
    join->lower = -join->upper;
    join->is_right_first =
        !has_time(stage, RIGHT) && stage->sides[RIGHT].input.idle_timeout == TIME_MAX;
    if (mode->bit == IN_LOOKUP)
        read_lookup(asker, stage);
    if (stage->has_right && (mode->bit != IN_LOOKUP || join->lookup.table))
        check_keys(asker, stage, mode->bit & (IN_BROADCAST | IN_INSPECT));
    check_times(asker, stage, mode->bit);
    if (mode->bit & (IN_TEMPORAL | IN_BROADCAST | IN_LOOKUP) &&
        (join->kind == JOIN_RIGHT || join->kind == JOIN_FULL))
        fail(asker.error, "--join right and --join full do not apply to %s", mode->name);
    if (join->trace && !stage->sides[LEFT].input.key)
        fail(asker.error, "--trace needs --key");
    if (mode->bit & (IN_INTERVAL | IN_RECONCILE) || get_string(asker, OPTION_BETWEEN) ||
        get_string(asker, OPTION_WITHIN))
        read_bounds(asker, join);
    if (mode->bit == IN_RECONCILE)
        read_reconcile(asker, join);
    else if (mode->bit == IN_WINDOW)
        read_window(asker, join);
    else if (mode->bit == IN_PROCESS)
        read_process(asker, stage);
    else if (mode->bit == IN_TEMPORAL)
        read_temporal(asker, stage);
}
