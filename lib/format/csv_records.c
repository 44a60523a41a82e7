/* CSV rows as records: from the index while it has them, else framed one by one. */
#include "base/memory.h"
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

/* Where the index has got to. */
struct cursor {
    size_t row;
    size_t mark;
    const char *start;
};

/* Returns the row at the cursor and its number of fields, and moves on to the next. */
ALWAYS_INLINE struct text step(const struct scanner *scanner, struct cursor *cursor, size_t *width)
{
    size_t last = scanner->index->rows[cursor->row];
    struct text row = text_between(cursor->start, scanner->indexed + scanner->index->marks[last]);
    size_t ending = *text_end(row) == '\n'
                        ? 1
                        : line_end_size(text_between(text_end(row), text_end(scanner->rest)));

    *width = last + 1 - cursor->mark;
    *cursor = (struct cursor){cursor->row + ending, last + ending, text_end(row) + ending};
    return row;
}

static void start_run(struct scanner *scanner, size_t count, struct cursor after)
{
    scanner->row = after.row;
    scanner->mark = after.mark;
    scanner_start_run(scanner, count, RECORD_TIDY | RECORD_PLAIN, after.start);
}

/* Of nothing but separators and empty quotes. */
ALWAYS_INLINE bool may_be_blank(struct text row, size_t width, char delimiter)
{
    return row.size < 3 * width && (!row.size || *row.data == delimiter || *row.data == '"');
}

/* Lists the ordinary rows that come next, and the first mark of each. */
static size_t take_run(struct scanner *scanner, uint16_t *firsts)
{
    const struct dialect *dialect = &scanner->layout->dialect;
    size_t count = 0, columns = dialect->columns.count, row_count = scanner->index->row_count;
    struct cursor cursor = {scanner->row, scanner->mark, scanner->rest.data};
    const char *end = scanner_run_limit(scanner);

    for (; count < LONGEST_RUN && cursor.row < row_count; count++) {
        struct cursor after = cursor;
        size_t width;
        struct text row = step(scanner, &after, &width);

        if (width != columns || may_be_blank(row, width, dialect->delimiter) ||
            (after.start > end && count))
            break;
        scanner->run.raws[count] = row;
        firsts[count] = (uint16_t)cursor.mark;
        cursor = after;
    }
    if (count)
        start_run(scanner, count, cursor);
    return count;
}

static void take_column(struct scanner *scanner, size_t field, const uint16_t *firsts, size_t count)
{
    int column = scanner->layout->column_of[field];
    const char *base = scanner->indexed;
    const uint16_t *marks = scanner->index->marks;
    size_t stride = scanner->field_count;
    struct value *value = scanner->table + field;

    for (size_t i = 0; column < 0 && i < count; i++, value += stride)
        *value = MISSING_VALUE;
    for (size_t i = 0; column == 0 && i < count; i++, value += stride)
        *value = csv_plain_value(scanner->run.raws[i].data, base + marks[firsts[i]]);
    for (size_t i = 0; column > 0 && i < count; i++, value += stride) {
        const uint16_t *end = marks + column + firsts[i];

        *value = csv_plain_value(base + end[-1] + 1, base + *end);
    }
}

static void unescape_run(struct scanner *scanner)
{
    struct buffer *decoded = &scanner->fields.decoded;
    size_t count = scanner->run.count * scanner->field_count, size = 0;

    for (size_t i = 0; i < count; i++)
        size += scanner->table[i].size;
    decoded->size = 0;
    buffer_reserve(decoded, size + 1); /* so that it never moves */
    for (size_t i = 0; i < count; i++)
        scanner->table[i] = csv_unescape(scanner->table[i], decoded);
}

static enum scan_result next_indexed(struct scanner *scanner)
{
    uint16_t firsts[LONGEST_RUN];
    size_t count = take_run(scanner, firsts);

    if (count) {
        for (size_t field = 0; field < scanner->field_count; field++)
            take_column(scanner, field, firsts, count);
        if (scanner->index->may_have_escapes)
            unescape_run(scanner);
        return SCAN_RECORD;
    }

    struct cursor cursor = {scanner->row, scanner->mark, scanner->rest.data};
    size_t width;

    scanner->run.raws[0] = step(scanner, &cursor, &width);
    start_run(scanner, 1, cursor);
    csv_split_plain(&scanner->fields, scanner->raw, scanner->layout->dialect.delimiter);
    return take_fields(scanner, true);
}

static bool refill_index(struct scanner *scanner)
{
    const struct layout *layout = scanner->layout;

    layout->options->indexer(scanner->index, scanner->rest, layout->dialect.delimiter);
    scanner->indexed = scanner->index->row_count ? scanner->rest.data : NULL;
    scanner->row = scanner->mark = 0;
    return scanner->index->row_count > 0;
}

enum scan_result csv_next(struct scanner *scanner)
{
    if ((scanner->indexed && scanner->row < scanner->index->row_count) || refill_index(scanner))
        return next_indexed(scanner);
    return next_framed(scanner);
}
