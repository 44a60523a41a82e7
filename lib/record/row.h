/* A row is one record, or NULL, for each input, and perhaps a window. A sink takes rows. */
#ifndef TJOIN_RECORD_ROW_H
#define TJOIN_RECORD_ROW_H

#include "base/buffer.h"
#include "record/origin.h"

struct window {
    int64_t start;
    int64_t end; /* equal to the start if there is no window */
};

/* All the records of one key in one window. */
struct group {
    struct text key;
    const struct record **records[2]; /* by side */
    size_t counts[2];
};

struct row {
    const struct record *parts[MAX_INPUTS];
    struct window window;
    const struct group *group; /* instead of parts */
};

/* The row and its records are the caller's, and are gone after the call. */
struct sink {
    void (*write)(struct sink *sink, const struct row *row);
};

/* The leftmost record. */
static inline const struct record *row_first(const struct row *row)
{
    const struct record *const *part = row->parts;

    while (!*part)
        part++;
    return *part;
}

/* Encodes the first `part_count` parts and the window as the raw text of a RECORD_ROW. */
void row_pack(const struct row *row, size_t part_count, struct buffer *raw);
void row_unpack(const struct record *packed, struct row *row);

/* Whether a whole record from a file is a packed row of that many parts, each of them whole. */
bool row_is_whole(const struct record *packed, size_t part_count);

/* Makes `record` the LEFT of a row whose RIGHT is input `right`. NULL pads it. */
static inline void row_set_left(struct row *row, size_t right, const struct record *record)
{
    if (record && record->flags & RECORD_ROW) {
        row_unpack(record, row);
    } else {
        row->parts[0] = record;
        for (size_t i = 1; i < right; i++)
            row->parts[i] = NULL;
        row->window = (struct window){0};
    }
}

/* Makes a row of one side's record, with the other side padded. */
static inline void row_set_alone(struct row *row, size_t right, const struct record *record)
{
    bool is_right = record_side(record) == RIGHT;

    row_set_left(row, right, is_right ? NULL : record);
    row->parts[right] = is_right ? record : NULL;
}

#endif
