#include "stream/intake.h"

#include <stdlib.h>

#include "io/compress.h"
#include "io/listing.h"

/* More files than this in one input are not kept open. */
enum { CROWD = 32 };

void intake_warn(struct intake_context *context, const char *message)
{
    if (!names_contain(&context->warnings, text_of(message)))
        names_add(&context->warnings, text_of(message));
}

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
    feed->has_started = true;
    feed->intake->counts->of[COUNT_READ] += reader_layout(feed->reader)->skipped_lines;
    feed->intake->counts->of[COUNT_FILTERED] += reader_layout(feed->reader)->skipped_lines;
    expect_partitions(feed);
    if (dialect->syntax == SYNTAX_CSV)
        check_same_columns(feed);
    if (dialect->syntax == SYNTAX_UNKNOWN) {
        char *warning = xprintf("%s: the %s is empty", feed->origin->name,
                                S_ISDIR(feed->file.status.st_mode) ? "directory" : "file");

        intake_warn(feed->intake->context, warning);
        free(warning);
        dialect->syntax = presumed_syntax(feed);
    }
}

static void learn_json_columns(struct file_feed *feed, const struct items *arrivals)
{
    struct dialect *dialect = &feed->origin->dialect;
    struct view view;

    view_init(&view, feed->intake->context->budget);
    for (size_t i = 0; i < arrivals->count && dialect->columns.count == 0; i++) {
        if (arrivals->at[i].record->flags & RECORD_BAD)
            continue;
        view_open(&view, dialect, arrivals->at[i].record);
        view_add_names(&view, &dialect->columns);
    }
    view_free(&view);
}

static void take_block(struct file_feed *feed, struct parsed *parsed)
{
    if (!feed->has_started)
        start_file(feed);
    if (feed->origin->dialect.syntax == SYNTAX_JSON && feed->origin->dialect.columns.count == 0)
        learn_json_columns(feed, &parsed->arrivals);
    feed->intake->seen |= parsed->seen;
    sequencer_take(&feed->sequencer, parsed);
    feed_hand_in(&feed->feed, &parsed->batch);
    feed->feed.bound = feed->sequencer.watermark;
}

static bool is_key_field(const struct input *input, size_t field)
{
    for (size_t i = 0; i < input->key.count; i++)
        if ((size_t)input->key.at[i] == field)
            return true;
    return false;
}

/* JSON has no header, so a mistyped name shows only at the end. */
static bool check_fields_seen(struct file_feed *last)
{
    struct intake *intake = last->intake;
    const struct dialect *model = catalog_model(&intake->context->catalog, last->origin->input);

    for (size_t i = 0; i < intake->input.names.count; i++) {
        const struct field *field = &intake->input.fields[i];
        struct buffer message = {0};

        if (intake_has_seen(intake, i) || !field->option || model->syntax != SYNTAX_JSON ||
            model->columns.count == 0)
            continue;
        buffer_printf(&message, "%s: no record has the field %s for %s; ",
                      intake->input.options.paths[0], quote(field->name).string, field->option);
        names_describe(&model->columns, field->name, "fields", &message);
        if (is_key_field(&intake->input, i))
            fail(&last->error, "%s", buffer_string(&message));
        else
            intake_warn(intake->context, buffer_string(&message));
        buffer_free(&message);
    }
    return !failed(&last->error);
}

static void end_file(struct file_feed *feed)
{
    struct intake *intake = feed->intake;
    struct batch last = {.arena.budget = intake->context->budget};

    sequencer_finish(&feed->sequencer, &last);
    feed_hand_in(&feed->feed, &last);
    partitions_free(&feed->sequencer.partitions);
    if (++intake->ended_count < intake->feed_count || check_fields_seen(feed))
        feed->feed.bound = TIME_MAX;
}

enum progress file_feed_advance(struct file_feed *feed)
{
    struct parsed *parsed;
    struct error error = {0};

    if (feed->has_ended)
        return FINISHED;
    enum read_result result = reader_next(feed->reader, &parsed, &error);
    if (result == READ_WAIT)
        return MUST_WAIT;
    feed->silent_since = 0;
    /* A pipe that has failed is still drained, or its writer might never get to the others. */
    if (result == READ_BLOCK && !failed(&feed->error) && reader_layout(feed->reader))
        take_block(feed, parsed);
    if (result == READ_BLOCK)
        reader_release(feed->reader);
    error_move(&feed->error, &error);
    feed->has_ended = result != READ_BLOCK;
    if (feed->has_ended && !failed(&feed->error))
        end_file(feed);
    return PROGRESSED;
}

static enum progress pull(struct feed *base, struct error *error)
{
    struct file_feed *feed = (struct file_feed *)base;

    if (failed(&feed->error)) {
        error_move(error, &feed->error);
        return STOPPED;
    }
    enum progress progress = file_feed_advance(feed);
    if (progress == MUST_WAIT)
        feed->intake->context->awaited = feed;
    return progress;
}

enum progress intake_start(struct intake *intake, struct error *error)
{
    for (struct file_feed *feed = intake->feeds; feed < intake->feeds + intake->feed_count;
         feed++) {
        while (!feed->has_started) {
            enum progress progress = pull(&feed->feed, error);

            if (progress != PROGRESSED)
                return progress;
        }
        if (reader_layout(feed->reader)->dialect.syntax != SYNTAX_UNKNOWN)
            break;
    }
    return FINISHED;
}

static bool open_file(struct intake *intake, const char *path, struct error *error)
{
    struct intake_context *context = intake->context;
    const struct input_options *options = &intake->input.options;
    struct file_feed *feed = &intake->feeds[intake->feed_count];

    if (!infile_open(&feed->file, path, context->pipes, context->pipe_count, error))
        return false;
    intake->feed_count++;
    if (feed->file.pipe >= 0) {
        RESERVE(context->pipes, context->pipe_capacity, context->pipe_count + 1);
        context->pipes[context->pipe_count++] = &feed->file;
    }
    feed->file.read_limit = context->read_limit;
    feed->file.is_crowded = intake->paths.count > CROWD && feed->file.pipe < 0;
    feed->feed.pull = pull;
    feed->intake = intake;
    feed->origin = catalog_add(&context->catalog, path, intake->index);
    feed->reader = reader_new(&intake->workshop, &feed->file, feed->origin);
    feed->sequencer = (struct sequencer){.input = &intake->input,
                                         .origin = feed->origin,
                                         .counts = intake->counts,
                                         .room = &intake->room,
                                         .error = &feed->error,
                                         .partitions.budget = context->budget,
                                         .watermark = TIME_MIN,
                                         .previous = TIME_MIN};
    return feed->file.pipe < 0 || !options->partition || options->partitions ||
           options->max_delay == NO_DELAY ||
           fail(error, "%s: a pipe can't be scanned for its partitions; give --partitions N", path);
}

bool intake_open(struct intake *intake, struct error *error)
{
    const struct intake_context *context = intake->context;

    intake->workshop = (struct workshop){
        .input = &intake->input, .pool = context->pool, .budget = context->budget};
    for (size_t i = 0; i < intake->input.options.path_count; i++)
        list_files(intake->input.options.paths[i], &intake->paths, error);
    if (context->catalog.count + intake->paths.count >= MAX_ORIGINS)
        fail(error, "a run reads fewer than %d files", MAX_ORIGINS);
    intake->feeds = xcalloc(intake->paths.count, sizeof *intake->feeds);
    for (size_t i = 0; i < intake->paths.count && !failed(error); i++)
        open_file(intake, intake->paths.at[i].data, error);
    return !failed(error);
}

void intake_free(struct intake *intake)
{
    for (size_t i = 0; i < intake->feed_count; i++) {
        reader_free(intake->feeds[i].reader);
        infile_close(&intake->feeds[i].file);
        partitions_free(&intake->feeds[i].sequencer.partitions);
        error_clear(&intake->feeds[i].error);
    }
    free(intake->feeds);
    free(intake->room.sequenced.at);
    free(intake->room.spare.at);
    names_free(&intake->paths);
    workshop_free(&intake->workshop);
    input_free(&intake->input);
}
