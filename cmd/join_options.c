/* The options that say how a stage's records pair. */
#include "command.h"

enum { EXCLUDE_LOWER = 1, EXCLUDE_UPPER = 2 };

static size_t count_parts(const char *list)
{
    size_t count = list != NULL;

    while (list && (list = strchr(list + 1, ',')))
        count++;
    return count;
}

static void check_keys(struct asker asker, const struct stage_plan *stage)
{
    size_t left = count_parts(stage->sides[LEFT].input.key);
    size_t right = count_parts(stage->sides[RIGHT].input.key);

    if (get_string(asker, OPTION_NO_KEY)) {
        if (left || right)
            fail(asker.error, "--no-key and --key exclude each other");
    } else if (!left && !right) {
        fail(asker.error, "name the join key with -k FIELD, or join on time alone with --no-key");
    } else if (left != right) {
        fail(asker.error,
             "LEFT's key has %zu fields and RIGHT's has %zu; give --left-key and "
             "--right-key as many",
             left, right);
    }
}

static void require_time(struct asker asker, const struct stage_plan *stage, enum side side)
{
    if (!stage->sides[side].input.time)
        fail(asker.error, "name the field with the event time: -t FIELD, or %s FIELD",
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

void read_join(struct asker asker, struct stage_plan *stage)
{
    stage->join.mode = asker.words->stages[asker.stage].mode->mode;
    stage->join.kind = get_choice(asker, OPTION_JOIN, JOIN_INNER);
    check_keys(asker, stage);
    require_time(asker, stage, LEFT);
    require_time(asker, stage, RIGHT);
    read_bounds(asker, &stage->join);
}
