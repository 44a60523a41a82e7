#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* Replaces the message with the formatted text, followed by `: cause` if there is one. */
__attribute__((format(printf, 3, 0))) static void compose(struct error *error, const char *cause,
                                                          const char *format, va_list arguments)
{
    char *head;

    if (vasprintf(&head, format, arguments) < 0)
        out_of_memory();
    char *message = cause ? xprintf("%s: %s", head, cause) : xstrdup(head);
    free(head);
    free(error->message);
    error->message = message;
}

bool fail(struct error *error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (!failed(error))
        compose(error, NULL, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_errno(struct error *error, const char *format, ...)
{
    char cause[128];
    va_list arguments;

    if (failed(error))
        return false;
    error->number = errno;
    va_start(arguments, format);
    compose(error, strerror_r(error->number, cause, sizeof cause), format, arguments);
    va_end(arguments);
    return false;
}

bool fail_at(struct error *error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    compose(error, error->message, format, arguments);
    va_end(arguments);
    return false;
}

void error_move(struct error *to, struct error *from)
{
    if (!failed(to)) {
        *to = *from;
        from->message = NULL;
    }
    error_clear(from);
}

void error_clear(struct error *error)
{
    free(error->message);
    *error = (struct error){0};
}
