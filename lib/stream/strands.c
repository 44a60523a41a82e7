/* A few strands are merged in pairs. Many are laid end to end and sorted, which takes the same time
 * however many they are. */
#include "stream/strands.h"

enum { FEW_STRANDS = 8 };

static size_t length_of(struct strand strand)
{
    return (size_t)(strand.end - strand.at);
}

static struct item *copy(struct item *out, struct strand strand)
{
    return mempcpy(out, strand.at, length_of(strand) * sizeof *out);
}

/* Takes off the strand the items up to `time`, and returns them. */
static struct strand take_up_to(struct strand *strand, int64_t time)
{
    struct strand taken = {strand->at, strand->at};

    for (size_t left = length_of(*strand); left;) {
        bool is_within = taken.end[left / 2].time <= time;

        taken.end += is_within ? left / 2 + 1 : 0;
        left = is_within ? left - left / 2 - 1 : left / 2;
    }
    strand->at = taken.end;
    return taken;
}

/* Which comes next can't be predicted, so nothing here may branch. */
ALWAYS_INLINE struct item take_first(struct strand *a, struct strand *b)
{
    size_t from_b = b->at->time < a->at->time;
    const struct item *firsts[] = {a->at, b->at};

    a->at += 1 - from_b;
    b->at += from_b;
    return *firsts[from_b];
}

ALWAYS_INLINE struct item take_last(struct strand *a, struct strand *b)
{
    size_t from_a = b->end[-1].time < a->end[-1].time;
    const struct item *ends[] = {b->end, a->end};

    a->end -= from_a;
    b->end -= 1 - from_a;
    return ends[from_a][-1];
}

/* From both ends at once, as each step must wait for the one before it at its own end. */
static void merge_two(struct strand a, struct strand b, struct item *out)
{
    struct item *end = out + length_of(a) + length_of(b);
    struct strand last = b;

    b = take_up_to(&last, a.end[-1].time);
    end -= length_of(last);
    copy(end, last);
    if (length_of(b))
        out = copy(out, take_up_to(&a, b.at->time));
    for (size_t steps; (steps = MIN(length_of(a), length_of(b)) / 2);) {
        while (steps--) {
            *out++ = take_first(&a, &b);
            *--end = take_last(&a, &b);
        }
    }
    while (length_of(a) && length_of(b))
        *out++ = take_first(&a, &b);
    copy(copy(out, a), b);
}

/* Returns the only strand as it is, or else the merged one in `out`. */
static struct strand merge_few(const struct strand *strands, size_t count, struct item *out,
                               struct item *spare)
{
    if (count == 1)
        return *strands;

    size_t half = count / 2;
    struct strand a = merge_few(strands, half, spare, out);
    struct strand b =
        merge_few(strands + half, count - half, spare + length_of(a), out + length_of(a));

    merge_two(a, b, out);
    return (struct strand){out, out + length_of(a) + length_of(b)};
}

void strands_merge(const struct strand *strands, size_t count, struct items *out,
                   struct items *spare)
{
    out->count = 0;
    for (size_t i = 0; i < count; i++)
        out->count += length_of(strands[i]);
    RESERVE(out->at, out->capacity, out->count);
    if (count > 1 && count <= FEW_STRANDS) {
        RESERVE(spare->at, spare->capacity, out->count);
        merge_few(strands, count, out->at, spare->at);
        return;
    }

    struct item *end = out->at;
    for (size_t i = 0; i < count; i++)
        end = copy(end, strands[i]);
    if (count > 1)
        items_sort(out, spare);
}
