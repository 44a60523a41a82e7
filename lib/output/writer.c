#include "output/writer.h"

#include <stdlib.h>

static void write_row(struct sink *sink, const struct row *row)
{
    struct writer *writer = (struct writer *)sink;

    if (!writer->add_row)
        writer_start(writer);
    size_t before = writer->out->size;
    writer->add_row(writer, row);
    if (failed(writer->error))
        writer->out->size = before;
    else if (writer->out->size >= OUTFILE_BUFFER)
        outfile_send(writer->file);
}

struct writer *writer_new(enum output_format format, struct shape *shape,
                          struct intake_context *context, struct outfile *file, struct error *error)
{
    struct writer *writer = xmalloc(sizeof *writer);

    *writer = (struct writer){.sink.write = write_row,
                              .format = format,
                              .delimiter = format == OUTPUT_TSV ? '\t' : ',',
                              .shape = shape,
                              .catalog = &context->catalog,
                              .file = file,
                              .out = outfile_buffer(file),
                              .error = error};
    view_init(&writer->view, context->budget);
    return writer;
}

static void free_groups(struct column_group *groups, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        names_free(&groups[i].names);
        names_free(&groups[i].json_names);
        buffer_free(&groups[i].likenesses);
    }
    free(groups);
}

void writer_free(struct writer *writer)
{
    if (writer->groups)
        free_groups(writer->groups, writer->shape->count);
    if (writer->members)
        free_groups(writer->members, writer->catalog->input_count);
    free(writer->cells);
    names_free(&writer->names);
    buffer_free(&writer->scratch);
    view_free(&writer->view);
    free(writer);
}

/* A name that is taken gets its input's before it, as often as need be. */
static void add_column(struct writer *writer, struct column_group *group, struct text name)
{
    struct buffer unique = {0};

    buffer_add_text(&unique, name);
    for (int prefixes = 1; names_contain(&writer->names, buffer_text(&unique)); prefixes++) {
        unique.size = 0;
        for (int i = 0; i < prefixes; i++)
            buffer_printf(&unique, "%s.", writer->catalog->input_names[group->element.input]);
        buffer_add_text(&unique, name);
    }
    names_add(&writer->names, buffer_text(&unique));
    names_add(&group->names, buffer_text(&unique));
    buffer_free(&unique);
}

void writer_settle(struct writer *writer, struct column_group *group, struct element element)
{
    group->element = element;
    group->verbatim = MAX_ORIGINS;
    if (element.kind != ELEMENT_RECORD) {
        add_column(writer, group, text_of(element.name));
        return;
    }
    group->model =
        writer->shape->model ? writer->shape->model : catalog_model(writer->catalog, element.input);
    for (size_t i = 0; i < group->model->columns.count; i++)
        add_column(writer, group, group->model->columns.at[i]);
    if (writer->format == OUTPUT_NDJSON && !writer->shape->is_selected)
        names_free(&writer->names); /* each record is an object of its own */
}

void writer_start(struct writer *writer)
{
    static void (*const starts[])(struct writer *) = {
        [OUTPUT_CSV] = csv_rows_start,     [OUTPUT_TSV] = csv_rows_start,
        [OUTPUT_NDJSON] = json_rows_start, [OUTPUT_AS_READ] = as_read_start,
        [OUTPUT_REJECTS] = rejects_start,  [OUTPUT_EXCEL] = csv_rows_start,
    };

    if (writer->add_row)
        return;
    if (writer->shape)
        writer->groups = xcalloc(writer->shape->count, sizeof *writer->groups);
    for (size_t i = 0; writer->shape && i < writer->shape->count; i++)
        writer_settle(writer, &writer->groups[i], writer->shape->elements[i]);
    starts[writer->format](writer);
}

enum likeness { NOT_KNOWN, UNLIKE, ALIGNED, VERBATIM };

static enum likeness likeness_of(const struct writer *writer, const struct column_group *group)
{
    const struct dialect *dialect = &group->origin->dialect;

    if (dialect->syntax != SYNTAX_CSV || group->names.count != group->model->columns.count ||
        !names_equal(&dialect->columns, &group->model->columns))
        return UNLIKE;
    return dialect->delimiter == writer->delimiter && writer->format != OUTPUT_EXCEL ? VERBATIM
                                                                                     : ALIGNED;
}

void writer_switch_origin(const struct writer *writer, struct column_group *group,
                          const struct record *record)
{
    uint32_t id = group->origin_id = record_origin(record);

    group->origin = catalog_origin(writer->catalog, record);
    while (group->likenesses.size <= id)
        buffer_add_char(&group->likenesses, NOT_KNOWN);

    char *likeness = &group->likenesses.data[id];
    if (*likeness == NOT_KNOWN)
        *likeness = (char)likeness_of(writer, group);
    group->is_aligned = *likeness >= ALIGNED;
    group->verbatim = *likeness == VERBATIM ? id : MAX_ORIGINS;
}

static int column_for(struct view *view, const struct column_group *group, size_t field)
{
    const struct names *columns = &group->model->columns;
    struct text name = view_name(view, field);
    int column = (int)field;

    /* JSON members that differ in case are different members; CSV headers are one column. */
    if (field >= columns->count || !text_equal(columns->at[field], name))
        column = view->dialect->syntax == SYNTAX_CSV || names_contain(columns, name)
                     ? names_find(columns, name)
                     : NAME_ABSENT;
    return column < (int)group->names.count ? column : NAME_ABSENT;
}

const struct value *
writer_align(struct writer *writer, struct column_group *group, const struct record *record,
             void (*extra)(struct writer *, const struct record *, size_t field))
{
    struct view *view = &writer->view;

    view_open(view, writer_dialect(writer, group, record), record);
    if (group->is_aligned)
        return view->fields.at;
    RESERVE(writer->cells, writer->cell_capacity, group->names.count + 1);

    size_t in_place =
        view_take_in_order(view, &group->model->columns, group->names.count, writer->cells);
    for (size_t i = in_place; i < group->names.count; i++)
        writer->cells[i] = MISSING_VALUE;
    for (size_t field = in_place; field < view->count; field++) {
        int column = column_for(view, group, field);

        if (column >= 0)
            writer->cells[column] = view_value(view, field);
        else
            extra(writer, record, field);
    }
    return writer->cells;
}

struct value writer_value(struct writer *writer, const struct element *element,
                          const struct row *row)
{
    struct scope *scope = &writer->shape->scope;
    size_t input = MAX_INPUTS;

    if (element->kind == ELEMENT_EXPRESSION) {
        struct value value = scope_value(scope, element->expr, "--select", row);

        return value_is_null(value) ? NULL_VALUE : value;
    }
    struct value value = scope_field(scope, element->reference, row, &input);

    /* A CSV field is written as it was read, even if it means null. */
    if (value.type == VALUE_NULL && input < MAX_INPUTS &&
        (value.size ||
         catalog_origin(writer->catalog, row->parts[input])->dialect.syntax == SYNTAX_CSV) &&
        !scope->type.intakes[input]
             .input.fields[scope->references[element->reference].fields[input]]
             .is_computed)
        value.type = VALUE_TEXT;
    return value;
}
