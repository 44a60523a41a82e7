/* Memory for Lua, which makes and drops several small objects for each record, and knows the size
 * of each. Small blocks are cut from slabs and reused by size, with no header and no merging. */
#ifndef TJOIN_SCRIPT_BLOCKS_H
#define TJOIN_SCRIPT_BLOCKS_H

#include <stddef.h>

enum { BLOCK_GRAIN = 16, BLOCK_CLASSES = 40 };

/* It starts as zeros. */
struct blocks {
    struct spare_block *spares[BLOCK_CLASSES];
    struct spare_block *slabs;
    char *rest; /* of the newest slab */
    size_t rest_size;
};

/* A lua_Alloc, whose context is a struct blocks. It does not fail. */
void *blocks_resize(void *context, void *block, size_t old_size, size_t size);
void blocks_free(struct blocks *blocks);

#endif
