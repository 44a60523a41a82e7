/* An error as data. The first failure sticks, so a caller may go on and look once, later. A zeroed
 * struct is no error. Messages read `where: cause; what mends it`, with no full stop. */
#ifndef TJOIN_BASE_ERROR_H
#define TJOIN_BASE_ERROR_H

#include <stdbool.h>

struct error {
    char *message; /* NULL until something fails */
    int number;    /* errno, if a system call failed */
};

static inline bool failed(const struct error *error)
{
    return error->message != 0;
}

/* These three return false, for `return fail(...)`. */
bool fail(struct error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Ends the message with the text of errno. */
bool fail_errno(struct error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Puts `place: ` before the message of an error that has failed. */
bool fail_at(struct error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Hands `from` over to `to`, unless that has failed already, and clears it. */
void error_move(struct error *to, struct error *from);
void error_clear(struct error *error);

#endif
