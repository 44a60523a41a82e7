#include "base/budget.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/memory.h"
#include "base/simd.h"

enum { HUGE_PAGE = 2 * 1024 * 1024 };

struct stack {
    char **at;
    size_t count;
    size_t capacity;
};

struct budget {
    size_t limit;
    atomic_size_t used;
    pthread_mutex_t lock;
    struct stack spare; /* chunks */
    struct stack slabs; /* the huge pages that they come from */
};

static void push(struct stack *stack, char *block)
{
    RESERVE(stack->at, stack->capacity, stack->count + 1);
    stack->at[stack->count++] = block;
}

/* `size` is a multiple of HUGE_PAGE, and so is the address. */
static char *map_aligned(size_t size)
{
    char *mapped =
        mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (mapped == MAP_FAILED)
        out_of_memory();
    size_t lead = round_up((uintptr_t)mapped, HUGE_PAGE) - (uintptr_t)mapped;
    if (lead)
        munmap(mapped, lead);
    munmap(mapped + lead + size, HUGE_PAGE - lead);
    return mapped + lead;
}

static void add_slab(struct budget *budget)
{
    char *slab = map_aligned(HUGE_PAGE);

    /* Clearing a huge page would be a good part of a small run. */
    if (budget->slabs.count > 0)
        madvise(slab, HUGE_PAGE, MADV_HUGEPAGE);
    push(&budget->slabs, slab);
    for (size_t at = HUGE_PAGE; at > 0; at -= CHUNK_SIZE)
        push(&budget->spare, slab + at - CHUNK_SIZE);
}

static int is_recycled(size_t size)
{
#ifdef __SANITIZE_ADDRESS__
    return size == 0; /* recycling would hide a use after free */
#else
    return size == CHUNK_SIZE;
#endif
}

/* Spare chunks take memory too, which a large block may need. */
static void release_spares(struct budget *budget)
{
    pthread_mutex_lock(&budget->lock);
    if (budget->used + budget->spare.count * CHUNK_SIZE > budget->limit) {
        for (size_t i = 0; i < budget->slabs.count; i++) /* or one chunk would bring back all */
            madvise(budget->slabs.at[i], HUGE_PAGE, MADV_NOHUGEPAGE);
        for (size_t i = 0; i < budget->spare.count; i++)
            madvise(budget->spare.at[i], CHUNK_SIZE, MADV_DONTNEED);
    }
    pthread_mutex_unlock(&budget->lock);
}

struct budget *budget_new(size_t limit)
{
    struct budget *budget = xcalloc(1, sizeof *budget);

    budget->limit = limit;
    pthread_mutex_init(&budget->lock, NULL);
    return budget;
}

void budget_free(struct budget *budget)
{
    for (size_t i = 0; i < budget->slabs.count; i++)
        munmap(budget->slabs.at[i], HUGE_PAGE);
    free(budget->slabs.at);
    free(budget->spare.at);
    pthread_mutex_destroy(&budget->lock);
    free(budget);
}

void *budget_take(struct budget *budget, size_t size)
{
    char *block;

    size = round_up(MAX(size, 1), CACHE_LINE);
    budget_charge(budget, (ptrdiff_t)size);
    if (size >= HUGE_PAGE) {
        release_spares(budget);
        block = map_aligned(round_up(size, HUGE_PAGE));
        madvise(block, size / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
        return block;
    }
    if (!is_recycled(size))
        return allocated(aligned_alloc(CACHE_LINE, size));
    pthread_mutex_lock(&budget->lock);
    if (budget->spare.count == 0)
        add_slab(budget);
    block = budget->spare.at[--budget->spare.count];
    pthread_mutex_unlock(&budget->lock);
    return block;
}

void budget_return(struct budget *budget, void *block, size_t size)
{
    size = round_up(MAX(size, 1), CACHE_LINE);
    budget_charge(budget, -(ptrdiff_t)size);
    if (size >= HUGE_PAGE) {
        munmap(block, round_up(size, HUGE_PAGE));
    } else if (is_recycled(size)) {
        pthread_mutex_lock(&budget->lock);
        push(&budget->spare, block);
        pthread_mutex_unlock(&budget->lock);
    } else {
        free(block);
    }
}

size_t budget_limit(const struct budget *budget)
{
    return budget->limit;
}

bool budget_is_exceeded(struct budget *budget)
{
    return atomic_load_explicit(&budget->used, memory_order_relaxed) > budget->limit;
}

void budget_charge(struct budget *budget, ptrdiff_t size)
{
    atomic_fetch_add_explicit(&budget->used, (size_t)size, memory_order_relaxed);
}
