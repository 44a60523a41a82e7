#include "stream/unique.h"

#include <stdlib.h>

#include "base/memory.h"
#include "record/key.h"
#include "value/instant.h"

struct unique *unique_new(int slot, uint64_t seed, struct budget *budget, struct swap *swap)
{
    struct unique *unique = xmalloc(sizeof *unique);

    *unique = (struct unique){.slot = slot, .seed = seed, .reach = TIME_MAX};
    store_init(&unique->earlier, budget);
    store_init(&unique->seen, budget);
    unique->earlier.table.swap = unique->seen.table.swap = swap;
    return unique;
}

void unique_free(struct unique *unique)
{
    if (!unique)
        return;
    store_free(&unique->earlier);
    store_free(&unique->seen);
    buffer_free(&unique->key);
    buffer_free(&unique->probe);
    free(unique);
}

/* NULL if all the fields are empty: records that lack an id are not copies of each other. */
static const struct record *probe_for(struct unique *unique, const struct record *record)
{
    struct text fields = value_text(record_value(record, (size_t)unique->slot));
    size_t filled = 0;

    while (filled < fields.size && fields.data[filled] == KEY_SEPARATOR)
        filled++;
    if (filled == fields.size)
        return NULL;
    unique->key.size = 0;
    buffer_add(&unique->key, &record->time, sizeof record->time);
    buffer_add_text(&unique->key, fields);
    return key_record(&unique->probe, buffer_text(&unique->key), unique->seed);
}

bool unique_was_taken(struct unique *unique, const struct record *record)
{
    const struct record *probe = unique->earlier.count ? probe_for(unique, record) : NULL;

    unique->reach = MIN(unique->reach, record->time);
    return probe && store_newest(&unique->earlier, probe);
}

bool unique_is_repeat(struct unique *unique, const struct record *record)
{
    const struct record *probe = probe_for(unique, record);
    struct store *seen = &unique->seen;

    while (!unique->remembers_all && seen->oldest && seen->oldest->record.time < record->time)
        store_remove(seen, seen->oldest);
    if (!probe || store_newest(seen, probe))
        return probe;
    store_add(seen, probe)->record.time = record->time;
    return false;
}
