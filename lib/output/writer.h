/* A sink that turns rows into the bytes of one output file. Its columns are settled at the first
 * row, by when every input has shown its header or its first record. */
#ifndef TJOIN_OUTPUT_WRITER_H
#define TJOIN_OUTPUT_WRITER_H

#include "io/outfile.h"
#include "output/shape.h"

enum output_format {
    OUTPUT_AUTO,
    OUTPUT_CSV,
    OUTPUT_TSV,
    OUTPUT_NDJSON,
    OUTPUT_EXCEL,
    OUTPUT_AS_READ, /* one input's records */
    OUTPUT_REJECTS,
};

/* How one element of the shape is written. */
struct column_group {
    struct element element;
    const struct dialect *model; /* of a record's input */
    struct names names;          /* unique within the row */
    struct names json_names;     /* the same, each as `,"name":` */

    struct buffer likenesses; /* by origin, to the model, as far as they are known */

    /* Of the origin whose record was written last. */
    const struct origin *origin;
    uint32_t origin_id;
    bool is_aligned;   /* it is CSV with the model's columns */
    uint32_t verbatim; /* its id if its tidy rows can be written as they are, else MAX_ORIGINS */
};

struct writer {
    struct sink sink;
    enum output_format format;
    char delimiter;
    struct shape *shape;
    const struct catalog *catalog;
    struct outfile *file;
    struct buffer *out;
    struct error *error;

    void (*add_row)(struct writer *writer, const struct row *row); /* NULL until it has started */
    struct column_group *groups;
    struct names names;           /* of all the groups */
    struct column_group *members; /* by input, for the arrays of a group */
    struct buffer scratch;
    struct view view;
    struct value *cells;
    size_t cell_capacity;
};

/* The shape is NULL for OUTPUT_REJECTS, and one whole record for OUTPUT_AS_READ. */
struct writer *writer_new(enum output_format format, struct shape *shape,
                          struct intake_context *context, struct outfile *file,
                          struct error *error);
void writer_free(struct writer *writer);

/* Writes the header, unless a row has done so. */
void writer_start(struct writer *writer);

/* The rest is for the layouts. */

void csv_rows_start(struct writer *writer);
void csv_add_record(struct writer *writer, struct column_group *group, const struct record *record);
void json_rows_start(struct writer *writer);
void json_add_record(struct writer *writer, struct column_group *group,
                     const struct record *record);
void json_name_columns(const struct writer *writer, struct column_group *group);
void as_read_start(struct writer *writer);
void rejects_start(struct writer *writer);

void writer_settle(struct writer *writer, struct column_group *group, struct element element);
void writer_switch_origin(const struct writer *writer, struct column_group *group,
                          const struct record *record);

static inline const struct dialect *
writer_dialect(const struct writer *writer, struct column_group *group, const struct record *record)
{
    if (!group->origin || group->origin_id != record_origin(record))
        writer_switch_origin(writer, group, record);
    return &group->origin->dialect;
}

/* Opens the view on the record, and returns its values in the order of the model's columns. Calls
 * `extra` for each field that is not among them. */
const struct value *
writer_align(struct writer *writer, struct column_group *group, const struct record *record,
             void (*extra)(struct writer *, const struct record *, size_t field));

struct value writer_value(struct writer *writer, const struct element *element,
                          const struct row *row);

#endif
