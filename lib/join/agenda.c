/* Most times are either later than all others, as a timeout is, or due at once. Each kind has a
 * lane in which it costs nothing to sort, and the heap takes what is between. */
#include "join/agenda.h"

#include <stdlib.h>

#define NEVER ((struct position){TIME_MAX, UINT64_MAX})

static struct position *lane_at(const struct lane *lane, size_t index)
{
    return &lane->at[(lane->first + index) & (lane->capacity - 1)];
}

static struct position lane_first(const struct lane *lane)
{
    return lane->count ? *lane_at(lane, 0) : NEVER;
}

static void lane_grow(struct lane *lane)
{
    struct lane larger = {.count = lane->count, .capacity = MAX(2 * lane->capacity, 16)};

    larger.at = xcalloc(larger.capacity, sizeof *larger.at);
    for (size_t i = 0; i < lane->count; i++)
        larger.at[i] = *lane_at(lane, i);
    free(lane->at);
    *lane = larger;
}

/* Returns false if the position would be out of order there. */
static bool lane_add(struct lane *lane, struct position position)
{
    if (lane->count && position_before(position, *lane_at(lane, lane->count - 1)))
        return false;
    if (lane->count == lane->capacity)
        lane_grow(lane);
    *lane_at(lane, lane->count++) = position;
    return true;
}

static bool lane_drop(struct lane *lane, struct position position)
{
    if (lane_first(lane).order != position.order)
        return false;
    lane->first++;
    lane->count--;
    return true;
}

static struct position heap_first(const struct heap *heap)
{
    return heap->count ? heap->at->position : NEVER;
}

static struct position earlier(struct position a, struct position b)
{
    return position_before(a, b) ? a : b;
}

void agenda_free(struct agenda *agenda)
{
    free(agenda->soon.at);
    free(agenda->heap.at);
    free(agenda->last.at);
}

void agenda_clear(struct agenda *agenda)
{
    agenda->soon.count = agenda->heap.count = agenda->last.count = 0;
    agenda->count = agenda->turns = 0;
}

void agenda_add(struct agenda *agenda, int64_t time, const struct entry *entry)
{
    uint64_t order = (agenda->turns++ << 1 | record_side(&entry->record)) << 32 | entry->self;
    struct position position = {time, order};
    bool is_soon = agenda->heap.count && position_before(position, heap_first(&agenda->heap));

    agenda->next = agenda->count++ ? earlier(agenda->next, position) : position;
    if (!lane_add(&agenda->last, position) && !(is_soon && lane_add(&agenda->soon, position)))
        heap_push(&agenda->heap, position, NULL);
}

struct entry *agenda_take(struct agenda *agenda, const struct store *stores)
{
    struct position taken = agenda->next;

    if (!lane_drop(&agenda->soon, taken) && !lane_drop(&agenda->last, taken))
        heap_pop(&agenda->heap);
    agenda->count--;
    agenda->next = earlier(heap_first(&agenda->heap),
                           earlier(lane_first(&agenda->soon), lane_first(&agenda->last)));
    if (agenda->count) /* it was stored long ago */
        store_prefetch_handle(&stores[agenda->next.order >> 32 & 1], (handle)agenda->next.order);
    return store_if_present(&stores[taken.order >> 32 & 1], (handle)taken.order);
}
