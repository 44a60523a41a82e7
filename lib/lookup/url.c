#include "lookup/url.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/buffer.h"

static const char *after_scheme(const char *address)
{
    return strchrnul(address, ':') + strlen("://");
}

bool url_check_password(const char *address, struct error *error)
{
    const char *start = after_scheme(address), *last = strrchr(start, '@');

    return !last || last == start + strcspn(start, "@/?") ||
           fail(error, "the address is ambiguous; inside its parts, write @ as %%40, / as %%2F "
                       "and ? as %%3F");
}

static char *decode(const char *at, const char *end, struct error *error)
{
    struct buffer part = {0};

    if (at >= end)
        return NULL;
    for (; at < end; at++) {
        char byte = *at;

        if (byte == '%' && end - at > 2 && isxdigit((unsigned char)at[1]) &&
            isxdigit((unsigned char)at[2])) {
            byte = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        } else if (byte == '%') {
            byte = '\0';
        }
        if (!byte)
            fail(error, "the address has a bad escape; write %% as %%25");
        buffer_add_char(&part, byte);
    }
    buffer_string(&part);
    return part.data;
}

/* Returns what follows the host, which is in brackets if it is an IPv6 address. */
static const char *take_host(struct url *url, const char *start, struct error *error)
{
    const char *bracket = *start == '[' ? strchr(start, ']') : NULL;
    const char *end = bracket ? bracket : start + strcspn(start, ":/");

    url->host = decode(start + (bracket != NULL), end, error);
    return end + (bracket != NULL);
}

bool url_parse(struct url *url, const char *address, struct error *error)
{
    const char *rest = after_scheme(address), *at = strchr(rest, '@');

    *url = (struct url){0};
    if (!url_check_password(address, error))
        return false;
    if (strchr(rest, '?'))
        return fail(error, "this kind of address takes no ?parameters");
    if (at) {
        const char *colon = rest + strcspn(rest, ":@");

        url->user = decode(rest, colon, error);
        url->password = decode(colon + 1, at, error);
        rest = at + 1;
    }
    rest = take_host(url, rest, error);
    if (*rest == ':')
        for (rest++; is_digit(*rest) && url->port <= UINT16_MAX; rest++)
            url->port = url->port * 10 + (*rest - '0');
    if (url->port > UINT16_MAX || (*rest && *rest != '/'))
        return fail(error, "the address has a bad port");
    url->path = *rest ? decode(rest + 1, rest + strlen(rest), error) : NULL;
    return !failed(error);
}

void url_free(struct url *url)
{
    free(url->user);
    free(url->password);
    free(url->host);
    free(url->path);
}
