/* All the files that a run writes. None is touched until all are known not to clash, and none takes
 * its name until all are whole. */
#ifndef TJOIN_OUTPUT_OUTPUTS_H
#define TJOIN_OUTPUT_OUTPUTS_H

#include "output/writer.h"

struct output {
    struct outfile *file;
    struct writer *writer; /* NULL for a file that is written in one piece */
};

/* Start it zeroed but for the first two members. */
struct outputs {
    struct intake_context *context;
    struct error *error;
    struct output *at;
    size_t count;
    size_t capacity;
};

/* The pool has been stopped. */
void outputs_free(struct outputs *outputs);

struct outfile *outputs_add_file(struct outputs *outputs, const char *path);
struct sink *outputs_add(struct outputs *outputs, const char *path, enum output_format format,
                         struct shape *shape);

/* Fails if an output is this input. */
bool outputs_spare(const struct outputs *outputs, const struct infile *input);
bool outputs_open(struct outputs *outputs, bool in_place);
void outputs_flush(struct outputs *outputs);

/* Files take their names in the order they were added. */
bool outputs_commit(struct outputs *outputs);

/* The format that a file's name asks for, or OUTPUT_AUTO. */
enum output_format output_format_of(const char *path);
const char *output_extension(enum output_format format);

/* The path of an output, other than `except`, that would replace a file with something in it. */
const char *outputs_first_filled(const struct outputs *outputs, const struct outfile *except);

#endif
