#include "help.h"

#include <stdio.h>

#include "words.h"

enum { HELP_COLUMN = 30 };

static void print_option(const struct option_entry *option)
{
    int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");

    width += printf("--%s", option->name);
    if (option->argument)
        width += printf(" %s", option->argument);
    if (width >= HELP_COLUMN - 1) {
        putchar('\n');
        width = 0;
    }
    printf("%*s%s\n", HELP_COLUMN - width, "", option->help);
}

/* Those from `first` up to `end` that all of `modes` take. */
static void print_options(const char *heading, int first, int end, unsigned modes)
{
    for (int id = first; id < end; id++) {
        if ((option_table[id].modes & modes) != modes)
            continue;
        if (heading)
            printf("\n%s:\n", heading);
        heading = NULL;
        print_option(&option_table[id]);
    }
}

static void print_example(const char *example)
{
    printf("\nExample:\n");
    for (const char *end = example; *end; example = end + 1) {
        end = strchrnul(example, '\n');
        printf("  %.*s\n", (int)(end - example), example);
    }
}

static void print_overview(void)
{
    printf("Usage: tjoin MODE [OPTION]... LEFT RIGHT [then MODE [OPTION]... RIGHT]...\n"
           "Join CSV or NDJSON event streams by key and event time.\n\nModes:\n");
    for (const struct mode_entry *mode = mode_table; mode->name; mode++)
        printf("  %-11s%s\n", mode->name, mode->summary);
    printf("\n'tjoin MODE --help' adds the options of that mode. 'then' makes the rows\n"
           "of one join the LEFT of the next.\n");
}

void print_help(const struct mode_entry *mode)
{
    unsigned modes = mode ? mode->bit : IN_JOINS;

    if (mode)
        printf("Usage: tjoin %s [OPTION]... %s\n%c%s.\n", mode->name, mode->operands,
               mode->summary[0] - 'a' + 'A', mode->summary + 1);
    else
        print_overview();
    print_example((mode ? mode : mode_table)->example);
    print_options("Pairing", FIRST_JOIN_OPTION, FIRST_SIDE_OUTPUT_OPTION, modes);
    print_options("Inputs (each also as --left-X or --right-X, for one side)", 0, FIRST_JOIN_OPTION,
                  modes);
    print_options("Side outputs", FIRST_SIDE_OUTPUT_OPTION, FIRST_RUN_OPTION, modes);
    print_options("The run", FIRST_RUN_OPTION, OPTION_COUNT, modes);
    printf("\nAn input is a file, a FIFO, -, a directory or a quoted glob; zstd and gzip\n"
           "are recognised.\n"
           "DUR is like 500ms, 30s, 1h30m, 2d, 0 or inf.\n"
           "Exit status: 0 done, 1 done and --fail-on found one, 2 trouble. See tjoin(1).\n");
}

static void list_spellings(const struct mode_entry *mode, enum option_id id)
{
    const struct option_entry *option = &option_table[id];
    const char *argument = option->argument ? option->argument : "";

    if (option->letter && mode_takes(mode, id, BOTH_SIDES))
        printf("-%c:%s:%s\n", option->letter, argument, option->help);
    for (int side = first_spelling(id); side <= BOTH_SIDES; side++)
        if (mode_takes(mode, id, side))
            printf("%s:%s:%s\n", option_name(id, side).string, argument, option->help);
}

void print_option_list(const struct mode_entry *mode)
{
    if (mode)
        for (enum option_id id = 0; id < OPTION_COUNT; id++)
            list_spellings(mode, id);
    else
        for (const struct mode_entry *entry = mode_table; entry->name; entry++)
            printf("%s::%s\n", entry->name, entry->summary);
}
