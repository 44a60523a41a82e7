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

/* Returns false if the items are sorted already. */
static bool choose_radix(const struct item *items, size_t count, struct radix *radix)
{
    size_t sorted = 1;

    while (sorted < count && items[sorted - 1].time <= items[sorted].time)
        sorted++;
    if (sorted == count)
        return false;

    int64_t least = items[0].time, greatest = items[sorted - 1].time;
    for (size_t i = sorted; i < count; i++) {
        least = MIN(least, items[i].time);
        greatest = MAX(greatest, items[i].time);
    }
    radix->least = (uint64_t)least;
    radix->bits = MIN(bit_width(count) / 2 + 3, MOST_DIGIT_BITS);
    radix->shift = MAX(bit_width((uint64_t)greatest - radix->least) - 2 * radix->bits, 0);
    return true;
}

static void sort_by_prefix(struct item *items, size_t count, struct item *spare, struct radix radix)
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
        items[high[prefix_of(radix, spare[i]) >> radix.bits]++] = spare[i];
}

void items_sort(struct item *items, size_t count, struct items *spare)
{
    struct radix radix;

    if (count <= FEW) {
        insertion_sort(items, count);
        return;
    }
    if (!choose_radix(items, count, &radix))
        return;
    RESERVE(spare->at, spare->capacity, count);
    sort_by_prefix(items, count, spare->at, radix);
    for (size_t end = 1; end < count; end++) {
        if (items[end - 1].time <= items[end].time)
            continue;
        uint64_t prefix = prefix_of(radix, items[end]);
        size_t start = end;

        while (start > 0 && prefix_of(radix, items[start - 1]) == prefix)
            start--;
        while (end < count && prefix_of(radix, items[end]) == prefix)
            end++;
        items_sort(items + start, end - start, spare);
    }
}

void batch_sort(struct batch *batch, const struct items *items, struct items *spare)
{
    size_t size = items->count * sizeof(struct item);

    batch->count = items->count;
    batch->flags = items->flags;
    if (size == 0)
        return;
    batch->items = memcpy(arena_take(&batch->arena, size), items->at, size);
    items_sort(batch->items, batch->count, spare);
}
