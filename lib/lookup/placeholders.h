/* PostgreSQL numbers its parameters. */
#ifndef TJOIN_LOOKUP_PLACEHOLDERS_H
#define TJOIN_LOOKUP_PLACEHOLDERS_H

#include "base/buffer.h"

/* Adds the query with $1, $2... for each ? outside quotes and comments, and ? for each ??. */
void placeholders_number(const char *query, struct buffer *out);

#endif
