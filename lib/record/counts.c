#include "record/counts.h"

const char *count_name(enum count kind)
{
    static const char *const names[COUNT_KINDS] = {"read",       "carried",   "matched",
                                                   "mismatched", "unmatched", "late",
                                                   "rejected",   "filtered",  "pending"};
    return names[kind];
}

uint64_t count_of(const struct counts *counts, enum count kind)
{
    if (kind != COUNT_PENDING)
        return counts->of[kind];
    uint64_t pending = counts->of[COUNT_READ] + counts->of[COUNT_CARRIED];
    for (int outcome = COUNT_MATCHED; outcome < COUNT_PENDING; outcome++)
        pending -= counts->of[outcome];
    return pending;
}
