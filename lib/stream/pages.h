/* Items in order, on disk: compressed pages, each of which reads back as a batch. Spill files and
 * state files are both made of them.
 *
 * A page is three 32-bit numbers (compressed size, plain size, item count) and a zstd frame of that
 * many items, each a 64-bit turn and the record. A page of no items, and no frame, ends the list.
 */
#ifndef TJOIN_STREAM_PAGES_H
#define TJOIN_STREAM_PAGES_H

#include <sys/types.h>

#include "base/buffer.h"
#include "base/error.h"
#include "stream/batch.h"

struct page_head {
    uint32_t packed_size;
    uint32_t plain_size;
    uint32_t count;
};

/* Start it zeroed. One serves any number of lists, one being written at a time. */
struct pager {
    struct ZSTD_CCtx_s *compressor;
    struct ZSTD_DCtx_s *decompressor;
    struct buffer plain;
    uint32_t count;
    struct buffer packed;
};

void pager_free(struct pager *pager);

/* These add each page to `out` as it fills. */
void pager_add(struct pager *pager, struct item item, struct buffer *out);
void pager_end(struct pager *pager, struct buffer *out);

/* Reads the page at `*offset` into an empty batch, and moves on. The batch stays empty at the end
 * of the list. Failure leaves its cause in errno. */
bool pager_read(struct pager *pager, int fd, off_t *offset, struct batch *batch);

#endif
