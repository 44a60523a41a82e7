/* Between timestamp.c and the readers, one for each family of spellings. A reader tells what a
 * text says; timestamp.c applies the zone and the limits, and words the errors. Each text is
 * followed by PADDING readable bytes. */
#ifndef TJOIN_VALUE_TIME_READER_H
#define TJOIN_VALUE_TIME_READER_H

#include "value/timestamp.h"

enum time_verdict {
    TIME_READ,
    TIME_UNKNOWN, /* not of this reader's family */
    TIME_NO_SUCH_DATE,
    TIME_NO_SUCH_CLOCK,
    TIME_WRONG_WEEKDAY,
    TIME_NO_SUCH_ZONE,
    TIME_OUT_OF_RANGE
};

/* A date and a time of day. */
struct civil_time {
    int64_t seconds; /* from 1970-01-01T00:00:00 on the same clock */
    int32_t nanoseconds;
    int32_t offset; /* seconds east of UTC, if `zoned` */
    bool zoned;
};

/* ISO 8601 and RFC 3339. */
enum time_verdict time_read_iso(struct time_cache *cache, struct text text,
                                struct civil_time *civil);

/* The whole of `text` as Z, UTC, GMT, +08, +0800 or +08:00, or as UTC or GMT with an offset. */
bool time_read_offset(struct text text, int32_t *offset);

/* The unit of an epoch number, as the decimal places from it down to a nanosecond. */
enum epoch_unit { EPOCH_BY_LENGTH = -1, EPOCH_NS = 0, EPOCH_US = 3, EPOCH_MS = 6, EPOCH_S = 9 };

/* Sets the time and the flags. */
enum time_verdict time_read_epoch(enum epoch_unit unit, struct text text, struct timestamp *parsed);

#endif
