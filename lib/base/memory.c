#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *allocated(void *block)
{
    if (!block)
        out_of_memory();
    return block;
}

void *xmalloc(size_t size)
{
    return allocated(malloc(MAX(size, 1)));
}

void *xcalloc(size_t count, size_t size)
{
    return allocated(calloc(MAX(count, 1), size));
}

void *xrealloc(void *block, size_t size)
{
    return allocated(realloc(block, MAX(size, 1)));
}

char *xstrndup(const char *string, size_t size)
{
    return allocated(strndup(size ? string : "", size));
}

char *xstrdup(const char *string)
{
    return allocated(strdup(string));
}

char *xprintf(const char *format, ...)
{
    char *string;
    va_list arguments;

    va_start(arguments, format);
    int size = vasprintf(&string, format, arguments);
    va_end(arguments);
    return allocated(size < 0 ? NULL : string);
}

void *grow_array(void *array, size_t *capacity, size_t needed, size_t element_size)
{
    *capacity = MAX(needed, *capacity * 2 + 4);
    return allocated(reallocarray(array, *capacity, element_size));
}
