/* Random numbers, and the text of values. Each put_ function ends its text with a NUL, and those
 * that return something return where that is. */
#ifndef TJOIN_TESTS_BENCH_VALUES_H
#define TJOIN_TESTS_BENCH_VALUES_H

#include <stdbool.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { MAX_FIELD = 32, TROUBLE = 2 };

uint64_t draw(uint64_t *random);
int64_t draw_below(uint64_t *random, int64_t limit);
int64_t draw_exponential(uint64_t *random, double mean);

/* `prefix`, and the last `width` digits of `value`. */
char *put_digits(char *end, const char *prefix, uint64_t value, unsigned base, int width);
char *put_number(char *end, int64_t number);
void put_amount(char *end, int64_t cents);

/* ISO 8601, or if `local`, day first and in the zone that TZ names. */
void put_time(char *end, bool local, int64_t milliseconds);

#endif
