/* One input as the command describes it, and what must be taken from each of its records. The plan
 * asks for fields before any reading starts; from then on this is read-only. */
#ifndef TJOIN_STREAM_INPUT_H
#define TJOIN_STREAM_INPUT_H

#include "format/layout.h"
#include "value/timestamp.h"

#define NO_DELAY TIME_MAX /* the watermark is held back to the end */

struct input_options {
    const char *path;
    const char *name;
    const char *key;  /* fields, between commas; NULL for none */
    const char *time; /* the same */
    const char *time_format;
    const char *timezone;
    int64_t max_delay;
    struct format_options format;
};

/* Indexes into an input's fields. */
struct field_list {
    int *at;
    size_t count;
    size_t capacity;
};

struct input {
    struct input_options options;
    enum side side;
    bool keeps_late; /* there is an output for them */
    bool keeps_bad;
    uint64_t seed; /* of key hashes */

    struct names names;
    struct field *fields;
    size_t field_capacity;
    struct field_list key;
    struct field_list time;
    struct field_list slots; /* the fields that its records keep */
    struct time_format *time_format;
};

/* Asks for the key and the time. */
bool input_init(struct input *input, const struct input_options *options, struct error *error);
void input_free(struct input *input);

/* Returns the index of a field. If `option` is given, it is an error for CSV to lack the column. */
int input_field(struct input *input, struct text name, const char *option);

/* Returns the slot in which each record will keep the field. */
int input_slot(struct input *input, int field);

static inline bool input_has_time(const struct input *input)
{
    return input->time.count > 0;
}

#endif
