/* The account of one side of a stage: every record read or carried in has one outcome. */
#ifndef TJOIN_RECORD_COUNTS_H
#define TJOIN_RECORD_COUNTS_H

#include <stdint.h>

enum count {
    COUNT_READ,
    COUNT_CARRIED,
    COUNT_MATCHED,
    COUNT_MISMATCHED,
    COUNT_UNMATCHED,
    COUNT_LATE,
    COUNT_REJECTED,
    COUNT_FILTERED,
    COUNT_PENDING,
    COUNT_KINDS
};

struct counts {
    uint64_t of[COUNT_KINDS]; /* but for COUNT_PENDING */
    int64_t watermark;        /* the greatest of any file */
    int64_t disorder;         /* the most that a record was behind an earlier one */
    struct spread *disorders; /* if not NULL, gets that of every record */
};

const char *count_name(enum count kind);

/* Pending is whatever has no outcome yet. */
uint64_t count_of(const struct counts *counts, enum count kind);

#endif
