#include "support.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

void out_of_memory(void)
{
    fputs("out of memory\n", stderr);
    abort();
}

/* A linear congruential generator, of which only the high half is random enough to use. */
uint32_t random_below(uint64_t *state, uint32_t bound)
{
    *state = *state * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)((*state >> 32) * bound >> 32);
}
