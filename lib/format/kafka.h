/* The messages in a dump of Kafka topics: the JSON of kcat -J and of rpk topic consume, or the
 * lines of kafka-console-consumer. */
#ifndef TJOIN_FORMAT_KAFKA_H
#define TJOIN_FORMAT_KAFKA_H

#include "base/error.h"
#include "format/json_path.h"

/* A key or a time is missing if the tool was not asked to print it. A tombstone's value is null. */
struct kafka_message {
    struct value topic;
    struct value partition;
    struct value offset;
    struct value time; /* in milliseconds since the epoch */
    struct value key;
    struct value value;
};

/* Whether a dump that starts with this line is JSON, and not the console consumer's. */
bool kafka_is_json(struct text line);

/* Reads the object that has been scanned into `finder->top`. */
bool kafka_read_json(struct json_finder *finder, struct kafka_message *message,
                     struct error *error);

/* What the console consumer was asked to print. It escapes nothing, so only a file's first line is
 * taken to show that. */
struct console_layout {
    unsigned columns;
    char separator;
};

struct console_layout console_find_layout(struct text line, char separator);
bool console_read_line(struct console_layout layout, struct text line,
                       struct kafka_message *message, struct error *error);

/* The count that the console consumer ends with, on standard error. */
bool console_is_farewell(struct text line);

#endif
