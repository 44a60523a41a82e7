/* The outputs that keep a record's own bytes: one input's records as they were read, and rejects.
 */
#include "output/writer.h"

/* Files of one input may differ in separator, column order or syntax; the output must not. */
static void add_as_read(struct writer *writer, const struct row *row)
{
    struct column_group *group = writer->groups;
    const struct record *record = row->parts[group->element.input];
    const struct dialect *dialect = writer_dialect(writer, group, record), *model = group->model;

    if (dialect->syntax == model->syntax &&
        (model->syntax == SYNTAX_JSON ||
         (group->is_aligned && dialect->delimiter == model->delimiter))) {
        buffer_add_text(writer->out, record_raw(record));
    } else if (model->syntax == SYNTAX_JSON) {
        json_add_record(writer, group, record);
    } else {
        csv_add_record(writer, group, record);
        writer->out->size--;
    }
    buffer_add_text(writer->out, text_of(model->newline));
}

void as_read_start(struct writer *writer)
{
    const struct dialect *model = writer->groups->model;

    if (model->header.size) {
        buffer_add_text(writer->out, buffer_text(&model->header));
        buffer_add_text(writer->out, text_of(model->newline));
    }
    json_name_columns(writer, writer->groups);
    writer->delimiter = model->delimiter;
    writer->add_row = add_as_read;
}

static void add_reject(struct writer *writer, const struct row *row)
{
    const struct record *record = row_first(row);
    const struct origin *origin = catalog_origin(writer->catalog, record);
    struct buffer *out = writer->out;
    struct text raw = record_raw(record);

    buffer_add_text(out, TEXT("{\"input\":"));
    json_add_string(out, text_of(writer->catalog->input_names[origin->input]));
    buffer_add_text(out, TEXT(",\"file\":"));
    json_add_string(out, text_of(origin->name));
    buffer_printf(out, ",\"line\":%" PRIu64 ",\"error\":", record_line(record));
    json_add_string(out, record_key(record));
    buffer_add_text(out, TEXT(",\"raw\":"));
    json_add_string(out, raw);
    if (text_valid_prefix(raw) < raw.size) { /* a JSON string can't hold these bytes */
        buffer_add_text(out, TEXT(",\"raw_hex\":\""));
        for (size_t i = 0; i < raw.size; i++)
            buffer_printf(out, "%02x", (unsigned char)raw.data[i]);
        buffer_add_char(out, '"');
    }
    buffer_add_text(out, TEXT("}\n"));
}

void rejects_start(struct writer *writer)
{
    writer->add_row = add_reject;
}
