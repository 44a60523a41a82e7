/* Finds the fields of many CSV rows at once, 64 bytes at a step. It goes only as far as the rows
 * are provably plain: each field bare or simply quoted, with no padding, and no
 * line end inside. The row where it stops is for csv_frame. */
#ifndef TJOIN_FORMAT_CSV_INDEX_H
#define TJOIN_FORMAT_CSV_INDEX_H

#include <stdint.h>

#include "base/text.h"

enum { CSV_WINDOW = 32 * 1024 };

struct csv_index {
    size_t row_count;
    bool may_have_escapes;
    uint16_t rows[CSV_WINDOW + 64];  /* which mark ends each row; CR and LF each end one */
    uint16_t marks[CSV_WINDOW + 64]; /* the offset of each delimiter and line end */
};

/* Indexes the whole rows in the first CSV_WINDOW bytes of `text`, which starts at a row and is
 * followed by PADDING bytes. */
typedef void csv_indexer(struct csv_index *index, struct text text, char delimiter);

/* The fastest that this CPU runs, but none beyond `widest`: "portable", "avx2", or NULL for any. */
csv_indexer *csv_choose_indexer(const char *widest);

#endif
