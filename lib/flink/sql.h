/* The words of Flink SQL. A user's text enters a script only through these. */
#ifndef TJOIN_FLINK_SQL_H
#define TJOIN_FLINK_SQL_H

#include <stdint.h>

#include "base/buffer.h"
#include "base/error.h"

/* A script being written. After a failure its text is of no use, but may still be added to. */
struct sql {
    struct buffer *out;
    struct error *error;
};

#define sql_add(sql, ...) buffer_printf((sql).out, __VA_ARGS__)

void sql_add_name(struct sql sql, struct text name);
void sql_add_string(struct sql sql, struct text text);

/* Not negative. `option` is blamed if it is finer than a millisecond. */
void sql_add_interval(struct sql sql, int64_t duration, const char *option);

/* The WITH clause of a table of files, and the end of its statement. `delimiter` is 0 for JSON. */
void sql_add_connector(struct sql sql, const char *path, char delimiter);

#endif
