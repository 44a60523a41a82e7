#include "stream/spill.h"

#include <unistd.h>

#include "io/fd.h"

enum { WRITE_SIZE = 256 * 1024, FREED_AT_ONCE = 4 * 1024 * 1024, READ_AHEAD = 16 };

void spill_free(struct spill *spill)
{
    if (spill->is_open)
        close(spill->fd);
    pager_free(&spill->pager);
    buffer_free(&spill->unwritten);
}

struct spilled spill_begin(struct spill *spill)
{
    if (!spill->is_open) {
        spill->fd = open_nameless(spill->directory, 0600);
        spill->is_open = spill->fd >= 0 || fail_temporary(spill->error, spill->directory);
    }
    return (struct spilled){spill->end, spill->end};
}

static void write_pages(struct spill *spill)
{
    if (!failed(spill->error) && !write_all(spill->fd, buffer_text(&spill->unwritten)))
        fail_temporary(spill->error, spill->directory);
    spill->end += (off_t)spill->unwritten.size;
    spill->unwritten.size = 0;
}

void spill_add(struct spill *spill, const struct items *items)
{
    for (size_t i = 0; i < items->count; i++) {
        if (i + READ_AHEAD < items->count)
            prefetch_head(items->at[i + READ_AHEAD].record, TO_READ);
        pager_add(&spill->pager, items->at[i], &spill->unwritten);
        if (spill->unwritten.size >= WRITE_SIZE)
            write_pages(spill);
    }
}

void spill_end(struct spill *spill)
{
    pager_end(&spill->pager, &spill->unwritten);
    write_pages(spill);
}

void spill_read(struct spill *spill, struct spilled *list, struct batch *batch)
{
    if (failed(spill->error))
        return;
    if (!pager_read(&spill->pager, spill->fd, &list->next, batch)) {
        fail_temporary(spill->error, spill->directory);
        batch->count = 0;
    }
    if (batch->count == 0 || list->next - list->start >= FREED_AT_ONCE) {
        free_range(spill->fd, list->start, (size_t)(list->next - list->start));
        list->start = list->next;
    }
}
