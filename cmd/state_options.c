/* The options of a run that is one of a series. */
#include "command.h"

/* A time with no zone is in the zone of the first input's times. */
static int64_t read_until(struct asker asker, const struct plan *plan)
{
    const char *value = get_string(asker, OPTION_UNTIL);
    struct timestamp until = {.time = TIME_MIN};
    struct buffer padded = {0};
    struct error fault = {0};

    if (!value)
        return TIME_MIN;
    struct time_format *format =
        time_format_new(NULL, plan->stages->sides[LEFT].input.timezone, asker.error);
    buffer_add_text(&padded, text_of(value));
    if (format &&
        !timestamp_parse(format, &(struct time_cache){0}, buffer_text(&padded), &until, &fault))
        refuse_value(asker, OPTION_UNTIL,
                     "expected a time such as 2027-01-02 or 2027-01-02T06:00:00Z");
    if (format)
        time_format_free(format);
    error_clear(&fault);
    buffer_free(&padded);
    return until.time;
}

void read_state(struct asker asker, struct plan *plan)
{
    plan->state = get_string(asker, OPTION_STATE);
    plan->drains = get_string(asker, OPTION_DRAIN);
    plan->until = read_until(asker, plan);

    bool has_until = plan->until != TIME_MIN;
    if (!plan->state && (has_until || plan->drains))
        fail(asker.error, "%s needs --state", has_until ? "--until" : "--drain");
    if (has_until && plan->drains)
        fail(asker.error, "--until and --drain exclude each other");
    for (size_t i = 0; plan->state && !has_until && !plan->drains && i < 2 * plan->stage_count;
         i++) {
        const struct input_options *input = &plan->stages[i / 2].sides[i % 2].input;

        if (input->paths && input->time && input->max_delay == NO_DELAY)
            fail(asker.error,
                 "--state must know how far %s is complete: give --max-delay DUR or "
                 "--until TIME, or end the series with --drain",
                 input->name);
    }
}
