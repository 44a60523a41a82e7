/* A packed row is its window, the number of parts, a bit for each part that is there, and those
 * records one after another. */
#include "record/row.h"

struct packed_row {
    struct window window;
    uint32_t part_count;
    uint32_t present;
};

void row_pack(const struct row *row, size_t part_count, struct buffer *raw)
{
    struct packed_row packed = {row->window, (uint32_t)part_count, 0};

    for (size_t i = 0; i < part_count; i++)
        packed.present |= (uint32_t)(row->parts[i] != NULL) << i;
    raw->size = 0;
    buffer_add(raw, &packed, sizeof packed);
    for (size_t i = 0; i < part_count; i++)
        if (row->parts[i])
            buffer_add(raw, row->parts[i], row->parts[i]->size);
}

void row_unpack(const struct record *packed, struct row *row)
{
    const struct packed_row *head = (const void *)record_text(packed);
    const char *next = (const char *)(head + 1);

    row->window = head->window;
    for (size_t i = 0; i < head->part_count; i++) {
        row->parts[i] = head->present >> i & 1 ? (const void *)next : NULL;
        next += row->parts[i] ? row->parts[i]->size : 0;
    }
}

bool row_is_whole(const struct record *packed, size_t part_count)
{
    const struct packed_row *head = (const void *)record_text(packed);
    struct text rest = record_raw(packed);

    if (rest.size < sizeof *head || head->part_count != part_count || head->present == 0 ||
        head->present >> part_count)
        return false;
    rest = text_after(rest, sizeof *head);
    for (uint32_t left = head->present; left; left &= left - 1) {
        const struct record *part = (const void *)rest.data;

        if (!record_is_whole(part, rest.size))
            return false;
        rest = text_after(rest, part->size);
    }
    return true;
}
