/* A --table is asked for a whole batch by one statement, with an array for each part of the key. A
 * --query is run for each key, all in one pipeline. The connection never blocks, so that every wait
 * has the timeout. */
#include "lookup/sql.h"

#ifdef SONAME_POSTGRESQL
#include <libpq-fe.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/library.h"
#include "base/memory.h"
#include "lookup/placeholders.h"
#include "lookup/url.h"
#include "value/instant.h"

/* clang-format off */
#define FUNCTIONS(F) \
    F(PQconninfoParse) F(PQconninfoFree) F(PQconnectdbParams) F(PQconnectionUsedPassword) \
    F(PQstatus) F(PQerrorMessage) F(PQfinish) F(PQsetNoticeProcessor) F(PQsetnonblocking) \
    F(PQenterPipelineMode) F(PQpipelineSync) F(PQsocket) F(PQflush) F(PQconsumeInput) F(PQisBusy) \
    F(PQsendPrepare) F(PQsendDescribePrepared) F(PQsendQueryPrepared) F(PQgetResult) F(PQclear) \
    F(PQresultStatus) F(PQresultErrorField) F(PQnparams) F(PQparamtype) F(PQnfields) F(PQfname) \
    F(PQftype) F(PQntuples) F(PQgetisnull) F(PQgetvalue) F(PQgetlength)
/* clang-format on */

/* From pg_type, where they never change. */
enum {
    TYPE_BOOL = 16,
    TYPE_INT8 = 20,
    TYPE_INT2 = 21,
    TYPE_INT4 = 23,
    TYPE_JSON = 114,
    TYPE_FLOAT4 = 700,
    TYPE_FLOAT8 = 701,
    TYPE_BPCHAR = 1042,
    TYPE_NUMERIC = 1700,
    TYPE_JSONB = 3802,
};

#define LOOKUP "tjoin_lookup"
#define CONVERT "tjoin_convert" /* takes the same parameters, and reads no table */

struct postgresql {
    struct {
        FUNCTIONS(LIBRARY_POINTER)
    } api;
    struct sql sql;
    struct client *client;
    PGconn *server;
    PGresult *result;
    struct buffer *parameters; /* by part */
    const char **values;
};

static bool lose(struct postgresql *self)
{
    return client_fail(self->client, true, self->api.PQerrorMessage(self->server));
}

static bool has_class(const struct postgresql *self, const char *class)
{
    const char *state = self->api.PQresultErrorField(self->result, PG_DIAG_SQLSTATE);

    return state && strncmp(state, class, 2) == 0;
}

static bool has_bad_data(const struct postgresql *self)
{
    return has_class(self, "22");
}

static bool has_succeeded(const struct postgresql *self)
{
    ExecStatusType status = self->api.PQresultStatus(self->result);

    return status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK;
}

/* What may pass: the connection, a rollback, a lack of resources, and an operator's doing. */
static bool check_result(struct postgresql *self)
{
    const char *message = self->api.PQresultErrorField(self->result, PG_DIAG_MESSAGE_PRIMARY);

    if (has_succeeded(self))
        return true;
    if (!message || !self->api.PQresultErrorField(self->result, PG_DIAG_SQLSTATE))
        return lose(self);
    return client_fail(self->client,
                       has_class(self, "08") || has_class(self, "40") || has_class(self, "53") ||
                           has_class(self, "57"),
                       message);
}

/* Reads while it sends, or both ends could wait with full buffers. */
static PGresult *next_result(struct postgresql *self)
{
    while (self->api.PQisBusy(self->server)) {
        int unsent = self->api.PQflush(self->server);
        struct pollfd polled = {self->api.PQsocket(self->server), POLLIN | (unsent ? POLLOUT : 0),
                                0};

        if (!self->api.PQisBusy(self->server)) /* sending may have read as well */
            break;
        if (unsent < 0 || !client_wait(self->client, &polled, 1) ||
            !self->api.PQconsumeInput(self->server)) {
            lose(self);
            return NULL;
        }
    }
    return self->api.PQgetResult(self->server);
}

/* Makes `result` that of the next statement, good or bad. A NULL follows each. */
static bool receive(struct postgresql *self)
{
    self->api.PQclear(self->result);
    self->result = next_result(self);
    if (!self->result)
        return lose(self);
    self->api.PQclear(next_result(self));
    return !failed(&self->client->error);
}

static bool send_sync(struct postgresql *self)
{
    return self->api.PQpipelineSync(self->server) || lose(self);
}

static bool receive_sync(struct postgresql *self)
{
    PGresult *result = next_result(self);
    bool is_sync = self->api.PQresultStatus(result) == PGRES_PIPELINE_SYNC;

    self->api.PQclear(result);
    return is_sync || lose(self);
}

/* For a pipeline of one statement, given what sending it returned. */
static bool complete(struct postgresql *self, int is_sent)
{
    return (is_sent || lose(self)) && send_sync(self) && receive(self) && receive_sync(self);
}

static bool prepare(struct postgresql *self, const char *name, const char *statement, int count,
                    const Oid *types)
{
    return complete(self, self->api.PQsendPrepare(self->server, name, statement, count, types)) &&
           check_result(self) &&
           complete(self, self->api.PQsendDescribePrepared(self->server, name)) &&
           check_result(self);
}

static void ignore_notice(void *context, const char *message)
{
    (void)context, (void)message;
}

static bool check_address(struct postgresql *self)
{
    const char *address = self->client->options->address;
    PQconninfoOption *parsed = self->api.PQconninfoParse(address, NULL); /* its message quotes it */
    bool is_valid = parsed;

    self->api.PQconninfoFree(parsed);
    return url_check_password(address, &self->client->error) &&
           (is_valid || fail(&self->client->error, "libpq can't read the address; check its "
                                                   "parameters, and write %% as %%25"));
}

/* Of two settings the later wins, so the address may have its own connect_timeout. */
static bool connect_server(struct postgresql *self)
{
    static const char *const keywords[] = {"connect_timeout", "fallback_application_name", "dbname",
                                           "client_encoding", NULL};
    char seconds[16];
    const char *values[] = {seconds, "tjoin", self->client->options->address, "UTF8", NULL};

    snprintf(seconds, sizeof seconds, "%d", client_timeout(self->client, SECOND));
    self->server = allocated(self->api.PQconnectdbParams(keywords, values, true));
    if (self->api.PQstatus(self->server) != CONNECTION_OK)
        return client_fail(self->client, !self->api.PQconnectionUsedPassword(self->server),
                           self->api.PQerrorMessage(self->server));
    self->api.PQsetNoticeProcessor(self->server, ignore_notice, NULL);
    return (self->api.PQsetnonblocking(self->server, true) == 0 &&
            self->api.PQenterPipelineMode(self->server)) ||
           lose(self);
}

static bool describe(struct postgresql *self)
{
    struct names columns = {0};

    for (int i = 0; i < self->api.PQnfields(self->result); i++)
        names_add(&columns, text_of(self->api.PQfname(self->result, i)));
    return sql_describe(&self->sql, &columns, (size_t)self->api.PQnparams(self->result));
}

static void add_each_in_array(struct sql *sql, size_t parts)
{
    for (size_t i = 0; i < parts; i++) {
        buffer_add_text(&sql->statement, i ? TEXT(" AND ") : TEXT(""));
        sql_add_key_column(sql, i, &sql->statement);
        buffer_printf(&sql->statement, " = ANY($%zu)", i + 1);
    }
}

/* The first half is optimised away, once it has given each parameter its column's type. */
static void add_all_in_arrays(struct sql *sql, size_t parts)
{
    buffer_add_text(&sql->statement, TEXT("(true OR "));
    add_each_in_array(sql, parts);
    for (size_t i = 0; i < parts; i++) {
        buffer_add_text(&sql->statement, i ? TEXT(", ") : TEXT(") AND ("));
        sql_add_key_column(sql, i, &sql->statement);
    }
    for (size_t i = 0; i < parts; i++)
        buffer_printf(&sql->statement, "%s$%zu", i ? ", " : ") IN (SELECT * FROM unnest(", i + 1);
    buffer_add_text(&sql->statement, TEXT("))"));
}

static bool prepare_table(struct postgresql *self)
{
    size_t parts = self->client->options->key_parts;

    (parts == 1 ? add_each_in_array : add_all_in_arrays)(&self->sql, parts);
    if (!prepare(self, LOOKUP, buffer_string(&self->sql.statement), 0, NULL))
        return false;

    Oid *types = xcalloc(parts, sizeof *types);
    for (size_t i = 0; i < parts; i++)
        types[i] = self->api.PQparamtype(self->result, (int)i);
    bool is_prepared = prepare(self, CONVERT, "SELECT 1", (int)parts, types);
    free(types);
    return is_prepared;
}

static bool open_postgresql(struct client *client)
{
    const struct lookup_options *options = client->options;
    struct postgresql *self = client->connection;

    self->client = client;
    self->parameters = xcalloc(options->key_parts, sizeof *self->parameters);
    self->values = xcalloc(options->key_parts, sizeof *self->values);
    sql_init(&self->sql, client, '"');
    if (options->query) {
        self->sql.statement.size = 0;
        placeholders_number(options->query, &self->sql.statement);
    }
    return library_load(SONAME_POSTGRESQL, FUNCTIONS(LIBRARY_NAME), &self->api, &client->error) &&
           check_address(self) && connect_server(self) &&
           prepare(self, options->query ? LOOKUP : "", buffer_string(&self->sql.statement), 0,
                   NULL) &&
           describe(self) && (options->query || prepare_table(self));
}

static void close_postgresql(struct client *client)
{
    struct postgresql *self = client->connection;

    if (self->server) {
        self->api.PQclear(self->result);
        self->api.PQfinish(self->server);
    }
    for (size_t i = 0; i < client->options->key_parts; i++)
        buffer_free(&self->parameters[i]);
    free(self->parameters);
    free(self->values);
    sql_free(&self->sql);
}

/* Booleans and char(n) are spelled as a cast to text does. */
static enum value_type interpret(Oid type, struct text *text)
{
    switch (type) {
    case TYPE_BOOL:
        *text = *text->data == 't' ? TEXT("true") : TEXT("false");
        return VALUE_BOOLEAN;
    case TYPE_BPCHAR:
        while (text->size && text->data[text->size - 1] == ' ')
            text->size--;
        return VALUE_TEXT;
    case TYPE_INT2:
    case TYPE_INT4:
    case TYPE_INT8:
    case TYPE_FLOAT4:
    case TYPE_FLOAT8:
    case TYPE_NUMERIC:
        return VALUE_NUMBER;
    default:
        return type == TYPE_JSON || type == TYPE_JSONB ? VALUE_JSON : VALUE_TEXT;
    }
}

/* The server refuses to run a statement whose columns have changed. */
static void take_rows(struct postgresql *self, struct question *questions, size_t count)
{
    const PGresult *result = self->result;

    sql_expect(&self->sql, questions, count);
    for (int row = 0, rows = self->api.PQntuples(result); row < rows; row++) {
        for (int i = 0; i < (int)self->client->columns.count; i++) {
            struct text text = {self->api.PQgetvalue(result, row, i),
                                (size_t)self->api.PQgetlength(result, row, i)};
            enum value_type type = !text.size && self->api.PQgetisnull(result, row, i)
                                       ? VALUE_NULL
                                       : interpret(self->api.PQftype(result, i), &text);

            sql_add_cell(&self->sql, (size_t)i, type, text);
        }
    }
}

static int send_parameters(struct postgresql *self, const char *statement)
{
    size_t parts = self->client->options->key_parts;

    for (size_t i = 0; i < parts; i++) {
        self->values[i] = buffer_string(&self->parameters[i]);
        self->parameters[i].size = 0;
    }
    return self->api.PQsendQueryPrepared(self->server, statement, (int)parts, self->values, NULL,
                                         NULL, 0);
}

/* No text in PostgreSQL has one, and libpq would end the key there. */
static bool has_nul(struct text key)
{
    return memchr(key.data, '\0', key.size);
}

static void add_element(struct buffer *array, struct text part)
{
    buffer_add_text(array, array->size > 1 ? TEXT(",\"") : TEXT("\""));
    for (size_t i = 0; i < part.size; i++) {
        if (part.data[i] == '"' || part.data[i] == '\\')
            buffer_add_char(array, '\\');
        buffer_add_char(array, part.data[i]);
    }
    buffer_add_char(array, '"');
}

static bool run_on_arrays(struct postgresql *self, const char *statement,
                          const struct question *questions, size_t count)
{
    size_t parts = self->client->options->key_parts;

    for (size_t part = 0; part < parts; part++)
        buffer_add_char(&self->parameters[part], '{');
    for (size_t i = 0; i < count; i++) {
        struct text key = questions[i].key;

        for (size_t part = 0; part < parts && !has_nul(questions[i].key); part++)
            add_element(&self->parameters[part], key_take_part(&key));
    }
    for (size_t part = 0; part < parts; part++)
        buffer_add_char(&self->parameters[part], '}');
    return complete(self, send_parameters(self, statement));
}

/* A key that the column's type can't hold, such as 'abc' for an integer, is in no row, but it fails
 * the statement. Halving the batch finds it. CONVERT tells that from a fault inside a view. */
static size_t ask_table(struct postgresql *self, struct question *questions, size_t count)
{
    if (!run_on_arrays(self, LOOKUP, questions, count))
        return 0;
    if (has_bad_data(self) && count > 1) {
        size_t half = count / 2, done = ask_table(self, questions, half);

        return done < half ? done : half + ask_table(self, questions + half, count - half);
    }
    if (has_bad_data(self)) {
        PGresult *fault = self->result;

        self->result = NULL;
        bool is_absent = run_on_arrays(self, CONVERT, questions, 1) && has_bad_data(self);
        self->api.PQclear(self->result);
        self->result = fault;
        if (is_absent)
            return 1;
    }
    if (!check_result(self))
        return 0;
    take_rows(self, questions, count);
    sql_sort(&self->sql);
    return count;
}

static bool send_key(struct postgresql *self, struct text key)
{
    for (size_t i = 0; i < self->client->options->key_parts; i++)
        buffer_add_text(&self->parameters[i], key_take_part(&key));
    return send_parameters(self, LOOKUP) || lose(self);
}

static size_t ask_query(struct postgresql *self, struct question *questions, size_t count)
{
    size_t sent = 0, done = 0;

    for (; sent < count && !has_nul(questions[sent].key); sent++)
        if (!send_key(self, questions[sent].key))
            return 0;
    if (!send_sync(self))
        return 0;
    for (; done < sent; done++) {
        if (!receive(self) || !check_result(self))
            return done;
        take_rows(self, &questions[done], 1);
    }
    if (!receive_sync(self))
        return 0;
    if (sent < count)
        fail(&self->client->error, "a parameter can't hold a NUL character");
    return sent;
}

static size_t ask_postgresql(struct client *client, struct question *questions, size_t count)
{
    return (client->options->table ? ask_table : ask_query)(client->connection, questions, count);
}
#endif

const struct driver postgresql_driver = {
    .name = "postgresql",
    .prefixes = {"postgresql://", "postgres://"},
    .is_sql = true,
    .library = "libpq",
#ifdef SONAME_POSTGRESQL
    .connection_size = sizeof(struct postgresql),
    .open = open_postgresql,
    .close = close_postgresql,
    .ask = ask_postgresql,
#endif
};
