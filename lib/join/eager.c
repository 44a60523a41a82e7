/* `interval` and `regular` with --eager: records come as they arrive, and each pairs at once with
 * all that are held and within the bounds. Stores are then in no order of time, so a heap for each
 * side has their deadlines. */
#include <stdlib.h>

#include "base/heap.h"
#include "join/timeout.h"

struct eager {
    struct timeout timeout;
    struct heap by_time[2]; /* `order` holds the handle */
};

static void schedule(struct eager *self, const struct entry *entry)
{
    heap_push(&self->by_time[record_side(&entry->record)],
              (struct position){entry->record.time, entry->self}, NULL);
}

static void *open_eager(struct joiner *joiner)
{
    struct eager *self = xmalloc(sizeof *self);

    *self = (struct eager){.timeout = timeout_for(joiner)};
    for (const struct store *store = joiner->stores; store <= &joiner->stores[RIGHT]; store++)
        for (const struct entry *entry = store->oldest; entry; entry = store_after(store, entry))
            schedule(self, entry);
    return self;
}

static void close_eager(void *state)
{
    struct eager *self = state;

    free(self->by_time[LEFT].at);
    free(self->by_time[RIGHT].at);
    free(self);
}

static void take_record(struct eager *self, struct record *record)
{
    struct joiner *joiner = self->timeout.joiner;
    const struct store *others = &joiner->stores[other_side(record_side(record))];
    int64_t latest = timeout_deadline(&self->timeout, record);

    for (struct entry *other = store_first(others, record); other;
         other = store_next(others, other))
        if (other->record.time <= latest &&
            record->time <= timeout_deadline(&self->timeout, &other->record))
            joiner_try_pair(joiner, record, &other->record);
    if (record->flags & RECORD_NO_KEY)
        joiner_settle(joiner, record);
    else
        schedule(self, joiner_hold(joiner, record));
}

static void take(void *state, const struct item *item, const struct item *end)
{
    struct eager *self = state;

    for (; item < end; item++) {
        joiner_prefetch(self->timeout.joiner, item, end);
        take_record(self, item->record);
    }
}

static void advance(void *state, int64_t now)
{
    struct eager *self = state;
    struct joiner *joiner = self->timeout.joiner;

    for (int side = RIGHT; side >= LEFT; side--) {
        struct heap *heap = &self->by_time[side];

        while (heap->count &&
               is_past(time_add(heap->at->position.time, self->timeout.reach[side]), now)) {
            joiner_release(joiner,
                           store_at(&joiner->stores[side], (handle)heap->at->position.order));
            heap_pop(heap);
        }
    }
}

static int64_t earliest(const void *state, int64_t now)
{
    const struct eager *self = state;

    for (int side = LEFT; side <= RIGHT; side++)
        if (self->by_time[side].count)
            now = MIN(now, self->by_time[side].at->position.time);
    return now;
}

const struct mode eager_mode = {.open = open_eager,
                                .close = close_eager,
                                .take = take,
                                .advance = advance,
                                .earliest = earliest};
