#include "stream/silence.h"

#include "base/clock.h"

/* A clock that moved at every look would never let the run sleep. */
#define LEAST_TICK MILLISECOND

/* A pipe that the merge had no use for was not silent meanwhile: nobody listened. */
#define LONGEST_UNHEARD (10 * MILLISECOND)

static const struct input_options *options_of(const struct file_feed *feed)
{
    return &feed->intake->input.options;
}

void silence_note(struct file_feed *feed, bool has_data)
{
    int64_t now = clock_read(CLOCK_MONOTONIC), passed = now - feed->asked_at;

    feed->sequencer.listened += feed->silent_since ? passed : MIN(passed, LONGEST_UNHEARD);
    feed->asked_at = now;
    if (has_data) {
        feed->silent_since = 0;
        feed->feed.is_idle &= !input_has_time(&feed->intake->input);
    } else if (!feed->silent_since) {
        feed->silent_since = feed->excused_at = now;
    }
}

/* If it is not yet, lowers the context's patience to when it will be. */
static bool is_idle_since(struct file_feed *feed, int64_t since)
{
    struct intake_context *context = feed->intake->context;
    int64_t left = time_subtract(options_of(feed)->idle_timeout, feed->asked_at - since);

    if (left > 0)
        context->patience = MIN(context->patience, left);
    return left <= 0;
}

/* Until some input has begun, a silent one is holding nothing back. */
bool silence_excuses_start(struct file_feed *feed)
{
    int64_t begun_at = feed->intake->context->begun_at;

    return begun_at && is_idle_since(feed, MAX(feed->silent_since, begun_at));
}

/* The bound when no feed is active. One that has never had a time starts from the others'. */
static int64_t bound_by_wall_clock(const struct file_feed *feed, int64_t passed)
{
    const struct intake_context *context = feed->intake->context;
    int64_t from = feed->feed.bound;

    from = MAX(from, feed->sequencer.first_line
                         ? time_subtract(feed->sequencer.greatest, options_of(feed)->max_delay)
                         : context->latest_watermark);
    return from < TIME_MIN + SECOND ? from : MIN(time_add(from, passed), BEFORE_THE_END);
}

static int64_t excused_bound(struct file_feed *feed)
{
    struct intake_context *context = feed->intake->context;
    bool is_timed_now = options_of(feed)->is_timed_now;

    if (!is_timed_now && !is_idle_since(feed, feed->silent_since))
        return TIME_MIN;
    feed->feed.is_idle = !is_timed_now;
    if (!input_has_time(&feed->intake->input))
        return BEFORE_THE_END;

    int64_t active = merge_least_active(feed->feed.merge),
            passed = feed->asked_at - feed->excused_at;
    if (!is_timed_now && active < BEFORE_THE_END)
        return active + 1;
    context->is_ticking = true;
    if (passed < LEAST_TICK)
        return TIME_MIN;
    return is_timed_now ? clock_read(CLOCK_REALTIME) : bound_by_wall_clock(feed, passed);
}

bool silence_excuse(struct file_feed *feed)
{
    int64_t bound = feed->intake->workshop.is_stopping ? TIME_MIN : excused_bound(feed);

    if (bound <= feed->feed.bound)
        return false;
    feed->feed.bound = bound;
    feed->excused_at = feed->asked_at;
    if (input_has_time(&feed->intake->input))
        sequencer_raise(&feed->sequencer, bound);
    return true;
}
