/* The value of one field: always the text that was read, never a converted number. */
#ifndef TJOIN_VALUE_VALUE_H
#define TJOIN_VALUE_VALUE_H

#include <stdint.h>

#include "base/text.h"

enum value_type {
    VALUE_MISSING, /* the record has no such field */
    VALUE_NULL,    /* JSON null, or an empty CSV field */
    VALUE_TEXT,    /* a CSV field or a JSON string, unquoted */
    VALUE_NUMBER,  /* a JSON number, as spelled */
    VALUE_BOOLEAN, /* `true` or `false` */
    VALUE_JSON,    /* an object or an array, as JSON text */
};

struct value {
    const char *data; /* never NULL */
    uint32_t size;    /* 0 if missing or null */
    enum value_type type;
};

#define MISSING_VALUE ((struct value){"", 0, VALUE_MISSING})
#define NULL_VALUE ((struct value){"", 0, VALUE_NULL})

static inline struct value value_of(enum value_type type, struct text text)
{
    return (struct value){text.data, (uint32_t)text.size, type};
}

static inline struct text value_text(struct value value)
{
    return (struct text){value.data, value.size};
}

static inline bool value_is_null(struct value value)
{
    return value.type <= VALUE_NULL;
}

#endif
