/* Writes one table of benchmark data to standard output:
 *
 *     generate TABLE SPELLING ROWS SEED
 *
 * A table makes rows of text and a spelling writes them, so any table comes in any spelling. Tables
 * made with the same ROWS and SEED belong together. Memory does not grow with ROWS. */
#include <errno.h>
#include <error.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tables.h"

struct table {
    const char *name;
    table_writer *write;
    struct column columns[MAX_COLUMNS + 1];
};

static const struct table tables[] = {
    {"orders",
     write_orders,
     {{"order_id", false},
      {"ts", false},
      {"user_id", false},
      {"sku", false},
      {"amount", true},
      {"currency", false}}},
    {"payments",
     write_payments,
     {{"payment_id", false},
      {"order_id", false},
      {"ts", false},
      {"amount", true},
      {"method", false}}},
    {"rates", write_rates, {{"currency", false}, {"ts", false}, {"rate", true}}},
    {"trades",
     write_trades,
     {{"trade_id", true},
      {"symbol", false},
      {"ts", true},
      {"price", true},
      {"size", true},
      {"desk", false},
      {"account", false}}},
    {"quotes",
     write_quotes,
     {{"symbol", false},
      {"ts", true},
      {"bid", true},
      {"ask", true},
      {"bid_size", true},
      {"ask_size", true}}},
    {"desks", write_desks, {{"desk", false}, {"max_size", true}}},
    {"accounts", write_accounts, {{"account", false}, {"max_size", true}}},
    {"debits", write_debits, {{"account", false}, {"ts", true}, {"amount", true}}},
    {"credits", write_credits, {{"account", false}, {"ts", true}, {"amount", true}}},
};

static const struct table *find_table(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if (strcmp(tables[i].name, name) == 0)
            return &tables[i];
    error(0, 0, "%s: no such table", name);
    exit(TROUBLE);
}

static int64_t parse_count(const char *text)
{
    char *end;

    errno = 0;
    int64_t count = strtoll(text, &end, 10);
    if (errno || end == text || *end || count < 0)
        error(TROUBLE, 0, "%s: not a count", text);
    return count;
}

int main(int argc, char **argv)
{
    static char buffer[1 << 16];

    if (argc != 5)
        error(TROUBLE, 0, "usage: generate TABLE SPELLING ROWS SEED");

    const struct table *table = find_table(argv[1]);
    int64_t rows = parse_count(argv[3]);
    uint64_t seed = (uint64_t)parse_count(argv[4]);

    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);

    struct writer *writer = writer_open(argv[2], table->name, table->columns);
    table->write(writer, rows, seed);
    writer_close(writer);
    return 0;
}
