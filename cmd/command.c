#include "command.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "machine.h"

enum { MOST_THREADS = 1024, LEAST_MEMORY = 1024 * 1024 };

static const char *temp_dir(struct asker asker)
{
    const char *given = get_string(asker, OPTION_TEMP_DIR), *usual = getenv("TMPDIR");

    if (given && access(given, W_OK | X_OK) < 0)
        refuse_value(asker, OPTION_TEMP_DIR, strerror(errno));
    if (given)
        return given;
    return usual && *usual ? usual : "/tmp";
}

static size_t read_limit(void)
{
    const char *setting = getenv("TJOIN_READ_SIZE");
    size_t limit = setting ? strtoul(setting, NULL, 10) : 0;

    return limit ? limit : SIZE_MAX;
}

static void check_applicable(const struct words *words, struct error *error)
{
    for (size_t i = 0; i < words->given_count; i++) {
        const struct given *given = &words->given[i];
        const struct mode_entry *mode = words->stages[given->stage].mode;
        const char *argument = option_table[given->id].argument;

        if (!mode_takes(mode, given->id, given->side))
            fail(error, "%s does not apply to %s", option_name(given->id, given->side).string,
                 mode->name);
        if (argument && !*given->value && (!strcmp(argument, "FILE") || !strcmp(argument, "DIR")))
            fail(error, "%s needs a name, not an empty value",
                 option_name(given->id, given->side).string);
    }
}

static unsigned read_fail_on(struct asker asker)
{
    static const enum count kinds[] = {COUNT_UNMATCHED, COUNT_MISMATCHED, COUNT_LATE,
                                       COUNT_REJECTED};
    const char *list = get_string(asker, OPTION_FAIL_ON);
    struct names names = {0};
    unsigned all = 0;

    if (list)
        names_add_list(&names, *list ? list : ",");
    for (size_t i = 0; i < names.count; i++) {
        unsigned one = 0;

        for (size_t j = 0; j < COUNT_OF(kinds); j++)
            one |= (unsigned)text_alike(names.at[i], text_of(count_name(kinds[j]))) << kinds[j];
        if (!one)
            refuse_value(asker, OPTION_FAIL_ON, "expected unmatched, mismatched, late or rejected");
        all |= one;
    }
    names_free(&names);
    return all;
}

/* After `then`, LEFT is rows that have been read, timed and put in order already. */
static void adopt_rows(struct asker asker, struct stage_plan *stage)
{
    const struct given *late = words_find(asker.words, asker.stage, LEFT, OPTION_LEFT_LATE);

    for (enum option_id id = 0; id < FIRST_JOIN_OPTION; id++) {
        const struct given *given = words_find(asker.words, asker.stage, LEFT, id);

        if (given && given->side == LEFT && id != OPTION_KEY && id != OPTION_SET &&
            id != OPTION_WHERE && id != OPTION_NAME)
            fail(asker.error, "%s does not apply after 'then', where LEFT is the rows before",
                 option_name(id, LEFT).string);
    }
    if (late)
        fail(asker.error, "--left-late does not apply after 'then': rows are never late");
    if (stage[-1].join.window.is_cogroup)
        fail(asker.error, "--cogroup must be in the last stage");
    stage->sides[LEFT].input.time = stage[-1].sides[LEFT].input.time;
    stage->sides[LEFT].input.is_timed_now = stage[-1].sides[LEFT].input.is_timed_now;
}

static void assign_operands(struct asker asker, struct stage_plan *stage)
{
    const struct stage_words *words = &asker.words->stages[asker.stage];
    size_t first = asker.stage ? RIGHT : LEFT, count = words->operand_count;

    if (asker.stage && words->mode->bit & (IN_MERGE | IN_INSPECT))
        fail(asker.error, "%s can't follow 'then'", words->mode->name);
    if (words->mode->bit == IN_PROCESS && asker.stage && !count)
        return;
    if ((words->mode->bit == IN_MERGE && count) ||
        (words->mode->bit & (IN_INSPECT | IN_PROCESS) && !asker.stage && count == 1)) {
        stage->sides[LEFT].input.paths = words->operands;
        stage->sides[LEFT].input.path_count = count;
        return;
    }
    if (count != 2 - first) {
        fail(asker.error, "%s takes %s, not %zu operand%s", words->mode->name,
             first == LEFT ? words->mode->operands : "RIGHT alone after 'then'", count,
             count == 1 ? "" : "s");
        return;
    }
    stage->has_right = true;
    for (size_t side = first; side <= RIGHT; side++) {
        stage->sides[side].input.paths = &words->operands[side - first];
        stage->sides[side].input.path_count = 1;
    }
}

static void read_stage(struct asker asker, struct stage_plan *stage)
{
    assign_operands(asker, stage);
    for (asker.side = LEFT; asker.side <= RIGHT; asker.side++) {
        read_side(asker, &stage->sides[asker.side]);
        if (stage->sides[asker.side].input.paths)
            read_live(asker, &stage->sides[asker.side].input);
    }
    asker.side = BOTH_SIDES;
    if (asker.stage && stage[-1].join.mode == &inspect_mode)
        fail(asker.error, "inspect has no rows for 'then'");
    if (asker.stage)
        adopt_rows(asker, stage);
    read_join(asker, stage);
    stage->unmatched = get_string(asker, OPTION_UNMATCHED);
    stage->late = get_string(asker, OPTION_LATE);
    stage->mismatched = get_string(asker, OPTION_MISMATCHED);
    stage->rejects = get_string(asker, OPTION_REJECTS);
}

static void check_input_names(const struct plan *plan, struct error *error)
{
    struct names taken = {0};

    for (size_t i = 0; i < 2 * plan->stage_count && !failed(error); i++) {
        struct text name = text_of(plan->stages[i / 2].sides[i % 2].input.name);

        if (i % 2 == RIGHT && !plan->stages[i / 2].has_right)
            continue;
        if (names_contain(&taken, name))
            fail(error, "two inputs are named %s; use --left-name and --right-name",
                 quote(name).string);
        names_add(&taken, name);
    }
    names_free(&taken);
}

static void read_run(struct asker asker, struct plan *plan)
{
    plan->output = get_string(asker, OPTION_OUTPUT);
    plan->output_dir = get_string(asker, OPTION_OUTPUT_DIR);
    plan->stats = get_string(asker, OPTION_STATS);
    plan->select = get_string(asker, OPTION_SELECT);
    plan->output_format = get_choice(asker, OPTION_OUTPUT_FORMAT, -1) + 1;
    plan->threads = get_number(asker, OPTION_THREADS, 1, MOST_THREADS, available_cpus());
    plan->metrics = get_string(asker, OPTION_METRICS);
    plan->memory =
        get_size(asker, OPTION_MEMORY, LEAST_MEMORY, SIZE_MAX / 16, available_memory() / 4);
    plan->temp_dir = temp_dir(asker);
    plan->read_limit = read_limit();
}

/* Of the options of `inspect`, those that say how to read the inputs. */
static void echo_inputs(struct command *command, const struct words *words)
{
    for (const struct given *given = words->given; given < words->given + words->given_count;
         given++) {
        if (given->id >= FIRST_JOIN_OPTION || given->id == OPTION_MAX_DELAY ||
            (given->id == OPTION_KEY && words->stages->operand_count == 1))
            continue;
        buffer_printf(&command->echoed_options, " %s", option_name(given->id, given->side).string);
        if (option_table[given->id].argument) {
            buffer_add_char(&command->echoed_options, ' ');
            buffer_add_shell_word(&command->echoed_options, text_of(given->value));
        }
    }
    for (size_t i = 0; i < words->stages->operand_count; i++) {
        buffer_add_char(&command->echoed_operands, ' ');
        buffer_add_shell_word(&command->echoed_operands, text_of(words->stages->operands[i]));
    }
    command->plan.echo = (struct echo){buffer_string(&command->echoed_options),
                                       buffer_string(&command->echoed_operands)};
}

bool command_read(struct command *command, const struct words *words, struct error *error)
{
    struct asker asker = {words, 0, BOTH_SIDES, error};

    *command =
        (struct command){.plan.stage_count = words->stage_count, .verbosity = VERBOSITY_AUTO};
    if (!words->stages[words->stage_count - 1].mode)
        return fail(error, "a mode is missing");
    check_applicable(words, error);
    read_run(asker, &command->plan);
    command->fail_on = read_fail_on(asker);
    if (get_string(asker, OPTION_VERBOSE))
        command->verbosity = VERBOSITY_VERBOSE;
    if (get_string(asker, OPTION_QUIET))
        command->verbosity = VERBOSITY_QUIET;
    if (words->stages->mode->bit == IN_INSPECT) {
        command->verbosity = VERBOSITY_SILENT; /* its report says it all */
        echo_inputs(command, words);
    }
    for (; asker.stage < words->stage_count && !failed(error); asker.stage++)
        read_stage(asker, &command->plan.stages[asker.stage]);
    if (!failed(error)) {
        read_state(asker, &command->plan);
        read_shard(asker, &command->plan);
    }
    check_input_names(&command->plan, error);
    return !failed(error);
}

void command_free(struct command *command)
{
    buffer_free(&command->echoed_options);
    buffer_free(&command->echoed_operands);
    for (size_t i = 0; i < 2 * command->plan.stage_count; i++) {
        names_free(&command->plan.stages[i / 2].sides[i % 2].input.sets);
        names_free(&command->plan.stages[i / 2].sides[i % 2].input.nulls);
    }
    for (size_t i = 0; i < command->plan.stage_count; i++) {
        names_free(&command->plan.stages[i].join.process.side_names);
        names_free(&command->plan.stages[i].join.process.side_paths);
    }
}
