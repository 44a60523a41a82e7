/* Orders: ROWS of them, 250 a second. Nine in ten are paid, after 3 minutes on average. Both
 * tables are up to 5 seconds out of order. Times are in milliseconds. */
#include <errno.h>
#include <error.h>
#include <stdlib.h>
#include <string.h>

#include "tables.h"

enum { ORDER_GAP = 4, DISORDER = 5000, MEAN_PAYMENT_DELAY = 180000 };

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

void write_orders(struct writer *writer, int64_t count, uint64_t seed)
{
    uint64_t random = ~seed;
    struct row row = {0};

    for (int64_t i = 0; i < count; i++) {
        struct order order = draw_order(&seed, i);

        put_order_id(row.fields[0], &order);
        row.time = order.time;
        put_time(row.fields[1], has_local_times(writer), order.time);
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

static void write_payments_before(struct writer *writer, struct payments *payments, int64_t arrival,
                                  uint64_t *random)
{
    static const char *const methods[] = {"card", "transfer", "wallet", "direct_debit"};
    struct row row = {.key = 1};

    while (payments->size && payments->heap[0].arrival < arrival) {
        struct order payment = pop_payment(payments);

        put_digits(row.fields[0], "pay_", draw(random), 16, 8);
        put_order_id(row.fields[1], &payment);
        row.time = payment.time;
        put_time(row.fields[2], has_local_times(writer), payment.time);
        put_amount(row.fields[3], payment.cents);
        stpcpy(row.fields[4], methods[draw(random) % COUNT_OF(methods)]);
        write_row(writer, &row);
    }
}

void write_payments(struct writer *writer, int64_t orders, uint64_t seed)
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
void write_rates(struct writer *writer, int64_t orders, uint64_t seed)
{
    int64_t end = first_arrival + orders * ORDER_GAP;
    struct row row = {0};

    for (int64_t time = first_arrival - DISORDER; time < end; time += 1000) {
        for (size_t i = 0; i < COUNT_OF(currencies); i++) {
            stpcpy(row.fields[0], currencies[i]);
            put_time(row.fields[1], has_local_times(writer), time);
            put_digits(row.fields[2], "1.", draw(&seed), 10, 4);
            write_row(writer, &row);
        }
    }
}
