/* `process`: a script says what is written. It is loaded before anything is read, because its
 * columns decide what later stages see; so this mode has no `open`. */
#ifndef TJOIN_JOIN_PROCESS_H
#define TJOIN_JOIN_PROCESS_H

#include "join/mode.h"
#include "script/script.h"

struct process {
    struct script script;
    struct joiner *joiner;
    struct sink rows;
    struct buffer retimed;
};

/* Returns the mode's state, or NULL after an error. `pair` is the type of a row of both sides. The
 * script's named outputs are for the caller to connect. */
struct process *process_new(struct joiner *joiner, struct row_type pair);

#endif
