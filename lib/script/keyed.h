/* What a script has for its keys: at most one state, and one timer for each clock and time. All are
 * cells of one hash table. States are also listed by when they were last used, and timers queued by
 * time and then by age. */
#ifndef TJOIN_SCRIPT_KEYED_H
#define TJOIN_SCRIPT_KEYED_H

#include <sys/queue.h>

#include "base/heap.h"
#include "base/text.h"

enum cell_kind { EVENT_TIMER, WALL_TIMER, KEY_STATE };

struct cell {
    struct cell *next;
    TAILQ_ENTRY(cell) by_use;
    int64_t time;   /* a timer's own, or when a state was last used */
    int number;     /* the caller's */
    uint32_t front; /* the caller's too */
    uint32_t hash;
    uint32_t key_size;
    uint8_t kind;
    bool is_cancelled;
    char key[];
};

struct keyed {
    uint64_t seed;
    struct cell **buckets;
    size_t bucket_count;
    size_t count;
    TAILQ_HEAD(, cell) states;
    struct heap timers[2];
    size_t cancelled[2]; /* of those, that only wait to be dropped */
    uint64_t order;
};

void keyed_init(struct keyed *keyed, uint64_t seed);
void keyed_free(struct keyed *keyed);

/* The time is no part of a state's identity. */
struct cell *keyed_find(struct keyed *keyed, enum cell_kind kind, struct text key, int64_t time);
struct cell *keyed_add(struct keyed *keyed, enum cell_kind kind, struct text key, int64_t time);
void keyed_remove(struct keyed *keyed, struct cell *cell);

/* Makes the state the last in the list. */
void keyed_use(struct keyed *keyed, struct cell *state, int64_t time);

/* The time of a clock's first timer, or TIME_MAX. */
int64_t keyed_first_time(struct keyed *keyed, enum cell_kind clock);

/* Takes out the timer whose time that was. The caller frees it. */
struct cell *keyed_take_first(struct keyed *keyed, enum cell_kind clock);

/* For the states of the next two records, given their keys' hashes under the seed. */
void keyed_prefetch(const struct keyed *keyed, uint32_t next, uint32_t after_next);

static inline struct text cell_key(const struct cell *cell)
{
    return (struct text){cell->key, cell->key_size};
}

#endif
