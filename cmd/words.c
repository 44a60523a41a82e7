#include "words.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

enum { SPELLINGS = 3, FIRST_CODE = 256, OPERAND = 1 };

struct getopt_tables {
    struct option longs[OPTION_COUNT * SPELLINGS + 1];
    struct option_name names[OPTION_COUNT * SPELLINGS];
    char shorts[2 * OPTION_COUNT + 3];
};

struct option_name option_name(enum option_id id, int side)
{
    static const char *const prefixes[SPELLINGS] = {"--left-", "--right-", "--"};
    struct option_name name;

    stpcpy(stpcpy(name.string, prefixes[side]), option_table[id].name);
    return name;
}

int first_spelling(enum option_id id)
{
    return id < FIRST_JOIN_OPTION ? LEFT : BOTH_SIDES;
}

bool mode_takes(const struct mode_entry *mode, enum option_id id, int side)
{
    return option_table[id].modes & mode->bit && !(mode->bit == IN_MERGE && side == RIGHT);
}

static void make_tables(struct getopt_tables *tables)
{
    char *shorts = stpcpy(tables->shorts, "-:"); /* operands in order, and errors left to us */
    size_t count = 0;

    for (int id = 0; id < OPTION_COUNT; id++) {
        const struct option_entry *entry = &option_table[id];

        for (int side = first_spelling(id); side <= BOTH_SIDES; side++) {
            tables->names[count] = option_name(id, side);
            tables->longs[count] = (struct option){
                tables->names[count].string + 2, entry->argument ? required_argument : no_argument,
                NULL, FIRST_CODE + id * SPELLINGS + side};
            count++;
        }
        if (entry->letter)
            *shorts++ = entry->letter;
        if (entry->letter && entry->argument)
            *shorts++ = ':';
    }
    *shorts = '\0';
    tables->longs[count] = (struct option){0};
}

static bool refuse_unknown(const char *what, struct text word, struct names *known,
                           struct error *error)
{
    const struct text *nearest = names_nearest(known, word);

    if (nearest)
        fail(error, "unknown %s %s; did you mean %s?", what, quote(word).string, nearest->data);
    fail(error, "unknown %s %s", what, quote(word).string);
    names_free(known);
    return false;
}

static bool refuse_option(const struct getopt_tables *tables, const char *word, struct error *error)
{
    struct names known = {0};
    char letter[] = {'-', (char)optopt, '\0'};

    if (optopt >= FIRST_CODE)
        return fail(error, "%s takes no value", quote(text_of(word)).string);
    if (optopt)
        word = letter;
    for (size_t i = 0; tables->longs[i].name; i++)
        names_add(&known, text_of(tables->names[i].string));
    return refuse_unknown("option", text_between(word, strchrnul(word, '=')), &known, error);
}

static bool take_mode(struct stage_words *stage, const char *word, struct error *error)
{
    struct names known = {0};

    stage->mode = find_mode(word);
    if (stage->mode)
        return true;
    for (const struct mode_entry *entry = mode_table; entry->name; entry++)
        names_add(&known, text_of(entry->name));
    return refuse_unknown("mode", text_of(word), &known, error);
}

static bool take_operand(struct words *words, const char *word, struct error *error)
{
    struct stage_words *stage = &words->stages[words->stage_count - 1];

    if (!stage->mode)
        return take_mode(stage, word, error);
    if (strcmp(word, "then") != 0) {
        stage->operands[stage->operand_count++] = word;
        return true;
    }
    if (words->stage_count == COUNT_OF(words->stages))
        return fail(error, "a chain has at most %zu stages", words->stage_count);
    words->stages[words->stage_count++].operands = stage->operands + stage->operand_count;
    return true;
}

static void take_option(struct words *words, int code)
{
    struct given given = {.side = BOTH_SIDES, .stage = words->stage_count - 1};

    if (code >= FIRST_CODE) {
        given.id = (code - FIRST_CODE) / SPELLINGS;
        given.side = (code - FIRST_CODE) % SPELLINGS;
    } else {
        while (option_table[given.id].letter != code)
            given.id++;
    }
    given.value = optarg ? optarg : "";
    words->given[words->given_count++] = given;
}

bool words_sort(struct words *words, int argc, char **argv, struct error *error)
{
    struct getopt_tables tables;
    int code;

    *words = (struct words){.stage_count = 1,
                            .given = xcalloc((size_t)argc, sizeof(struct given)),
                            .operands = xcalloc((size_t)argc, sizeof(char *))};
    words->stages[0].operands = words->operands;
    make_tables(&tables);
    while (!failed(error) &&
           (code = getopt_long(argc, argv, tables.shorts, tables.longs, NULL)) != -1) {
        if (code == OPERAND)
            take_operand(words, optarg, error);
        else if (code == ':')
            fail(error, "%s needs a value", quote(text_of(argv[optind - 1])).string);
        else if (code == '?')
            refuse_option(&tables, argv[optind - 1], error);
        else
            take_option(words, code);
    }
    for (; !failed(error) && optind < argc; optind++)
        take_operand(words, argv[optind], error);
    return !failed(error);
}

void words_free(struct words *words)
{
    free(words->given);
    free(words->operands);
}

const struct given *words_find(const struct words *words, size_t stage, int side, enum option_id id)
{
    const struct given *found = NULL;

    for (const struct given *given = words->given; given < words->given + words->given_count;
         given++) {
        if (given->id != id || (given->stage != stage && id < FIRST_RUN_OPTION))
            continue;
        if (given->side == side || (given->side == BOTH_SIDES && (!found || found->side != side)))
            found = given;
    }
    return found;
}
