/* How Jansson is held against the JSON scanner. */
#ifndef TJOIN_TESTS_JSON_PEER_H
#define TJOIN_TESTS_JSON_PEER_H

#include <jansson.h>
#include <stdbool.h>
#include <string.h>

enum { DECODE = JSON_DECODE_INT_AS_REAL | JSON_DECODE_ANY | JSON_ALLOW_NUL };

/* Jansson also refuses bytes that are not UTF-8, huge numbers, NUL in names and lone surrogates. */
static inline bool is_beyond_syntax(const json_error_t *error)
{
    enum json_error_code code = json_error_code(error);

    return code == json_error_invalid_utf8 || code == json_error_numeric_overflow ||
           code == json_error_null_byte_in_key || strstr(error->text, "invalid Unicode");
}

#endif
