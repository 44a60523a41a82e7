#include "script/blocks.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { SLAB_SIZE = 1 << 18 };

/* The sanitizer must see each block to watch it. */
#ifdef __SANITIZE_ADDRESS__
enum { MOST_SMALL = 0 };
#else
enum { MOST_SMALL = BLOCK_GRAIN * BLOCK_CLASSES };
#endif

struct spare_block {
    struct spare_block *next;
};

static void push(struct spare_block **list, struct spare_block *block)
{
    block->next = *list;
    *list = block;
}

static size_t class_of(size_t size)
{
    return (size - 1) / BLOCK_GRAIN;
}

static void *cut(struct blocks *blocks, size_t size)
{
    if (blocks->rest_size < size) {
        push(&blocks->slabs, xmalloc(SLAB_SIZE));
        blocks->rest = (char *)blocks->slabs + BLOCK_GRAIN;
        blocks->rest_size = SLAB_SIZE - BLOCK_GRAIN;
    }
    blocks->rest += size;
    blocks->rest_size -= size;
    return blocks->rest - size;
}

static void *take(struct blocks *blocks, size_t size)
{
    if (size > MOST_SMALL)
        return xmalloc(size);

    struct spare_block **list = &blocks->spares[class_of(size)], *block = *list;
    if (!block)
        return cut(blocks, (class_of(size) + 1) * BLOCK_GRAIN);
    *list = block->next;
    __builtin_prefetch(*list, 1);
    return block;
}

void *blocks_resize(void *context, void *block, size_t old_size, size_t size)
{
    struct blocks *blocks = context;

    if (block && old_size > MOST_SMALL && size > MOST_SMALL)
        return xrealloc(block, size);

    void *resized = size ? take(blocks, size) : NULL;
    if (!block)
        return resized;
    if (resized)
        memcpy(resized, block, MIN(size, old_size));
    if (old_size > MOST_SMALL)
        free(block);
    else
        push(&blocks->spares[class_of(old_size)], block);
    return resized;
}

void blocks_free(struct blocks *blocks)
{
    for (struct spare_block *slab = blocks->slabs, *next; slab; slab = next) {
        next = slab->next;
        free(slab);
    }
}
