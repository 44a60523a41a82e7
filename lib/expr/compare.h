/* How two values compare. The first rule that fits decides:
 *
 *   - against a literal or computed number, the other must be a number;
 *   - against a literal or computed truth, the other must be true or false;
 *   - two fields that are both written as numbers, and not like ids, compare as numbers; it is an
 *     error if just one is, and the other would be with the other decimal mark;
 *   - all else compares as text, byte by byte. */
#ifndef TJOIN_EXPR_COMPARE_H
#define TJOIN_EXPR_COMPARE_H

#include "base/buffer.h"
#include "expr/datum.h"

/* Bits, so that an operator is the set of orders for which it is true. */
enum order { ORDER_FAILED = 0, ORDER_LESS = 1, ORDER_EQUAL = 2, ORDER_GREATER = 4 };

/* Neither is null. */
enum order datum_compare(struct datum *a, struct datum *b, struct error *error);

/* Adds bytes that are the same for any two values that can compare equal. */
void datum_add_digest(const struct datum *datum, struct buffer *digest);

#endif
