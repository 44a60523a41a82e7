#include "lookup/placeholders.h"

#include <ctype.h>

static bool is_letter(char c)
{
    return isalnum((unsigned char)c) || c == '_' || (unsigned char)c > 127;
}

static const char *after_quoted(const char *at, bool has_escapes)
{
    char mark = *at++;

    for (; *at; at++) {
        if ((has_escapes && *at == '\\' && at[1]) || (*at == mark && at[1] == mark))
            at++;
        else if (*at == mark)
            return at + 1;
    }
    return at;
}

/* They nest. */
static const char *after_comment(const char *at)
{
    size_t depth = 0;

    do {
        bool opens = strncmp(at, "/*", 2) == 0, closes = strncmp(at, "*/", 2) == 0;

        depth = depth + opens - closes;
        at += opens || closes ? 2 : 1;
    } while (*at && depth);
    return at;
}

/* $tag$text$tag$, or a lone dollar. */
static const char *after_dollars(const char *at)
{
    const char *end = at + 1;

    while (is_letter(*end) && !is_digit(at[1]))
        end++;
    if (*end++ != '$')
        return at + 1;

    const char *closing = memmem(end, strlen(end), at, (size_t)(end - at));
    return closing ? closing + (end - at) : end + strlen(end);
}

static const char *after_token(const char *at)
{
    if (*at == '\'' || *at == '"')
        return after_quoted(at, false);
    if (tolower((unsigned char)*at) == 'e' && at[1] == '\'')
        return after_quoted(at + 1, true);
    if (strncmp(at, "--", 2) == 0)
        return strchrnul(at, '\n');
    if (strncmp(at, "/*", 2) == 0)
        return after_comment(at);
    if (*at == '$')
        return after_dollars(at);
    if (!is_letter(*at))
        return at + 1;
    while (is_letter(*at) || *at == '$')
        at++;
    return at;
}

void placeholders_number(const char *query, struct buffer *out)
{
    size_t count = 0;

    for (const char *end; *query; query = end) {
        end = after_token(query);
        if (*query == '?' && *end != '?')
            buffer_printf(out, " $%zu ", ++count);
        else
            buffer_add_text(out, text_between(query, end));
        end += *query == '?' && *end == '?';
    }
}
