/* What the unit tests share. They also get out_of_memory() from here. */
#ifndef TJOIN_TESTS_SUPPORT_H
#define TJOIN_TESTS_SUPPORT_H

#include <stdint.h>

/* A number below `bound`, which is not 0. Any value of `state` will do as a seed. */
uint32_t random_below(uint64_t *state, uint32_t bound);

#endif
