#include "format/layout.h"

#include <stdlib.h>

#include "format/lines.h"

struct text layout_skip_lines(const struct layout *layout, struct text text, bool is_whole,
                              uint64_t *count)
{
    struct matcher *matcher = layout->options->skip ? matcher_new() : NULL;
    struct error ignored = {0};

    while (layout->options->skip && text.size) {
        struct text line = first_line(text);

        if (line.size && (is_whole || line.size < text.size)) {
            if (regex_match(layout->options->skip, matcher, line, &ignored) != MATCH_FOUND)
                break;
            ++*count;
        }
        text = text_after(text, line.size);
        text = text_after(text, line_end_size(text));
    }
    matcher_free(matcher);
    error_clear(&ignored);
    return text;
}

/* `content` has lost its leading white space, which may be an empty key and its separator. */
static struct text whole_first_line(struct text text, const char *content)
{
    while (content > text.data && !is_line_end(content[-1]))
        content--;
    return first_line(text_between(content, text_end(text)));
}

static enum detection adopt_console(struct layout *layout, struct text line)
{
    char delimiter = layout->options->delimiter;

    layout->dialect.syntax = SYNTAX_JSON;
    layout->framing = FRAMING_CONSOLE;
    layout->console = console_find_layout(line, (char)(delimiter ? delimiter : '\t'));
    return DETECTED;
}

enum detection layout_detect(struct layout *layout, struct text head, bool is_whole,
                             struct error *error)
{
    enum format format = layout->options->format;

    if (!is_whole && text_starts_with(BYTE_ORDER_MARK, head))
        return DETECT_MORE;
    layout->start = text_starts_with(head, BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.size : 0;
    strcpy(layout->dialect.newline, "\n");

    uint64_t skipped = 0;
    struct text content =
        text_trim(layout_skip_lines(layout, text_after(head, layout->start), is_whole, &skipped));
    if (content.size == 0) {
        layout->skipped_lines = is_whole ? skipped : 0;
        layout->start = head.size;
        return is_whole ? DETECTED : DETECT_MORE;
    }
    if (format == FORMAT_KAFKA) {
        struct text line = whole_first_line(text_after(head, layout->start), content.data);

        if (!is_whole && text_end(line) == text_end(head))
            return DETECT_MORE;
        if (!kafka_is_json(line))
            return adopt_console(layout, line);
    }
    if (format == FORMAT_AUTO && (layout->options->columns || layout->options->delimiter) &&
        *content.data != '{')
        format = FORMAT_CSV;
    if (format == FORMAT_AUTO)
        format = *content.data == '{' || *content.data == '[' ? FORMAT_NDJSON : FORMAT_CSV;
    if (format == FORMAT_CSV)
        return csv_detect(layout, head, is_whole, error);

    enum detection detection =
        json_detect(layout, text_between(content.data, text_end(head)), is_whole);
    if (detection == DETECTED && !layout_is_line_based(layout)) { /* its scanner knows no lines */
        layout->start = (size_t)(content.data - head.data);
        layout->skipped_lines = skipped;
    }
    return detection;
}

void layout_free(struct layout *layout)
{
    dialect_free(&layout->dialect);
    free(layout->column_of);
}
