/* All that goes to standard error: messages, the progress line and the closing summary. */
#ifndef TJOIN_CMD_CONSOLE_H
#define TJOIN_CMD_CONSOLE_H

#include "command.h"
#include "run/run.h"

struct console {
    enum verbosity verbosity;
    bool is_terminal;
    bool shows_progress;
    bool has_progress_line; /* on the screen now */
    int64_t next_progress;
    uint64_t shown_read;
    int64_t hint_due; /* 0 once it has been dealt with */
};

struct console console_for(const struct command *command);

/* Prints `tjoin: message`, with control characters escaped. */
void console_say(struct console *console, const char *prefix, const char *message);

/* Prints new warnings, and the progress line if it is due. Returns how long the run may sleep
 * before calling again. */
int64_t console_update(struct console *console, struct run *run);

void console_show_counts(struct console *console, const struct report *report);

/* The summary, or else one line if records were late or rejected. */
void console_close(struct console *console, const struct report *report);

#endif
