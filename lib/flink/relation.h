/* One input as a table of Flink's filesystem connector, every column a STRING. */
#ifndef TJOIN_FLINK_RELATION_H
#define TJOIN_FLINK_RELATION_H

#include "flink/sql.h"
#include "stream/intake.h"

/* A computed column that only padding makes null: the event time, if the table has one. */
#define STAMP "tjoin_stamp"

struct relation {
    const struct input *input;
    const char *name;  /* of the view of its records; the table's is that and `_file` */
    const char *alias; /* in every query */
    bool is_timed;
    struct dialect dialect;
    struct buffer first_time; /* as it is written */
};

/* The first four members are set. Reads up to the first record, and refuses what Flink can't read.
 */
bool relation_sample(struct relation *table, struct intake *intake, struct error *error);
void relation_free(struct relation *table);

/* The index of the column that one of the input's fields stands for. */
int relation_column(const struct relation *table, int field, struct error *error);

/* CREATE TABLE. A versioned one has the key as its primary key. */
void relation_add_definition(struct sql sql, const struct relation *table, bool has_watermark,
                             bool is_versioned);

/* Flink reads a header as one more record. This is the condition that a row is not that. */
void relation_add_not_header(struct sql sql, const struct relation *table);

static inline bool relation_has_header(const struct relation *table)
{
    return table->dialect.header.size;
}

/* From event_time.c: the TIMESTAMP(3), in UTC, of a time that is written like the first. */
void relation_add_event_time(struct sql sql, const struct relation *table);

#endif
