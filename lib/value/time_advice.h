/* Formats to suggest for a time that could not be read. */
#ifndef TJOIN_VALUE_TIME_ADVICE_H
#define TJOIN_VALUE_TIME_ADVICE_H

#include "base/buffer.h"

/* Adds the strptime formats that read `text`, as "'%d/%m/%Y' or '%m/%d/%Y'", and returns how many
 * there are. `text` is followed by PADDING readable bytes. */
size_t time_suggest_formats(struct text text, struct buffer *list);

#endif
