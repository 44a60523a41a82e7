/* The memory that grows with the data: records in flight, join state and key tables. It is counted
 * here so that the run can tell when to spill. Any thread may allocate and free. */
#ifndef TJOIN_BASE_BUDGET_H
#define TJOIN_BASE_BUDGET_H

#include <stddef.h>

/* Blocks of exactly this size are the cheap ones: recycled, and carved from huge pages. */
enum { CHUNK_SIZE = 64 * 1024 };

struct budget;

struct budget *budget_new(void);
void budget_free(struct budget *budget);

/* The block is aligned to a cache line, and goes back with the size that was asked for. */
void *budget_take(struct budget *budget, size_t size) __attribute__((returns_nonnull));
void budget_return(struct budget *budget, void *block, size_t size);

size_t budget_used(struct budget *budget);

#endif
