#include "record/record.h"

static bool is_inside(uint64_t at, uint64_t size, size_t room)
{
    return at + size <= room;
}

bool record_is_whole(const struct record *record, size_t room)
{
    if (room < sizeof *record || record->size > room || record->size % 8)
        return false;

    size_t head_size = sizeof *record + record->slot_count * sizeof(struct slot);
    if (head_size > record->size)
        return false;
    room = record->size - head_size;
    for (size_t i = 0; i < record->slot_count; i++) {
        struct slot slot = record_slots(record)[i];

        if (!is_inside(slot.at, slot.size_and_type >> 3, room) ||
            (slot.size_and_type & 7) > VALUE_JSON)
            return false;
    }
    return record->raw_size <= room && is_inside(record->key_at, record->key_size, room) &&
           (record->slot_count || !(record->flags & RECORD_BODY));
}
