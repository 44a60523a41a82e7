/* --help, made from the table of options. */
#ifndef TJOIN_CMD_HELP_H
#define TJOIN_CMD_HELP_H

#include "options.h"

/* Prints the help for one mode, or the overview if it is NULL. */
void print_help(const struct mode_entry *mode);

#endif
