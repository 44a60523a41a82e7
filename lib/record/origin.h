/* Where records come from. An input is what the user names as LEFT or RIGHT; an origin is one of
 * its files, and knows how to take that file's raw text apart. */
#ifndef TJOIN_RECORD_ORIGIN_H
#define TJOIN_RECORD_ORIGIN_H

#include <inttypes.h>

#include "base/names.h"
#include "record/record.h"

enum syntax { SYNTAX_UNKNOWN, SYNTAX_CSV, SYNTAX_JSON };

struct dialect {
    enum syntax syntax;
    char delimiter;
    char newline[3];
    struct buffer header; /* as it was read; empty if there is none */
    struct names columns; /* for JSON, those of the first record */
    bool is_table;        /* JSON with just those columns, as a SQL store gives */
};

void dialect_free(struct dialect *dialect);
void dialect_copy(struct dialect *to, const struct dialect *from);

struct origin {
    char *name;
    uint32_t id;
    size_t input;
    struct dialect dialect; /* the main thread's copy, filled in before its first record is seen */
};

/* The most inputs in one run. */
enum { MAX_INPUTS = 16 };

struct catalog {
    struct origin **origins; /* by id */
    size_t count;
    size_t capacity;
    const char *input_names[MAX_INPUTS];
    size_t input_count;
};

struct origin *catalog_add(struct catalog *catalog, const char *name, size_t input);
void catalog_free(struct catalog *catalog);

/* The dialect that stands for an input in outputs: that of its first file with columns, else of its
 * first with a known syntax, else of its first. */
const struct dialect *catalog_model(const struct catalog *catalog, size_t input);

static inline const struct origin *catalog_origin(const struct catalog *catalog,
                                                  const struct record *record)
{
    return catalog->origins[record_origin(record)];
}

/* For messages: fail(error, PLACE ": cause", PLACE_OF(catalog, record)). */
#define PLACE "%s:%" PRIu64
#define PLACE_OF(catalog, record) catalog_origin(catalog, record)->name, record_line(record)

#endif
