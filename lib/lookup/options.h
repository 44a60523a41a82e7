/* What to look keys up in, and how, as the command says it. */
#ifndef TJOIN_LOOKUP_OPTIONS_H
#define TJOIN_LOOKUP_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct cache_options {
    size_t rows;  /* a key that has none counts as one */
    int64_t ttl;  /* since it was written */
    int64_t idle; /* since it was read */
    bool keeps_missing;
};

struct lookup_options {
    const struct driver *driver;
    const char *address; /* may hold a password, so it is never shown */
    const char *name;    /* what messages call the store */
    const char *path;    /* if it is a file */

    const char *table;
    const char *key_columns; /* of the table, between commas */
    const char *query;
    const char *key_prefix;
    size_t key_parts;

    size_t batch;
    int64_t timeout; /* the longest silence */
    size_t retries;
    size_t max_record_size;
    struct cache_options cache;
};

#endif
