/* `reconcile --many`: each record of the many side goes to the oldest partner within the bounds,
 * and --compare judges a partner with its whole group.
 *
 * All are held. When a partner's time is up it takes whatever is still held within its bounds;
 * older partners have had their turn by then. A cursor follows the many side's deadlines, and gives
 * up on a record that no held partner would take. */
#include <stdlib.h>

#include "join/timeout.h"
#include "store/scout.h"

struct many {
    struct timeout timeout;
    struct joiner *joiner;
    struct store *members;
    struct store *partners;
    handle cursor;      /* 0 at the end */
    struct scout scout; /* of the partners, whose store is never compacted */
    const struct record **group;
    size_t group_capacity;
};

static void *open_many(struct joiner *joiner)
{
    struct many *self = xmalloc(sizeof *self);
    enum side side = joiner->options->many_side;

    *self = (struct many){.timeout = timeout_for(joiner),
                          .joiner = joiner,
                          .members = &joiner->stores[side],
                          .partners = &joiner->stores[other_side(side)],
                          .cursor = entry_handle(joiner->stores[side].oldest)};
    return self;
}

static void close_many(void *state)
{
    free(((struct many *)state)->group);
    free(state);
}

static int64_t due_time(const struct many *self, const struct entry *entry)
{
    return entry ? MAX(timeout_deadline(&self->timeout, &entry->record), entry->record.time)
                 : TIME_MAX;
}

/* The next entry from `entry` on, in its key's list, that may pair with the record. */
static struct entry *next_fitting(struct many *self, const struct record *record,
                                  struct entry *entry)
{
    const struct store *store = &self->joiner->stores[other_side(record_side(record))];

    for (; entry && entry->record.time <= timeout_deadline(&self->timeout, record);
         entry = store_next(store, entry))
        if (timeout_is_within(&self->timeout, record, &entry->record) &&
            joiner_accepts(self->joiner, record, &entry->record))
            return entry;
    return NULL;
}

static void release_member(struct many *self, struct entry *member)
{
    if (member->self == self->cursor)
        self->cursor = entry_handle(store_after(self->members, member));
    joiner_release(self->joiner, member);
}

/* What is said of the many side outside sum() and count() must hold for every member. */
static bool is_balanced(struct many *self, const struct record *partner, size_t count)
{
    struct joiner *joiner = self->joiner;
    bool tests_each =
        joiner->compare &&
        expr_sides_outside_aggregates(joiner->compare) >> joiner->options->many_side & 1;
    bool holds = true;

    joiner->scope.group = (struct scope_group){self->group, count, &joiner->row, NULL};
    for (size_t i = 0; holds && i < (tests_each ? count : 1); i++) {
        joiner->scope.group.current = self->group[i];
        holds = joiner_compares(joiner, partner, self->group[i]);
    }
    return holds;
}

static void close_group(struct many *self, struct entry *partner)
{
    struct record *record = &partner->record;
    size_t count = 0;

    scout_ahead(&self->scout, self->partners, partner, self->members);
    for (struct entry *member = store_first(self->members, record);
         (member = next_fitting(self, record, member));
         member = store_next(self->members, member)) {
        RESERVE(self->group, self->group_capacity, count + 1);
        self->group[count++] = &member->record;
    }

    bool is_equal = count && is_balanced(self, record, count);
    for (size_t i = 0; i < count; i++) {
        struct entry *member = CONTAINER_OF(self->group[i], struct entry, record);

        (is_equal ? joiner_pair : joiner_mismatch)(self->joiner, record, &member->record);
        release_member(self, member);
    }
    joiner_release(self->joiner, partner);
    if (store_compact(self->members))
        self->cursor =
            entry_handle(self->members->oldest); /* passing a record again does no harm */
}

static void advance(void *state, int64_t now)
{
    struct many *self = state;

    for (;;) {
        struct entry *partner = self->partners->oldest;
        struct entry *member = self->cursor ? store_at(self->members, self->cursor) : NULL;

        if (partner && due_time(self, partner) <= due_time(self, member) &&
            is_past(due_time(self, partner), now))
            close_group(self, partner);
        else if (!member || !is_past(due_time(self, member), now))
            return;
        else if (next_fitting(self, &member->record, store_first(self->partners, &member->record)))
            self->cursor = entry_handle(store_after(self->members, member));
        else
            release_member(self, member);
    }
}

static void take(void *state, const struct item *item, const struct item *end)
{
    struct many *self = state;

    for (; item < end; item++) {
        joiner_prefetch(self->joiner, item, end);
        advance(self, item->time);

        const struct entry *entry = joiner_hold(self->joiner, item->record);
        if (!self->cursor && record_side(item->record) == self->joiner->options->many_side)
            self->cursor = entry->self;
    }
}

const struct mode many_mode = {
    .open = open_many, .close = close_many, .take = take, .advance = advance};
