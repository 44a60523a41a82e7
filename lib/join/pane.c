#include "join/pane.h"

#include <stdlib.h>

void panes_free(struct panes *panes)
{
    free(panes->records[LEFT]);
    free(panes->records[RIGHT]);
}

static void match_all(struct joiner *joiner, struct entry *entry)
{
    const struct store *store = &joiner->stores[record_side(&entry->record)];

    for (; entry; entry = store_next(store, entry))
        joiner_match(joiner, &entry->record);
}

static void write_group(struct panes *panes, struct entry *const firsts[2])
{
    struct joiner *joiner = panes->joiner;
    const struct record *any = &(firsts[LEFT] ? firsts[LEFT] : firsts[RIGHT])->record;
    struct group group = {.key = record_key(any)};
    bool has_both = firsts[LEFT] && firsts[RIGHT];

    if (any->flags & RECORD_NO_KEY || (!has_both && !joiner_pads(joiner, record_side(any))))
        return;
    for (int side = LEFT; side <= RIGHT; side++) {
        for (struct entry *entry = firsts[side]; entry;
             entry = store_next(&joiner->stores[side], entry)) {
            RESERVE(panes->records[side], panes->capacities[side], group.counts[side] + 1);
            panes->records[side][group.counts[side]++] = &entry->record;
            if (has_both)
                joiner_match(joiner, &entry->record);
        }
        group.records[side] = panes->records[side];
    }
    joiner->row = (struct row){.group = &group};
    joiner_write_row(joiner);
    joiner->row.group = NULL;
}

/* RECORD_MARKED says that a record of RIGHT has a partner in this pane. */
static void pair_all(struct joiner *joiner, struct entry *lefts, struct entry *rights)
{
    bool writes_pairs = joiner_writes_pairs(joiner);

    for (struct entry *left = lefts; left; left = store_next(&joiner->stores[LEFT], left)) {
        bool has_partner = false;

        for (struct entry *right = rights; right;
             right = store_next(&joiner->stores[RIGHT], right)) {
            if (joiner_try_pair(joiner, &left->record, &right->record)) {
                right->record.flags |= RECORD_MARKED;
                has_partner = true;
            }
        }
        if (!has_partner && writes_pairs && joiner_pads(joiner, LEFT))
            joiner_write_alone(joiner, &left->record);
    }
    for (struct entry *right = rights; right && joiner_pads(joiner, RIGHT);
         right = store_next(&joiner->stores[RIGHT], right)) {
        if (!(right->record.flags & RECORD_MARKED))
            joiner_write_alone(joiner, &right->record);
        right->record.flags &= ~RECORD_MARKED;
    }
}

void pane_join(struct panes *panes, struct entry *left, struct entry *right)
{
    struct joiner *joiner = panes->joiner;

    if (joiner->options->window.is_cogroup) {
        write_group(panes, (struct entry *[]){left, right});
    } else if (joiner_writes_pairs(joiner) || joiner->on) {
        pair_all(joiner, left, right);
    } else if (left && right) {
        match_all(joiner, left);
        match_all(joiner, right);
    }
}
