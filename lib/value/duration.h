/* Durations as options spell them: 500ms, 1h30m, 1.5d, 0, inf, with an optional sign. */
#ifndef TJOIN_VALUE_DURATION_H
#define TJOIN_VALUE_DURATION_H

#include "base/error.h"
#include "base/text.h"
#include "value/instant.h"

bool duration_parse(struct text text, int64_t *duration, struct error *error);

/* The exact spelling, which duration_parse reads back: 1m30s, 4s999ms. */
struct duration_string {
    char string[48];
};
struct duration_string duration_spell(int64_t duration);

#endif
