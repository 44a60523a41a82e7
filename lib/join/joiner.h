/* What every mode shares: its stores, and the one place where a record gets its outcome. A mode
 * only says "these two pair" and "this one's time is up"; the kind of join, padding, side outputs
 * and the counts follow from that here. After an error nothing more is written. */
#ifndef TJOIN_JOIN_JOINER_H
#define TJOIN_JOIN_JOINER_H

#include "base/error.h"
#include "base/memory.h"
#include "join/options.h"
#include "record/counts.h"
#include "record/row.h"
#include "store/store.h"
#include "stream/scope.h"

/* Where one side's records go when they have no partner or no turn: as read, and as padded rows. */
struct outlet {
    struct sink *as_read;
    struct sink *padded;
};

/* After the two sides' stores come two that a mode may use as indexes into them. */
enum { FIRST_INDEX = 2, STORE_COUNT = 4 };

/* How many records may be taken, or rows written, between calls of swap_trim. */
enum { SWAP_SLICE = 16 };

struct joiner {
    const struct join_options *options;
    size_t right; /* RIGHT's place in a row; LEFT has those before it */
    struct sink *rows;
    struct sink *mismatched;
    struct outlet unmatched[2];
    bool writes_unmatched[2]; /* there, or padded among the rows */
    struct error *error;
    struct scope scope;
    const struct expr *on;
    const struct expr *compare;

    int64_t clock;        /* all records before it have been taken */
    int64_t stopped_at;   /* what joiner_earliest said when a condition failed */
    struct window window; /* of the rows being written, in a mode that has windows */
    bool has_timers;      /* something outside the stores waits for the clock */
    struct store stores[STORE_COUNT];
    struct counts counts[2];
    uint64_t row_count;
    struct row row;
};

static inline enum side other_side(enum side side)
{
    return side == LEFT ? RIGHT : LEFT;
}

static inline bool joiner_writes_pairs(const struct joiner *joiner)
{
    return joiner->options->kind < JOIN_SEMI;
}

static inline bool joiner_pads(const struct joiner *joiner, enum side side)
{
    enum join_kind kind = joiner->options->kind;

    return kind == JOIN_FULL ||
           (side == LEFT ? kind == JOIN_LEFT || kind == JOIN_ANTI : kind == JOIN_RIGHT);
}

/* Writes the record to the main output, with the other side padded. */
void joiner_write_alone(struct joiner *joiner, const struct record *record);

/* Writes the record to whichever of the two outputs there are. */
void joiner_divert(struct joiner *joiner, const struct outlet *outlet, const struct record *record);

/* Gives the record its outcome, which must be its first. */
static inline void joiner_count(struct joiner *joiner, struct record *record, enum count outcome)
{
    enum side side = record_side(record);

    joiner->counts[side].of[outcome]++;
    record->flags |= RECORD_MATCHED;
}

static inline void joiner_match(struct joiner *joiner, struct record *record)
{
    if (record->flags & RECORD_MATCHED)
        return;
    joiner_count(joiner, record, COUNT_MATCHED);
    if (joiner->options->kind == JOIN_SEMI && record_side(record) == LEFT)
        joiner_write_alone(joiner, record);
}

static inline void joiner_write_row(struct joiner *joiner)
{
    if (failed(joiner->error))
        return;
    if (joiner->options->window.size && joiner_writes_pairs(joiner))
        joiner->row.window = joiner->window;
    joiner->rows->write(joiner->rows, &joiner->row);
    if (++joiner->row_count % SWAP_SLICE == 0)
        swap_trim(joiner->stores->table.swap);
}

/* Here and below, `a` and `b` are one record of each side, in either order. */
static inline void joiner_set_pair(struct joiner *joiner, const struct record *a,
                                   const struct record *b)
{
    bool is_swapped = record_side(a) == RIGHT;

    row_set_left(&joiner->row, joiner->right, is_swapped ? b : a);
    joiner->row.parts[joiner->right] = is_swapped ? a : b;
}

bool joiner_test(struct joiner *joiner, struct scope *scope, const struct expr *condition,
                 const char *option, const struct record *a, const struct record *b);

static inline bool joiner_accepts(struct joiner *joiner, const struct record *a,
                                  const struct record *b)
{
    return !joiner->on || joiner_test(joiner, &joiner->scope, joiner->on, "--on", a, b);
}

static inline bool joiner_compares(struct joiner *joiner, const struct record *a,
                                   const struct record *b)
{
    return !joiner->compare ||
           joiner_test(joiner, &joiner->scope, joiner->compare, "--compare", a, b);
}

static inline void joiner_pair(struct joiner *joiner, struct record *a, struct record *b)
{
    joiner_match(joiner, a);
    joiner_match(joiner, b);
    if (joiner_writes_pairs(joiner)) {
        joiner_set_pair(joiner, a, b);
        joiner_write_row(joiner);
    }
}

/* Pairs the two if they pass --on, and returns whether it did. */
static inline bool joiner_try_pair(struct joiner *joiner, struct record *a, struct record *b)
{
    bool is_moot = !joiner_writes_pairs(joiner) && a->flags & b->flags & RECORD_MATCHED;

    if (is_moot || !joiner_accepts(joiner, a, b))
        return false;
    joiner_pair(joiner, a, b);
    return true;
}

void joiner_mismatch(struct joiner *joiner, struct record *a, struct record *b);

/* Keeps a copy of the record in its side's store. */
static inline struct entry *joiner_hold(struct joiner *joiner, struct record *record)
{
    return store_add(&joiner->stores[record_side(record)], record);
}

void joiner_write_unmatched(struct joiner *joiner, const struct record *record);

/* The record can have no more partners. */
static inline void joiner_settle(struct joiner *joiner, const struct record *record)
{
    enum side side = record_side(record);
    bool is_unmatched = !(record->flags & RECORD_MATCHED);

    joiner->counts[side].of[COUNT_UNMATCHED] += is_unmatched;
    if (joiner->writes_unmatched[side] && is_unmatched)
        joiner_write_unmatched(joiner, record);
}

/* Settles a held record, and lets go of it. */
ALWAYS_INLINE void joiner_release(struct joiner *joiner, struct entry *entry)
{
    joiner_settle(joiner, &entry->record);
    store_remove(&joiner->stores[record_side(&entry->record)], entry);
}

/* The one that the merge gave first. They are of different sides, and either may be NULL. */
static inline struct entry *earlier_entry(const struct entry *a, const struct entry *b)
{
    if (!a || !b)
        return (struct entry *)(a ? a : b);
    if (a->record.time == b->record.time)
        return (struct entry *)(record_side(&a->record) == RIGHT ? a : b);
    return (struct entry *)(a->record.time < b->record.time ? a : b);
}

static inline struct entry *joiner_oldest(const struct joiner *joiner)
{
    return earlier_entry(joiner->stores[LEFT].oldest, joiner->stores[RIGHT].oldest);
}

/* No row still to come has a time before this. */
int64_t joiner_earliest(const struct joiner *joiner);

#endif
