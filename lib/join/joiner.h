/* What every mode shares: its stores, and the one place where a record gets its outcome. A mode
 * only says "these two pair" and "this one's time is up"; the kind of join, padding, side outputs
 * and the counts follow from that here. After an error nothing more is written. */
#ifndef TJOIN_JOIN_JOINER_H
#define TJOIN_JOIN_JOINER_H

#include "base/error.h"
#include "base/memory.h"
#include "record/counts.h"
#include "record/row.h"
#include "store/store.h"
#include "value/instant.h"

enum join_kind { JOIN_INNER, JOIN_LEFT, JOIN_RIGHT, JOIN_FULL, JOIN_SEMI, JOIN_ANTI };

struct join_options {
    const struct mode *mode;
    enum join_kind kind;
    int64_t lower; /* the least and the greatest of right's time less left's */
    int64_t upper;
};

/* Where one side's records go when they have no partner or no turn: as read, and as padded rows. */
struct outlet {
    struct sink *as_read;
    struct sink *padded;
};

enum { STORE_COUNT = 2 };

struct joiner {
    const struct join_options *options;
    size_t right; /* RIGHT's place in a row; LEFT has those before it */
    struct sink *rows;
    struct outlet unmatched[2];
    struct error *error;

    struct store stores[STORE_COUNT]; /* the first two by side */
    struct counts counts[2];
    uint64_t open[2];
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
    joiner->open[side] -= (record->flags & RECORD_OPEN) != 0;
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
    joiner->rows->write(joiner->rows, &joiner->row);
    joiner->row_count++;
}

static inline void joiner_set_pair(struct joiner *joiner, const struct record *left,
                                   const struct record *right)
{
    row_set_left(&joiner->row, joiner->right, left);
    joiner->row.parts[joiner->right] = right;
}

static inline void joiner_pair(struct joiner *joiner, struct record *left, struct record *right)
{
    joiner_match(joiner, left);
    joiner_match(joiner, right);
    if (joiner_writes_pairs(joiner)) {
        joiner_set_pair(joiner, left, right);
        joiner_write_row(joiner);
    }
}

/* Keeps a copy of the record in its side's store. */
static inline struct entry *joiner_hold(struct joiner *joiner, struct record *record)
{
    enum side side = record_side(record);
    struct entry *entry = store_add(&joiner->stores[side], record);

    if (!(record->flags & RECORD_MATCHED)) {
        entry->record.flags |= RECORD_OPEN;
        joiner->open[side]++;
        joiner->counts[side].peak_open = MAX(joiner->counts[side].peak_open, joiner->open[side]);
    }
    return entry;
}

void joiner_give_up(struct joiner *joiner, struct record *record);

/* The record can have no more partners. */
static inline void joiner_settle(struct joiner *joiner, struct record *record)
{
    if (!(record->flags & RECORD_MATCHED))
        joiner_give_up(joiner, record);
}

/* Settles a held record, and lets go of it. */
static inline void joiner_release(struct joiner *joiner, struct entry *entry)
{
    joiner_settle(joiner, &entry->record);
    store_remove(&joiner->stores[record_side(&entry->record)], entry);
}

/* Call for each item of a batch, before taking it. A search of a large store is three cache misses
 * in a row: the record, its bucket, and the entry there. */
ALWAYS_INLINE void joiner_prefetch(const struct joiner *joiner, const struct item *item,
                                   const struct item *end)
{
    enum { RECORD_AHEAD = 36, BUCKET_AHEAD = 24, ENTRY_AHEAD = 12 };

    if (end - item <= RECORD_AHEAD)
        return;
    prefetch_lines(item[RECORD_AHEAD].record, 3);
    store_prefetch_bucket(&joiner->stores[LEFT], item[BUCKET_AHEAD].record);
    store_prefetch_bucket(&joiner->stores[RIGHT], item[BUCKET_AHEAD].record);

    const struct record *soon = item[ENTRY_AHEAD].record;
    store_prefetch_entry(&joiner->stores[other_side(record_side(soon))], soon);
}

/* No row still to come has a time before this, once all records before `now` have been taken. */
int64_t joiner_earliest(const struct joiner *joiner, int64_t now);

#endif
