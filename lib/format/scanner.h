/* Takes a stretch of one file apart into records and the values of their named fields. It stops
 * before a record that the stretch does not hold whole. A scanner is for one thread, and may go
 * from file to file. */
#ifndef TJOIN_FORMAT_SCANNER_H
#define TJOIN_FORMAT_SCANNER_H

#include "format/csv.h"
#include "format/json_mould.h"
#include "format/json_path.h"
#include "format/layout.h"

enum array_state { ARRAY_OUTSIDE, ARRAY_OPENED, ARRAY_AFTER_ELEMENT, ARRAY_AFTER_COMMA };

/* All that a scan must know of what came before it. */
struct scan_point {
    uint64_t line;
    enum array_state array;
};

enum scan_result {
    SCAN_RECORD,
    SCAN_BAD,     /* a bad record: see `error` */
    SCAN_SKIPPED, /* a record that counts as filtered */
    SCAN_FATAL,   /* nothing after this can be trusted: see `error` */
    SCAN_DONE,    /* `rest` is what is left over */
    SCAN_NOTHING, /* a blank line; never returned by scanner_next */
};

enum { LONGEST_RUN = 128 };

/* Records on consecutive lines that were found in one go, and are handed out one by one. */
struct plain_run {
    unsigned flags;
    size_t next;
    size_t count;
    struct text raws[LONGEST_RUN];
};

struct scanner {
    /* The record just found. All of it holds until the next call. */
    struct text raw;
    uint64_t line;
    unsigned flags;
    struct text body;          /* if RECORD_BODY */
    struct value *values;      /* by field; the caller may change them */
    struct error error;        /* with no place; the caller clears it */
    struct value message_key;  /* if RECORD_BODY; these stand in for what a tombstone lacks */
    struct value message_time; /* in milliseconds since the epoch */

    struct text rest;
    struct scan_point point; /* of `rest` */
    struct plain_run run;
    size_t field_count;  /* the layout's */
    struct value *table; /* the values of each record of the run in turn */

    const struct layout *layout;
    enum scan_result (*next)(struct scanner *scanner);
    enum scan_result (*next_unskipped)(struct scanner *scanner);
    struct matcher *matcher;
    bool is_last;
    bool has_returns;      /* there is a CR in the stretch */
    const char *valid_end; /* of the UTF-8 */

    struct csv_index *index;
    const char *indexed; /* where the index starts, or NULL if it is stale */
    size_t row;
    size_t mark;
    struct csv_fields fields;

    struct json_finder finder;
    struct json_mould mould;
    int *member_of;         /* for each field, in the mould; negative if it is computed */
    const char *lines_end;  /* of the whole lines in the stretch */
    size_t line_tail;       /* the white space and line end after each object that fits */
    unsigned mould_delay;   /* lines until the next is cast */
    unsigned mould_misfits; /* in a row */
    struct buffer compact;
    struct buffer built; /* the body */
    struct json_members key_members;
};

void scanner_init(struct scanner *scanner, size_t most_fields, struct budget *budget);
void scanner_free(struct scanner *scanner);

/* `text` is followed by PADDING bytes, and ends in CR only if it is the file's last. */
void scanner_start(struct scanner *scanner, const struct layout *layout, struct text text,
                   struct scan_point point, bool is_last);

/* For a scan that ends early: makes `rest` all that follows the record just found. */
void scanner_stop(struct scanner *scanner);

/* What the key of the message just found says of a key field: the member of that name, if the key
 * is a JSON object, else the whole key if the field is the only one. */
struct value message_key_part(struct scanner *scanner, struct text name, bool is_only_part);

/* For scanner_next. */
bool scanner_take_line(struct scanner *scanner);

/* A run may go on past its first record only up to here. */
const char *scanner_run_limit(const struct scanner *scanner);

/* Gives the first of `count` records of the run, which take up the text before `next`. */
void scanner_start_run(struct scanner *scanner, size_t count, unsigned flags, const char *next);
enum scan_result json_take_fields(struct scanner *scanner);
enum scan_result message_take_json(struct scanner *scanner, struct json_span span);
enum scan_result message_next_line(struct scanner *scanner);
enum scan_result csv_next(struct scanner *scanner);
enum scan_result json_next_line(struct scanner *scanner);
enum scan_result json_next_value(struct scanner *scanner);
enum scan_result scanner_vet(struct scanner *scanner, enum scan_result result);

/* Moves on by that many records of the run. */
static inline void scanner_pass(struct scanner *scanner, size_t count)
{
    scanner->run.next += count;
    scanner->raw = scanner->run.raws[scanner->run.next - 1];
    scanner->line += count;
    scanner->flags = scanner->run.flags;
    scanner->values += count * scanner->field_count;
}

static inline enum scan_result scanner_next(struct scanner *scanner)
{
    enum scan_result result;

    if (scanner->run.next < scanner->run.count) {
        scanner_pass(scanner, 1);
        return SCAN_RECORD;
    }
    scanner->values = scanner->table;
    do
        result = scanner->next(scanner);
    while (result == SCAN_NOTHING);
    if (result == SCAN_RECORD && scanner->rest.data <= scanner->valid_end &&
        scanner->raw.size <= scanner->layout->options->max_record_size)
        return result;
    return scanner_vet(scanner, result);
}

#endif
