/* `lookup`: RIGHT is a store, asked as LEFT goes by. It is connected to before anything is written,
 * because its columns are among the outputs'; so this mode has no `open`. */
#ifndef TJOIN_JOIN_LOOKUP_H
#define TJOIN_JOIN_LOOKUP_H

#include "join/mode.h"

struct lookup;

/* Returns the mode's state. `right` is an input with no files, whose records the rows become; it
 * has been asked for all its fields. */
struct lookup *lookup_new(struct joiner *joiner, struct intake *right);

/* Connects, unless it has done so. */
bool lookup_connect(struct lookup *self);

/* Where the rows come from. */
const struct origin *lookup_origin(const struct lookup *self);

#endif
