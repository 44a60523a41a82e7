/* What the SQL drivers share: the start of their statements, and the way of a row to its question.
 *
 * The rows of a --query answer the key that it was run for. A row of a --table answers the key that
 * its key columns spell, byte for byte, if that was asked. So a database may return more than is
 * wanted, by its collation or by taking 'abc' for 0, and any number of keys can share a statement.
 */
#ifndef TJOIN_LOOKUP_SQL_H
#define TJOIN_LOOKUP_SQL_H

#include "lookup/client.h"
#include "value/value.h"

struct sql {
    struct client *client;
    char quote_mark;
    struct buffer statement;
    struct names labels;  /* what comes before each value in a row */
    size_t *key_columns;  /* by part */
    struct buffer *parts; /* of the key of the row being made */
    struct buffer row;
    struct buffer key;

    struct question *questions;
    size_t count;
    struct question **by_key; /* a hash table */
    size_t slot_count;
    size_t slot_capacity;
};

/* Leaves in `statement` one that has the columns of the rows: the --query, or the whole --table. */
void sql_init(struct sql *sql, struct client *client, char quote_mark);
void sql_free(struct sql *sql);

/* Takes what the database says of that statement, and frees the names. For a table, `statement`
 * then ends in WHERE, for the driver to go on with. */
bool sql_describe(struct sql *sql, struct names *columns, size_t parameter_count);
void sql_add_key_column(const struct sql *sql, size_t part, struct buffer *out);

/* For rows with other columns than were described. Returns false. */
bool sql_refuse_change(struct client *client);

/* The rows that follow are for these questions, which is one in the case of a --query. */
void sql_expect(struct sql *sql, struct question *questions, size_t count);

/* Each column in turn; the last completes the row. */
void sql_add_cell(struct sql *sql, size_t column, enum value_type type, struct text text);

/* Gives the rows of each key an order that does not depend on what else was asked. */
void sql_sort(struct sql *sql);

#endif
