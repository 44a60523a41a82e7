/* A list of names, such as a file's columns. It owns them; a zeroed list is empty. */
#ifndef TJOIN_BASE_NAMES_H
#define TJOIN_BASE_NAMES_H

#include "base/buffer.h"

struct names {
    struct text *at; /* each also ends in a NUL */
    size_t count;
    size_t capacity;
};

void names_add(struct names *names, struct text name);
void names_free(struct names *names);

/* Adds the parts of `list` between its commas. */
void names_add_list(struct names *names, const char *list);

enum { NAME_ABSENT = -1, NAME_AMBIGUOUS = -2 };

/* The index of the exact name, else of the only one that differs in case or outer spaces. */
int names_find(const struct names *names, struct text name);
bool names_contain(const struct names *names, struct text exact);

/* Whether one of them is the name, or the start of it as a path. */
bool names_lead_to(const struct names *names, struct text path);
bool names_equal(const struct names *a, const struct names *b);

/* The name that `wanted` could be a slip for, or NULL. */
const struct text *names_nearest(const struct names *names, struct text wanted);

/* Adds, for a message, the name nearest to `wanted` and the list: "did you mean 'x'? the `noun` are
 * 'x', 'y'". */
void names_describe(const struct names *names, struct text wanted, const char *noun,
                    struct buffer *message);

#endif
