/* Physical lines, which end in LF, CRLF or CR whatever the format. */
#ifndef TJOIN_FORMAT_LINES_H
#define TJOIN_FORMAT_LINES_H

#include <stdint.h>

#include "base/text.h"

static inline bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

/* The line ends in `text`, which does not stop in the middle of a CRLF. */
uint64_t count_lines(struct text text);

/* The first line, without its end. */
struct text first_line(struct text text);

/* The size of the line end that `text` starts with: 0, 1 or 2. */
static inline size_t line_end_size(struct text text)
{
    if (text.size == 0 || !is_line_end(text.data[0]))
        return 0;
    return text_starts_with(text, TEXT("\r\n")) ? 2 : 1;
}

/* The size of the whole lines in `text`. A CR at the very end may yet be half a CRLF. */
size_t whole_lines(struct text text);

#endif
