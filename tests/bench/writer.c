#include "writer.h"

#include <errno.h>
#include <error.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LINE = 4096, NOTES = 4, HEAD_COLUMNS = 3 };

struct spelling {
    const char *name;
    const char *quote;
    const char *zone;         /* times are day first and local to it, in place of ISO 8601 */
    const char *notes[NOTES]; /* the values of one more column, as they are to be written */
    size_t width;             /* columns of digits are added up to this many */
    char separator;
    bool crlf;
    bool json;   /* else there is a header */
    bool nested; /* the fields are in the objects `head` and `body`, all in any order */
    bool kcat;   /* each row is the value of a message, as kcat -J prints it */
};

static const struct spelling spellings[] = {
    {"csv", "", .separator = ','},
    {"quoted.csv", "\"", .separator = ','},
    {"semicolon.csv", "", .separator = ';'},
    {"crlf.csv", "", .separator = ',', .crlf = true},
    {"berlin.csv", "", .separator = ',', .zone = "Europe/Berlin"},
    {"escaped.csv", "", .separator = ',',
     .notes = {"\"27\"\" screen\"", "\"marked \"\"fragile\"\", twice\"", "\"Main St, 5\"", "none"}},
    {"unicode.csv", "", .separator = ',',
     .notes = {"Müller & Söhne", "東京都渋谷区", "Доставка курьером", "gift 🎁"}},
    {"wide.csv", "", .separator = ',', .width = 200},
    {"ndjson", "\"", .separator = ',', .json = true},
    {"nested.ndjson", "\"", .separator = ',', .json = true, .nested = true},
    {"kcat", "\\\"", .separator = ',', .json = true, .kcat = true},
};

/* A consumer prints a fetch from one partition at a time, so a dump is in no order of time. */
enum { PARTITIONS = 6, FETCH_SIZE = 1 << 20 };

struct partition {
    int64_t offset;
    size_t size;
    char fetch[FETCH_SIZE + 2 * MAX_LINE];
};

struct writer {
    const struct spelling *spelling;
    const char *topic;
    const struct column *columns;
    size_t column_count;
    uint64_t random;
    struct partition partitions[PARTITIONS];
};

static void write_bytes(const char *bytes, size_t size)
{
    if (fwrite_unlocked(bytes, 1, size, stdout) != size)
        error(TROUBLE, errno, "standard output");
}

static void write_fetch(struct partition *partition)
{
    write_bytes(partition->fetch, partition->size);
    partition->size = 0;
}

static void write_message(struct writer *writer, const struct row *row, const char *value)
{
    const char *key = row->fields[row->key];
    unsigned number = 0;

    for (const char *c = key; *c; c++)
        number = (number + (unsigned char)*c) % PARTITIONS;

    struct partition *partition = &writer->partitions[number];
    partition->size += (size_t)snprintf(
        partition->fetch + partition->size, sizeof partition->fetch - partition->size,
        "{\"topic\":\"%s\",\"partition\":%u,\"offset\":%" PRId64 ",\"tstype\":\"create\","
        "\"ts\":%" PRId64 ",\"broker\":1,\"key\":\"%s\",\"payload\":\"%s\"}\n",
        writer->topic, number, partition->offset++, row->time, key, value);
    if (partition->size >= FETCH_SIZE)
        write_fetch(partition);
}

static char *put_quoted(char *end, const char *quote, const char *text)
{
    return stpcpy(stpcpy(stpcpy(end, quote), text), quote);
}

static char *put_field(char *end, const struct writer *writer, const struct row *row, size_t index)
{
    const struct spelling *spelling = writer->spelling;
    const struct column *column = &writer->columns[index];

    if (spelling->json)
        end = stpcpy(put_quoted(end, spelling->quote, column->name), ":");
    return put_quoted(end, spelling->json && column->number ? "" : spelling->quote,
                      row->fields[index]);
}

/* The fields from `first` up to `last`. A nested spelling starts at any of them, and goes round. */
static char *put_fields(char *end, struct writer *writer, const struct row *row, size_t first,
                        size_t last)
{
    size_t start = writer->spelling->nested ? draw(&writer->random) % MAX_LINE : 0;

    for (size_t i = 0; i < last - first; i++) {
        if (i)
            *end++ = writer->spelling->separator;
        end = put_field(end, writer, row, first + (start + i) % (last - first));
    }
    return end;
}

static char *put_nested(char *end, struct writer *writer, const struct row *row)
{
    size_t bounds[] = {0, writer->column_count, writer->column_count};
    size_t part = draw(&writer->random) % 2;

    if (bounds[1] > HEAD_COLUMNS)
        bounds[1] = HEAD_COLUMNS;
    for (int i = 0; i < 2; i++, part = !part) {
        end = stpcpy(stpcpy(end, i ? "," : ""), part ? "\"body\":{" : "\"head\":{");
        end = stpcpy(put_fields(end, writer, row, bounds[part], bounds[part + 1]), "}");
    }
    return end;
}

static void write_line(const struct writer *writer, char *line, char *end)
{
    write_bytes(line, (size_t)(stpcpy(end, writer->spelling->crlf ? "\r\n" : "\n") - line));
}

static void write_json(struct writer *writer, const struct row *row)
{
    char line[MAX_LINE];
    char *end = stpcpy(line, "{");

    end = writer->spelling->nested ? put_nested(end, writer, row)
                                   : put_fields(end, writer, row, 0, writer->column_count);
    end = stpcpy(end, "}");
    if (writer->spelling->kcat)
        write_message(writer, row, line);
    else
        write_line(writer, line, end);
}

static void write_csv(struct writer *writer, const struct row *row, bool is_header)
{
    const struct spelling *spelling = writer->spelling;
    char line[MAX_LINE];
    char *end = put_fields(line, writer, row, 0, writer->column_count);

    if (spelling->notes[0])
        end = stpcpy(stpcpy(end, ","),
                     is_header ? "note" : spelling->notes[draw(&writer->random) % NOTES]);
    for (size_t i = writer->column_count; i < spelling->width; i++)
        end = is_header ? put_digits(end, ",c", i, 10, 3)
                        : put_digits(end, ",", draw(&writer->random), 10, 1 + (int)(i % 7));
    write_line(writer, line, end);
}

void write_row(struct writer *writer, const struct row *row)
{
    if (writer->spelling->json)
        write_json(writer, row);
    else
        write_csv(writer, row, false);
}

static const struct spelling *find_spelling(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (strcmp(spellings[i].name, name) == 0)
            return &spellings[i];
    error(0, 0, "%s: no such spelling", name);
    exit(TROUBLE);
}

struct writer *writer_open(const char *spelling, const char *topic, const struct column *columns)
{
    struct writer *writer = calloc(1, sizeof *writer);
    struct row names = {0};

    if (!writer) {
        error(0, errno, "%s", topic);
        exit(TROUBLE);
    }
    writer->spelling = find_spelling(spelling);
    writer->topic = topic;
    writer->columns = columns;
    for (; columns->name; columns++)
        snprintf(names.fields[writer->column_count++], MAX_FIELD, "%s", columns->name);
    if (writer->spelling->zone)
        setenv("TZ", writer->spelling->zone, true);
    if (!writer->spelling->json)
        write_csv(writer, &names, true);
    return writer;
}

void writer_close(struct writer *writer)
{
    for (size_t i = 0; i < PARTITIONS; i++)
        write_fetch(&writer->partitions[i]);
    free(writer);
    if (fclose(stdout) != 0)
        error(TROUBLE, errno, "standard output");
}

bool has_local_times(const struct writer *writer)
{
    return writer->spelling->zone != NULL;
}
