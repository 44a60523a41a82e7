/* In NDJSON, a line mostly differs from the one before only in its values. A mould is a line that
 * has been scanned in full, with those cut out: a line that fits it is valid, and its members are
 * known by their places. A zeroed mould fits nothing. */
#ifndef TJOIN_FORMAT_JSON_MOULD_H
#define TJOIN_FORMAT_JSON_MOULD_H

#include "format/json.h"

enum { MOULD_MEMBERS = 64, MOULD_WALL = 32 };

/* What stands before, between or after the values. */
struct wall {
    char bytes[MOULD_WALL];
    uint32_t mask; /* a bit for each of them */
    uint32_t size;
};

struct json_mould {
    size_t count; /* of members */
    struct wall walls[MOULD_MEMBERS + 1];
};

/* `line` is an object and its line end, and `members` are what was scanned in it. Returns false,
 * and leaves a mould that fits nothing, if there are too many or a name is too long. */
bool mould_cast(struct json_mould *mould, struct text line, const struct json_members *members);

/* If the first line of `lines`, which ends with a line end, fits, gives the values of its members
 * and returns its size with the line end. Returns 0 otherwise. */
size_t mould_fit(const struct json_mould *mould, struct text lines, struct json_span *values);

#endif
