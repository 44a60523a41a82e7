/* Applies an input's expressions to one scanned record at a time: --null, computed fields, --where,
 * --delete-if, and the check that a rule's condition parses. For one thread. */
#ifndef TJOIN_STREAM_REFINER_H
#define TJOIN_STREAM_REFINER_H

#include "format/scanner.h"
#include "stream/input.h"

struct refiner;

/* Returns NULL if the input has nothing to apply. `read_time` serves time_ms(). */
struct refiner *refiner_new(const struct input *input, struct scanner *scanner,
                            int64_t (*read_time)(void *context), void *context,
                            struct budget *budget);
void refiner_free(struct refiner *refiner);

/* Completes the scanner's values and flags. Returns SCAN_RECORD, SCAN_SKIPPED or SCAN_BAD. */
enum scan_result refiner_run(struct refiner *refiner);

/* Only completes the values. A fault is left in the scanner. */
void refiner_compute(struct refiner *refiner);

#endif
