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

void joiner_give_up(struct joiner *joiner, struct record *record)
{
    enum side side = record_side(record);

    joiner_count(joiner, record, COUNT_UNMATCHED);
    joiner_divert(joiner, &joiner->unmatched[side], record);
    if (joiner_pads(joiner, side))
        joiner_write_alone(joiner, record);
}

int64_t joiner_earliest(const struct joiner *joiner, int64_t now)
{
    const struct entry *left = joiner->stores[LEFT].oldest, *right = joiner->stores[RIGHT].oldest;

    if (left)
        now = MIN(now, left->record.time);
    if (right && joiner_pads(joiner, RIGHT))
        now = MIN(now, right->record.time);
    return now;
}
