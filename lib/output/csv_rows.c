/* Rows as CSV or TSV. Every cell is followed by a delimiter, and the last becomes the line end. */
#include "output/writer.h"
#include "value/numeral.h"

/* A spreadsheet runs what starts like this, unless it is a number. */
static bool is_like_formula(struct text text)
{
    static const char *const starts[] = {"=", "+", "-", "@", "＝", "＋", "－", "＠"};
    struct text trimmed = text_trim(text);
    struct numeral numeral;

    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts_with(trimmed, text_of(starts[i])))
            return !numeral_scan(text, false, &numeral) && !numeral_scan(text, true, &numeral);
    return text_starts_with(text, TEXT("\t")) || text_starts_with(text, TEXT("\r"));
}

/* Where the list separator is a semicolon, a spreadsheet starts a cell after each, quotes or not.
 */
__attribute__((noinline)) static struct text disarm(struct buffer *safe, struct text text)
{
    safe->size = 0;
    for (const char *end; text.size; text = text_between(end, text_end(text))) {
        const char *semicolon = memchr(text.data, ';', text.size);

        end = semicolon ? semicolon : text_end(text);
        if (is_like_formula(text_between(text.data, end)))
            buffer_add_char(safe, '\'');
        end += semicolon != NULL;
        buffer_add_text(safe, text_between(text.data, end));
    }
    return buffer_text(safe);
}

ALWAYS_INLINE void add_cell(struct writer *writer, struct text text)
{
    struct buffer *out = writer->out;
    char delimiter = writer->delimiter;

    if (UNLIKELY(writer->format == OUTPUT_EXCEL))
        text = disarm(&writer->scratch, text);
    csv_add_field(out, text, delimiter);
    buffer_add_char(out, delimiter);
}

static void refuse_extra(struct writer *writer, const struct record *record, size_t field)
{
    fail(writer->error,
         PLACE ": the field %s is not among the columns, which the input's first record gave; "
               "name the columns with --select, or use --output-format ndjson",
         PLACE_OF(writer->catalog, record), quote(view_name(&writer->view, field)).string);
}

/* Copies a plain row with another delimiter, unless one of its values would then need quotes. */
static bool add_translated(struct writer *writer, struct text row, char from)
{
    char *out = buffer_reserve(writer->out, row.size + 1);
    signed char to = (signed char)writer->delimiter;

    for (size_t at = 0; at < row.size; at += LANES) {
        lanes bytes = lanes_load(row.data + at);

        if (lanes_mask((bytes == to) | (bytes == '"')) & lanes_first(row.size - at))
            return false;
        bytes ^= (bytes == (signed char)from) & (signed char)(from ^ to);
        memcpy(out + at, &bytes, LANES);
    }
    out[row.size] = writer->delimiter;
    writer->out->size += row.size + 1;
    return true;
}

static void add_cells(struct writer *writer, struct column_group *group,
                      const struct record *record)
{
    if (record && group->is_aligned && record->flags & RECORD_PLAIN &&
        writer->format != OUTPUT_EXCEL &&
        add_translated(writer, record_raw(record), group->origin->dialect.delimiter))
        return;

    const struct value *cells = record ? writer_align(writer, group, record, refuse_extra) : NULL;
    for (size_t i = 0; i < group->names.count; i++)
        add_cell(writer, cells ? value_text(cells[i]) : TEXT(""));
}

ALWAYS_INLINE bool add_verbatim(struct writer *writer, const struct column_group *group,
                                const struct record *record)
{
    if (!record || record_origin(record) != group->verbatim || !(record->flags & RECORD_TIDY))
        return false;
    struct text raw = record_raw(record);
    char *out = buffer_reserve(writer->out, raw.size + 1);

    writer->out->size += raw.size + 1;
    out[raw.size] = writer->delimiter;
    memcpy(out, raw.data, raw.size);
    return true;
}

void csv_add_record(struct writer *writer, struct column_group *group, const struct record *record)
{
    if (record)
        writer_dialect(writer, group, record);
    if (!add_verbatim(writer, group, record))
        add_cells(writer, group, record);
}

ALWAYS_INLINE void end_line(struct buffer *out, size_t start)
{
    if (out->size == start + 1) { /* a blank line would not be read as a row */
        out->size--;
        buffer_add_text(out, TEXT("\"\"\n"));
    } else if (out->size > start) {
        out->data[out->size - 1] = '\n';
    }
}

static void add_row(struct writer *writer, const struct row *row)
{
    size_t start = writer->out->size;
    struct column_group *end = writer->groups + writer->shape->count;

    for (struct column_group *group = writer->groups; group < end; group++) {
        if (group->element.kind != ELEMENT_RECORD)
            add_cell(writer, value_text(writer_value(writer, &group->element, row)));
        else if (!add_verbatim(writer, group, row->parts[group->element.input]))
            csv_add_record(writer, group, row->parts[group->element.input]);
    }
    end_line(writer->out, start);
}

void csv_rows_start(struct writer *writer)
{
    if (writer->format == OUTPUT_EXCEL)
        buffer_add_text(writer->out, BYTE_ORDER_MARK);

    size_t start = writer->out->size;

    for (size_t i = 0; i < writer->names.count; i++)
        add_cell(writer, writer->names.at[i]);
    end_line(writer->out, start);
    writer->add_row = add_row;
}
