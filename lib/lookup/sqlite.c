/* SQLite is in this process, so there is nothing to gain by a batch but to take its lock once. */
#include "lookup/sql.h"

#ifdef SONAME_SQLITE
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/library.h"
#include "base/memory.h"
#include "value/instant.h"

/* clang-format off */
#define FUNCTIONS(F) \
    F(sqlite3_open_v2) F(sqlite3_close) F(sqlite3_errcode) F(sqlite3_errmsg) F(sqlite3_exec) \
    F(sqlite3_busy_timeout) F(sqlite3_progress_handler) F(sqlite3_prepare_v2) F(sqlite3_finalize) \
    F(sqlite3_bind_parameter_count) F(sqlite3_bind_text) F(sqlite3_step) F(sqlite3_reset) \
    F(sqlite3_column_count) F(sqlite3_column_name) F(sqlite3_column_type) F(sqlite3_column_blob) \
    F(sqlite3_column_text) F(sqlite3_column_bytes) F(sqlite3_column_double)
/* clang-format on */

enum { STEPS_BETWEEN_CHECKS = 10000, DOUBLE_DIGITS = 17 };

struct sqlite {
    struct {
        FUNCTIONS(LIBRARY_POINTER)
    } api;
    struct sql sql;
    sqlite3 *database;
    sqlite3_stmt *statement;
    int64_t deadline;
};

static bool refuse(struct sqlite *self)
{
    int code = self->api.sqlite3_errcode(self->database);

    if (code == SQLITE_INTERRUPT)
        return client_time_out(self->sql.client);
    return client_fail(self->sql.client, code == SQLITE_BUSY || code == SQLITE_LOCKED,
                       self->api.sqlite3_errmsg(self->database));
}

static void start_clock(struct sqlite *self)
{
    self->deadline = time_add(clock_read(CLOCK_MONOTONIC), self->sql.client->options->timeout);
}

static int is_overdue(void *context)
{
    return clock_read(CLOCK_MONOTONIC) > ((struct sqlite *)context)->deadline;
}

static bool prepare(struct sqlite *self)
{
    const char *rest = buffer_string(&self->sql.statement);
    sqlite3_stmt *second = NULL;

    start_clock(self);
    self->api.sqlite3_finalize(self->statement);
    if (self->api.sqlite3_prepare_v2(self->database, rest, -1, &self->statement, &rest) ||
        self->api.sqlite3_prepare_v2(self->database, rest, -1, &second, NULL))
        return refuse(self);
    self->api.sqlite3_finalize(second);
    return !second || fail(&self->sql.client->error, "--query is more than one statement");
}

static bool describe(struct sqlite *self)
{
    struct names columns = {0};

    for (int i = 0; i < self->api.sqlite3_column_count(self->statement); i++)
        names_add(&columns, text_of(self->api.sqlite3_column_name(self->statement, i)));
    return sql_describe(&self->sql, &columns,
                        (size_t)self->api.sqlite3_bind_parameter_count(self->statement));
}

/* A column with no type converts nothing, so the key is offered as each kind of value. */
static bool prepare_table(struct sqlite *self)
{
    struct buffer *out = &self->sql.statement;

    for (size_t i = 1; i <= self->sql.client->options->key_parts; i++) {
        buffer_add_text(out, i > 1 ? TEXT(" AND ") : TEXT(""));
        sql_add_key_column(&self->sql, i - 1, out);
        buffer_printf(out, " IN (?%zu, CAST(?%zu AS NUMERIC), CAST(?%zu AS BLOB))", i, i, i);
    }
    return prepare(self);
}

static bool open_sqlite(struct client *client)
{
    struct sqlite *self = client->connection;

    if (!library_load(SONAME_SQLITE, FUNCTIONS(LIBRARY_NAME), &self->api, &client->error))
        return false;
    sql_init(&self->sql, client, '`'); /* a name in double quotes may be taken for a string */
    if (self->api.sqlite3_open_v2(client->options->path, &self->database,
                                  SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL))
        return refuse(self);
    self->api.sqlite3_busy_timeout(self->database, client_timeout(client, MILLISECOND));
    self->api.sqlite3_progress_handler(self->database, STEPS_BETWEEN_CHECKS, is_overdue, self);
    return prepare(self) && describe(self) && (!client->options->table || prepare_table(self));
}

static void close_sqlite(struct client *client)
{
    struct sqlite *self = client->connection;

    if (self->database) {
        self->api.sqlite3_finalize(self->statement);
        self->api.sqlite3_close(self->database);
    }
    sql_free(&self->sql);
}

/* SQLite spells a double with 15 digits, which may be too few to tell it from its neighbours. */
static void add_double(struct sqlite *self, int column)
{
    double number = self->api.sqlite3_column_double(self->statement, column);
    const char *spelling = (const char *)self->api.sqlite3_column_text(self->statement, column);
    char longer[32];

    for (int digits = DOUBLE_DIGITS - 1;
         digits <= DOUBLE_DIGITS && strtod(spelling, NULL) != number; digits++) {
        snprintf(longer, sizeof longer, "%.*g", digits, number);
        spelling = longer;
    }
    sql_add_cell(&self->sql, (size_t)column, VALUE_NUMBER, text_of(spelling));
}

static void add_cell(struct sqlite *self, int column)
{
    int type = self->api.sqlite3_column_type(self->statement, column);

    if (type == SQLITE_FLOAT) {
        add_double(self, column);
        return;
    }
    const char *bytes = type == SQLITE_BLOB
                            ? self->api.sqlite3_column_blob(self->statement, column)
                            : (const void *)self->api.sqlite3_column_text(self->statement, column);
    size_t size = (size_t)self->api.sqlite3_column_bytes(self->statement, column);
    enum value_type kind = type == SQLITE_INTEGER ? VALUE_NUMBER : VALUE_TEXT;

    sql_add_cell(&self->sql, (size_t)column, type == SQLITE_NULL ? VALUE_NULL : kind,
                 bytes ? (struct text){bytes, size} : TEXT(""));
}

static bool answer(struct sqlite *self, struct question *question)
{
    struct client *client = self->sql.client;
    struct text key = question->key;
    int width = (int)client->columns.count, status;

    start_clock(self);
    sql_expect(&self->sql, question, 1);
    for (int i = 1; i <= (int)client->options->key_parts; i++) {
        struct text part = key_take_part(&key);

        if (self->api.sqlite3_bind_text(self->statement, i, part.data, (int)part.size, NULL))
            return refuse(self);
    }
    while ((status = self->api.sqlite3_step(self->statement)) == SQLITE_ROW) {
        if (self->api.sqlite3_column_count(self->statement) != width)
            return sql_refuse_change(client);
        for (int i = 0; i < width; i++)
            add_cell(self, i);
    }
    if (status != SQLITE_DONE)
        return refuse(self);
    self->api.sqlite3_reset(self->statement);
    return true;
}

static bool execute(struct sqlite *self, const char *statement)
{
    start_clock(self);
    return !self->api.sqlite3_exec(self->database, statement, NULL, NULL, NULL) || refuse(self);
}

static size_t ask_sqlite(struct client *client, struct question *questions, size_t count)
{
    struct sqlite *self = client->connection;
    size_t done = 0;

    if (!execute(self, "BEGIN"))
        return 0;
    while (done < count && answer(self, &questions[done]))
        done++;
    return done < count || execute(self, "COMMIT") ? done : 0;
}
#endif

const struct driver sqlite_driver = {
    .name = "sqlite",
    .prefixes = {"sqlite:"},
    .is_sql = true,
    .library = "SQLite",
#ifdef SONAME_SQLITE
    .connection_size = sizeof(struct sqlite),
    .open = open_sqlite,
    .close = close_sqlite,
    .ask = ask_sqlite,
#endif
};
