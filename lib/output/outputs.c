#include "output/outputs.h"

#include <stdlib.h>

#include "io/compress.h"

static const struct {
    const char *extension;
    enum output_format format;
} extensions[] = {
    {".csv", OUTPUT_CSV},      {".tsv", OUTPUT_TSV},     {".ndjson", OUTPUT_NDJSON},
    {".jsonl", OUTPUT_NDJSON}, {".json", OUTPUT_NDJSON},
};

enum output_format output_format_of(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (path_has_extension(path, extensions[i].extension))
            return extensions[i].format;
    return OUTPUT_AUTO;
}

const char *output_extension(enum output_format format)
{
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (extensions[i].format == format)
            return extensions[i].extension;
    return ".csv";
}

void outputs_free(struct outputs *outputs)
{
    for (size_t i = 0; i < outputs->count; i++) {
        if (outputs->at[i].writer)
            writer_free(outputs->at[i].writer);
        outfile_free(outputs->at[i].file);
    }
    free(outputs->at);
}

struct outfile *outputs_add_file(struct outputs *outputs, const char *path)
{
    struct outfile *file = outfile_new(path, outputs->context->pool, outputs->error);

    for (size_t i = 0; i < outputs->count; i++)
        if (outfile_collides(file, outputs->at[i].file))
            fail(outputs->error, "%s: two outputs would go to this same file; give each its own",
                 outfile_path(file));
    RESERVE(outputs->at, outputs->capacity, outputs->count + 1);
    outputs->at[outputs->count++] = (struct output){file, NULL};
    return file;
}

struct sink *outputs_add(struct outputs *outputs, const char *path, enum output_format format,
                         struct shape *shape)
{
    struct outfile *file = outputs_add_file(outputs, path);
    struct writer *writer = writer_new(format, shape, outputs->context, file, outputs->error);

    outputs->at[outputs->count - 1].writer = writer;
    return &writer->sink;
}

bool outputs_spare(const struct outputs *outputs, const struct infile *input)
{
    for (size_t i = 0; i < outputs->count; i++)
        if (outfile_overwrites(outputs->at[i].file, &input->status))
            return fail(outputs->error, "%s: this output is also the input %s; choose another file",
                        outfile_path(outputs->at[i].file), input->path);
    return true;
}

bool outputs_open(struct outputs *outputs, bool in_place)
{
    /* A file written in one piece is whole or absent even in a live run. */
    for (size_t i = 0; i < outputs->count && !failed(outputs->error); i++)
        outfile_open(outputs->at[i].file, in_place && outputs->at[i].writer);
    return !failed(outputs->error);
}

void outputs_flush(struct outputs *outputs)
{
    for (size_t i = 0; i < outputs->count; i++)
        outfile_flush(outputs->at[i].file);
}

bool outputs_commit(struct outputs *outputs)
{
    static bool (*const steps[])(struct outfile *) = {outfile_finish, outfile_prepare,
                                                      outfile_commit};

    for (size_t i = 0; i < outputs->count; i++)
        if (outputs->at[i].writer)
            writer_start(outputs->at[i].writer);
    for (size_t step = 0; step < COUNT_OF(steps); step++)
        for (size_t i = 0; i < outputs->count; i++)
            if (!steps[step](outputs->at[i].file))
                return false;
    return true;
}

const char *outputs_first_filled(const struct outputs *outputs, const struct outfile *except)
{
    struct stat status;

    for (size_t i = 0; i < outputs->count; i++) {
        const struct outfile *file = outputs->at[i].file;

        if (file != except && outputs->at[i].writer && outfile_target(file) &&
            stat(outfile_target(file), &status) == 0 && status.st_size)
            return outfile_path(file);
    }
    return NULL;
}
