/* Spells what stores hold as the lines of JSON that answer a question. */
#ifndef TJOIN_LOOKUP_ROWS_H
#define TJOIN_LOOKUP_ROWS_H

#include "format/json.h"
#include "lookup/client.h"

/* Adds a string. Bytes that are not text are spelled as PostgreSQL does: \x and hex digits. */
void rows_add_bytes(struct buffer *out, struct text bytes);

/* Adds text that should be JSON, such as a number. If it is not, as NaN is not, it is a string. */
void rows_add_json(struct buffer *out, struct text text);

/* Start it zeroed. */
struct unpacker {
    struct buffer padded;
    struct json_members elements;
};

/* Answers with a document: an object, an array of them, or null. */
bool unpacker_answer(struct unpacker *unpacker, struct text document, struct question *question,
                     struct error *error);
void unpacker_free(struct unpacker *unpacker);

/* Puts the lines in byte order. */
void rows_sort(struct buffer *rows);

#endif
