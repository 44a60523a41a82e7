/* Redis has a command for each type of value. A batch is one pipeline of the command that suited
 * the last value found, and then one of the other for the keys that had the wrong type. */
#include "lookup/rows.h"

#ifdef SONAME_REDIS
#include <errno.h>
#include <hiredis.h>
#include <stdlib.h>

#include "base/library.h"
#include "base/memory.h"
#include "lookup/url.h"
#include "value/instant.h"

/* clang-format off */
#define FUNCTIONS(F) \
    F(redisConnectWithTimeout) F(redisSetTimeout) F(redisFree) F(redisAppendCommandArgv) \
    F(redisAppendFormattedCommand) F(redisGetReply) F(freeReplyObject)
/* clang-format on */

enum { DEFAULT_PORT = 6379 };

struct redis {
    struct {
        FUNCTIONS(LIBRARY_POINTER)
    } api;
    struct client *client;
    redisContext *server;
    bool expects_strings;
    struct buffer commands;
    redisReply **replies;
    size_t reply_capacity;
    struct unpacker unpacker;
};

static bool lose(struct redis *self)
{
    if (self->server->err == REDIS_ERR_IO && errno == EAGAIN)
        return client_time_out(self->client);
    return client_fail(self->client, true, self->server->errstr);
}

static bool receive(struct redis *self, redisReply **reply)
{
    void *received = NULL;
    bool is_received = self->api.redisGetReply(self->server, &received) == REDIS_OK || lose(self);

    self->api.freeReplyObject(*reply);
    *reply = received;
    return is_received;
}

static struct text text_in(const redisReply *reply)
{
    return (struct text){reply->str, (size_t)reply->len};
}

static bool is_error(const redisReply *reply, const char *start)
{
    return reply->type == REDIS_REPLY_ERROR && text_starts_with(text_in(reply), text_of(start));
}

static bool may_pass(const redisReply *reply)
{
    return is_error(reply, "LOADING") || is_error(reply, "BUSY") || is_error(reply, "TRYAGAIN") ||
           is_error(reply, "MASTERDOWN") || is_error(reply, "ERR max number of clients");
}

/* `refusal` is shown in place of the server's error, which may repeat the words. */
static bool command(struct redis *self, const char **words, int count, const char *refusal)
{
    redisReply *reply = NULL;

    self->api.redisAppendCommandArgv(self->server, count, words, NULL);
    if (receive(self, &reply) && is_error(reply, ""))
        client_fail(self->client, may_pass(reply), refusal ? refusal : reply->str);
    self->api.freeReplyObject(reply);
    return !failed(&self->client->error);
}

static bool log_in(struct redis *self, const struct url *url)
{
    const char *password = url->password ? url->password : getenv("REDISCLI_AUTH");
    const char *words[] = {"AUTH", url->user ? url->user : password, password};

    if (!password || !*password)
        return !url->user || fail(&self->client->error, "a user needs a password; put it in the "
                                                        "address or in REDISCLI_AUTH");
    return command(self, words, url->user ? 3 : 2, "the server refused the user or the password");
}

static bool connect_server(struct redis *self, const struct url *url)
{
    int milliseconds = MIN(client_timeout(self->client, MILLISECOND), INT32_MAX / 2);
    struct timeval timeout = {milliseconds / 1000, milliseconds % 1000 * 1000L};

    self->server = allocated(self->api.redisConnectWithTimeout(
        url->host ? url->host : "localhost", url->port ? url->port : DEFAULT_PORT, timeout));
    if (self->server->err || self->api.redisSetTimeout(self->server, timeout) != REDIS_OK)
        return lose(self);
    return log_in(self, url) &&
           (!url->path || command(self, (const char *[]){"SELECT", url->path}, 2, NULL));
}

static bool open_redis(struct client *client)
{
    struct redis *self = client->connection;
    struct url url = {0};

    self->client = client;
    bool is_open =
        library_load(SONAME_REDIS, FUNCTIONS(LIBRARY_NAME), &self->api, &client->error) &&
        url_parse(&url, client->options->address, &client->error) && connect_server(self, &url);
    url_free(&url);
    return is_open;
}

static void close_redis(struct client *client)
{
    struct redis *self = client->connection;

    if (self->server)
        self->api.redisFree(self->server);
    free(self->replies);
    buffer_free(&self->commands);
    unpacker_free(&self->unpacker);
}

/* The key goes with its length, so it can hold any bytes. A colon stands between its parts. */
static void add_command(struct redis *self, bool is_for_string, struct text key)
{
    const struct lookup_options *options = self->client->options;
    struct text prefix = text_of(options->key_prefix);
    struct buffer *out = &self->commands;

    buffer_add_text(out,
                    is_for_string ? TEXT("*2\r\n$3\r\nGET\r\n") : TEXT("*2\r\n$7\r\nHGETALL\r\n"));
    buffer_printf(out, "$%zu\r\n", prefix.size + key.size);
    for (size_t i = 0; i < options->key_parts; i++) {
        buffer_add_text(out, i ? TEXT(":") : prefix);
        buffer_add_text(out, key_take_part(&key));
    }
    buffer_add_text(out, TEXT("\r\n"));
}

static bool is_open_question(const redisReply *reply)
{
    return !reply || is_error(reply, "WRONGTYPE");
}

static bool ask_round(struct redis *self, bool is_for_string, const struct question *questions,
                      size_t count)
{
    self->commands.size = 0;
    for (size_t i = 0; i < count; i++)
        if (is_open_question(self->replies[i]))
            add_command(self, is_for_string, questions[i].key);
    if (self->commands.size && self->api.redisAppendFormattedCommand(
                                   self->server, self->commands.data, self->commands.size))
        return lose(self);
    for (size_t i = 0; i < count; i++)
        if (is_open_question(self->replies[i]) && !receive(self, &self->replies[i]))
            return false;
    return true;
}

/* Names and values take turns. A key that does not exist has none. */
static bool add_hash(struct redis *self, const redisReply *hash, struct buffer *rows)
{
    for (size_t i = 0; i < hash->elements; i++) {
        if (hash->element[i]->type != REDIS_REPLY_STRING || hash->elements % 2)
            return fail(&self->client->error, "the answer is not a hash");
        buffer_add_text(rows, i == 0 ? TEXT("{") : i % 2 ? TEXT(":") : TEXT(","));
        rows_add_bytes(rows, text_in(hash->element[i]));
    }
    if (hash->elements) {
        buffer_add_text(rows, TEXT("}\n"));
        self->expects_strings = false;
    }
    return true;
}

static bool answer(struct redis *self, const redisReply *reply, struct question *question)
{
    if (reply->type == REDIS_REPLY_NIL)
        return true;
    if (reply->type == REDIS_REPLY_ARRAY)
        return add_hash(self, reply, &question->rows);
    if (reply->type == REDIS_REPLY_STRING) {
        self->expects_strings = true;
        return unpacker_answer(&self->unpacker, text_in(reply), question, &self->client->error);
    }
    if (is_error(reply, "") && !is_error(reply, "WRONGTYPE"))
        return client_fail(self->client, may_pass(reply), reply->str);
    return fail(&self->client->error, "the value is neither a hash nor a string");
}

static size_t ask_redis(struct client *client, struct question *questions, size_t count)
{
    struct redis *self = client->connection;
    size_t done = 0;

    RESERVE(self->replies, self->reply_capacity, count);
    memset(self->replies, 0, count * sizeof *self->replies);
    if (ask_round(self, self->expects_strings, questions, count) &&
        ask_round(self, !self->expects_strings, questions, count))
        while (done < count && answer(self, self->replies[done], &questions[done]))
            done++;
    for (size_t i = 0; i < count; i++)
        self->api.freeReplyObject(self->replies[i]);
    return done;
}
#endif

const struct driver redis_driver = {
    .name = "redis",
    .prefixes = {"redis://"},
    .library = "hiredis",
#ifdef SONAME_REDIS
    .connection_size = sizeof(struct redis),
    .open = open_redis,
    .close = close_redis,
    .ask = ask_redis,
#endif
};
