#include "stream/partitions.h"

#include <stdlib.h>

#include "base/memory.h"
#include "record/key.h"
#include "value/instant.h"

void partitions_free(struct partitions *partitions)
{
    for (size_t i = 0; i < partitions->count; i++) {
        buffer_free(&partitions->at[i]->name);
        buffer_free(&partitions->at[i]->suspect);
        free(partitions->at[i]);
    }
    if (partitions->index)
        store_free(partitions->index);
    free(partitions->index);
    free(partitions->at);
    free(partitions->by_watermark.at);
    buffer_free(&partitions->probe);
    *partitions = (struct partitions){.budget = partitions->budget};
}

static const struct record *probe_for(struct partitions *partitions, struct text name)
{
    return key_record(&partitions->probe, name, (uintptr_t)partitions);
}

static struct partition *add(struct partitions *partitions, struct text name)
{
    struct partition *partition = xmalloc(sizeof *partition);

    *partition = (struct partition){.greatest = TIME_MIN, .watermark = TIME_MIN};
    buffer_add_text(&partition->name, name);
    if (partitions->index)
        store_add(partitions->index, probe_for(partitions, name))->note =
            (uint32_t)partitions->count;
    RESERVE(partitions->at, partitions->capacity, partitions->count + 1);
    heap_push(&partitions->by_watermark, (struct position){TIME_MIN, partitions->count}, partition);
    return partitions->at[partitions->count++] = partition;
}

static struct partition *look_up(struct partitions *partitions, struct text name)
{
    if (!partitions->index) {
        partitions->index = xmalloc(sizeof *partitions->index);
        store_init(partitions->index, partitions->budget);
        store_add(partitions->index, probe_for(partitions, buffer_text(&partitions->at[0]->name)));
    }
    const struct entry *entry = store_newest(partitions->index, probe_for(partitions, name));
    return entry ? partitions->at[entry->note] : add(partitions, name);
}

struct partition *partitions_find(struct partitions *partitions, struct text name)
{
    if (!partitions->last_found)
        partitions->last_found = add(partitions, name);
    else if (!text_equal(name, buffer_text(&partitions->last_found->name)))
        partitions->last_found = look_up(partitions, name);
    return partitions->last_found;
}

int64_t partitions_watermark(struct partitions *partitions)
{
    struct heap *heap = &partitions->by_watermark;

    if (partitions->count == 0 || partitions->count < partitions->expected)
        return TIME_MIN;
    for (;;) {
        const struct partition *least = heap->at->what;

        if (least->watermark == heap->at->position.time)
            return least->watermark;
        heap_postpone(heap, least->watermark);
    }
}

int64_t partitions_active_watermark(const struct partitions *partitions, int64_t cutoff)
{
    int64_t least = TIME_MAX, greatest = TIME_MIN;

    if (cutoff < 0)
        return TIME_MIN; /* those not seen yet are not idle yet either */
    for (size_t i = 0; i < partitions->count; i++) {
        greatest = MAX(greatest, partitions->at[i]->watermark);
        if (partitions->at[i]->heard_at > cutoff)
            least = MIN(least, partitions->at[i]->watermark);
    }
    return MIN(least, greatest);
}
