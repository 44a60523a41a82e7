/* A radix sort on the top bits in which the times differ, two digits of them, with enough buckets
 * that few times share both. Those that do are sorted again by the bits below. */
#include "stream/batch.h"

enum { FEW = 48, MOST_DIGIT_BITS = 11 };

static void insertion_sort(struct item *items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        struct item item = items[i];
        size_t hole = i;

        for (; hole > 0 && items[hole - 1].time > item.time; hole--)
            items[hole] = items[hole - 1];
        items[hole] = item;
    }
}

struct radix {
    uint64_t least;
    int shift;
    int bits; /* of one digit */
};

static uint64_t prefix_of(struct radix radix, struct item item)
{
    return ((uint64_t)item.time - radix.least) >> radix.shift;
}

static int bit_width(uint64_t number)
{
    return 64 - __builtin_clzll(number | 1);
}

struct extent {
    int64_t least;
    int64_t greatest;
    uint64_t disorder;
};

static struct extent extent_of(const struct item *items, size_t count)
{
    struct extent extent = {items->time, items->time, 0};

    for (size_t i = 1; i < count; i++) {
        extent.least = MIN(extent.least, items[i].time);
        extent.greatest = MAX(extent.greatest, items[i].time);
        extent.disorder = MAX(extent.disorder, (uint64_t)extent.greatest - (uint64_t)items[i].time);
    }
    return extent;
}

static struct radix choose_radix(struct extent extent, size_t count)
{
    int bits = MIN(bit_width(count) / 2 + 3, MOST_DIGIT_BITS);
    int width = bit_width((uint64_t)extent.greatest - (uint64_t)extent.least);

    return (struct radix){(uint64_t)extent.least, MAX(width - 2 * bits, 0), bits};
}

static void sort_by_prefix(const struct item *items, size_t count, struct item *spare,
                           struct item *out, struct radix radix)
{
    uint32_t low[1 << MOST_DIGIT_BITS], high[1 << MOST_DIGIT_BITS];
    uint32_t mask = (1U << radix.bits) - 1, low_sum = 0, high_sum = 0;

    memset(low, 0, sizeof *low << radix.bits);
    memset(high, 0, sizeof *high << radix.bits);
    for (size_t i = 0; i < count; i++) {
        uint64_t prefix = prefix_of(radix, items[i]);

        low[prefix & mask]++;
        high[prefix >> radix.bits]++;
    }
    for (uint32_t digit = 0; digit <= mask; digit++) {
        low_sum += low[digit];
        low[digit] = low_sum - low[digit];
        high_sum += high[digit];
        high[digit] = high_sum - high[digit];
    }
    for (size_t i = 0; i < count; i++)
        spare[low[prefix_of(radix, items[i]) & mask]++] = items[i];
    for (size_t i = 0; i < count; i++)
        out[high[prefix_of(radix, spare[i]) >> radix.bits]++] = spare[i];
}

/* `out` may be `items`. Returns their disorder. */
static uint64_t sort_into(const struct item *items, size_t count, struct item *out,
                          struct items *spare)
{
    struct extent extent = extent_of(items, count);
    struct radix radix = choose_radix(extent, count);

    if (count <= FEW || !extent.disorder) {
        memmove(out, items, count * sizeof *out);
        insertion_sort(out, extent.disorder ? count : 0);
        return extent.disorder;
    }
    RESERVE(spare->at, spare->capacity, count);
    sort_by_prefix(items, count, spare->at, out, radix);
    for (size_t end = 1; end < count; end++) {
        if (out[end - 1].time <= out[end].time)
            continue;
        uint64_t prefix = prefix_of(radix, out[end]);
        size_t start = end;

        while (start > 0 && prefix_of(radix, out[start - 1]) == prefix)
            start--;
        while (end < count && prefix_of(radix, out[end]) == prefix)
            end++;
        sort_into(out + start, end - start, out + start, spare);
    }
    return extent.disorder;
}

void items_sort(struct items *items, struct items *spare)
{
    if (items->count)
        sort_into(items->at, items->count, items->at, spare);
}

uint64_t batch_sort(struct batch *batch, const struct items *items, struct items *spare)
{
    batch->count = items->count;
    batch->flags = items->flags;
    if (items->count == 0)
        return 0;
    batch->items = arena_take(&batch->arena, items->count * sizeof(struct item));
    return sort_into(items->at, items->count, batch->items, spare);
}
