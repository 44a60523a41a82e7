/* The memory that grows with the data: records in flight, join state and key tables. It is counted
 * here so that the run can tell when to spill. Any thread may allocate and free. */
#ifndef TJOIN_BASE_BUDGET_H
#define TJOIN_BASE_BUDGET_H

#include <stdbool.h>
#include <stddef.h>

/* Blocks of exactly this size are the cheap ones: recycled, and carved from huge pages. */
enum { CHUNK_SIZE = 64 * 1024 };

struct budget;

struct budget *budget_new(size_t limit);
void budget_free(struct budget *budget);

/* The block is aligned to a cache line, and goes back with the size that was asked for. */
void *budget_take(struct budget *budget, size_t size) __attribute__((returns_nonnull));
void budget_return(struct budget *budget, void *block, size_t size);

/* Nothing is refused: it is for the callers to look, and to make room. */
size_t budget_limit(const struct budget *budget);
bool budget_is_exceeded(struct budget *budget);

/* Counts memory that is used elsewhere, or with a negative size stops counting it. */
void budget_charge(struct budget *budget, ptrdiff_t size);

#endif
