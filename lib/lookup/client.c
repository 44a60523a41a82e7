#include "lookup/client.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <time.h>

#include "base/memory.h"
#include "record/key.h"
#include "value/instant.h"

#define FIRST_PAUSE (250 * MILLISECOND)
enum { MOST_DOUBLINGS = 4 };

const struct driver *driver_for(const char *address)
{
    static const struct driver *const drivers[] = {&sqlite_driver, &postgresql_driver,
                                                   &mysql_driver, &redis_driver, &exec_driver};

    for (size_t i = 0; i < COUNT_OF(drivers); i++)
        for (size_t j = 0; j < COUNT_OF(drivers[i]->prefixes) && drivers[i]->prefixes[j]; j++)
            if (text_starts_with(text_of(address), text_of(drivers[i]->prefixes[j])))
                return drivers[i];
    return NULL;
}

static void disconnect(struct client *client)
{
    if (client->connection)
        client->options->driver->close(client);
    free(client->connection);
    client->connection = NULL;
}

static bool ensure_connected(struct client *client)
{
    const struct driver *driver = client->options->driver;

    if (client->connection)
        return true;
    if (!driver->open)
        return fail(&client->error, "this tjoin was built without %s", driver->library);
    client->connection = xcalloc(1, driver->connection_size);
    return driver->open(client);
}

static void pause_for(int64_t duration)
{
    struct timespec rest = {duration / SECOND, duration % SECOND};

    while (nanosleep(&rest, &rest) < 0 && errno == EINTR)
        continue;
}

/* After a failure: readies the client for another try, if there is to be one. */
static bool may_retry(struct client *client, size_t failures)
{
    disconnect(client);
    if (!client->may_pass)
        return false;
    if (failures > client->options->retries)
        return failures > 1 && fail_at(&client->error, "gave up after %zu tries", failures);
    error_clear(&client->error);
    client->may_pass = false;
    pause_for(FIRST_PAUSE << MIN(failures - 1, MOST_DOUBLINGS));
    return true;
}

bool client_connect(struct client *client)
{
    for (size_t failures = 1; !ensure_connected(client); failures++)
        if (!may_retry(client, failures))
            return false;
    return true;
}

size_t client_ask(struct client *client, struct question *questions, size_t count)
{
    size_t done = 0, failures = 0;

    while (done < count) {
        size_t before = done;

        for (size_t i = done; i < count; i++)
            questions[i].rows.size = 0;
        if (ensure_connected(client))
            done += client->options->driver->ask(client, questions + done, count - done);
        failures = done > before ? 1 : failures + 1;
        if (failed(&client->error) && !may_retry(client, failures))
            break;
    }
    return done;
}

void client_free(struct client *client)
{
    disconnect(client);
    names_free(&client->columns);
    error_clear(&client->error);
}

bool client_fail(struct client *client, bool may_pass, const char *message)
{
    struct buffer shown = {0};

    if (failed(&client->error))
        return false;
    client->may_pass = may_pass;
    buffer_add_escaped(&shown, text_between(message, strchrnul(message, '\n')));
    fail(&client->error, "%s", buffer_string(&shown));
    buffer_free(&shown);
    return false;
}

bool client_time_out(struct client *client)
{
    return client_fail(client, true, "no answer within --lookup-timeout");
}

int client_timeout(const struct client *client, int64_t unit)
{
    return (int)MIN((client->options->timeout - 1) / unit + 1, INT_MAX);
}

bool client_wait(struct client *client, struct pollfd *polled, size_t count)
{
    int ready;

    do
        ready = poll(polled, count, client_timeout(client, MILLISECOND));
    while (ready < 0 && errno == EINTR);
    return ready > 0 || client_time_out(client);
}

struct text key_take_part(struct text *key)
{
    const char *end = memchr(key->data, KEY_SEPARATOR, key->size);
    struct text part = text_between(key->data, end ? end : text_end(*key));

    *key = text_after(*key, part.size + (end != NULL));
    return part;
}
