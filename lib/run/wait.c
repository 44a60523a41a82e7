/* Waiting for pipes. The merge wants one of them, but its writer may be stuck writing to another.
 * So once the wanted pipe has been silent for a moment, all the others are drained too. Doing that
 * at once would let a fast writer fill memory whenever a slower one paused for breath. */
#include <poll.h>
#include <stdlib.h>

#include "base/clock.h"
#include "run/pipeline.h"

/* How often event time is moved on by the wall clock, while a record waits for that. */
#define TICK (8 * MILLISECOND)

#define BREATH (50 * MILLISECOND)

/* How long a live run lets a fault wait its turn behind a silent pipe. */
#define FAULT_GRACE SECOND

static struct file_feed *feed_of(struct infile *pipe)
{
    return CONTAINER_OF(pipe, struct file_feed, file);
}

void tend_pipes(struct run *run)
{
    for (size_t i = 0; i < run->context.pipe_count; i++) {
        struct file_feed *feed = feed_of(run->context.pipes[i]);

        /* What a twin has read must not pile up, and a table must be fresh for the next record. */
        if (infile_has_backlog(&feed->file) || feed->feed.bound == BEFORE_THE_END)
            file_feed_advance(feed);
    }
}

void run_stop_reading(struct run *run)
{
    pool_lock(run->context.pool);
    for (size_t i = 0; i < run->context.catalog.input_count; i++)
        run->intakes[i].workshop.is_stopping = true;
    pool_unlock(run->context.pool);
    for (size_t i = 0; i < run->context.pipe_count; i++)
        while (file_feed_advance(feed_of(run->context.pipes[i])) == PROGRESSED)
            continue;
}

bool run_awaits_end(const struct run *run)
{
    for (size_t i = 0; i < run->context.pipe_count; i++) {
        const struct file_feed *feed = feed_of(run->context.pipes[i]);
        const struct input *input = &feed->intake->input;

        if (!feed->has_ended && input->options.time && input->options.max_delay == NO_DELAY &&
            !input->options.is_eager && input->options.idle_timeout == TIME_MAX)
            return true;
    }
    return false;
}

static bool is_drained(const struct run *run, const struct file_feed *feed, int64_t silence)
{
    const struct input_options *options = &feed->intake->input.options;

    /* An input that is not streamed has to be taken in whole anyway. */
    return !feed->has_ended &&
           (feed == run->context.awaited || silence >= BREATH || feed->feed.is_idle ||
            options->max_delay == NO_DELAY || options->is_timed_now || options->is_eager);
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

/* A record that has matched may yet have windows to close. Versions and rules wait for nothing. */
static bool has_open_records(const struct run *run)
{
    for (const struct stage *stage = run->stages; stage <= last_stage(run); stage++)
        for (int side = LEFT; side <= RIGHT; side++)
            if (!stage->plan->sides[side].input.has_versions &&
                (stage->joiner.has_timers || stage->joiner.stores[side].live_bytes ||
                 count_of(&stage->joiner.counts[side], COUNT_PENDING)))
                return true;
    return false;
}

static int64_t own_patience(const struct run *run, int64_t silence)
{
    int64_t patience = run->context.patience;

    if (run->context.is_ticking && has_open_records(run))
        patience = MIN(patience, silence < BREATH ? TICK / 4 : TICK);
    for (size_t i = 0; i < run->context.pipe_count; i++)
        if (run->context.pipes[i]->is_followed)
            patience = MIN(patience, SECOND); /* a network file system tells of no changes */
    return patience;
}

void run_wait(struct run *run, int wake, int64_t patience)
{
    struct file_feed *awaited = run->context.awaited;
    int64_t now = clock_read(CLOCK_MONOTONIC);
    struct error *fault = waiting_fault(run);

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
    sleep_on(polled, count + 1, MIN(patience, own_patience(run, silence)));
    free(polled);
}
