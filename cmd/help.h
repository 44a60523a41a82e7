/* --help and --list-options, made from the table of options. */
#ifndef TJOIN_CMD_HELP_H
#define TJOIN_CMD_HELP_H

#include "options.h"

/* Prints the help for one mode, or the overview if it is NULL. */
void print_help(const struct mode_entry *mode);

/* Prints NAME:ARGUMENT:HELP for each spelling of each option of a mode, or for each mode if it is
 * NULL. The scripts in completion/ read this. */
void print_option_list(const struct mode_entry *mode);

#endif
