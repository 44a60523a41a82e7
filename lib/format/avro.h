/* Avro's JSON encoding puts the value of a union in an object that names its type: {"string":"x"}
 * or {"shop.Order":{...}}. */
#ifndef TJOIN_FORMAT_AVRO_H
#define TJOIN_FORMAT_AVRO_H

#include "format/json.h"

/* If a scanned value is such an object, replaces it with what is inside and returns true. */
bool avro_unwrap(struct json_span *span);

#endif
