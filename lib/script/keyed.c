#include "script/keyed.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/simd.h"
#include "record/key.h"
#include "value/instant.h"

enum { LEAST_BUCKETS = 1024 };

void keyed_init(struct keyed *keyed, uint64_t seed)
{
    *keyed = (struct keyed){.seed = seed,
                            .buckets = xcalloc(LEAST_BUCKETS, sizeof(struct cell *)),
                            .bucket_count = LEAST_BUCKETS};
    TAILQ_INIT(&keyed->states);
}

void keyed_free(struct keyed *keyed)
{
    for (struct cell *state = TAILQ_FIRST(&keyed->states), *next; state; state = next) {
        next = TAILQ_NEXT(state, by_use);
        free(state);
    }
    for (int clock = EVENT_TIMER; clock <= WALL_TIMER; clock++) {
        for (size_t i = 0; i < keyed->timers[clock].count; i++)
            free(keyed->timers[clock].at[i].what);
        free(keyed->timers[clock].at);
    }
    free(keyed->buckets);
}

static uint32_t hash_of(const struct keyed *keyed, enum cell_kind kind, struct text key,
                        int64_t time)
{
    return key_hash(key, keyed->seed + (kind == KEY_STATE ? 0 : (uint64_t)time));
}

static struct cell **bucket_of(const struct keyed *keyed, uint32_t hash)
{
    return &keyed->buckets[hash & (keyed->bucket_count - 1)];
}

void keyed_prefetch(const struct keyed *keyed, uint32_t next, uint32_t after_next)
{
    __builtin_prefetch(*bucket_of(keyed, next));
    __builtin_prefetch(bucket_of(keyed, after_next));
}

struct cell *keyed_find(struct keyed *keyed, enum cell_kind kind, struct text key, int64_t time)
{
    uint32_t hash = hash_of(keyed, kind, key, time);

    for (struct cell *cell = *bucket_of(keyed, hash); cell; cell = cell->next)
        if (cell->hash == hash && cell->kind == kind && (kind == KEY_STATE || cell->time == time) &&
            text_equal(cell_key(cell), key))
            return cell;
    return NULL;
}

static void link_cell(struct keyed *keyed, struct cell *cell)
{
    cell->next = *bucket_of(keyed, cell->hash);
    *bucket_of(keyed, cell->hash) = cell;
}

static void unlink_cell(struct keyed *keyed, const struct cell *cell)
{
    struct cell **link = bucket_of(keyed, cell->hash);

    while (*link != cell)
        link = &(*link)->next;
    *link = cell->next;
    keyed->count--;
}

static void grow(struct keyed *keyed)
{
    struct cell **old = keyed->buckets;
    size_t old_count = keyed->bucket_count;

    keyed->bucket_count *= 4;
    keyed->buckets = xcalloc(keyed->bucket_count, sizeof(struct cell *));
    for (size_t i = 0; i < old_count; i++) {
        for (struct cell *cell = old[i], *next; cell; cell = next) {
            next = cell->next;
            link_cell(keyed, cell);
        }
    }
    free(old);
}

struct cell *keyed_add(struct keyed *keyed, enum cell_kind kind, struct text key, int64_t time)
{
    struct cell *cell = xmalloc(sizeof *cell + key.size);

    *cell = (struct cell){.time = time,
                          .hash = hash_of(keyed, kind, key, time),
                          .key_size = (uint32_t)key.size,
                          .kind = (uint8_t)kind};
    memcpy(cell->key, key.data, key.size);
    if (++keyed->count > keyed->bucket_count / 2)
        grow(keyed);
    link_cell(keyed, cell);
    if (kind == KEY_STATE)
        TAILQ_INSERT_TAIL(&keyed->states, cell, by_use);
    else
        heap_push(&keyed->timers[kind], (struct position){time, keyed->order++}, cell);
    return cell;
}

/* Or a timeout that is put off by every record would take memory for each. */
static void drop_cancelled(struct keyed *keyed, enum cell_kind clock)
{
    struct heap *timers = &keyed->timers[clock];
    size_t count = timers->count;

    timers->count = keyed->cancelled[clock] = 0;
    for (size_t i = 0; i < count; i++) {
        struct heap_node node = timers->at[i];

        if (((struct cell *)node.what)->is_cancelled)
            free(node.what);
        else
            heap_push(timers, node.position, node.what);
    }
}

void keyed_remove(struct keyed *keyed, struct cell *cell)
{
    unlink_cell(keyed, cell);
    if (cell->kind == KEY_STATE) {
        TAILQ_REMOVE(&keyed->states, cell, by_use);
        free(cell);
        return;
    }
    cell->is_cancelled = true;
    if (++keyed->cancelled[cell->kind] > keyed->timers[cell->kind].count / 2)
        drop_cancelled(keyed, cell->kind);
}

void keyed_use(struct keyed *keyed, struct cell *state, int64_t time)
{
    state->time = time;
    TAILQ_REMOVE(&keyed->states, state, by_use);
    TAILQ_INSERT_TAIL(&keyed->states, state, by_use);
}

int64_t keyed_first_time(struct keyed *keyed, enum cell_kind clock)
{
    struct heap *timers = &keyed->timers[clock];

    while (timers->count && ((struct cell *)timers->at->what)->is_cancelled) {
        free(heap_pop(timers));
        keyed->cancelled[clock]--;
    }
    return timers->count ? timers->at->position.time : TIME_MAX;
}

struct cell *keyed_take_first(struct keyed *keyed, enum cell_kind clock)
{
    struct heap *timers = &keyed->timers[clock];
    struct cell *timer = timers->at->what;

    /* These are wanted next, and are fetched while the heap is put in order. */
    __builtin_prefetch(bucket_of(keyed, timer->hash));
    __builtin_prefetch(bucket_of(keyed, hash_of(keyed, KEY_STATE, cell_key(timer), 0)));
    heap_pop(timers);
    if (timers->count)
        prefetch_head(timers->at->what, TO_READ);
    unlink_cell(keyed, timer);
    return timer;
}
