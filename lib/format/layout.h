/* How one file is laid out, as found from its first bytes: its syntax, where its records start, and
 * where the fields are that the command names. Read-only once found, so scanners share it. */
#ifndef TJOIN_FORMAT_LAYOUT_H
#define TJOIN_FORMAT_LAYOUT_H

#include "base/error.h"
#include "base/regex.h"
#include "format/csv_index.h"
#include "format/kafka.h"
#include "record/origin.h"

/* Of the fields that --format kafka and --debezium add, those that are defaults. */
#define KAFKA_PARTITION "kafka.topic,kafka.partition"
#define KAFKA_KEY "kafka.key"
#define KAFKA_TIME "kafka.time"
#define DEBEZIUM_TIME "debezium.time"

enum format { FORMAT_AUTO, FORMAT_CSV, FORMAT_NDJSON, FORMAT_KAFKA };

struct format_options {
    enum format format;
    bool is_debezium;
    char delimiter;       /* 0 to find it */
    const char *columns;  /* for a file with no header */
    const char *encoding; /* that the text was turned into UTF-8 from, or NULL */
    struct regex *skip;
    size_t max_record_size;
    csv_indexer *indexer;
};

/* Whether records come wrapped as messages, which have a time of their own and may be tombstones.
 */
static inline bool format_has_messages(const struct format_options *options)
{
    return options->format == FORMAT_KAFKA || options->is_debezium;
}

/* A field that the command names. */
struct field {
    struct text name;
    const char *option; /* that insists on a column of this name; NULL if none does */
    bool is_computed;   /* not the scanner's to find */
};

enum framing {
    FRAMING_CSV,
    FRAMING_JSON_LINES,
    FRAMING_JSON_STREAM, /* values over several lines, or several to a line */
    FRAMING_JSON_ARRAY,
    FRAMING_CONSOLE, /* the lines of kafka-console-consumer */
};

struct layout {
    const struct format_options *options;
    const struct field *fields;
    size_t field_count;

    enum framing framing;
    struct dialect dialect;
    size_t start;           /* the bytes before the first record */
    uint64_t skipped_lines; /* of those, that --skip-lines matches */
    int *column_of;         /* CSV: for each field; negative if it has none */
    struct console_layout console;
};

enum detection { DETECTED, DETECT_MORE, DETECT_FAILED };

/* Fills in all but the first three members. `head` is the file's start, followed by PADDING bytes;
 * more of it changes no answer but DETECT_MORE. A file with nothing in it has SYNTAX_UNKNOWN. The
 * error starts with a line number. */
enum detection layout_detect(struct layout *layout, struct text head, bool is_whole,
                             struct error *error);
void layout_free(struct layout *layout);

/* Whether a scan can start at any line without knowing what came before. */
static inline bool layout_is_line_based(const struct layout *layout)
{
    return layout->framing != FRAMING_JSON_STREAM && layout->framing != FRAMING_JSON_ARRAY;
}

/* Passes over blank lines and those that --skip-lines matches, and counts the latter. Unless the
 * text is whole, a last line with no end is passed over too, as it can't be judged. */
struct text layout_skip_lines(const struct layout *layout, struct text text, bool is_whole,
                              uint64_t *count);

/* For layout.c: the same, for one syntax, from `layout->start` on. */
enum detection csv_detect(struct layout *layout, struct text head, bool is_whole,
                          struct error *error);
enum detection json_detect(struct layout *layout, struct text text, bool is_whole);

#endif
