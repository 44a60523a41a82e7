/* Writes rows of text to standard output in one of several spellings. Exits on trouble. */
#ifndef TJOIN_TESTS_BENCH_WRITER_H
#define TJOIN_TESTS_BENCH_WRITER_H

#include <stddef.h>

#include "values.h"

enum { MAX_COLUMNS = 8 };

struct column {
    const char *name; /* NULL after the last */
    bool number;      /* unquoted in JSON */
};

/* No value needs an escape in any spelling. */
struct row {
    char fields[MAX_COLUMNS][MAX_FIELD];
    size_t key;   /* the field that is a Kafka message's key */
    int64_t time; /* and the message's time */
};

struct writer;

/* Writes the header, if the spelling has one. */
struct writer *writer_open(const char *spelling, const char *topic, const struct column *columns);
void writer_close(struct writer *writer);

/* Whether this spelling's times are local, as put_time takes it. */
bool has_local_times(const struct writer *writer);

void write_row(struct writer *writer, const struct row *row);

#endif
