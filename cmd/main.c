#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "console.h"
#include "help.h"
#include "io/fd.h"
#include "signals.h"

enum { EXIT_DONE, EXIT_FOUND, EXIT_TROUBLE };

void out_of_memory(void)
{
    write_all(STDERR_FILENO, TEXT("tjoin: out of memory\n"));
    _exit(EXIT_TROUBLE);
}

/* Otherwise the first file opened would become standard output or standard error. */
static void occupy_closed_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

static void drive(struct run *run, struct console *console)
{
    int wake = signals_catch(run_is_live(run));
    bool is_stopping = false;
    struct report report;

    for (;;) {
        enum progress progress = run_step(run);
        int64_t patience = console_update(console, run);

        if (progress == FINISHED || progress == STOPPED || (progress == MUST_WAIT && is_stopping))
            return;
        if (progress == MUST_WAIT)
            run_wait(run, wake, patience);

        struct signals signals = signals_take(progress == MUST_WAIT);
        if (signals.stop)
            run_stop_reading(run);
        is_stopping |= signals.stop;
        if (signals.report) {
            run_report(run, &report);
            console_show_counts(console, &report);
        }
    }
}

static int execute(const struct command *command, struct console *console, struct error *error)
{
    struct run *run = run_new(&command->plan, error);
    struct report report;
    int status = EXIT_DONE;

    drive(run, console);
    if (run_finish(run)) {
        run_report(run, &report);
        console_close(console, &report);
        for (int kind = 0; kind < COUNT_KINDS; kind++)
            if (command->fail_on >> kind & 1 && report_total(&report, kind))
                status = EXIT_FOUND;
    }
    run_free(run);
    return status;
}

/* Returns whether the words asked for help or the version, and nothing is left to do. */
static bool inform(const struct words *words, struct error *error)
{
    const struct mode_entry *mode = words->stages[words->stage_count - 1].mode;

    if (words_find(words, 0, BOTH_SIDES, OPTION_HELP))
        print_help(mode);
    else if (words_find(words, 0, BOTH_SIDES, OPTION_LIST_OPTIONS))
        print_option_list(mode);
    else if (words_find(words, 0, BOTH_SIDES, OPTION_VERSION))
        puts("tjoin " PACKAGE_VERSION);
    else
        return false;
    if (fflush(stdout) != 0 || ferror(stdout))
        fail_errno(error, "standard output: cannot write");
    return true;
}

int main(int argc, char **argv)
{
    struct error error = {0};
    struct words words;
    struct command command = {0};
    struct console console = {0};
    int status = EXIT_DONE;
    bool is_misused = true;

    occupy_closed_descriptors();
    if (words_sort(&words, argc, argv, &error) && !inform(&words, &error) &&
        command_read(&command, &words, &error)) {
        is_misused = false;
        console = console_for(&command);
        if (words_find(&words, 0, BOTH_SIDES, OPTION_PRINT_FLINK_SQL))
            print_flink_sql(&words, &command.plan, &error);
        else
            status = execute(&command, &console, &error);
    }
    if (error.number == EPIPE)
        die_of_closed_pipe();
    if (failed(&error)) {
        status = EXIT_TROUBLE;
        console_say(&console, "", error.message);
        if (is_misused && !error.number)
            fputs("Try 'tjoin --help' for more information.\n", stderr);
    }
    command_free(&command);
    words_free(&words);
    error_clear(&error);
    return status;
}
