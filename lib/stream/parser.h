/* A worker's whole job: turns a stretch of a file into records, and sorts them. It decides nothing
 * that depends on earlier stretches, and returns faults as data. */
#ifndef TJOIN_STREAM_PARSER_H
#define TJOIN_STREAM_PARSER_H

#include "format/scanner.h"
#include "stream/batch.h"
#include "stream/input.h"

struct stretch {
    const struct layout *layout;
    uint32_t origin;
    struct text text;
    struct scan_point point;
    bool is_last;
    bool is_survey; /* only one record of each partition is wanted */
};

/* Start it zeroed but for the budget of the arena, and reuse it. */
struct parsed {
    struct items arrivals; /* in file order, bad records among them */
    struct batch batch;    /* the same, sorted */
    uint64_t disorder;     /* among the arrivals */
    uint64_t filtered;
    uint64_t zoneless; /* the records whose time is so */
    uint64_t seen;     /* a bit for each of the first 64 fields that some record has */

    struct error fault; /* ended the parsing, after the arrivals */
    uint64_t fault_line;

    size_t leftover;       /* bytes at the end that are no whole record */
    struct scan_point end; /* where they start */
};

struct parser;

struct parser *parser_new(const struct input *input, struct budget *budget);
void parser_free(struct parser *parser);
void parser_run(struct parser *parser, const struct stretch *stretch, struct parsed *parsed);

/* The other reading of a time that is RECORD_TWICE. */
int64_t record_later_time(const struct record *record, const struct input *input);

/* Makes a record of another run anew, with the slots that this input has. */
struct record *parser_refill(struct parser *parser, const struct origin *origin,
                             struct record *record, struct arena *arena, struct error *error);

#endif
