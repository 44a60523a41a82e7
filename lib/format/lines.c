#include "format/lines.h"

#include "base/memory.h"
#include "base/simd.h"

typedef unsigned char tallies __attribute__((vector_size(16)));

static uint64_t count_bare_returns(struct text text)
{
    uint64_t count = 0;
    size_t at = 0;

    for (; at + LANES < text.size; at += LANES) {
        lanes bare =
            (lanes_load(text.data + at) == '\r') & (lanes_load(text.data + at + 1) != '\n');

        for (unsigned bits = lanes_mask(bare); bits; bits &= bits - 1)
            count++;
    }
    for (; at < text.size; at++)
        count += text.data[at] == '\r' && line_end_size(text_after(text, at)) == 1;
    return count;
}

uint64_t count_lines(struct text text)
{
    uint64_t count = memchr(text.data, '\r', text.size) ? count_bare_returns(text) : 0;
    size_t at = 0;

    while (at + 4 * LANES <= text.size) {
        size_t end = at + MIN(text.size - at, UINT8_MAX * LANES) / (4 * LANES) * (4 * LANES);
        tallies tally = {0};

        for (const char *p = text.data + at; at < end; at += 4 * LANES, p += 4 * LANES)
            tally -= (tallies)((lanes_load(p) == '\n') + (lanes_load(p + LANES) == '\n') +
                               (lanes_load(p + 2 * LANES) == '\n') +
                               (lanes_load(p + 3 * LANES) == '\n'));
        for (size_t lane = 0; lane < LANES; lane++)
            count += tally[lane];
    }
    for (; at < text.size; at++)
        count += text.data[at] == '\n';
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
