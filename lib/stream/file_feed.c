#include "stream/file_feed.h"

#include <stdlib.h>

#include "base/clock.h"
#include "io/compress.h"
#include "stream/intake.h"
#include "stream/series.h"
#include "stream/silence.h"

/* An empty file says nothing of its syntax, but the outputs should not change with that. */
static enum syntax presumed_syntax(const struct file_feed *feed)
{
    const char *name = feed->origin->name;
    enum format format = feed->intake->input.options.format.format;

    if (format != FORMAT_AUTO)
        return format == FORMAT_CSV ? SYNTAX_CSV : SYNTAX_JSON;
    if (path_has_extension(name, ".ndjson") || path_has_extension(name, ".jsonl") ||
        path_has_extension(name, ".json"))
        return SYNTAX_JSON;
    return SYNTAX_UNKNOWN;
}

static void check_same_columns(struct file_feed *feed)
{
    const struct origin *first = feed->intake->first_csv;
    const struct names *own = &feed->origin->dialect.columns;

    if (!first) {
        feed->intake->first_csv = feed->origin;
        return;
    }
    const struct names *lists[] = {own, &first->dialect.columns};
    for (size_t i = 0; i < 2 && !names_equal(lists[0], lists[1]); i++)
        for (size_t j = 0; j < lists[i]->count; j++)
            if (names_find(lists[!i], lists[i]->at[j]) < 0)
                fail(&feed->error,
                     "%s:1: this file %s the column %s, unlike %s; the CSV files of one "
                     "input must have the same columns",
                     feed->origin->name, i ? "lacks" : "has", quote(lists[i]->at[j]).string,
                     first->name);
}

/* A partition not yet seen holds time back, so it must be known how many there are. */
static void count_partitions(struct file_feed *feed)
{
    struct intake *intake = feed->intake;
    struct partitions seen = {.budget = intake->context->budget};
    struct reader *reader = reader_new(&intake->workshop, &feed->file, feed->origin);
    struct error ignored = {0}; /* the real reading will meet it again */
    struct parsed *parsed;

    reader_make_survey(reader);
    for (; reader_next(reader, &parsed, &ignored) == READ_BLOCK; reader_release(reader))
        for (size_t i = 0; i < parsed->arrivals.count; i++)
            if (!(parsed->arrivals.at[i].record->flags & RECORD_BAD))
                partitions_find(&seen,
                                record_partition(parsed->arrivals.at[i].record, &intake->input));
    feed->sequencer.partitions.expected = seen.count;
    error_clear(&ignored);
    reader_free(reader);
    partitions_free(&seen);
}

static void expect_partitions(struct file_feed *feed)
{
    const struct input_options *options = &feed->intake->input.options;

    if (!options->partition || options->max_delay == NO_DELAY)
        return;
    if (feed->file.pipe < 0)
        count_partitions(feed);
    else
        feed->sequencer.partitions.expected = options->partitions;
}

static void start_file(struct file_feed *feed)
{
    struct dialect *dialect = &feed->origin->dialect;

    dialect_copy(dialect, &reader_layout(feed->reader)->dialect);
    if (!feed->intake->context->begun_at)
        feed->intake->context->begun_at = clock_read(CLOCK_MONOTONIC);
    feed->has_started = true;
    feed->has_columns = dialect->syntax != SYNTAX_JSON;
    feed->intake->counts->of[COUNT_READ] += reader_layout(feed->reader)->skipped_lines;
    feed->intake->counts->of[COUNT_FILTERED] += reader_layout(feed->reader)->skipped_lines;
    expect_partitions(feed);
    if (dialect->syntax == SYNTAX_CSV)
        check_same_columns(feed);
    if (dialect->syntax == SYNTAX_UNKNOWN && !feed->file.is_followed &&
        !S_ISCHR(feed->file.status.st_mode)) {
        char *warning = xprintf("%s: the %s is empty", feed->origin->name,
                                S_ISDIR(feed->file.status.st_mode) ? "directory" : "file");

        intake_warn(feed->intake->context, warning);
        free(warning);
    }
    if (dialect->syntax == SYNTAX_UNKNOWN)
        dialect->syntax = presumed_syntax(feed);
}

/* A tombstone has too few fields to stand for its file, so a later record takes its place. */
static void learn_json_columns(struct file_feed *feed, const struct items *arrivals)
{
    struct dialect *dialect = &feed->origin->dialect;
    struct view view;

    view_init(&view, feed->intake->context->budget);
    for (size_t i = 0; i < arrivals->count && !feed->has_columns; i++) {
        const struct record *record = arrivals->at[i].record;

        if (record->flags & RECORD_BAD)
            continue;
        feed->has_columns = !(record->flags & RECORD_TOMBSTONE && record->flags & RECORD_BODY);
        if (feed->has_columns)
            names_free(&dialect->columns);
        view_open(&view, dialect, record);
        view_add_names(&view, &dialect->columns);
    }
    view_free(&view);
}

static void take_block(struct file_feed *feed, struct parsed *parsed)
{
    if (!feed->has_started)
        start_file(feed);
    if (failed(&feed->error))
        return;
    if (!feed->has_columns)
        learn_json_columns(feed, &parsed->arrivals);
    feed->intake->seen |= parsed->seen;

    bool had_time = feed->sequencer.first_line;
    sequencer_take(&feed->sequencer, parsed);
    feed->intake->context->timed_files += !had_time && feed->sequencer.first_line;
    feed->intake->context->latest_watermark =
        MAX(feed->intake->context->latest_watermark, sequencer_progress(&feed->sequencer));
    feed_hand_in(&feed->feed, &parsed->batch);
    feed->feed.bound = MAX(feed->feed.bound, feed->sequencer.watermark);
}

static void start_reading(struct file_feed *feed)
{
    struct intake *intake = feed->intake;

    feed->origin = catalog_add(&intake->context->catalog, feed->file.path, intake->index);
    feed->reader = reader_new(&intake->workshop, &feed->file, feed->origin);
    feed->sequencer.origin = feed->origin;
    feed->has_started = false;
}

/* A followed file ends only when it is rotated or truncated. What follows has its own header. */
static void start_again(struct file_feed *feed)
{
    reader_free(feed->reader);
    infile_rewind(&feed->file);
    start_reading(feed);
}

static void end_file(struct file_feed *feed)
{
    struct batch last = {.arena.budget = feed->intake->context->budget};

    sequencer_finish(&feed->sequencer, &last);
    feed_hand_in(&feed->feed, &last);
    partitions_free(&feed->sequencer.partitions);
    if (!feed->intake->context->taken || series_check_pipe(feed, &feed->error))
        feed->feed.bound = MAX(feed->feed.bound, intake_end_file(feed->intake, &feed->error));
}

enum progress file_feed_advance(struct file_feed *feed)
{
    struct parsed *parsed = NULL;
    struct error error = {0};

    if (feed->has_ended)
        return FINISHED;
    enum read_result result = reader_next(feed->reader, &parsed, &error);
    if (feed->file.pipe >= 0)
        silence_note(feed, result != READ_WAIT);
    if (result == READ_WAIT)
        return MUST_WAIT;
    /* A pipe that has failed is still drained, or its writer might never get to the others. */
    if (result == READ_BLOCK && !failed(&feed->error) && reader_layout(feed->reader))
        take_block(feed, parsed);
    if (result == READ_BLOCK)
        reader_release(feed->reader);
    error_move(&feed->error, &error);
    if (result == READ_END && feed->file.is_followed && !failed(&feed->error))
        start_again(feed);
    else
        feed->has_ended = result != READ_BLOCK;
    if (feed->has_ended && !failed(&feed->error))
        end_file(feed);
    return PROGRESSED;
}

enum progress file_feed_read(struct file_feed *feed, struct error *error)
{
    if (failed(&feed->error)) {
        error_move(error, &feed->error);
        return STOPPED;
    }
    enum progress progress = file_feed_advance(feed);
    if (progress == MUST_WAIT)
        feed->intake->context->awaited = feed;
    return progress;
}

static enum progress pull(struct feed *base, struct error *error)
{
    struct file_feed *feed = (struct file_feed *)base;
    enum progress progress = file_feed_read(feed, error);

    return progress == MUST_WAIT && silence_excuse(feed) ? PROGRESSED : progress;
}

void file_feed_init(struct file_feed *feed, struct intake *intake)
{
    feed->feed.pull = pull;
    feed->intake = intake;
    feed->sequencer = (struct sequencer){.input = &intake->input,
                                         .counts = intake->counts,
                                         .room = &intake->room,
                                         .unique = intake->unique,
                                         .error = &feed->error,
                                         .partitions.budget = intake->context->budget,
                                         .watermark = TIME_MIN,
                                         .previous = TIME_MIN,
                                         .greatest = TIME_MIN};
    start_reading(feed);
}

void file_feed_free(struct file_feed *feed)
{
    reader_free(feed->reader);
    infile_close(&feed->file);
    partitions_free(&feed->sequencer.partitions);
    error_clear(&feed->error);
}
