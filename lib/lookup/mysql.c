/* MySQL and MariaDB. A --table is asked for many keys by one statement. Those are prepared for
 * powers of two of keys, and the last key fills the places left. A --query is run for each key in
 * turn, as the client library has no pipeline. */
#include "lookup/sql.h"

#ifdef SONAME_MARIADB
#include <errmsg.h>
#include <mysql.h>
#include <mysqld_error.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/library.h"
#include "base/memory.h"
#include "lookup/url.h"
#include "value/instant.h"

/* clang-format off */
#define FUNCTIONS(F) \
    F(mysql_init) F(mysql_options) F(mysql_real_connect) F(mysql_set_character_set) F(mysql_close) \
    F(mysql_errno) F(mysql_error) F(mysql_stmt_init) F(mysql_stmt_prepare) F(mysql_stmt_close) \
    F(mysql_stmt_errno) F(mysql_stmt_error) F(mysql_stmt_param_count) F(mysql_stmt_field_count) \
    F(mariadb_stmt_fetch_fields) F(mysql_stmt_bind_param) F(mysql_stmt_bind_result) \
    F(mysql_stmt_execute) F(mysql_stmt_fetch) F(mysql_stmt_fetch_column)
/* clang-format on */

enum {
    SIZES = 9,
    MOST_KEYS = 1 << (SIZES - 1),
    CELL_SIZE = 512, /* the library rounds a double to fit, and none is this long */
};

struct cell {
    char bytes[CELL_SIZE];
    unsigned long size;
    my_bool is_null;
    my_bool is_cut;
};

struct mysql {
    struct {
        FUNCTIONS(LIBRARY_POINTER)
    } api;
    struct sql sql;
    struct client *client;
    MYSQL *server;
    MYSQL_STMT *described;
    MYSQL_STMT *batches[SIZES];
    MYSQL_BIND *parameters;
    MYSQL_BIND *results;
    struct cell *cells;
    struct buffer long_cell;
    int64_t asked_at;
};

static bool refuse(struct mysql *self, unsigned code, const char *message)
{
    static const unsigned passing[] = {
        CR_CONNECTION_ERROR,  CR_CONN_HOST_ERROR, CR_UNKNOWN_HOST,      CR_SERVER_GONE_ERROR,
        CR_SERVER_LOST,       ER_CON_COUNT_ERROR, ER_SERVER_SHUTDOWN,   ER_LOCK_WAIT_TIMEOUT,
        ER_QUERY_INTERRUPTED, ER_LOCK_DEADLOCK,   ER_CONNECTION_KILLED, ER_NEED_REPREPARE};
    /* MySQL's ER_CLIENT_INTERACTION_TIMEOUT, for an idle connection; MariaDB's headers lack it. */
    bool may_pass = code == 4031;

    /* The library reports its timeout as a lost connection. */
    if (code == CR_SERVER_LOST &&
        clock_read(CLOCK_MONOTONIC) - self->asked_at >= self->client->options->timeout)
        return client_time_out(self->client);
    for (size_t i = 0; i < COUNT_OF(passing); i++)
        may_pass |= code == passing[i];
    return client_fail(self->client, may_pass, message);
}

static bool refuse_statement(struct mysql *self, MYSQL_STMT *statement)
{
    return refuse(self, self->api.mysql_stmt_errno(statement),
                  self->api.mysql_stmt_error(statement));
}

static void set_options(struct mysql *self, const struct url *url)
{
    unsigned seconds = (unsigned)MIN(client_timeout(self->client, SECOND), INT32_MAX / 1000);
    unsigned tcp = MYSQL_PROTOCOL_TCP, no = 0;

    self->api.mysql_options(self->server, MYSQL_READ_DEFAULT_GROUP, "tjoin"); /* and [client] */
    self->api.mysql_options(self->server, MYSQL_OPT_CONNECT_TIMEOUT, &seconds);
    self->api.mysql_options(self->server, MYSQL_OPT_READ_TIMEOUT, &seconds);
    self->api.mysql_options(self->server, MYSQL_OPT_WRITE_TIMEOUT, &seconds);
    self->api.mysql_options(self->server, MYSQL_OPT_LOCAL_INFILE, &no);
    if (url->port) /* else `localhost` would mean the socket, whatever the port */
        self->api.mysql_options(self->server, MYSQL_OPT_PROTOCOL, &tcp);
}

static bool connect_server(struct mysql *self)
{
    struct url url;

    if (url_parse(&url, self->client->options->address, &self->client->error)) {
        self->server = allocated(self->api.mysql_init(NULL));
        self->asked_at = clock_read(CLOCK_MONOTONIC);
        set_options(self, &url);
        if (!self->api.mysql_real_connect(self->server, url.host, url.user, url.password, url.path,
                                          (unsigned)url.port, NULL, 0) ||
            self->api.mysql_set_character_set(self->server, "utf8mb4"))
            refuse(self, self->api.mysql_errno(self->server), self->api.mysql_error(self->server));
    }
    url_free(&url);
    return !failed(&self->client->error);
}

static bool prepare(struct mysql *self, MYSQL_STMT **statement, struct text text)
{
    *statement = allocated(self->api.mysql_stmt_init(self->server));
    return !self->api.mysql_stmt_prepare(*statement, text.data, text.size) ||
           refuse_statement(self, *statement);
}

static bool describe(struct mysql *self)
{
    const MYSQL_FIELD *fields = self->api.mariadb_stmt_fetch_fields(self->described);
    size_t count = self->api.mysql_stmt_field_count(self->described);
    struct names columns = {0};

    self->cells = xcalloc(count, sizeof *self->cells);
    self->results = xcalloc(count, sizeof *self->results);
    for (size_t i = 0; i < count; i++) {
        struct cell *cell = &self->cells[i];

        names_add(&columns, text_of(fields[i].name));
        self->results[i] = (MYSQL_BIND){.buffer_type = MYSQL_TYPE_STRING,
                                        .buffer = cell->bytes,
                                        .buffer_length = CELL_SIZE,
                                        .length = &cell->size,
                                        .is_null = &cell->is_null,
                                        .error = &cell->is_cut};
    }
    return sql_describe(&self->sql, &columns, self->api.mysql_stmt_param_count(self->described));
}

static bool open_mysql(struct client *client)
{
    struct mysql *self = client->connection;

    self->client = client;
    self->parameters = xcalloc(MOST_KEYS * client->options->key_parts, sizeof *self->parameters);
    sql_init(&self->sql, client, '`');
    return library_load(SONAME_MARIADB, FUNCTIONS(LIBRARY_NAME), &self->api, &client->error) &&
           connect_server(self) &&
           prepare(self, &self->described, buffer_text(&self->sql.statement)) && describe(self);
}

/* The connection first, so that closing a statement waits for no server. */
static void close_mysql(struct client *client)
{
    struct mysql *self = client->connection;

    if (self->server)
        self->api.mysql_close(self->server);
    if (self->described)
        self->api.mysql_stmt_close(self->described);
    for (size_t i = 0; i < SIZES; i++)
        if (self->batches[i])
            self->api.mysql_stmt_close(self->batches[i]);
    free(self->parameters);
    free(self->results);
    free(self->cells);
    buffer_free(&self->long_cell);
    sql_free(&self->sql);
}

static void add_condition(const struct sql *sql, size_t keys, struct buffer *out)
{
    size_t parts = sql->client->options->key_parts;

    if (parts == 1) {
        sql_add_key_column(sql, 0, out);
        for (size_t i = 0; i < keys; i++)
            buffer_add_text(out, i ? TEXT(", ?") : TEXT(" IN (?"));
        buffer_add_char(out, ')');
        return;
    }
    for (size_t i = 0; i < keys * parts; i++) {
        if (i)
            buffer_add_text(out, i % parts ? TEXT(" AND ") : TEXT(" OR "));
        sql_add_key_column(sql, i % parts, out);
        buffer_add_text(out, TEXT(" = ?"));
    }
}

static MYSQL_STMT *statement_for(struct mysql *self, size_t count)
{
    size_t size = 0;

    if (self->client->options->query)
        return self->described;
    while ((size_t)1 << size < count)
        size++;
    if (!self->batches[size]) {
        struct buffer text = {0};

        buffer_add_text(&text, buffer_text(&self->sql.statement));
        add_condition(&self->sql, (size_t)1 << size, &text);
        prepare(self, &self->batches[size], buffer_text(&text));
        buffer_free(&text);
    }
    return self->batches[size];
}

static void bind_keys(struct mysql *self, MYSQL_STMT *statement, const struct question *questions,
                      size_t count)
{
    size_t parts = self->client->options->key_parts;
    struct text key = TEXT("");

    for (size_t i = 0; i < self->api.mysql_stmt_param_count(statement); i++) {
        if (i % parts == 0)
            key = questions[MIN(i / parts, count - 1)].key;

        struct text part = key_take_part(&key);
        self->parameters[i] = (MYSQL_BIND){.buffer_type = MYSQL_TYPE_STRING,
                                           .buffer = (void *)part.data,
                                           .buffer_length = part.size};
    }
}

static bool add_cell(struct mysql *self, MYSQL_STMT *statement, unsigned column)
{
    const struct cell *cell = &self->cells[column];
    enum enum_field_types type = self->api.mariadb_stmt_fetch_fields(statement)[column].type;
    enum value_type kind = IS_NUM(type) ? VALUE_NUMBER : VALUE_TEXT;
    struct text text = {cell->bytes, cell->is_null ? 0 : cell->size};

    if (text.size > CELL_SIZE) {
        MYSQL_BIND whole = self->results[column];

        text.data = whole.buffer = buffer_reserve(&self->long_cell, text.size);
        whole.buffer_length = text.size;
        if (self->api.mysql_stmt_fetch_column(statement, &whole, column, 0))
            return refuse_statement(self, statement);
    }
    sql_add_cell(&self->sql, column, cell->is_null ? VALUE_NULL : kind, text);
    return true;
}

static bool answer(struct mysql *self, struct question *questions, size_t count)
{
    self->asked_at = clock_read(CLOCK_MONOTONIC);

    MYSQL_STMT *statement = statement_for(self, count);
    int status;

    if (failed(&self->client->error))
        return false;
    bind_keys(self, statement, questions, count);
    if (self->api.mysql_stmt_bind_param(statement, self->parameters) ||
        self->api.mysql_stmt_execute(statement))
        return refuse_statement(self, statement);
    if (self->api.mysql_stmt_field_count(statement) != self->client->columns.count)
        return sql_refuse_change(self->client);
    if (self->api.mysql_stmt_bind_result(statement, self->results))
        return refuse_statement(self, statement);
    sql_expect(&self->sql, questions, count);
    while ((status = self->api.mysql_stmt_fetch(statement)) == 0 || status == MYSQL_DATA_TRUNCATED)
        for (unsigned i = 0; i < self->client->columns.count; i++)
            if (!add_cell(self, statement, i))
                return false;
    if (self->client->options->table)
        sql_sort(&self->sql);
    return status == MYSQL_NO_DATA || refuse_statement(self, statement);
}

static size_t ask_mysql(struct client *client, struct question *questions, size_t count)
{
    size_t step = client->options->table ? MOST_KEYS : 1, done = 0;

    while (done < count && answer(client->connection, questions + done, MIN(step, count - done)))
        done += MIN(step, count - done);
    return done;
}
#endif

const struct driver mysql_driver = {
    .name = "mysql",
    .prefixes = {"mysql://", "mariadb://"},
    .is_sql = true,
    .library = "MariaDB Connector/C",
#ifdef SONAME_MARIADB
    .connection_size = sizeof(struct mysql),
    .open = open_mysql,
    .close = close_mysql,
    .ask = ask_mysql,
#endif
};
