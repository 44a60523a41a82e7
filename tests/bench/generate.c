/* Writes one table of benchmark data to standard output:
 *
 *     generate TABLE SPELLING ROWS SEED
 *
 * A table makes rows of text and a spelling writes them, so any table comes in any spelling. Tables
 * made with the same ROWS and SEED belong together. Memory does not grow with ROWS. */
#include <errno.h>
#include <error.h>
#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { MAX_COLUMNS = 8, MAX_FIELD = 32, MAX_LINE = 1024, TROUBLE = 2 };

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

/* Spellings */

struct spelling {
    const char *name;
    const char *quote;
    char separator;
    bool json;        /* else there is a header */
    bool kcat;        /* each row is the value of a message, as kcat -J prints it */
    const char *zone; /* times are day first and local to it, in place of ISO 8601 */
};

static const struct spelling spellings[] = {
    {"csv", "", .separator = ','},
    {"quoted.csv", "\"", .separator = ','},
    {"semicolon.csv", "", .separator = ';'},
    {"berlin.csv", "", .separator = ',', .zone = "Europe/Berlin"},
    {"ndjson", "\"", .separator = ',', .json = true},
    {"kcat", "\\\"", .separator = ',', .json = true, .kcat = true},
};

/* A consumer prints a fetch from one partition at a time, so a dump is in no order of time. */
enum { PARTITIONS = 6, FETCH_SIZE = 1 << 20 };

struct partition {
    int64_t offset;
    size_t size;
    char fetch[FETCH_SIZE + 2 * MAX_LINE];
};

struct writer {
    const struct spelling *spelling;
    const char *topic;
    const struct column *columns;
    struct partition *partitions;
};

static void write_bytes(const char *bytes, size_t size)
{
    if (fwrite_unlocked(bytes, 1, size, stdout) != size)
        error(TROUBLE, errno, "standard output");
}

static void write_fetch(struct partition *partition)
{
    write_bytes(partition->fetch, partition->size);
    partition->size = 0;
}

static void write_message(const struct writer *writer, const struct row *row, const char *value)
{
    const char *key = row->fields[row->key];
    unsigned number = 0;

    for (const char *c = key; *c; c++)
        number = (number + (unsigned char)*c) % PARTITIONS;

    struct partition *partition = &writer->partitions[number];
    partition->size += (size_t)snprintf(
        partition->fetch + partition->size, sizeof partition->fetch - partition->size,
        "{\"topic\":\"%s\",\"partition\":%u,\"offset\":%" PRId64 ",\"tstype\":\"create\","
        "\"ts\":%" PRId64 ",\"broker\":1,\"key\":\"%s\",\"payload\":\"%s\"}\n",
        writer->topic, number, partition->offset++, row->time, key, value);
    if (partition->size >= FETCH_SIZE)
        write_fetch(partition);
}

static char *put_quoted(char *end, const char *quote, const char *text)
{
    return stpcpy(stpcpy(stpcpy(end, quote), text), quote);
}

static void write_row(const struct writer *writer, const struct row *row)
{
    const struct spelling *spelling = writer->spelling;
    char line[MAX_LINE];
    char *end = stpcpy(line, spelling->json ? "{" : "");

    for (size_t i = 0; writer->columns[i].name; i++) {
        const struct column *column = &writer->columns[i];

        if (i)
            *end++ = spelling->separator;
        if (spelling->json)
            end = stpcpy(put_quoted(end, spelling->quote, column->name), ":");
        end = put_quoted(end, spelling->json && column->number ? "" : spelling->quote,
                         row->fields[i]);
    }
    end = stpcpy(end, spelling->json ? "}" : "");
    if (spelling->kcat)
        write_message(writer, row, line);
    else
        write_bytes(line, (size_t)(stpcpy(end, "\n") - line));
}

static void write_header(const struct writer *writer)
{
    struct row names = {0};

    for (size_t i = 0; writer->columns[i].name; i++)
        snprintf(names.fields[i], MAX_FIELD, "%s", writer->columns[i].name);
    write_row(writer, &names);
}

/* Values */

/* SplitMix64. */
static uint64_t draw(uint64_t *random)
{
    uint64_t bits = *random += 0x9e3779b97f4a7c15;

    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static int64_t draw_below(uint64_t *random, int64_t limit)
{
    return (int64_t)(draw(random) % (uint64_t)limit);
}

static int64_t draw_exponential(uint64_t *random, double mean)
{
    return (int64_t)(-mean * log((double)((draw(random) >> 11) + 1) * 0x1p-53));
}

/* Writes `prefix`, the last `width` digits of `value` and a NUL, and returns where the NUL is. */
static inline char *put_digits(char *end, const char *prefix, uint64_t value, unsigned base,
                               int width)
{
    end = stpcpy(end, prefix);
    for (int i = width; i-- > 0; value /= base)
        end[i] = "0123456789abcdef"[value % base];
    end[width] = '\0';
    return end + width;
}

static char *put_clock(char *end, const char *prefix, const struct tm *parts, int64_t milliseconds)
{
    end = put_digits(end, prefix, parts->tm_hour, 10, 2);
    end = put_digits(end, ":", parts->tm_min, 10, 2);
    end = put_digits(end, ":", parts->tm_sec, 10, 2);
    return put_digits(end, ".", milliseconds, 10, 3);
}

static void put_time(char *end, const struct writer *writer, int64_t milliseconds)
{
    time_t seconds = milliseconds / 1000;
    struct tm parts;

    if (writer->spelling->zone) {
        end += strftime(end, MAX_FIELD, "%d/%m/%Y", localtime_r(&seconds, &parts));
        put_clock(end, " ", &parts, milliseconds);
        return;
    }
    gmtime_r(&seconds, &parts);
    end = put_digits(end, "", parts.tm_year + 1900, 10, 4);
    end = put_digits(end, "-", parts.tm_mon + 1, 10, 2);
    end = put_digits(end, "-", parts.tm_mday, 10, 2);
    stpcpy(put_clock(end, "T", &parts, milliseconds), "Z");
}

static char *put_number(char *end, int64_t number)
{
    int width = 1;

    for (int64_t rest = number / 10; rest; rest /= 10)
        width++;
    return put_digits(end, "", number, 10, width);
}

static void put_amount(char *end, int64_t cents)
{
    put_digits(put_number(end, cents / 100), ".", cents, 10, 2);
}

/* Orders: ROWS of them, 250 a second. Nine in ten are paid, after 3 minutes on average. Both
 * tables are up to 5 seconds out of order. Times are in milliseconds. */

enum { ORDER_GAP = 4, DISORDER = 5000, MEAN_PAYMENT_DELAY = 180000 };

static const int64_t first_arrival = 1798840800000; /* two hours before a midnight */
static const char *const currencies[] = {"USD", "EUR", "GBP", "JPY", "CNY"};

struct order {
    uint64_t id;
    int64_t arrival; /* its place in the file */
    int64_t time;
    int64_t cents;
};

/* `random` serves this alone, so that both tables see the same orders. */
static struct order draw_order(uint64_t *random, int64_t index)
{
    struct order order = {.id = draw(random), .arrival = first_arrival + index * ORDER_GAP};

    order.time = order.arrival - draw_below(random, DISORDER + 1);
    /* The last digit is never 0, which the peers drop from a JSON number. */
    order.cents = 10 * draw_below(random, 10000);
    order.cents += 1 + draw_below(random, 9);
    return order;
}

static void put_order_id(char *end, const struct order *order)
{
    put_digits(end, "ord_", order->id, 16, 16);
}

static void write_orders(const struct writer *writer, int64_t count, uint64_t seed)
{
    uint64_t random = ~seed;
    struct row row = {0};

    for (int64_t i = 0; i < count; i++) {
        struct order order = draw_order(&seed, i);

        put_order_id(row.fields[0], &order);
        row.time = order.time;
        put_time(row.fields[1], writer, order.time);
        put_digits(row.fields[2], "u", draw(&random), 10, 7);
        put_digits(row.fields[3], "SKU-", draw(&random), 10, 5);
        put_amount(row.fields[4], order.cents);
        stpcpy(row.fields[5], currencies[draw(&random) % COUNT_OF(currencies)]);
        write_row(writer, &row);
    }
}

/* Payments yet to be written, as a heap by arrival. Each is its order, with times of its own. */
struct payments {
    struct order *heap;
    size_t size;
    size_t capacity;
};

static void push_payment(struct payments *payments, struct order payment)
{
    size_t hole = payments->size++;

    if (hole == payments->capacity) {
        payments->capacity = 2 * hole + 1;
        payments->heap = reallocarray(payments->heap, payments->capacity, sizeof payment);
        if (!payments->heap)
            error(TROUBLE, errno, "payments");
    }
    for (; hole && payments->heap[(hole - 1) / 2].arrival > payment.arrival; hole = (hole - 1) / 2)
        payments->heap[hole] = payments->heap[(hole - 1) / 2];
    payments->heap[hole] = payment;
}

static struct order pop_payment(struct payments *payments)
{
    struct order *heap = payments->heap;
    struct order first = heap[0];
    struct order last = heap[--payments->size];
    size_t hole = 0;

    for (size_t child = 1; child < payments->size; hole = child, child = 2 * child + 1) {
        child += heap[child + 1].arrival < heap[child].arrival;
        if (last.arrival <= heap[child].arrival)
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = last;
    return first;
}

static void write_payments_before(const struct writer *writer, struct payments *payments,
                                  int64_t arrival, uint64_t *random)
{
    static const char *const methods[] = {"card", "transfer", "wallet", "direct_debit"};
    struct row row = {.key = 1};

    while (payments->size && payments->heap[0].arrival < arrival) {
        struct order payment = pop_payment(payments);

        put_digits(row.fields[0], "pay_", draw(random), 16, 8);
        put_order_id(row.fields[1], &payment);
        row.time = payment.time;
        put_time(row.fields[2], writer, payment.time);
        put_amount(row.fields[3], payment.cents);
        stpcpy(row.fields[4], methods[draw(random) % COUNT_OF(methods)]);
        write_row(writer, &row);
    }
}

static void write_payments(const struct writer *writer, int64_t orders, uint64_t seed)
{
    struct payments payments = {0};
    uint64_t random = ~seed + 1;

    for (int64_t i = 0; i < orders; i++) {
        struct order payment = draw_order(&seed, i);

        write_payments_before(writer, &payments, payment.arrival - DISORDER, &random);
        if (draw_below(&random, 10) == 0)
            continue;
        payment.time += draw_exponential(&random, MEAN_PAYMENT_DELAY);
        payment.arrival = payment.time + draw_below(&random, DISORDER + 1);
        push_payment(&payments, payment);
    }
    write_payments_before(writer, &payments, INT64_MAX, &random);
    free(payments.heap);
}

/* The rates of the orders' currencies, in order. Each changes once a second. */
static void write_rates(const struct writer *writer, int64_t orders, uint64_t seed)
{
    int64_t end = first_arrival + orders * ORDER_GAP;
    struct row row = {0};

    for (int64_t time = first_arrival - DISORDER; time < end; time += 1000) {
        for (size_t i = 0; i < COUNT_OF(currencies); i++) {
            stpcpy(row.fields[0], currencies[i]);
            put_time(row.fields[1], writer, time);
            put_digits(row.fields[2], "1.", draw(&seed), 10, 4);
            write_row(writer, &row);
        }
    }
}

/* Quotes: ROWS trades and three times as many quotes, both in order, in epoch milliseconds. No two
 * quotes have the same time, as the peers may break a tie either way. */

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

static void write_trades(const struct writer *writer, int64_t count, uint64_t seed)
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

static void write_quotes(const struct writer *writer, int64_t trades, uint64_t seed)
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
static void write_limits(const struct writer *writer, int owners, uint64_t seed)
{
    struct row row = {0};

    for (int i = 0; i < owners; i++) {
        put_digits(row.fields[0], "n", i, 10, 3);
        put_number(row.fields[1], LARGEST_TRADE * 9 / 10 - 10 + draw_below(&seed, 21));
        write_row(writer, &row);
    }
}

static void write_desks(const struct writer *writer, int64_t trades, uint64_t seed)
{
    (void)trades;
    write_limits(writer, DESKS, seed);
}

static void write_accounts(const struct writer *writer, int64_t trades, uint64_t seed)
{
    (void)trades;
    write_limits(writer, ACCOUNTS, seed);
}

/* One key: ROWS debits, and after them a credit for each in the opposite order. So all the debits
 * wait at once, and the one with a credit's amount is the last that a search by age would find. */

static void write_entry(const struct writer *writer, int64_t time, int64_t cents)
{
    struct row row = {.fields = {"cash"}};

    put_number(row.fields[1], first_arrival + time);
    put_amount(row.fields[2], cents);
    write_row(writer, &row);
}

static void write_debits(const struct writer *writer, int64_t count, uint64_t seed)
{
    int64_t least = draw_below(&seed, 10000);

    for (int64_t i = 0; i < count; i++)
        write_entry(writer, i, least + i);
}

static void write_credits(const struct writer *writer, int64_t count, uint64_t seed)
{
    int64_t least = draw_below(&seed, 10000);

    for (int64_t i = 0; i < count; i++)
        write_entry(writer, count + i, least + count - 1 - i);
}

/* Tables */

struct table {
    const char *name;
    void (*write)(const struct writer *writer, int64_t rows, uint64_t seed);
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

static const struct spelling *find_spelling(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (strcmp(spellings[i].name, name) == 0)
            return &spellings[i];
    error(0, 0, "%s: no such spelling", name);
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
    static struct partition partitions[PARTITIONS];

    if (argc != 5)
        error(TROUBLE, 0, "usage: generate TABLE SPELLING ROWS SEED");

    const struct table *table = find_table(argv[1]);
    struct writer writer = {find_spelling(argv[2]), table->name, table->columns, partitions};
    int64_t rows = parse_count(argv[3]);
    uint64_t seed = (uint64_t)parse_count(argv[4]);

    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    if (writer.spelling->zone)
        setenv("TZ", writer.spelling->zone, true);
    if (!writer.spelling->json)
        write_header(&writer);
    table->write(&writer, rows, seed);
    for (size_t i = 0; i < PARTITIONS; i++)
        write_fetch(&partitions[i]);
    if (fclose(stdout) != 0)
        error(TROUBLE, errno, "standard output");
    return 0;
}
