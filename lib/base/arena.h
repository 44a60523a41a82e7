/* Many small allocations that are freed together. Each is followed by PADDING readable bytes. An
 * arena starts as `(struct arena){.budget = budget}` and may be moved by assignment. */
#ifndef TJOIN_BASE_ARENA_H
#define TJOIN_BASE_ARENA_H

#include "base/budget.h"
#include "base/text.h"

/* The most that one chunk holds. */
enum { CHUNK_ROOM = CHUNK_SIZE - 16 - PADDING };

struct arena {
    struct budget *budget;
    struct piece *pieces;
    char *free;
    size_t room;
};

void arena_grow(struct arena *arena, size_t size);

/* Frees everything; the arena can be used again. */
void arena_clear(struct arena *arena);

/* The same, but keeps its newest piece for what comes next. It must have one. */
void arena_rewind(struct arena *arena);

/* `size` is a multiple of 8. */
static inline void *arena_take(struct arena *arena, size_t size)
{
    if (size > arena->room)
        arena_grow(arena, size);
    arena->room -= size;
    arena->free += size;
    return arena->free - size;
}

size_t arena_size(const struct arena *arena);

#endif
