/* The state file, as tjoin-state(5) describes it byte by byte. Every later version must open this
 * one, so nothing here, nor in the records and pages that it holds, changes without a new number
 * and a way to read the old. */
#ifndef TJOIN_RUN_STATE_FORMAT_H
#define TJOIN_RUN_STATE_FORMAT_H

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "run/pipeline.h"

#define STATE_MAGIC "tjoin state\n"
enum { STATE_VERSION = 1 };

_Static_assert(sizeof(struct record) == 40 && sizeof(struct slot) == 8 &&
                   sizeof(struct fingerprint) == 32 && MAX_ORIGINS == 1 << 22,
               "state files hold these as they are");

struct state_head {
    char magic[sizeof STATE_MAGIC - 1];
    uint32_t version;
};

/* What a later run must have the same: the modes and the keys. */
void state_add_signature(const struct plan *plan, struct buffer *out);

/* What decides the slots of an input's records. */
void state_add_slot_signature(const struct input *input, struct buffer *out);

#endif
