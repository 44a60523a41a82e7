#include "format/layout.h"

#include <stdlib.h>

#include "format/lines.h"

#define BYTE_ORDER_MARK TEXT("\xef\xbb\xbf")

enum detection layout_detect(struct layout *layout, struct text head, bool is_whole,
                             struct error *error)
{
    enum format format = layout->options->format;

    if (!is_whole && text_starts_with(BYTE_ORDER_MARK, head))
        return DETECT_MORE;
    layout->start = text_starts_with(head, BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.size : 0;
    strcpy(layout->dialect.newline, "\n");

    struct text content = text_trim(text_after(head, layout->start));
    if (content.size == 0) {
        layout->start = head.size;
        return is_whole ? DETECTED : DETECT_MORE;
    }
    if (format == FORMAT_AUTO)
        format = *content.data == '{' || *content.data == '[' ? FORMAT_NDJSON : FORMAT_CSV;
    if (format == FORMAT_CSV)
        return csv_detect(layout, head, is_whole, error);
    return json_detect(layout, head, is_whole);
}

void layout_free(struct layout *layout)
{
    dialect_free(&layout->dialect);
    free(layout->column_of);
}
