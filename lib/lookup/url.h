/* SCHEME://[USER[:PASSWORD]@][HOST][:PORT][/PATH], with percent escapes. No message from here
 * repeats any of it, as a password that was not escaped could be in any part. */
#ifndef TJOIN_LOOKUP_URL_H
#define TJOIN_LOOKUP_URL_H

#include "base/error.h"

/* A part that is absent or empty is NULL, or 0. */
struct url {
    char *user;
    char *password;
    char *host;
    int port;
    char *path;
};

/* Fails unless it is clear where the password ends. */
bool url_check_password(const char *address, struct error *error);

/* The URL is to be freed even after a failure. */
bool url_parse(struct url *url, const char *address, struct error *error);
void url_free(struct url *url);

#endif
