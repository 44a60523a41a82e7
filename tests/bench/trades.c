/* Quotes: ROWS trades and three times as many quotes, both in order, in epoch milliseconds. No two
 * quotes have the same time, as the peers may break a tie either way. */
#include "tables.h"

enum { SYMBOLS = 3000, QUOTE_GAP = 2, QUOTES_PER_TRADE = 3, LARGEST_TRADE = 1000 };
enum { DESKS = 10, ACCOUNTS = 1000 };

/* The busiest symbol has 7% of the records, and the busiest tenth have 46%. */
static void put_symbol(char *end, uint64_t *random)
{
    double share = (double)(draw(random) >> 11) * 0x1p-53;

    put_digits(end, "S", (uint64_t)(SYMBOLS * share * share * share), 10, 4);
}

static void put_time_in_slot(char *end, uint64_t *random, int64_t slot, int width)
{
    put_number(end, first_arrival + slot * width + draw_below(random, width));
}

void write_trades(struct writer *writer, int64_t count, uint64_t seed)
{
    struct row row = {0};

    for (int64_t i = 0; i < count; i++) {
        put_number(row.fields[0], i);
        put_symbol(row.fields[1], &seed);
        put_time_in_slot(row.fields[2], &seed, i, QUOTES_PER_TRADE * QUOTE_GAP);
        put_amount(row.fields[3], 100 + draw_below(&seed, 50000));
        put_number(row.fields[4], 1 + draw_below(&seed, LARGEST_TRADE));
        put_digits(row.fields[5], "n", draw_below(&seed, DESKS), 10, 3);
        put_digits(row.fields[6], "n", draw_below(&seed, ACCOUNTS), 10, 3);
        write_row(writer, &row);
    }
}

void write_quotes(struct writer *writer, int64_t trades, uint64_t seed)
{
    uint64_t random = ~seed;
    struct row row = {0};

    for (int64_t i = 0; i < trades * QUOTES_PER_TRADE; i++) {
        int64_t bid = 100 + draw_below(&random, 50000);

        put_symbol(row.fields[0], &random);
        put_time_in_slot(row.fields[1], &random, i, QUOTE_GAP);
        put_amount(row.fields[2], bid);
        put_amount(row.fields[3], bid + 1 + draw_below(&random, 20));
        put_number(row.fields[4], 1 + draw_below(&random, LARGEST_TRADE));
        put_number(row.fields[5], 1 + draw_below(&random, LARGEST_TRADE));
        write_row(writer, &row);
    }
}

/* A limit on the size of a trade for each owner. About one trade in ten is over its limit. */
static void write_limits(struct writer *writer, int owners, uint64_t seed)
{
    struct row row = {0};

    for (int i = 0; i < owners; i++) {
        put_digits(row.fields[0], "n", i, 10, 3);
        put_number(row.fields[1], LARGEST_TRADE * 9 / 10 - 10 + draw_below(&seed, 21));
        write_row(writer, &row);
    }
}

void write_desks(struct writer *writer, int64_t trades, uint64_t seed)
{
    (void)trades;
    write_limits(writer, DESKS, seed);
}

void write_accounts(struct writer *writer, int64_t trades, uint64_t seed)
{
    (void)trades;
    write_limits(writer, ACCOUNTS, seed);
}
