/* A pane is all the records of one key in one window. Both kinds of window join them here. */
#ifndef TJOIN_JOIN_PANE_H
#define TJOIN_JOIN_PANE_H

#include "join/mode.h"

/* Start it zeroed but for the joiner. */
struct panes {
    struct joiner *joiner;
    const struct record **records[2];
    size_t capacities[2];
};

void panes_free(struct panes *panes);

/* Writes the rows of the pane whose lists start at these entries, in the joiner's window. Either
 * may be NULL. */
void pane_join(struct panes *panes, struct entry *left, struct entry *right);

#endif
