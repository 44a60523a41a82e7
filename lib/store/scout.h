/* For a walk along one store's log that looks each key up in another store: runs ahead of the walk,
 * and has the cache fetch what those searches will read. It changes no result. */
#ifndef TJOIN_STORE_SCOUT_H
#define TJOIN_STORE_SCOUT_H

#include "store/store.h"

enum { SCOUT_LAG = 8 };

/* Start it zeroed, and again when the walked store has been compacted. */
struct scout {
    handle reached;
    unsigned steps;
    uint32_t hashes[SCOUT_LAG]; /* whose buckets have been asked for, and their entries not yet */
};

/* Call it at each step of the walk. */
void scout_ahead(struct scout *scout, const struct store *walked, const struct entry *at,
                 const struct store *searched);

#endif
