#include "stream/series.h"

#include <stdlib.h>

/* Reads a regular file, followed or not, up to `limit` or its present end. */
static struct recognition recognise(const struct file_feed *feed, uint64_t limit)
{
    enum { STEP = 256 * 1024 };
    struct infile file = {.path = feed->file.path,
                          .status = feed->file.status,
                          .start = feed->file.start,
                          .pipe = -1,
                          .read_limit = SIZE_MAX};
    struct recognition recognition;
    struct source *source = fingerprint_open(input_decode(&feed->intake->input, &file),
                                             feed->intake->context->taken, limit, &recognition);
    struct error ignored = {0}; /* the real reading will meet it too */
    char *bytes = xmalloc(STEP);

    while (source->read(source, bytes, STEP, &ignored) > 0)
        continue;
    source->close(source);
    error_clear(&ignored);
    free(bytes);
    return recognition;
}

static bool check(const struct file_feed *feed, const struct recognition *recognition,
                  struct error *error)
{
    const struct fingerprint *start = recognition->start;

    if (!start || !start->is_whole || feed->file.is_followed)
        return true;
    if (start->size == recognition->own.size)
        return fail(error, "%s: an earlier run with this --state has already taken this file",
                    feed->file.path);
    return (feed->intake->unique && feed->intake->unique->earlier.count) ||
           fail(error,
                "%s: an earlier run with this --state has already taken the start of this file; "
                "give only the new records, or name their id with --unique in every run",
                feed->file.path);
}

bool series_resume(struct intake *intake, int64_t watermark, struct error *error)
{
    for (struct file_feed *feed = intake->feeds; feed < intake->feeds + intake->feed_count;
         feed++) {
        sequencer_raise(&feed->sequencer, watermark);
        feed->feed.bound = watermark;
        if (feed->file.tee) {
            reader_recognise(feed->reader, intake->context->taken, &feed->recognition);
            continue;
        }
        feed->recognition = recognise(feed, UINT64_MAX);

        const struct fingerprint *start = feed->recognition.start;
        if (!check(feed, &feed->recognition, error))
            return false;
        if (start && (!start->is_whole || feed->file.is_followed))
            reader_skip_to(feed->reader, start->size);
    }
    return true;
}

bool series_check_pipe(const struct file_feed *feed, struct error *error)
{
    return !feed->file.tee || check(feed, &feed->recognition, error);
}

int64_t series_watermark(const struct intake *intake)
{
    int64_t watermark = input_has_time(&intake->input) ? TIME_MAX : TIME_MIN;

    for (size_t i = 0; i < intake->feed_count; i++)
        watermark = MIN(watermark, intake->feeds[i].feed.bound);
    return watermark;
}

void series_conclude(struct intake *intake, struct fingerprints *taken)
{
    for (struct file_feed *feed = intake->feeds; feed < intake->feeds + intake->feed_count;
         feed++) {
        if (!feed->has_ended && !feed->file.tee)
            feed->recognition = recognise(feed, reader_position(feed->reader));

        /* A file with no records may come again: it is only a header. */
        if (feed->sequencer.previous != TIME_MIN && (feed->has_ended || !feed->file.tee))
            fingerprints_add(taken, feed->recognition.own);
    }
}
