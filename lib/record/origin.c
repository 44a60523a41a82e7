#include "record/origin.h"

#include <stdlib.h>

#include "base/memory.h"

void dialect_free(struct dialect *dialect)
{
    buffer_free(&dialect->header);
    names_free(&dialect->columns);
}

void dialect_copy(struct dialect *to, const struct dialect *from)
{
    dialect_free(to);
    to->syntax = from->syntax;
    to->delimiter = from->delimiter;
    memcpy(to->newline, from->newline, sizeof to->newline);
    buffer_add_text(&to->header, buffer_text(&from->header));
    for (size_t i = 0; i < from->columns.count; i++)
        names_add(&to->columns, from->columns.at[i]);
}

struct origin *catalog_add(struct catalog *catalog, const char *name, size_t input)
{
    struct origin *origin = xmalloc(sizeof *origin);

    *origin = (struct origin){xstrdup(name), (uint32_t)catalog->count, input, {.newline = "\n"}};
    RESERVE(catalog->origins, catalog->capacity, catalog->count + 1);
    return catalog->origins[catalog->count++] = origin;
}

void catalog_free(struct catalog *catalog)
{
    for (size_t i = 0; i < catalog->count; i++) {
        dialect_free(&catalog->origins[i]->dialect);
        free(catalog->origins[i]->name);
        free(catalog->origins[i]);
    }
    free(catalog->origins);
}

const struct dialect *catalog_model(const struct catalog *catalog, size_t input)
{
    const struct dialect *model = NULL;

    for (size_t i = 0; i < catalog->count; i++) {
        const struct dialect *dialect = &catalog->origins[i]->dialect;

        if (catalog->origins[i]->input != input)
            continue;
        if (dialect->columns.count)
            return dialect;
        if (!model || (dialect->syntax && !model->syntax))
            model = dialect;
    }
    return model;
}
