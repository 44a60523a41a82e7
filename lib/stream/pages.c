#include "stream/pages.h"

#include <errno.h>
#include <sys/stat.h>
#include <zstd.h>

#include "io/fd.h"

enum {
    /* With its items, a page that is read back fits one chunk. */
    PAGE_ROOM = CHUNK_SIZE - 1024,
    /* Faster than level 1 by half, and these files are short-lived or small. */
    LEVEL = -4,
};

void pager_free(struct pager *pager)
{
    ZSTD_freeCCtx(pager->compressor);
    ZSTD_freeDCtx(pager->decompressor);
    buffer_free(&pager->plain);
    buffer_free(&pager->packed);
}

static void add_page(struct pager *pager, struct buffer *out)
{
    struct page_head head = {0, (uint32_t)pager->plain.size, pager->count};
    size_t most = ZSTD_compressBound(head.plain_size);
    char *room = buffer_reserve(out, sizeof head + most);

    if (head.count) {
        if (!pager->compressor)
            pager->compressor = allocated(ZSTD_createCCtx());
        size_t size = ZSTD_compressCCtx(pager->compressor, room + sizeof head, most,
                                        pager->plain.data, head.plain_size, LEVEL);
        if (ZSTD_isError(size))
            out_of_memory();
        head.packed_size = (uint32_t)size;
    }
    memcpy(room, &head, sizeof head);
    out->size += sizeof head + head.packed_size;
    pager->plain.size = pager->count = 0;
}

void pager_add(struct pager *pager, struct item item, struct buffer *out)
{
    if (pager->count &&
        pager->plain.size + item.record->size + pager->count * sizeof item > PAGE_ROOM)
        add_page(pager, out);
    buffer_add(&pager->plain, &item.time, sizeof item.time);
    buffer_add(&pager->plain, item.record, item.record->size);
    pager->count++;
}

void pager_end(struct pager *pager, struct buffer *out)
{
    if (pager->count)
        add_page(pager, out);
    add_page(pager, out);
}

static bool list_items(struct batch *batch, char *plain, struct page_head head)
{
    const char *end = plain + head.plain_size;

    for (; batch->count < head.count; batch->count++) {
        struct item *item = &batch->items[batch->count];
        size_t left = (size_t)(end - plain);

        if (left < sizeof item->time + sizeof(struct record))
            return false;
        memcpy(&item->time, plain, sizeof item->time);
        item->record = (struct record *)(plain + sizeof item->time);
        if (!record_is_whole(item->record, left - sizeof item->time))
            return false;
        batch->flags |= item->record->flags;
        plain += sizeof item->time + item->record->size;
    }
    return true;
}

static off_t size_of(int fd)
{
    struct stat status;

    return fstat(fd, &status) == 0 ? status.st_size : 0;
}

/* The sizes are checked before any room is made for them. */
static bool read_frame(struct pager *pager, int fd, off_t *offset, struct page_head head)
{
    errno = EBADMSG;
    if (head.count > head.plain_size / sizeof(struct record) ||
        (head.packed_size > CHUNK_SIZE && head.packed_size > size_of(fd) - *offset))
        return false;
    return read_at(fd, offset, buffer_reserve(&pager->packed, head.packed_size),
                   head.packed_size) &&
           ZSTD_getFrameContentSize(pager->packed.data, head.packed_size) == head.plain_size;
}

bool pager_read(struct pager *pager, int fd, off_t *offset, struct batch *batch)
{
    struct page_head head;

    if (!read_at(fd, offset, &head, sizeof head))
        return false;
    if (head.count == 0)
        return true;
    if (!read_frame(pager, fd, offset, head))
        return false;
    if (!pager->decompressor)
        pager->decompressor = allocated(ZSTD_createDCtx());

    size_t size = round_up(head.plain_size, 8) + head.count * sizeof(struct item);
    batch->items = arena_take(&batch->arena, size > PAGE_ROOM / 2 ? MAX(size, CHUNK_ROOM) : size);
    char *plain = (char *)(batch->items + head.count);
    errno = EBADMSG;
    return ZSTD_decompressDCtx(pager->decompressor, plain, head.plain_size, pager->packed.data,
                               head.packed_size) == head.plain_size &&
           list_items(batch, plain, head);
}
