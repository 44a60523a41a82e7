/* Finds fields by name in a scanned JSON object. `a.b.0` is a path; a member's own name may hold
 * dots, and a path goes on into a string that holds JSON. At each step an exact name wins, the last
 * if it is repeated; then one that differs only in case or outer spaces, if there is just one. */
#ifndef TJOIN_FORMAT_JSON_PATH_H
#define TJOIN_FORMAT_JSON_PATH_H

#include "base/arena.h"
#include "format/json.h"

/* Start it zeroed but for the budget of `strings`. */
struct json_finder {
    struct json_members top; /* the caller scans the object into this */
    struct json_level **levels;
    size_t level_count;
    size_t level_capacity;
    struct arena strings;
};

/* Forgets the last object, and the values found in it. */
void json_finder_reset(struct json_finder *finder);
void json_finder_free(struct json_finder *finder);

/* The place among the object's own members of the one with exactly this name, or -1. */
int json_place(struct json_finder *finder, struct text name);

struct value json_find(struct json_finder *finder, struct text path);

struct text json_finder_unescape(struct json_finder *finder, struct text string);

/* A span as a value, unescaped if need be. */
static inline struct value json_decode(struct json_finder *finder, struct json_span span)
{
    struct text text = {span.data, span.size};

    if (span.type == VALUE_NULL)
        return NULL_VALUE;
    return value_of(span.type, span.escaped ? json_finder_unescape(finder, text) : text);
}

#endif
