/* What the zone name in a time stands for. */
#ifndef TJOIN_VALUE_ZONE_NAMES_H
#define TJOIN_VALUE_ZONE_NAMES_H

#include "value/zone.h"

/* The setting that goes by `name` in the zone of `era`, at `local` or within a year of it. NULL if
 * there is none. */
const struct zone_setting *zone_setting_named(const struct zone *zone, const struct era *era,
                                              int64_t local, struct text name);

/* The offset of an abbreviation that means the same everywhere. With `in_mail` it may also be one
 * that RFC 2822 defines. */
bool zone_abbreviation_offset(struct text name, bool in_mail, int32_t *offset);

/* Zones that are loaded when first asked for, and kept. Any thread may ask. */
struct atlas;

struct atlas *atlas_new(void);
void atlas_free(struct atlas *atlas);

/* NULL if zone_load fails. */
const struct zone *atlas_find(struct atlas *atlas, struct text name);

#endif
