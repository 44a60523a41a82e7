#include "join/joiner.h"

void joiner_write_alone(struct joiner *joiner, const struct record *record)
{
    row_set_alone(&joiner->row, joiner->right, record);
    joiner_write_row(joiner);
}

void joiner_divert(struct joiner *joiner, const struct outlet *outlet, const struct record *record)
{
    struct sink *sinks[] = {outlet->as_read, outlet->padded};

    for (size_t i = 0; i < COUNT_OF(sinks); i++) {
        if (sinks[i] && !failed(joiner->error)) {
            row_set_alone(&joiner->row, joiner->right, record);
            sinks[i]->write(sinks[i], &joiner->row);
        }
    }
}

void joiner_write_unmatched(struct joiner *joiner, const struct record *record)
{
    enum side side = record_side(record);

    joiner_divert(joiner, &joiner->unmatched[side], record);
    /* Windows pad for themselves, one by one. */
    if (joiner_pads(joiner, side) && !(joiner->options->window.size && joiner_writes_pairs(joiner)))
        joiner_write_alone(joiner, record);
}

void joiner_mismatch(struct joiner *joiner, struct record *a, struct record *b)
{
    if (!(a->flags & RECORD_MATCHED))
        joiner_count(joiner, a, COUNT_MISMATCHED);
    if (!(b->flags & RECORD_MATCHED))
        joiner_count(joiner, b, COUNT_MISMATCHED);
    joiner_set_pair(joiner, a, b);
    if (joiner->mismatched && !failed(joiner->error))
        joiner->mismatched->write(joiner->mismatched, &joiner->row);
}

static int64_t earliest_at(const struct joiner *joiner, int64_t now)
{
    const struct entry *left = joiner->stores[LEFT].oldest, *right = joiner->stores[RIGHT].oldest;

    if (left)
        now = MIN(now, left->record.time);
    if (right && joiner_pads(joiner, RIGHT))
        now = MIN(now, right->record.time);
    return now;
}

int64_t joiner_earliest(const struct joiner *joiner)
{
    return MIN(earliest_at(joiner, joiner->clock), joiner->stopped_at);
}

bool joiner_test(struct joiner *joiner, struct scope *scope, const struct expr *condition,
                 const char *option, const struct record *a, const struct record *b)
{
    if (failed(joiner->error))
        return false;
    joiner_set_pair(joiner, a, b);
    if (joiner->options->window.size)
        joiner->row.window = joiner->window;
    bool holds = scope_holds(scope, condition, option, &joiner->row);
    if (failed(joiner->error))
        joiner->stopped_at = earliest_at(joiner, MAX(a->time, b->time));
    return holds;
}
