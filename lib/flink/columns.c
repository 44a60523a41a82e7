/* Which column each name stands for, and the columns of the output. */
#include <fnmatch.h>
#include <stdlib.h>

#include "flink/query.h"

struct pair_context {
    const struct query *query;
    const struct scope *scope;
};

static void add_column(struct sql sql, const struct relation *table, size_t column)
{
    sql_add(sql, "%s.", table->alias);
    sql_add_name(sql, table->dialect.columns.at[column]);
}

static void add_own_field(const struct printer *printer, int index)
{
    add_table_field(printer->sql, printer->context, index);
}

void add_table_field(struct sql sql, const struct relation *table, int field)
{
    const struct input *input = table->input;

    for (size_t i = 0; i < input->recipe_count; i++) {
        if (input->recipes[i].field == field) {
            expression_add(&(struct printer){sql, "--set", add_own_field, table},
                           input->recipes[i].expr, FORM_TEXT);
            return;
        }
    }
    add_column(sql, table, (size_t)relation_column(table, field, sql.error));
}

void add_table_condition(struct sql sql, const struct relation *table, const struct expr *expr,
                         const char *option)
{
    expression_add(&(struct printer){sql, option, add_own_field, table}, expr, FORM_TRUTH);
}

static void add_window_bound(const struct query *query, const char *name)
{
    enum join_kind kind = query->join->kind;

    if (kind == JOIN_FULL)
        sql_add(query->sql, "DATE_FORMAT(COALESCE(l.%s, r.%s)", name, name);
    else
        sql_add(query->sql, "DATE_FORMAT(%c.%s", kind <= JOIN_LEFT ? 'l' : 'r', name);
    sql_add(query->sql, ", 'yyyy-MM-dd''T''HH:mm:ss.SSS''Z''')");
}

static bool has_field(const struct query *query, const struct reference *reference, enum side side)
{
    const struct relation *table = &query->tables[side];
    struct text name = text_of(reference->name);

    return reference->inputs >> side & 1 &&
           (input_computes(table->input, name) || names_find(&table->dialect.columns, name) >= 0);
}

static bool may_be_padded(const struct query *query, enum side side)
{
    return query->join->kind == JOIN_FULL ||
           query->join->kind == (side == LEFT ? JOIN_RIGHT : JOIN_LEFT);
}

/* A bare name that both sides have is RIGHT's where LEFT is padding. */
static void add_reference(const struct query *query, const struct reference *reference)
{
    struct sql sql = query->sql;
    bool in_left = has_field(query, reference, LEFT), in_right = has_field(query, reference, RIGHT);
    enum side side = in_left || (!in_right && reference->inputs >> LEFT & 1) ? LEFT : RIGHT;

    if (reference->builtin) {
        add_window_bound(query, reference->name);
    } else if (in_left && in_right && may_be_padded(query, LEFT)) {
        sql_add(sql, "CASE WHEN l." STAMP " IS NULL THEN ");
        add_table_field(sql, &query->tables[RIGHT], reference->fields[RIGHT]);
        sql_add(sql, " ELSE ");
        add_table_field(sql, &query->tables[LEFT], reference->fields[LEFT]);
        sql_add(sql, " END");
    } else if (may_be_padded(query, side) &&
               input_computes(query->tables[side].input, text_of(reference->name))) {
        sql_add(sql, "CASE WHEN %s." STAMP " IS NOT NULL THEN ", query->tables[side].alias);
        add_table_field(sql, &query->tables[side], reference->fields[side]);
        sql_add(sql, " END");
    } else {
        add_table_field(sql, &query->tables[side], reference->fields[side]);
    }
}

static void add_pair_field(const struct printer *printer, int index)
{
    const struct pair_context *context = printer->context;

    add_reference(context->query, &context->scope->references[index]);
}

void add_pair_expression(const struct query *query, const struct scope *scope,
                         const struct expr *expr, const char *option, enum form form)
{
    expression_add(
        &(struct printer){query->sql, option, add_pair_field, &(struct pair_context){query, scope}},
        expr, form);
}

/* The sink's definition and the SELECT list are written side by side. */
struct sink_columns {
    const struct query *query; /* its script is the list */
    struct sql definition;
    struct names taken;
    bool is_json;
};

/* A name that is taken gets the input's name before it. */
static void start_column(struct sink_columns *columns, struct text name, size_t input)
{
    const char *separator = columns->taken.count ? ",\n  " : "\n  ";
    char *unique = xstrndup(name.data, name.size);

    while (names_contain(&columns->taken, text_of(unique))) {
        char *longer = xprintf("%s.%s", columns->query->tables[input].input->options.name, unique);

        free(unique);
        unique = longer;
    }
    names_add(&columns->taken, text_of(unique));
    sql_add(columns->query->sql, "%s", separator);
    sql_add(columns->definition, "%s", separator);
    sql_add_name(columns->definition, text_of(unique));
    free(unique);
}

/* Flink reads an empty CSV field as null, which suits expressions; but JSON has it as "". */
static bool restores_empty(const struct sink_columns *columns, const struct relation *table)
{
    return columns->is_json && table->dialect.syntax == SYNTAX_CSV;
}

static void add_copied_column(const struct sink_columns *columns, const struct relation *table,
                              size_t column)
{
    struct sql list = columns->query->sql;

    if (restores_empty(columns, table))
        sql_add(list, "CASE WHEN %s." STAMP " IS NOT NULL THEN COALESCE(", table->alias);
    add_column(list, table, column);
    if (restores_empty(columns, table))
        sql_add(list, ", '') END");
}

static void add_copied_field(const struct sink_columns *columns, const struct reference *reference)
{
    const struct query *query = columns->query;
    struct text name = text_of(reference->name);

    if (!columns->is_json || reference->builtin ||
        !(has_field(query, reference, LEFT) || has_field(query, reference, RIGHT))) {
        add_reference(query, reference);
        return;
    }
    sql_add(query->sql, "CASE");
    for (int side = LEFT; side <= RIGHT; side++) {
        const struct relation *table = &query->tables[side];
        bool restores = restores_empty(columns, table) && !input_computes(table->input, name);

        if (!has_field(query, reference, side))
            continue;
        sql_add(query->sql, " WHEN %s." STAMP " IS NOT NULL THEN %s", table->alias,
                restores ? "COALESCE(" : "");
        add_table_field(query->sql, table, reference->fields[side]);
        sql_add(query->sql, "%s", restores ? ", '')" : "");
    }
    sql_add(query->sql, " END");
}

static void add_flat_record(struct sink_columns *columns, size_t input)
{
    const struct relation *table = &columns->query->tables[input];

    for (size_t i = 0; i < table->dialect.columns.count; i++) {
        start_column(columns, table->dialect.columns.at[i], input);
        sql_add(columns->definition, " STRING");
        add_copied_column(columns, table, i);
    }
}

static void add_nested_record(struct sink_columns *columns, size_t input)
{
    const struct relation *table = &columns->query->tables[input];
    struct sql list = columns->query->sql;

    start_column(columns, text_of(table->input->options.name), input);
    sql_add(list, "CASE WHEN %s." STAMP " IS NOT NULL THEN", table->alias);
    for (size_t i = 0; i < table->dialect.columns.count; i++) {
        sql_add(columns->definition, "%s", i ? ", " : " ROW<");
        sql_add_name(columns->definition, table->dialect.columns.at[i]);
        sql_add(columns->definition, " STRING");
        sql_add(list, "%s", i ? ", " : " ROW(");
        add_copied_column(columns, table, i);
    }
    sql_add(columns->definition, ">");
    sql_add(list, ") END");
}

static void add_element(struct sink_columns *columns, const struct element *element, bool is_flat)
{
    const struct scope *scope = &columns->query->run->output_shape.scope;

    if (element->kind == ELEMENT_RECORD) {
        (is_flat ? add_flat_record : add_nested_record)(columns, element->input);
        return;
    }
    start_column(columns, text_of(element->name), element->input);
    sql_add(columns->definition, " STRING");
    if (element->kind == ELEMENT_FIELD)
        add_copied_field(columns, &scope->references[element->reference]);
    else
        add_pair_expression(columns->query, scope, element->expr, "--select", FORM_TEXT);
}

/* 0 for JSON. */
static char output_delimiter(const struct query *query)
{
    const struct plan *plan = query->run->plan;
    enum output_format format =
        plan->output_format ? plan->output_format : output_format_of(plan->output);
    bool has_json = query->tables[LEFT].dialect.syntax == SYNTAX_JSON ||
                    query->tables[RIGHT].dialect.syntax == SYNTAX_JSON;

    if (format == OUTPUT_EXCEL)
        fail(query->sql.error, "--output-format excel is not translated");
    if (!fnmatch("*.gz", plan->output, 0) || !fnmatch("*.zst", plan->output, 0))
        fail(query->sql.error, "%s: Flink does not compress its output", plan->output);
    if (format == OUTPUT_NDJSON || (format == OUTPUT_AUTO && has_json))
        return '\0';
    return format == OUTPUT_TSV ? '\t' : ',';
}

void add_sink_and_columns(const struct query *query)
{
    const struct shape *shape = &query->run->output_shape;
    char delimiter = output_delimiter(query);
    struct buffer list = {0};
    struct query listing = *query;
    struct sink_columns columns = {
        .query = &listing, .definition = query->sql, .is_json = !delimiter};

    listing.sql.out = &list;
    sql_add(query->sql, "CREATE TEMPORARY TABLE joined (");
    for (size_t i = 0; i < shape->count; i++)
        add_element(&columns, &shape->elements[i], delimiter || shape->is_selected);
    sql_add_connector(query->sql, query->run->plan->output, delimiter);
    sql_add(query->sql, "INSERT INTO joined\nSELECT%s", buffer_string(&list));
    names_free(&columns.taken);
    buffer_free(&list);
}
