/* A join being translated, for the files of this folder. */
#ifndef TJOIN_FLINK_QUERY_H
#define TJOIN_FLINK_QUERY_H

#include "flink/expression.h"
#include "flink/relation.h"
#include "run/pipeline.h"

struct query {
    struct sql sql;
    const struct run *run; /* compiled, and never started */
    const struct join_options *join;
    struct relation tables[2];
};

/* From columns.c. */

/* One of an input's fields, which --set may compute, and an expression over them. */
void add_table_field(struct sql sql, const struct relation *table, int field);
void add_table_condition(struct sql sql, const struct relation *table, const struct expr *expr,
                         const char *option);

/* An expression over the fields of a pair. */
void add_pair_expression(const struct query *query, const struct scope *scope,
                         const struct expr *expr, const char *option, enum form form);

/* CREATE TABLE for the output, then INSERT and the list of the SELECT that fills it. */
void add_sink_and_columns(const struct query *query);

#endif
