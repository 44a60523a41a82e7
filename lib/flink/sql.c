#include "flink/sql.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "value/instant.h"

#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

static bool is_control(char c)
{
    return (unsigned char)c < ' ' || c == '\x7f';
}

static bool has_control(struct text text)
{
    for (size_t i = 0; i < text.size; i++)
        if (is_control(text.data[i]))
            return true;
    return false;
}

static void add_quoted(struct sql sql, struct text text, char mark, bool has_escapes)
{
    if (text_valid_prefix(text) < text.size)
        fail(sql.error, "%s is not UTF-8", quote(text).string);
    buffer_add_char(sql.out, mark);
    for (const char *at = text.data; at < text_end(text); at++) {
        if (*at == mark)
            buffer_add_char(sql.out, mark);
        if (has_escapes && (is_control(*at) || *at == '\\'))
            sql_add(sql, "\\%04X", (unsigned)*at);
        else
            buffer_add_char(sql.out, *at);
    }
    buffer_add_char(sql.out, mark);
}

void sql_add_name(struct sql sql, struct text name)
{
    if (!name.size || has_control(name))
        fail(sql.error, "Flink can't name a column %s", quote(name).string);
    add_quoted(sql, name, '`', false);
}

void sql_add_string(struct sql sql, struct text text)
{
    bool has_escapes = has_control(text);

    sql_add(sql, "%s", has_escapes ? "U&" : "");
    add_quoted(sql, text, '\'', has_escapes);
}

/* The first field of an interval has two digits, and only days may have three. */
void sql_add_interval(struct sql sql, int64_t duration, const char *option)
{
    static const struct {
        int64_t size;
        const char *name;
    } units[] = {{DAY, "DAY"}, {HOUR, "HOUR"}, {MINUTE, "MINUTE"}, {SECOND, "SECOND"}};

    if (duration % MILLISECOND)
        fail(sql.error, "%s: Flink counts time in whole milliseconds", option);
    if (duration >= 1000 * DAY)
        fail(sql.error, "%s: Flink's intervals are shorter than 1000 days", option);
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (duration % units[i].size == 0 && duration / units[i].size < 100) {
            sql_add(sql, "INTERVAL '%" PRId64 "' %s", duration / units[i].size, units[i].name);
            return;
        }
    }
    sql_add(sql, "INTERVAL '%d %02d:%02d:%02d.%03d' DAY%s TO SECOND(3)", (int)(duration / DAY),
            (int)(duration / HOUR % 24), (int)(duration / MINUTE % 60),
            (int)(duration / SECOND % 60), (int)(duration / MILLISECOND % 1000),
            duration < 100 * DAY ? "" : "(3)");
}

/* Flink has a working directory of its own. It takes the path of a URL as it stands. */
static void add_url(struct sql sql, const char *path)
{
    char *directory = *path == '/' ? xstrdup("") : getcwd(NULL, 0);

    if (!directory) {
        fail_errno(sql.error, "cannot find the working directory");
        return;
    }
    char *url = strstr(path, "://")
                    ? xstrdup(path)
                    : xprintf("file://%s%s%s", directory, *directory ? "/" : "", path);
    if (strchr(url, '\\'))
        fail(sql.error, "%s: Flink takes a backslash in a path for a slash", path);
    sql_add_string(sql, text_of(url));
    free(url);
    free(directory);
}

void sql_add_connector(struct sql sql, const char *path, char delimiter)
{
    sql_add(sql, "\n) WITH (\n  'connector' = 'filesystem',\n  'path' = ");
    add_url(sql, path);
    sql_add(sql, ",\n  'format' = '%s'", delimiter ? "csv" : "json");
    if (delimiter) {
        sql_add(sql, ",\n  'csv.null-literal' = '',\n  'csv.field-delimiter' = ");
        sql_add_string(sql, (struct text){&delimiter, 1});
    }
    sql_add(sql, "\n);\n\n");
}
