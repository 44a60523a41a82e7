#include "lookup/sql.h"

#include <stdlib.h>

#include "base/memory.h"
#include "lookup/rows.h"
#include "record/key.h"

static void add_name(const struct sql *sql, struct text name, struct buffer *out)
{
    buffer_add_char(out, sql->quote_mark);
    for (size_t i = 0; i < name.size; i++) {
        if (name.data[i] == sql->quote_mark)
            buffer_add_char(out, sql->quote_mark);
        buffer_add_char(out, name.data[i]);
    }
    buffer_add_char(out, sql->quote_mark);
}

/* A dot parts a schema from its table. */
static void add_from(struct sql *sql)
{
    const char *name = sql->client->options->table;

    buffer_add_text(&sql->statement, TEXT(" FROM "));
    for (const char *dot; (dot = strchr(name, '.')); name = dot + 1) {
        add_name(sql, text_between(name, dot), &sql->statement);
        buffer_add_char(&sql->statement, '.');
    }
    add_name(sql, text_of(name), &sql->statement);
}

void sql_init(struct sql *sql, struct client *client, char quote_mark)
{
    const struct lookup_options *options = client->options;

    *sql = (struct sql){.client = client,
                        .quote_mark = quote_mark,
                        .key_columns = xcalloc(options->key_parts, sizeof(size_t)),
                        .parts = xcalloc(options->key_parts, sizeof(struct buffer))};
    buffer_add_text(&sql->statement, text_of(options->table ? "SELECT *" : options->query));
    if (options->table)
        add_from(sql);
}

void sql_free(struct sql *sql)
{
    for (size_t i = 0; sql->parts && i < sql->client->options->key_parts; i++)
        buffer_free(&sql->parts[i]);
    free(sql->parts);
    free(sql->key_columns);
    free(sql->by_key);
    names_free(&sql->labels);
    buffer_free(&sql->statement);
    buffer_free(&sql->row);
    buffer_free(&sql->key);
}

bool sql_refuse_change(struct client *client)
{
    return fail(&client->error, "the columns have changed since the run began");
}

static void adopt_columns(struct client *client, const struct names *columns)
{
    if (columns->count == 0)
        fail(&client->error, "the query returns no columns");
    if (client->columns.count) {
        if (!names_equal(columns, &client->columns))
            sql_refuse_change(client);
        return;
    }
    for (size_t i = 0; i < columns->count; i++) {
        if (names_contain(&client->columns, columns->at[i]))
            fail(&client->error, "two columns are named %s; rename one with AS",
                 quote(columns->at[i]).string);
        names_add(&client->columns, columns->at[i]);
    }
}

static void make_labels(struct sql *sql)
{
    const struct names *columns = &sql->client->columns;
    struct buffer label = {0};

    for (size_t i = 0; i < columns->count; i++) {
        label.size = 0;
        buffer_add_char(&label, i ? ',' : '{');
        json_add_string(&label, columns->at[i]);
        buffer_add_char(&label, ':');
        names_add(&sql->labels, buffer_text(&label));
    }
    buffer_free(&label);
}

static void find_key_columns(struct sql *sql)
{
    struct client *client = sql->client;
    struct names wanted = {0};
    struct buffer list = {0};

    names_add_list(&wanted, client->options->key_columns);
    for (size_t i = 0; i < wanted.count && !failed(&client->error); i++) {
        int column = names_find(&client->columns, wanted.at[i]);

        sql->key_columns[i] = (size_t)column;
        if (column >= 0)
            continue;
        names_describe(&client->columns, wanted.at[i], "columns", &list);
        fail(&client->error, "no column %s for --key, or for --right-key; %s",
             quote(wanted.at[i]).string, buffer_string(&list));
    }
    names_free(&wanted);
    buffer_free(&list);
}

/* The columns are named, so that one added in mid-run changes nothing. */
static void start_select(struct sql *sql)
{
    const struct names *columns = &sql->client->columns;

    sql->statement.size = 0;
    for (size_t i = 0; i < columns->count; i++) {
        buffer_add_text(&sql->statement, i ? TEXT(", ") : TEXT("SELECT "));
        add_name(sql, columns->at[i], &sql->statement);
    }
    add_from(sql);
    buffer_add_text(&sql->statement, TEXT(" WHERE "));
}

bool sql_describe(struct sql *sql, struct names *columns, size_t parameter_count)
{
    struct client *client = sql->client;
    const struct lookup_options *options = client->options;

    adopt_columns(client, columns);
    names_free(columns);
    make_labels(sql);
    if (options->table) {
        find_key_columns(sql);
        start_select(sql);
    } else if (parameter_count != options->key_parts) {
        fail(&client->error, "--query needs a ? for each field of the key: %zu, not %zu",
             options->key_parts, parameter_count);
    }
    return !failed(&client->error);
}

void sql_add_key_column(const struct sql *sql, size_t part, struct buffer *out)
{
    add_name(sql, sql->client->columns.at[sql->key_columns[part]], out);
}

static struct question **slot_for(const struct sql *sql, struct text key)
{
    size_t slot = key_hash(key, (uintptr_t)sql) % sql->slot_count;

    while (sql->by_key[slot] && !text_equal(sql->by_key[slot]->key, key))
        slot = (slot + 1) % sql->slot_count;
    return &sql->by_key[slot];
}

void sql_expect(struct sql *sql, struct question *questions, size_t count)
{
    sql->questions = questions;
    sql->count = count;
    sql->slot_count = 2 * count + 1;
    RESERVE(sql->by_key, sql->slot_capacity, sql->slot_count);
    memset(sql->by_key, 0, sql->slot_count * sizeof *sql->by_key);
    for (size_t i = 0; i < count; i++)
        *slot_for(sql, questions[i].key) = &questions[i];
}

/* A null part is empty, which no part of a question is. */
static struct question *question_of_row(struct sql *sql)
{
    if (!sql->client->options->table)
        return sql->questions;
    sql->key.size = 0;
    for (size_t i = 0; i < sql->client->options->key_parts; i++) {
        if (i)
            buffer_add_char(&sql->key, KEY_SEPARATOR);
        buffer_add_text(&sql->key, buffer_text(&sql->parts[i]));
    }
    return *slot_for(sql, buffer_text(&sql->key));
}

static void end_row(struct sql *sql)
{
    struct question *question = question_of_row(sql);

    buffer_add_text(&sql->row, TEXT("}\n"));
    if (question)
        buffer_add_text(&question->rows, buffer_text(&sql->row));
    sql->row.size = 0;
}

void sql_add_cell(struct sql *sql, size_t column, enum value_type type, struct text text)
{
    buffer_add_text(&sql->row, sql->labels.at[column]);
    if (type == VALUE_NULL)
        buffer_add_text(&sql->row, TEXT("null"));
    else if (type == VALUE_TEXT)
        rows_add_bytes(&sql->row, text);
    else
        rows_add_json(&sql->row, text);
    for (size_t i = 0; i < sql->client->options->key_parts; i++) {
        if (sql->key_columns[i] == column) {
            sql->parts[i].size = 0;
            buffer_add_text(&sql->parts[i], type == VALUE_NULL ? TEXT("") : text);
        }
    }
    if (column + 1 == sql->labels.count)
        end_row(sql);
}

void sql_sort(struct sql *sql)
{
    for (size_t i = 0; i < sql->count; i++)
        rows_sort(&sql->questions[i].rows);
}
