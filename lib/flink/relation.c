#include "flink/relation.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <unistd.h>

#include "io/fd.h"

#define EPOCH "TIMESTAMP '1970-01-01 00:00:00.000'"

/* Flink goes by a file's name, both to skip it and to decompress it. */
static bool check_name(const char *path, struct error *error)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char magic[4] = {0};
    int fd = open(path, O_RDONLY | O_CLOEXEC);

    if (fd < 0)
        return fail_errno(error, "%s: cannot open", path);
    read_at(fd, &(off_t){0}, magic, sizeof magic);
    close(fd);
    if (*name == '.' || *name == '_')
        fail(error, "%s: Flink skips a file whose name starts with '%c'", path, *name);
    if (!memcmp(magic, "\x1f\x8b", 2) != !fnmatch("*.gz", name, 0))
        fail(error, "%s: for Flink, gzip files and no others must be named *.gz", path);
    if (!memcmp(magic, "\x28\xb5\x2f\xfd", 4))
        fail(error, "%s: Flink does not read zstd; decompress it, or use gzip", path);
    return !failed(error);
}

static bool check_files(const struct intake *intake, struct error *error)
{
    const char *operand = intake->input.options.paths[0];

    for (const struct file_feed *feed = intake->feeds; feed < intake->feeds + intake->feed_count;
         feed++) {
        if (!S_ISREG(feed->file.status.st_mode) || strcmp(feed->file.path, "-") == 0)
            return fail(error, "%s: Flink needs a regular file, or a directory of them", operand);
        check_name(feed->file.path, error);
    }
    if (access(operand, F_OK) < 0)
        fail(error, "%s: Flink takes a file or a directory, not a pattern", operand);
    return !failed(error);
}

static bool has_spaced_cell(struct text row, char delimiter)
{
    for (const char *at = row.data; at < text_end(row); at++)
        if (*at == ' ' && (at == row.data || at[-1] == delimiter || at + 1 == text_end(row) ||
                           at[1] == delimiter || at[1] == '\r' || at[1] == '\n'))
            return true;
    return false;
}

static void check_layout(const struct layout *layout, const struct record *first, const char *path,
                         struct error *error)
{
    const struct dialect *dialect = &layout->dialect;

    if (!layout_is_line_based(layout))
        fail(error, "%s: Flink reads JSON only with one object to a line", path);
    if (layout->framing != FRAMING_CSV)
        return;
    if (record_line(first) > 1 &&
        layout->start > BYTE_ORDER_MARK.size + dialect->header.size + strlen(dialect->newline))
        fail(error, "%s: Flink can't pass over the rows before the header", path);
    if (!(first->flags & RECORD_TIDY) ||
        has_spaced_cell(buffer_text(&dialect->header), dialect->delimiter))
        fail(error, "%s: Flink needs strict CSV, with no spaces around fields and no spare ones",
             path);
}

static void learn(struct relation *table, const struct record *first, struct budget *budget)
{
    const struct input *input = table->input;
    struct view view;

    view_init(&view, budget);
    view_open(&view, &table->dialect, first);
    if (table->dialect.syntax == SYNTAX_JSON)
        view_add_names(&view, &table->dialect.columns);
    for (size_t i = 0; i < input->time.count; i++) {
        buffer_add_text(&table->first_time, i ? TEXT(" ") : TEXT(""));
        buffer_add_text(&table->first_time,
                        value_text(view_find(&view, input->fields[input->time.at[i]].name)));
    }
    view_free(&view);
}

static const struct record *read_first(struct file_feed *feed, struct error *error)
{
    struct parsed *parsed;

    for (; reader_next(feed->reader, &parsed, error) == READ_BLOCK; reader_release(feed->reader)) {
        const struct record *first = parsed->arrivals.count ? parsed->arrivals.at->record : NULL;

        if (first && !(first->flags & RECORD_BAD))
            return first;
        if (first)
            fail(error, PLACE ": %.*s", feed->file.path, record_line(first), (int)first->key_size,
                 record_key(first).data);
        else if (failed(&parsed->fault))
            fail(error, PLACE ": %s", feed->file.path, parsed->fault_line, parsed->fault.message);
        if (failed(error))
            return NULL;
    }
    fail(error, "%s: there is no record to make a table from", feed->file.path);
    return NULL;
}

static void check_columns(const struct names *columns, const char *path, struct error *error)
{
    for (size_t i = 0; i < columns->count; i++)
        if (names_contain(&(struct names){.at = columns->at, .count = i}, columns->at[i]) ||
            text_equal(columns->at[i], TEXT(STAMP)))
            fail(error, "%s: Flink can't have two columns named %s", path,
                 quote(columns->at[i]).string);
}

bool relation_sample(struct relation *table, struct intake *intake, struct error *error)
{
    struct file_feed *feed = intake->feeds;
    const struct record *first = check_files(intake, error) ? read_first(feed, error) : NULL;

    if (!first)
        return false;
    dialect_copy(&table->dialect, &reader_layout(feed->reader)->dialect);
    check_layout(reader_layout(feed->reader), first, feed->file.path, error);
    learn(table, first, intake->context->budget);
    check_columns(&table->dialect.columns, feed->file.path, error);
    return !failed(error);
}

void relation_free(struct relation *table)
{
    dialect_free(&table->dialect);
    buffer_free(&table->first_time);
}

int relation_column(const struct relation *table, int field, struct error *error)
{
    const struct field *wanted = &table->input->fields[field];
    int column = names_find(&table->dialect.columns, wanted->name);

    if (wanted->is_computed)
        fail(error, "--set %s can't be the time, or the key of versions", wanted->name.data);
    else if (column < 0)
        fail(error, "%s: the field %s is not at the top level of the first record",
             table->input->options.paths[0], quote(wanted->name).string);
    return MAX(column, 0);
}

static void add_not_own_name(struct sql sql, struct text column)
{
    sql_add_name(sql, column);
    sql_add(sql, " IS DISTINCT FROM ");
    sql_add_string(sql, column);
}

static struct text time_column(struct sql sql, const struct relation *table)
{
    return table->dialect.columns.at[relation_column(table, table->input->time.at[0], sql.error)];
}

void relation_add_not_header(struct sql sql, const struct relation *table)
{
    const struct names *columns = &table->dialect.columns;

    for (size_t i = 0; i < (table->is_timed ? 1 : columns->count); i++) {
        sql_add(sql, "%s%s.", i ? " OR " : "(", table->alias);
        add_not_own_name(sql, table->is_timed ? time_column(sql, table) : columns->at[i]);
    }
    sql_add(sql, ")");
}

/* Even a header must have a time. */
static void add_stamp(struct sql sql, const struct relation *table)
{
    sql_add(sql, "  " STAMP " AS ");
    if (!table->is_timed) {
        sql_add(sql, "TRUE");
    } else if (!relation_has_header(table)) {
        relation_add_event_time(sql, table);
    } else {
        sql_add(sql, "CASE WHEN ");
        add_not_own_name(sql, time_column(sql, table));
        sql_add(sql, "\n    THEN ");
        relation_add_event_time(sql, table);
        sql_add(sql, "\n    ELSE " EPOCH " END");
    }
}

/* For Flink a record at the watermark is late already. A fixed one holds time back to the end. */
static void add_watermark(struct sql sql, int64_t max_delay)
{
    sql_add(sql, ",\n  WATERMARK FOR " STAMP " AS %s", max_delay == NO_DELAY ? EPOCH : STAMP " - ");
    if (max_delay != NO_DELAY)
        sql_add_interval(sql, time_add(max_delay, MILLISECOND), "--max-delay");
}

static void add_primary_key(struct sql sql, const struct relation *table)
{
    const struct field_list *key = &table->input->key;

    for (size_t i = 0; i < key->count; i++) {
        sql_add(sql, "%s", i ? ", " : ",\n  PRIMARY KEY (");
        sql_add_name(sql, table->dialect.columns.at[relation_column(table, key->at[i], sql.error)]);
    }
    sql_add(sql, ") NOT ENFORCED");
}

void relation_add_definition(struct sql sql, const struct relation *table, bool has_watermark,
                             bool is_versioned)
{
    const struct dialect *dialect = &table->dialect;

    sql_add(sql, "CREATE TEMPORARY TABLE %s_file (\n", table->name);
    for (size_t i = 0; i < dialect->columns.count; i++) {
        sql_add(sql, "  ");
        sql_add_name(sql, dialect->columns.at[i]);
        sql_add(sql, " STRING,\n");
    }
    add_stamp(sql, table);
    if (has_watermark)
        add_watermark(sql, table->input->options.max_delay);
    if (is_versioned)
        add_primary_key(sql, table);
    sql_add_connector(sql, table->input->options.paths[0],
                      (char)(dialect->syntax == SYNTAX_CSV ? dialect->delimiter : 0));
}
