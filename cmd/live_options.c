/* The options that bring the wall clock to an input. */
#include "command.h"

void read_live(struct asker asker, struct input_options *input)
{
    unsigned mode = asker.words->stages[asker.stage].mode->bit;

    input->is_timed_now = input->time && strcmp(input->time, "now") == 0;
    if (input->is_timed_now) {
        input->time = input->partition = NULL;
        input->max_delay = 0;
    }
    input->follows = get_string(asker, OPTION_FOLLOW);
    input->is_eager = get_string(asker, OPTION_EAGER);
    input->has_versions = asker.side == RIGHT && mode & (IN_TEMPORAL | IN_BROADCAST);

    /* With no time there is nothing to wait for: what is there now comes first, the rest as it
     * comes. */
    bool arrives = input->follows && !input->time && !input->is_timed_now;
    /* An input timed by the clock is waited for only if its first bytes must tell its format. */
    bool needs_no_start = input->is_timed_now && get_string(asker, OPTION_FORMAT);
    input->idle_timeout =
        arrives ? 0 : get_duration(asker, OPTION_IDLE_TIMEOUT, needs_no_start ? 0 : TIME_MAX);
    if (input->follows && input->time && input->max_delay == NO_DELAY && !input->is_eager)
        fail(asker.error, "a followed input never ends, so --follow needs --max-delay");
}
