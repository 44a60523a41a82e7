#include "format/lines.h"

#include "base/simd.h"

typedef unsigned char tallies __attribute__((vector_size(16)));

static tallies line_ends_at(const char *bytes)
{
    lanes here = lanes_load(bytes);

    return (tallies)((here == '\n') | ((here == '\r') & (lanes_load(bytes + 1) != '\n')));
}

uint64_t count_lines(struct text text)
{
    uint64_t count = 0;
    size_t at = 0;

    while (at + 2 * LANES < text.size) {
        tallies tally = {0};

        for (int i = 0; i < UINT8_MAX / 2 && at + 2 * LANES < text.size; i++, at += 2 * LANES)
            tally -= line_ends_at(text.data + at) + line_ends_at(text.data + at + LANES);
        for (size_t lane = 0; lane < LANES; lane++)
            count += tally[lane];
    }
    for (; at < text.size; at++)
        count += line_end_size(text_after(text, at)) == 1;
    return count;
}

struct text first_line(struct text text)
{
    size_t size = 0;

    for (; size + LANES <= text.size; size += LANES) {
        lanes bytes = lanes_load(text.data + size);

        if (lanes_mask((bytes == '\n') | (bytes == '\r')))
            break;
    }
    while (size < text.size && !is_line_end(text.data[size]))
        size++;
    return (struct text){text.data, size};
}

size_t whole_lines(struct text text)
{
    const char *end = memrchr(text.data, '\n', text.size);

    if (!end && text.size)
        end = memrchr(text.data, '\r', text.size - 1);
    return end ? (size_t)(end + 1 - text.data) : 0;
}
