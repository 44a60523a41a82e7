#include "store/scout.h"

void scout_ahead(struct scout *scout, const struct store *walked, const struct entry *at,
                 const struct store *searched)
{
    const struct table *log = &walked->table;
    size_t lead = 3 * SCOUT_LAG * MIN(walked->usual_size, 1024) / ENTRY_UNIT;

    if (!scout->reached || !table_is_live(log, scout->reached) ||
        table_is_older(log, scout->reached, at->self))
        scout->reached = at->self;
    for (const struct entry *entry = store_at(walked, scout->reached);
         entry->self - at->self < lead && (entry = store_after(walked, entry));) {
        uint32_t *lagging = &scout->hashes[scout->steps++ % SCOUT_LAG];

        store_prefetch_bucket(searched, entry->record.hash);
        store_prefetch_entry(searched, *lagging);
        *lagging = entry->record.hash;
        scout->reached = entry->self;
    }
}
