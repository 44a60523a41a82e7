/* Sorted records beyond the memory budget: lists of pages in one temporary file with no name. */
#ifndef TJOIN_STREAM_SPILL_H
#define TJOIN_STREAM_SPILL_H

#include "stream/pages.h"

/* Start it zeroed but for the first three members. Failures go to the error. */
struct spill {
    const char *directory;
    struct budget *budget;
    struct error *error;
    bool is_open;
    int fd;
    off_t end;
    struct pager pager;
    struct buffer unwritten;
};

/* Where a list is being read. */
struct spilled {
    off_t start; /* of what has not been given back to the file system */
    off_t next;
};

void spill_free(struct spill *spill);

/* Writes one list. Others may be read meanwhile. */
struct spilled spill_begin(struct spill *spill);
void spill_add(struct spill *spill, const struct items *items);
void spill_end(struct spill *spill);

/* Reads the list's next page into an empty batch, which stays so at the end or on failure. */
void spill_read(struct spill *spill, struct spilled *list, struct batch *batch);

#endif
