/* Rows as NDJSON: an object for each input, or flat with --select. Every member is written after a
 * comma, and the first comma becomes the opening brace. */
#include "output/writer.h"

static void add_name(struct buffer *out, struct text name)
{
    buffer_add_char(out, ',');
    json_add_string(out, name);
    buffer_add_char(out, ':');
}

static void close_object(struct buffer *out, size_t start)
{
    if (out->size == start)
        buffer_add_char(out, ',');
    out->data[start] = '{';
    buffer_add_char(out, '}');
}

static void add_extra(struct writer *writer, const struct record *record, size_t field)
{
    struct text name = view_name(&writer->view, field);
    struct buffer unique = {0};

    if (names_contain(&writer->names, name))
        buffer_printf(&unique, "%s.",
                      writer->catalog->input_names[catalog_origin(writer->catalog, record)->input]);
    buffer_add_text(&unique, name);
    add_name(writer->out, buffer_text(&unique));
    json_add_value(writer->out, view_value(&writer->view, field));
    buffer_free(&unique);
}

static void add_members(struct writer *writer, struct column_group *group,
                        const struct record *record)
{
    const struct value *cells = record ? writer_align(writer, group, record, add_extra) : NULL;
    bool is_csv = cells && group->origin->dialect.syntax == SYNTAX_CSV;

    for (size_t i = 0; i < group->names.count; i++) {
        if (cells && cells[i].type == VALUE_MISSING)
            continue;
        buffer_add_padded(writer->out, group->json_names.at[i]);
        if (is_csv || (cells && cells[i].type == VALUE_TEXT))
            json_add_padded_string(writer->out, value_text(cells[i]));
        else
            json_add_value(writer->out, cells ? cells[i] : NULL_VALUE);
    }
}

void json_add_record(struct writer *writer, struct column_group *group, const struct record *record)
{
    size_t start = writer->out->size;

    if (!record) {
        buffer_add_text(writer->out, TEXT("null"));
    } else if (writer_dialect(writer, group, record)->syntax == SYNTAX_JSON) {
        buffer_add_text(writer->out, record_body(record));
    } else {
        add_members(writer, group, record);
        close_object(writer->out, start);
    }
}

static void add_nested(struct writer *writer, struct column_group *group,
                       const struct record *record)
{
    buffer_add_text(writer->out, group->json_names.at[group->names.count]);
    json_add_record(writer, group, record);
}

static void add_packed_row(struct writer *writer, const struct record *packed)
{
    size_t start = writer->out->size;
    struct row row;

    row_unpack(packed, &row);
    for (size_t i = 0; i + 1 < writer->catalog->input_count; i++)
        if (writer->shape->scope.type.visible >> i & 1)
            add_nested(writer, &writer->members[i], row.parts[i]);
    close_object(writer->out, start);
}

static void add_group(struct writer *writer, const struct group *group, enum side side)
{
    struct column_group *member =
        &writer->members[side == LEFT ? 0 : writer->catalog->input_count - 1];

    buffer_add_text(writer->out, side == LEFT ? TEXT(",\"left\":[") : TEXT(",\"right\":["));
    for (size_t i = 0; i < group->counts[side]; i++) {
        if (i)
            buffer_add_char(writer->out, ',');
        if (group->records[side][i]->flags & RECORD_ROW)
            add_packed_row(writer, group->records[side][i]);
        else
            json_add_record(writer, member, group->records[side][i]);
    }
    buffer_add_char(writer->out, ']');
}

static void add_row(struct writer *writer, const struct row *row)
{
    size_t start = writer->out->size;
    struct column_group *end = writer->groups + writer->shape->count;

    for (struct column_group *group = writer->groups; group < end; group++) {
        if (group->element.kind != ELEMENT_RECORD) {
            buffer_add_text(writer->out, group->json_names.at[0]);
            json_add_value(writer->out, writer_value(writer, &group->element, row));
        } else if (writer->shape->is_selected) {
            add_members(writer, group, row->parts[group->element.input]);
        } else {
            add_nested(writer, group, row->parts[group->element.input]);
        }
    }
    if (writer->members) {
        add_group(writer, row->group, LEFT);
        add_group(writer, row->group, RIGHT);
    }
    close_object(writer->out, start);
    buffer_add_char(writer->out, '\n');
}

/* After the names of its columns comes that of its input. */
void json_name_columns(const struct writer *writer, struct column_group *group)
{
    struct text input = text_of(writer->catalog->input_names[group->element.input]);
    struct buffer name = {0};

    for (size_t i = 0; i <= group->names.count; i++) {
        name.size = 0;
        add_name(&name, i < group->names.count ? group->names.at[i] : input);
        names_add(&group->json_names, buffer_text(&name));
    }
    buffer_free(&name);
}

void json_rows_start(struct writer *writer)
{
    for (size_t i = 0; i < writer->shape->count; i++)
        json_name_columns(writer, &writer->groups[i]);
    writer->add_row = add_row;
    if (!shape_has_groups(writer->shape) || writer->shape->is_selected)
        return;
    names_free(&writer->names);
    writer->members = xcalloc(writer->catalog->input_count, sizeof *writer->members);
    for (size_t i = 0; i < writer->catalog->input_count; i++) {
        writer_settle(writer, &writer->members[i],
                      (struct element){.kind = ELEMENT_RECORD, .input = i});
        json_name_columns(writer, &writer->members[i]);
    }
}
