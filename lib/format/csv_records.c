/* CSV rows as records: from the index while it has them, else framed one by one. */
#include "format/lines.h"
#include "format/scanner.h"

static void pass(struct scanner *scanner, size_t size)
{
    scanner->rest = text_after(scanner->rest, size);
}

static enum scan_result take_fields(struct scanner *scanner, bool is_strict)
{
    const struct layout *layout = scanner->layout;
    const struct csv_fields *fields = &scanner->fields;
    size_t width = layout->dialect.columns.count, filled = csv_filled_width(fields);

    if (filled == 0)
        return SCAN_NOTHING;
    if (fields->count < width || filled > width) {
        size_t found = fields->count < width ? fields->count : filled;

        fail(&scanner->error, "%zu field%s where the header has %zu", found, found == 1 ? "" : "s",
             width);
        return SCAN_BAD;
    }
    scanner->flags = is_strict && fields->count == width ? RECORD_TIDY : 0;
    for (size_t i = 0; i < layout->field_count; i++)
        scanner->values[i] =
            layout->column_of[i] < 0 ? MISSING_VALUE : fields->at[layout->column_of[i]];
    return SCAN_RECORD;
}

static enum scan_result next_framed(struct scanner *scanner)
{
    char delimiter = scanner->layout->dialect.delimiter;
    struct csv_frame frame = csv_frame(scanner->rest, delimiter);

    if (scanner->rest.size == 0 || (!frame.is_ended && !scanner->is_last))
        return SCAN_DONE;
    scanner->raw = frame.row;
    scanner->line = scanner->point.line;
    if (frame.is_unclosed) {
        fail(&scanner->error, "a quote in this row is never closed");
        return SCAN_FATAL;
    }
    scanner->point.line += count_lines(frame.row) + 1;
    pass(scanner, frame.row.size);
    pass(scanner, line_end_size(scanner->rest));
    if (frame.has_trailer) {
        fail(&scanner->error, "text after a closing quote");
        return SCAN_BAD;
    }
    csv_split(&scanner->fields, frame.row, delimiter);
    return take_fields(scanner, frame.is_strict);
}

static enum scan_result next_indexed(struct scanner *scanner)
{
    const struct layout *layout = scanner->layout;
    const char *base = scanner->indexed, *start = scanner->rest.data;
    const uint16_t *marks = scanner->index->marks + scanner->mark;
    size_t width = scanner->index->rows[scanner->row] + 1 - scanner->mark;
    struct text row = text_between(start, base + marks[width - 1]);
    size_t ending =
        row.data[row.size] == '\n' ? 1 : line_end_size(text_after(scanner->rest, row.size));

    scanner->raw = row;
    scanner->line = scanner->point.line++;
    scanner->row += ending;
    scanner->mark += width + ending - 1;
    pass(scanner, row.size + ending);

    /* A row this short may be nothing but separators and empty quotes. */
    if (width != layout->dialect.columns.count || row.size < 3 * width) {
        csv_split_plain(&scanner->fields, row, layout->dialect.delimiter);
        return take_fields(scanner, true);
    }
    scanner->flags = RECORD_TIDY | RECORD_PLAIN;
    for (size_t i = 0; i < layout->field_count; i++) {
        int column = layout->column_of[i];

        scanner->values[i] = column < 0
                                 ? MISSING_VALUE
                                 : csv_plain_value(column ? base + marks[column - 1] + 1 : start,
                                                   base + marks[column]);
    }
    return SCAN_RECORD;
}

static bool refill_index(struct scanner *scanner)
{
    const struct layout *layout = scanner->layout;

    layout->options->indexer(scanner->index, scanner->rest, layout->dialect.delimiter);
    scanner->indexed = scanner->index->row_count ? scanner->rest.data : NULL;
    scanner->row = scanner->mark = 0;
    return scanner->indexed;
}

enum scan_result csv_next(struct scanner *scanner)
{
    if ((scanner->indexed && scanner->row < scanner->index->row_count) || refill_index(scanner))
        return next_indexed(scanner);
    return next_framed(scanner);
}
