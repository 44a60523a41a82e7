/* Text as Unicode characters. A byte that is not valid UTF-8 counts as one, and is left as it is.
 */
#ifndef TJOIN_EXPR_CHARACTERS_H
#define TJOIN_EXPR_CHARACTERS_H

#include <stdint.h>

#include "base/buffer.h"

enum { INVALID_CHARACTER = -1 };

/* Removes the first character of a text that is not empty, and returns its code. */
int32_t characters_take(struct text *text);

size_t characters_count(struct text text);

/* What follows the first `count` characters. */
struct text characters_after(struct text text, int64_t count);

void characters_add_in_case(struct buffer *out, struct text text, bool upper);

/* SQL's LIKE, in time no worse than the product of the sizes. `escape` is a character or empty. */
bool characters_like(struct text text, struct text pattern, struct text escape);

#endif
