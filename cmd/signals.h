/* Signals, turned into something that the main loop can look at between steps and wait for. */
#ifndef TJOIN_CMD_SIGNALS_H
#define TJOIN_CMD_SIGNALS_H

#include <stdbool.h>

struct signals {
    bool stop;   /* SIGINT or SIGTERM */
    bool report; /* SIGUSR1 */
};

/* Returns a descriptor that is readable while a signal waits to be taken. Unless `can_stop`, SIGINT
 * and SIGTERM keep killing the process, which leaves nothing behind; so does another that comes a
 * second or more after the first. */
int signals_catch(bool can_stop);

/* `has_waited` is whether the descriptor has been polled since the last call. */
struct signals signals_take(bool has_waited);

/* Ends the process as a closed pipe would have. */
void die_of_closed_pipe(void);

#endif
