/* Asks a store for the rows of keys, through its driver. The client connects, and connects again
 * after a failure that may pass; a driver only knows one connection. */
#ifndef TJOIN_LOOKUP_CLIENT_H
#define TJOIN_LOOKUP_CLIENT_H

#include "base/error.h"
#include "base/names.h"
#include "lookup/options.h"

struct question {
    struct text key;    /* as record/key.h makes it */
    struct buffer rows; /* the answer: a line with a JSON object for each */
};

/* Start it zeroed but for the options. */
struct client {
    const struct lookup_options *options;
    void *connection;     /* the driver's */
    struct names columns; /* of a SQL store, once it has been connected to */
    struct error error;
    bool may_pass; /* the error is worth another try */
};

struct driver {
    const char *name;
    const char *prefixes[2]; /* of its addresses */
    bool is_sql;
    const char *library; /* its name for people */

    /* The rest is zero in a build without the library. A connection starts as zeroed memory, and is
     * closed even if it did not open. */
    size_t connection_size;
    bool (*open)(struct client *client);
    void (*close)(struct client *client);

    /* Returns how many of the first questions it has answered, which is all unless it fails. */
    size_t (*ask)(struct client *client, struct question *questions, size_t count);
};

extern const struct driver sqlite_driver, postgresql_driver, mysql_driver, redis_driver,
    exec_driver;

/* NULL if the address is of no store. */
const struct driver *driver_for(const char *address);

bool client_connect(struct client *client);

/* Returns as a driver does. An error is final. */
size_t client_ask(struct client *client, struct question *questions, size_t count);
void client_free(struct client *client);

/* For drivers. Each returns false. A store's own message is shown as text, up to its first line
 * end. */
bool client_fail(struct client *client, bool may_pass, const char *message);
bool client_time_out(struct client *client);

/* The timeout in that unit, rounded up, and at most INT_MAX. */
int client_timeout(const struct client *client, int64_t unit);

/* poll(2) for as long as the timeout. */
struct pollfd;
bool client_wait(struct client *client, struct pollfd *polled, size_t count);

/* Takes the first part off a key. */
struct text key_take_part(struct text *key);

#endif
