/* Session windows: a key's records, of both sides, until it has been quiet for more than the gap.
 *
 * A cursor follows each store, the gap behind the clock. When it passes a record that is still its
 * key's newest, that key's session is over. */
#include <stdlib.h>

#include "join/pane.h"
#include "store/scout.h"

struct sessions {
    struct panes panes;
    handle cursors[2]; /* 0 at the end */
    struct scout scouts[2];
};

static struct entry *at_cursor(const struct sessions *self, enum side side)
{
    return self->cursors[side] ? store_at(&self->panes.joiner->stores[side], self->cursors[side])
                               : NULL;
}

static void *open_sessions(struct joiner *joiner)
{
    struct sessions *self = xmalloc(sizeof *self);

    *self = (struct sessions){.panes.joiner = joiner,
                              .cursors = {entry_handle(joiner->stores[LEFT].oldest),
                                          entry_handle(joiner->stores[RIGHT].oldest)}};
    return self;
}

static void close_sessions(void *state)
{
    panes_free(state);
    free(state);
}

static bool is_last_of_key(const struct joiner *joiner, const struct entry *entry)
{
    enum side side = record_side(&entry->record);

    if (store_next(&joiner->stores[side], entry))
        return false;
    const struct entry *other = store_newest(&joiner->stores[other_side(side)], &entry->record);
    return !other || earlier_entry(entry, other) == other;
}

static void release_all(struct sessions *self, enum side side, struct entry *entry)
{
    struct store *store = &self->panes.joiner->stores[side];

    for (struct entry *next; entry; entry = next) {
        next = store_next(store, entry);
        joiner_release(self->panes.joiner, entry);
    }
    if (store_compact(store)) {
        self->cursors[side] = entry_handle(store->oldest); /* passing a record again does no harm */
        self->scouts[side] = (struct scout){0};
    }
}

static void end_session(struct sessions *self, struct entry *last, int64_t end)
{
    struct joiner *joiner = self->panes.joiner;
    enum side side = record_side(&last->record);
    struct entry *firsts[2];

    firsts[side] = store_at(&joiner->stores[side], last->next);
    firsts[other_side(side)] = store_first(&joiner->stores[other_side(side)], &last->record);
    joiner->window = (struct window){earlier_entry(firsts[LEFT], firsts[RIGHT])->record.time, end};
    pane_join(&self->panes, firsts[LEFT], firsts[RIGHT]);
    joiner->window = (struct window){0};
    release_all(self, RIGHT, firsts[RIGHT]);
    release_all(self, LEFT, firsts[LEFT]);
}

static void advance(void *state, int64_t now)
{
    struct sessions *self = state;
    struct joiner *joiner = self->panes.joiner;

    for (struct entry *entry;
         (entry = earlier_entry(at_cursor(self, LEFT), at_cursor(self, RIGHT)));) {
        int64_t end = time_add(entry->record.time, joiner->options->window.size);
        enum side side = record_side(&entry->record);

        if (!is_past(end, now))
            return;
        scout_ahead(&self->scouts[side], &joiner->stores[side], entry,
                    &joiner->stores[other_side(side)]);
        self->cursors[side] = entry_handle(store_after(&joiner->stores[side], entry));
        if (is_last_of_key(joiner, entry))
            end_session(self, entry, end);
    }
}

static void take(void *state, const struct item *item, const struct item *end)
{
    struct sessions *self = state;

    for (; item < end; item++) {
        joiner_prefetch_buckets(self->panes.joiner, item, end);
        advance(self, item->time);

        struct entry *entry = joiner_hold(self->panes.joiner, item->record);
        if (!self->cursors[record_side(item->record)])
            self->cursors[record_side(item->record)] = entry->self;
    }
}

const struct mode session_mode = {
    .open = open_sessions, .close = close_sessions, .take = take, .advance = advance};
