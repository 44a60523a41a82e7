/* The tables. Those of one file belong together when made with the same `rows` and `seed`. */
#ifndef TJOIN_TESTS_BENCH_TABLES_H
#define TJOIN_TESTS_BENCH_TABLES_H

#include "writer.h"

static const int64_t first_arrival = 1798840800000; /* two hours before a midnight */

typedef void table_writer(struct writer *writer, int64_t rows, uint64_t seed);

table_writer write_orders, write_payments, write_rates;               /* orders.c */
table_writer write_trades, write_quotes, write_desks, write_accounts; /* trades.c */
table_writer write_debits, write_credits;                             /* ledger.c */

#endif
