#include "base/arena.h"

#include "base/memory.h"
#include "base/text.h"

/* An arena that holds a record or two should not cost a whole chunk. */
enum { FIRST_PIECE = 1024, SECOND_PIECE = 8 * 1024 };

struct piece {
    struct piece *older;
    size_t size;
};

enum { OVERHEAD = CHUNK_SIZE - CHUNK_ROOM };
_Static_assert(OVERHEAD >= sizeof(struct piece) + PADDING, "a piece has room for its head");

static void start_piece(struct arena *arena, struct piece *piece)
{
    *arena = (struct arena){arena->budget, piece, (char *)(piece + 1), piece->size - OVERHEAD};
}

void arena_grow(struct arena *arena, size_t size)
{
    size_t usual = CHUNK_SIZE;

    if (!arena->pieces)
        usual = FIRST_PIECE;
    else if (!arena->pieces->older)
        usual = SECOND_PIECE;
    size = MAX(usual, size + OVERHEAD);

    struct piece *piece = budget_take(arena->budget, size);
    *piece = (struct piece){arena->pieces, size};
    start_piece(arena, piece);
}

void arena_clear(struct arena *arena)
{
    for (struct piece *piece = arena->pieces, *older; piece; piece = older) {
        older = piece->older;
        budget_return(arena->budget, piece, piece->size);
    }
    *arena = (struct arena){.budget = arena->budget};
}

void arena_rewind(struct arena *arena)
{
    struct piece *newest = arena->pieces;

    arena->pieces = newest->older;
    arena_clear(arena);
    newest->older = NULL;
    start_piece(arena, newest);
}

size_t arena_size(const struct arena *arena)
{
    size_t size = 0;

    for (const struct piece *piece = arena->pieces; piece; piece = piece->older)
        size += piece->size;
    return size;
}
