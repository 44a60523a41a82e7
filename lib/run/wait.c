/* Waiting for pipes. The merge wants one of them, but its writer may be stuck writing to another.
 * So once the wanted pipe has been silent for a moment, all the others are drained too. Doing that
 * at once would let a fast writer fill memory whenever a slower one paused for breath. */
#include <poll.h>
#include <stdlib.h>

#include "base/clock.h"
#include "run/pipeline.h"

#define BREATH (50 * MILLISECOND)

/* How long a live run lets a fault wait its turn behind a silent pipe. */
#define FAULT_GRACE SECOND

static struct file_feed *feed_of(struct infile *pipe)
{
    return CONTAINER_OF(pipe, struct file_feed, file);
}

void take_backlogs(struct run *run)
{
    for (size_t i = 0; i < run->context.pipe_count; i++)
        if (infile_has_backlog(run->context.pipes[i]))
            file_feed_advance(feed_of(run->context.pipes[i]));
}

static bool is_drained(const struct run *run, const struct file_feed *feed, int64_t silence)
{
    /* An input that is not streamed has to be taken in whole anyway. */
    return !feed->has_ended && (feed == run->context.awaited || silence >= BREATH ||
                                feed->intake->input.options.max_delay == NO_DELAY);
}

static struct error *waiting_fault(const struct run *run)
{
    for (size_t i = 0; run->is_live && i < run->context.catalog.input_count; i++)
        for (size_t j = 0; j < run->intakes[i].feed_count; j++)
            if (failed(&run->intakes[i].feeds[j].error))
                return &run->intakes[i].feeds[j].error;
    return NULL;
}

static void sleep_on(struct pollfd *polled, size_t count, int64_t patience)
{
    struct timespec limit = {patience / SECOND, patience % SECOND};

    ppoll(polled, count, patience == TIME_MAX ? NULL : &limit, NULL);
}

/* Workers read ahead, so a feed may have blocks ready while its pipe is empty. */
static bool drain_others(struct run *run, int64_t silence)
{
    bool has_moved = false;

    for (size_t i = 0; i < run->context.pipe_count; i++) {
        struct file_feed *feed = feed_of(run->context.pipes[i]);

        if (is_drained(run, feed, silence))
            has_moved |= file_feed_advance(feed) == PROGRESSED;
    }
    return has_moved;
}

void run_wait(struct run *run, int wake, int64_t patience)
{
    struct file_feed *awaited = run->context.awaited;
    int64_t now = clock_read(CLOCK_MONOTONIC);
    struct error *fault = waiting_fault(run);

    if (!awaited->silent_since)
        awaited->silent_since = now;
    int64_t silence = now - awaited->silent_since;
    if (run->is_live)
        outputs_flush(&run->outputs);
    if (fault && silence >= FAULT_GRACE)
        error_move(run->error, fault);
    if (failed(run->error) || drain_others(run, silence))
        return;

    size_t count = run->context.pipe_count;
    struct pollfd *polled = xcalloc(count + 1, sizeof *polled);
    for (size_t i = 0; i < count; i++) {
        struct infile *pipe = run->context.pipes[i];

        polled[i] =
            (struct pollfd){is_drained(run, feed_of(pipe), silence) ? pipe->pipe : -1, POLLIN, 0};
        if (infile_has_backlog(pipe))
            patience = 0;
    }
    polled[count] = (struct pollfd){wake, POLLIN, 0};
    if (silence < BREATH || fault)
        patience = MIN(patience, (silence < BREATH ? BREATH : FAULT_GRACE) - silence);
    sleep_on(polled, count + 1, patience);
    free(polled);
}
