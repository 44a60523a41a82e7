#include "console.h"

#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "io/fd.h"

#define PROGRESS_PERIOD (250 * MILLISECOND)
#define LOGGED_PROGRESS_PERIOD (10 * SECOND)
#define HINT_DELAY (2 * SECOND)
#define ERASE_LINE "\r\033[K"

struct console console_for(const struct command *command)
{
    const struct plan *plan = &command->plan;
    struct console console = {.verbosity = command->verbosity,
                              .is_terminal = isatty(STDERR_FILENO)};
    bool rows_on_screen = !plan->output && !plan->output_dir && isatty(STDOUT_FILENO);

    if (console.verbosity == VERBOSITY_AUTO && console.is_terminal)
        console.verbosity = VERBOSITY_VERBOSE;
    console.shows_progress = console.verbosity == VERBOSITY_VERBOSE && !rows_on_screen;
    console.next_progress = clock_read(CLOCK_MONOTONIC) + PROGRESS_PERIOD;
    if (console.is_terminal && console.verbosity == VERBOSITY_VERBOSE)
        console.hint_due = clock_read(CLOCK_MONOTONIC) + HINT_DELAY;
    return console;
}

/* Writes the buffer in one piece, in place of the progress line, and frees it. */
static void show(struct console *console, struct buffer *text)
{
    if (console->has_progress_line)
        write_all(STDERR_FILENO, TEXT(ERASE_LINE));
    console->has_progress_line = false;
    write_all(STDERR_FILENO, buffer_text(text));
    buffer_free(text);
}

/* A message goes on to another line only by indenting it. */
static void add_message(struct buffer *out, const char *message)
{
    for (const char *end; (end = strstr(message, "\n  ")); message = end + 1) {
        buffer_add_escaped(out, text_between(message, end));
        buffer_add_char(out, '\n');
    }
    buffer_add_escaped(out, text_of(message));
}

void console_say(struct console *console, const char *prefix, const char *message)
{
    struct buffer line = {0};

    buffer_printf(&line, "tjoin: %s", prefix);
    add_message(&line, message);
    buffer_add_char(&line, '\n');
    show(console, &line);
}

static double seconds(const struct report *report)
{
    return (double)report->elapsed / (double)SECOND;
}

static void show_progress(struct console *console, const struct report *report)
{
    struct buffer line = {0};

    buffer_printf(&line, "tjoin: %" PRIu64 " records read, %" PRIu64 " rows, %.1f s%s",
                  report_total(report, COUNT_READ), report->rows, seconds(report),
                  console->is_terminal ? "" : "\n");
    show(console, &line);
    console->has_progress_line = console->is_terminal;
    console->shown_read = report_total(report, COUNT_READ) + report->rows;
}

static int64_t update_hint(struct console *console, const struct run *run)
{
    if (!console->hint_due)
        return TIME_MAX;
    int64_t left = console->hint_due - clock_read(CLOCK_MONOTONIC);
    if (left > 0)
        return left;
    console->hint_due = 0;
    if (run_awaits_end(run))
        console_say(console, "", "waiting for the end of a pipe; --max-delay DUR would stream it");
    return TIME_MAX;
}

static int64_t update_progress(struct console *console, const struct run *run)
{
    struct report report;

    if (!console->shows_progress)
        return TIME_MAX;
    run_report(run, &report);
    if (report_total(&report, COUNT_READ) + report.rows == console->shown_read)
        return TIME_MAX;

    int64_t now = clock_read(CLOCK_MONOTONIC);
    if (now < console->next_progress)
        return console->next_progress - now;
    show_progress(console, &report);
    console->next_progress =
        now + (console->is_terminal ? PROGRESS_PERIOD : LOGGED_PROGRESS_PERIOD);
    return TIME_MAX;
}

int64_t console_update(struct console *console, struct run *run)
{
    struct names *warnings = run_warnings(run);

    for (size_t i = 0; i < warnings->count; i++)
        console_say(console, "warning: ", warnings->at[i].data);
    names_free(warnings);

    int64_t until_hint = update_hint(console, run), until_progress = update_progress(console, run);
    return MIN(until_hint, until_progress);
}

static bool is_worth_showing(const struct report *report, enum count kind)
{
    return kind == COUNT_READ || kind == COUNT_MATCHED || kind == COUNT_UNMATCHED ||
           kind == COUNT_LATE || report_total(report, kind);
}

void console_show_counts(struct console *console, const struct report *report)
{
    struct buffer table = {0};
    int width = 0;

    for (size_t i = 0; i < report->side_count; i++)
        width = MAX(width, (int)strlen(report->sides[i].name));
    buffer_printf(&table, "tjoin: %" PRIu64 " row%s in %.2f s\n  %*s", report->rows,
                  report->rows == 1 ? "" : "s", seconds(report), width, "");
    for (int kind = 0; kind < COUNT_KINDS; kind++)
        if (is_worth_showing(report, kind))
            buffer_printf(&table, " %11s", count_name(kind));
    for (size_t i = 0; i < report->side_count; i++) {
        buffer_printf(&table, "\n  %-*s", width, report->sides[i].name);
        for (int kind = 0; kind < COUNT_KINDS; kind++)
            if (is_worth_showing(report, kind))
                buffer_printf(&table, " %11" PRIu64, count_of(&report->sides[i].counts, kind));
    }
    buffer_add_char(&table, '\n');
    show(console, &table);
}

void console_close(struct console *console, const struct report *report)
{
    uint64_t late = report_total(report, COUNT_LATE), bad = report_total(report, COUNT_REJECTED);
    struct buffer line = {0};

    if (console->verbosity == VERBOSITY_VERBOSE) {
        console_show_counts(console, report);
        return;
    }
    if ((late || bad) && console->verbosity != VERBOSITY_SILENT) {
        buffer_printf(&line, "tjoin: set aside");
        if (late)
            buffer_printf(&line, " %" PRIu64 " late%s", late, bad ? " and" : "");
        if (bad)
            buffer_printf(&line, " %" PRIu64 " rejected", bad);
        buffer_printf(&line, " record%s\n", late + bad == 1 ? "" : "s");
    }
    show(console, &line);
}
