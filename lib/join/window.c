/* Windows of a fixed size: tumbling, hopping and cumulating.
 *
 * Each record is held once, however many windows it is in. Windows close in the order of their
 * ends. When one does, nothing later has been taken and all that is earlier has been released, so
 * the stores hold exactly that window. */
#include <stdlib.h>

#include "join/pane.h"
#include "store/scout.h"

__extension__ typedef __int128 wide; /* a window may reach past the last time there is */

struct span {
    wide start, end;
};

struct windows {
    struct panes panes;
    wide closed;  /* the end of the last window to close */
    int64_t next; /* no window with a record in it ends earlier */
};

static void *open_windows(struct joiner *joiner)
{
    struct windows *self = xmalloc(sizeof *self);

    *self = (struct windows){.panes.joiner = joiner, .closed = joiner->clock, .next = TIME_MIN};
    return self;
}

static void close_windows(void *state)
{
    panes_free(state);
    free(state);
}

static wide round_down(wide time, wide period, wide offset)
{
    wide rest = (time - offset) % period;

    return time - (rest < 0 ? rest + period : rest);
}

static struct span first_ending_after(const struct window_options *options, wide time)
{
    if (options->is_cumulative)
        return (struct span){round_down(time, options->size, options->offset),
                             round_down(time, options->step, options->offset) + options->step};
    wide start = round_down(time - options->size, options->step, options->offset) + options->step;
    return (struct span){start, start + options->size};
}

static int64_t clamp(wide time)
{
    return (int64_t)MAX(MIN(time, TIME_MAX), TIME_MIN);
}

static void join_panes(struct windows *self, enum side side)
{
    struct joiner *joiner = self->panes.joiner;
    const struct store *own = &joiner->stores[side], *others = &joiner->stores[other_side(side)];
    struct scout scout = {0};

    for (struct entry *entry = own->oldest; entry; entry = store_after(own, entry)) {
        if (own->count < 4 * own->table.key_count) /* else few of them search */
            scout_ahead(&scout, own, entry, others);
        if (store_previous(own, entry))
            continue;
        struct entry *partners = store_first(others, &entry->record);
        if (side == LEFT)
            pane_join(&self->panes, entry, partners);
        else if (!partners)
            pane_join(&self->panes, NULL, entry);
    }
}

static void release_before(struct joiner *joiner, wide start)
{
    /* A side whose unmatched records go nowhere need not take turns, which can't be predicted. */
    for (int side = LEFT; side <= RIGHT; side++)
        for (const struct store *store = &joiner->stores[side]; !joiner->writes_unmatched[side] &&
                                                                store->oldest &&
                                                                store->oldest->record.time < start;)
            joiner_release(joiner, store->oldest);
    for (struct entry *oldest; (oldest = joiner_oldest(joiner)) && oldest->record.time < start;)
        joiner_release(joiner, oldest);
}

static void advance(void *state, int64_t now)
{
    struct windows *self = state;
    struct joiner *joiner = self->panes.joiner;

    for (const struct entry *oldest; (oldest = joiner_oldest(joiner));) {
        struct span span =
            first_ending_after(&joiner->options->window, MAX(oldest->record.time, self->closed));

        if (oldest->record.time < span.start) {
            release_before(joiner, span.start);
            continue;
        }
        self->next = clamp(span.end);
        if (now < self->next)
            return;
        joiner->window = (struct window){clamp(span.start), self->next};
        join_panes(self, LEFT);
        if (joiner_pads(joiner, RIGHT))
            join_panes(self, RIGHT);
        joiner->window = (struct window){0};
        self->closed = span.end;
    }
    self->next = TIME_MIN;
}

static void take(void *state, const struct item *item, const struct item *end)
{
    struct windows *self = state;

    for (; item < end; item++) {
        joiner_prefetch_buckets(self->panes.joiner, item, end);
        if (item->time >= self->next)
            advance(self, item->time);
        joiner_hold(self->panes.joiner, item->record);
    }
}

const struct mode window_mode = {
    .open = open_windows, .close = close_windows, .take = take, .advance = advance};
