/* `then`: the sink of one stage's rows, and the feed of the next stage's LEFT. Each row is packed
 * into a record with the next stage's key and the time of its leftmost record; the earliest row
 * that the stage may still write is the feed's bound. */
#ifndef TJOIN_RUN_LINK_H
#define TJOIN_RUN_LINK_H

#include "run/stage.h"

struct link;

/* `type` is that of `from`'s rows. The --set options of `to`'s LEFT are added to its definitions.
 */
struct link *link_new(struct stage *from, struct stage *to, struct row_type *type, uint64_t seed);
void link_free(struct link *link);

struct feed *link_feed(struct link *link);
struct scope *link_scope(struct link *link);

/* Passes bad records on to the next stage, to reach a file that all stages share in a fixed order.
 */
struct sink *link_rejects(struct link *link);

#endif
