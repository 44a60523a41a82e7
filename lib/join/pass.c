/* `merge`: the records of one input, which come in event-time order already, each as a row. */
#include "join/mode.h"

static void *open_pass(struct joiner *joiner)
{
    return joiner;
}

static void close_pass(void *state)
{
    (void)state;
}

static void take(void *state, const struct item *item, const struct item *end)
{
    for (; item < end; item++) {
        joiner_prefetch_buckets(state, item, end);
        joiner_count(state, item->record, COUNT_MATCHED);
        joiner_write_alone(state, item->record);
    }
}

const struct mode merge_mode = {.open = open_pass, .close = close_pass, .take = take};
