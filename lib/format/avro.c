#include "format/avro.h"

#include "base/memory.h"

/* There is no schema to ask, so the value must also be of the type that is named. kcat leaves the
 * namespace off the name of a record, which for a row of Debezium's is Value. */
static const struct {
    const char *name;
    enum value_type type;
} branches[] = {
    {"string", VALUE_TEXT},     {"bytes", VALUE_TEXT},   {"int", VALUE_NUMBER},
    {"long", VALUE_NUMBER},     {"float", VALUE_NUMBER}, {"double", VALUE_NUMBER},
    {"boolean", VALUE_BOOLEAN}, {"array", VALUE_JSON},   {"map", VALUE_JSON},
    {"Value", VALUE_JSON},
};

/* Returns VALUE_MISSING for a name that is not in the table. */
static enum value_type type_of_branch(struct text name)
{
    for (size_t i = 0; i < COUNT_OF(branches); i++)
        if (text_equal(name, text_of(branches[i].name)))
            return branches[i].type;
    return VALUE_MISSING;
}

static bool is_full_name(struct text name)
{
    const char *dot = memrchr(name.data, '.', name.size);

    return dot && dot[1] >= 'A' && dot[1] <= 'Z';
}

bool avro_unwrap(struct json_span *span)
{
    struct json_scan scan;

    if (span->type != VALUE_JSON || *span->data != '{')
        return false;
    struct text inside = text_trim((struct text){span->data + 1, span->size - 2});
    if (json_scan(inside, NULL, &scan) != JSON_OK)
        return false;

    struct text name = {scan.value.data, scan.value.size};
    enum value_type type = type_of_branch(name);
    if (type == VALUE_MISSING && !is_full_name(name))
        return false;

    const char *colon = rawmemchr(scan.stop, ':');
    json_scan(text_between(colon + 1, text_end(inside)), NULL, &scan);
    if (scan.stop != text_end(inside) || (type != VALUE_MISSING && type != scan.value.type))
        return false;
    *span = scan.value;
    return true;
}
