#include "stream/intake.h"

#include <stdlib.h>

#include "io/listing.h"
#include "stream/silence.h"

/* More files than this in one input are not kept open. */
enum { CROWD = 32 };

void intake_warn(struct intake_context *context, const char *message)
{
    if (!names_contain(&context->warnings, text_of(message)))
        names_add(&context->warnings, text_of(message));
}

static bool is_key_field(const struct input *input, size_t field)
{
    for (size_t i = 0; i < input->key.count; i++)
        if ((size_t)input->key.at[i] == field)
            return true;
    return false;
}

static bool has_shown_columns(const struct intake *intake)
{
    for (size_t i = 0; i < intake->feed_count; i++)
        if (intake->feeds[i].origin->dialect.columns.count)
            return true;
    return false;
}

bool intake_check_fields(struct intake *intake, struct error *error)
{
    const struct dialect *model = catalog_model(&intake->context->catalog, intake->index);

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
            fail(error, "%s", buffer_string(&message));
        else
            intake_warn(intake->context, buffer_string(&message));
        buffer_free(&message);
    }
    return !failed(error);
}

int64_t intake_end_file(struct intake *intake, struct error *error)
{
    const struct intake_context *context = intake->context;
    bool is_last = ++intake->ended_count == intake->feed_count;

    /* With no records it lacks no field, even if an earlier run's file is its model. */
    if (is_last && !has_shown_columns(intake))
        intake->seen = UINT64_MAX;
    if (failed(error) || (is_last && !intake_check_fields(intake, error)))
        return TIME_MIN;
    if (is_last && context->goes_on && input_has_time(&intake->input))
        return intake->counts->watermark = MAX(intake->counts->watermark, context->until);
    return TIME_MAX;
}

enum progress intake_start(struct intake *intake, struct error *error)
{
    for (struct file_feed *feed = intake->feeds; feed < intake->feeds + intake->feed_count;
         feed++) {
        enum progress progress = PROGRESSED;

        while (!feed->has_columns && !(feed->has_ended && !failed(&feed->error)) &&
               progress == PROGRESSED)
            progress = file_feed_read(feed, error);
        /* Only CSV rows can't be written without their header. */
        if (progress == MUST_WAIT && intake->input.options.format.format != FORMAT_CSV &&
            silence_excuses_start(feed))
            feed->origin->dialect.syntax = SYNTAX_JSON;
        else if (progress != PROGRESSED)
            return progress;
        else if (feed->origin->dialect.columns.count)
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
    file_feed_init(feed, intake);
    if (options->follows && !infile_follow(&feed->file, error))
        return false;
    feed->file.read_limit = context->read_limit;
    feed->file.is_crowded = intake->paths.count > CROWD && feed->file.pipe < 0;
    if (feed->file.pipe < 0)
        return true;
    RESERVE(context->pipes, context->pipe_capacity, context->pipe_count + 1);
    context->pipes[context->pipe_count++] = &feed->file;
    return !options->partition || options->partitions || options->max_delay == NO_DELAY ||
           fail(error, "%s: a live input can't be scanned for its partitions; give --partitions N",
                path);
}

bool intake_open(struct intake *intake, struct error *error)
{
    const struct intake_context *context = intake->context;

    intake->workshop = (struct workshop){.input = &intake->input,
                                         .pool = context->pool,
                                         .budget = context->budget,
                                         .most_ahead = context->blocks_ahead};
    if (intake->input.options.unique)
        intake->unique = unique_new(intake->input.unique_slot, intake->input.seed, context->budget,
                                    context->swap);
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
    for (size_t i = 0; i < intake->feed_count; i++)
        file_feed_free(&intake->feeds[i]);
    free(intake->feeds);
    unique_free(intake->unique);
    free(intake->room.sequenced.at);
    free(intake->room.spare.at);
    names_free(&intake->paths);
    workshop_free(&intake->workshop);
    input_free(&intake->input);
}
