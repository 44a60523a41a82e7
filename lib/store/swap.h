/* Join state beyond the memory budget: a temporary file with no name, mapped into memory.
 *
 * A join reads its state at random, a record at a time, so the file is not compressed, and the
 * kernel pages it: what is moved here is used through a pointer as before. Pages that have been
 * touched count as the process's memory until swap_trim lets go of them. For the main thread only.
 */
#ifndef TJOIN_STORE_SWAP_H
#define TJOIN_STORE_SWAP_H

#include <stddef.h>

#include "base/error.h"

struct swap;

/* Touches nothing until it is used. About `resident` bytes may stay mapped in. */
struct swap *swap_new(const char *directory, size_t resident, struct error *error);
void swap_free(struct swap *swap);

/* Returns a copy of `size` bytes, or that many zeros if `bytes` is NULL. On failure, NULL. */
void *swap_take(struct swap *swap, const void *bytes, size_t size);
void swap_return(struct swap *swap, void *copy, size_t size);

bool swap_is_in_use(const struct swap *swap);

/* Call after every few uses of what it holds. Pointers stay valid. */
void swap_trim(struct swap *swap);

#endif
