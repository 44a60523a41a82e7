/* The script has a table for each input, a view of its records, a sink, and one INSERT.
 *
 * A filesystem sink takes no retractions, which Flink's streaming joins make unless time bounds
 * them. So a join runs in batch mode, unless it is bounded and the command streams it, or it is
 * temporal, which Flink can only stream. */
#include "flink/flink.h"

#include "flink/query.h"

static bool is_temporal(const struct join_options *join)
{
    return join->mode == &temporal_mode;
}

static bool is_bounded_by_time(const struct join_options *join)
{
    return is_temporal(join) || join->window.size || time_is_finite(join->lower) ||
           time_is_finite(join->upper);
}

static bool streams(const struct stage_plan *stage)
{
    const struct join_options *join = &stage->join;

    return is_temporal(join) ||
           (join->kind < JOIN_SEMI &&
            (stage->sides[LEFT].input.max_delay != NO_DELAY ||
             stage->sides[RIGHT].input.max_delay != NO_DELAY) &&
            (join->window.size || (time_is_finite(join->lower) && time_is_finite(join->upper))));
}

static bool check_stage(const struct stage_plan *stage, struct error *error)
{
    const struct input_options *right = &stage->sides[RIGHT].input;

    for (int side = LEFT; side <= RIGHT; side++) {
        const char *zone = stage->sides[side].input.timezone;

        if (zone && strcmp(zone, "UTC") != 0)
            fail(error, "--timezone is translated only for UTC");
        if (stage->sides[side].input.is_timed_now)
            fail(error, "--time now is not translated");
        if (stage->sides[side].input.format.format == FORMAT_KAFKA)
            fail(error, "--format kafka is not translated");
    }
    if (!is_temporal(&stage->join))
        return !failed(error);
    if (stage->join.temporal.direction != DIRECTION_BACKWARD)
        fail(error, "--direction: Flink's temporal join looks only backward");
    if (!right->key)
        fail(error, "--no-key: Flink's temporal join needs a key");
    if (!right->time)
        fail(error, "Flink's temporal join needs RIGHT's --time; for a plain table use regular");
    if (right->where)
        fail(error,
             "--where: Flink can't filter the versions of a temporal join; use --left-where");
    return !failed(error);
}

static void add_view(struct sql sql, const struct relation *table)
{
    sql_add(sql, "CREATE TEMPORARY VIEW %s AS\nSELECT * FROM %s_file AS %s", table->name,
            table->name, table->alias);
    if (relation_has_header(table)) {
        sql_add(sql, "\nWHERE ");
        relation_add_not_header(sql, table);
    }
    if (table->input->where) {
        sql_add(sql, "%s", relation_has_header(table) ? "\n  AND " : "\nWHERE ");
        add_table_condition(sql, table, table->input->where, "--where");
    }
    sql_add(sql, ";\n\n");
}

static void check_window_columns(const struct relation *table, struct error *error)
{
    static const char *const added[] = {"window_start", "window_end", "window_time"};

    for (size_t i = 0; i < COUNT_OF(added); i++)
        if (names_contain(&table->dialect.columns, text_of(added[i])))
            fail(error, "%s: Flink's windows need the column name %s for themselves",
                 table->input->options.paths[0], added[i]);
}

static void add_windows(struct sql sql, const struct relation *table,
                        const struct window_options *window)
{
    bool has_step = window->step != window->size;
    const char *option = !has_step ? "--tumble" : window->is_cumulative ? "--cumulate" : "--hop";
    int64_t period = window->is_cumulative ? window->size : window->step;
    int64_t offset = window->offset % period;

    check_window_columns(table, sql.error);
    sql_add(sql, "(SELECT * FROM TABLE(%s(TABLE %s, DESCRIPTOR(" STAMP "), ",
            !has_step               ? "TUMBLE"
            : window->is_cumulative ? "CUMULATE"
                                    : "HOP",
            table->name);
    if (has_step) {
        sql_add_interval(sql, window->step, option);
        sql_add(sql, ", ");
    }
    sql_add_interval(sql, window->size, option);
    if (offset) {
        sql_add(sql, ", ");
        sql_add_interval(sql, offset < 0 ? offset + period : offset, "--offset");
    }
    sql_add(sql, ")))");
}

static void add_operand(const struct query *query, enum side side)
{
    const struct relation *table = &query->tables[side];
    const struct join_options *join = query->join;

    if (is_temporal(join) && side == RIGHT)
        sql_add(query->sql, "%s_file FOR SYSTEM_TIME AS OF l." STAMP, table->name);
    else if (join->window.size && (side == RIGHT || join->kind < JOIN_SEMI))
        add_windows(query->sql, table, &join->window);
    else
        sql_add(query->sql, "%s", table->name);
    sql_add(query->sql, " AS %s", table->alias);
}

static void add_keys(const struct query *query)
{
    const struct relation *left = &query->tables[LEFT], *right = &query->tables[RIGHT];
    struct sql sql = query->sql;

    for (size_t i = 0; i < left->input->key.count; i++) {
        sql_add(sql, "%sNULLIF(", i ? "\n  AND " : "");
        add_table_field(sql, left, left->input->key.at[i]);
        sql_add(sql, ", '') = ");
        add_table_field(sql, right, right->input->key.at[i]);
    }
    if (!left->input->key.count)
        sql_add(sql, "TRUE");
}

/* `inward` is the sign of the nanosecond by which --exclusive has moved the bound. */
static void add_bound(struct sql sql, int64_t bound, int inward, const char *option)
{
    if (!time_is_finite(bound))
        return;
    bool is_open = (bound - inward) % MILLISECOND == 0;

    bound -= is_open ? inward : 0;
    sql_add(sql, "\n  AND r." STAMP " %c%s l." STAMP, inward > 0 ? '>' : '<', is_open ? "" : "=");
    if (bound) {
        sql_add(sql, " %c ", bound < 0 ? '-' : '+');
        sql_add_interval(sql, bound < 0 ? -bound : bound, option);
    }
}

/* These judge the version that was found, and do not bring an older one back. */
static void add_version_conditions(const struct query *query)
{
    const struct relation *versions = &query->tables[RIGHT];
    struct sql sql = query->sql;

    add_bound(sql, -query->join->temporal.tolerance, 1, "--tolerance");
    if (relation_has_header(versions)) {
        sql_add(sql, "\n  AND ");
        relation_add_not_header(sql, versions);
    }
    if (versions->input->delete_if) {
        sql_add(sql, "\n  AND ");
        add_table_condition(sql, versions, versions->input->delete_if, "--delete-if");
        sql_add(sql, " IS NOT TRUE");
    }
}

static void add_conditions(const struct query *query)
{
    const struct join_options *join = query->join;
    const struct joiner *joiner = &query->run->stages->joiner;
    struct sql sql = query->sql;

    add_keys(query);
    add_bound(sql, join->lower, 1, "the lower bound");
    add_bound(sql, join->upper, -1, "the upper bound");
    if (join->window.size && join->kind < JOIN_SEMI)
        sql_add(sql, "\n  AND l.window_start = r.window_start AND l.window_end = r.window_end");
    else if (join->window.size)
        sql_add(sql, "\n  AND l." STAMP " >= r.window_start AND l." STAMP " < r.window_end");
    if (is_temporal(join))
        add_version_conditions(query);
    if (joiner->on) {
        sql_add(sql, "\n  AND ");
        add_pair_expression(query, &joiner->scope, joiner->on, "--on", FORM_TRUTH);
    }
}

/* A temporal join finds one version at most, so its semi and anti forms need no subquery. */
static void add_join(const struct query *query)
{
    static const char *const joins[] = {"", "LEFT ", "RIGHT ", "FULL ", "", "LEFT "};
    enum join_kind kind = query->join->kind;
    bool is_subquery = kind >= JOIN_SEMI && !is_temporal(query->join);
    struct sql sql = query->sql;

    sql_add(sql, "\nFROM ");
    add_operand(query, LEFT);
    if (is_subquery)
        sql_add(sql, "\nWHERE %sEXISTS (SELECT 1 FROM ", kind == JOIN_ANTI ? "NOT " : "");
    else
        sql_add(sql, "\n%sJOIN ", joins[kind]);
    add_operand(query, RIGHT);
    sql_add(sql, "\n  %s ", is_subquery ? "WHERE" : "ON");
    add_conditions(query);
    if (is_subquery)
        sql_add(sql, ")");
    else if (kind == JOIN_ANTI)
        sql_add(sql, "\nWHERE r." STAMP " IS NULL");
    sql_add(sql, ";\n");
}

static void add_statements(const struct query *query)
{
    bool is_streaming = streams(query->run->plan->stages);

    sql_add(query->sql,
            "SET 'execution.runtime-mode' = '%s';\nSET 'table.local-time-zone' = 'UTC';\n\n",
            is_streaming ? "streaming" : "batch");
    for (int side = LEFT; side <= RIGHT; side++) {
        bool is_versioned = side == RIGHT && is_temporal(query->join);

        relation_add_definition(query->sql, &query->tables[side], is_streaming, is_versioned);
        if (!is_versioned)
            add_view(query->sql, &query->tables[side]);
    }
    add_sink_and_columns(query);
    add_join(query);
}

bool flink_add_script(struct buffer *out, const struct plan *plan, struct error *error)
{
    if (!check_stage(plan->stages, error))
        return false;

    struct run *run = run_new(plan, error);
    struct query query = {
        {out, error},
        run,
        &plan->stages->join,
        {{.name = "left_input", .alias = "l"}, {.name = "right_input", .alias = "r"}}};

    for (int side = LEFT; side <= RIGHT && !failed(error); side++) {
        query.tables[side].input = &run->intakes[side].input;
        query.tables[side].is_timed = is_bounded_by_time(query.join);
        relation_sample(&query.tables[side], &run->intakes[side], error);
    }
    if (!failed(error))
        add_statements(&query);
    relation_free(&query.tables[LEFT]);
    relation_free(&query.tables[RIGHT]);
    run_free(run);
    return !failed(error);
}
