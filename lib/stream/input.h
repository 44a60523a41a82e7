/* One input as the command describes it, and what must be taken from each of its records. The plan
 * asks for fields before any reading starts; from then on this is read-only. */
#ifndef TJOIN_STREAM_INPUT_H
#define TJOIN_STREAM_INPUT_H

#include "expr/expr.h"
#include "format/layout.h"
#include "io/infile.h"
#include "value/timestamp.h"

#define NO_DELAY TIME_MAX /* the watermark is held back to the end */

/* Lists of fields have commas between their names. What was not given is NULL. */
struct input_options {
    const char *const *paths; /* files, directories or patterns */
    size_t path_count;
    const char *name;
    const char *key;
    const char *time;
    const char *time_format;
    const char *timezone;
    int64_t max_delay;
    int64_t max_jump;
    int64_t idle_timeout;
    bool is_timed_now;
    bool follows;
    bool is_eager;
    bool has_versions; /* they stay in force, so one that misses its turn still counts */
    const char *partition;
    size_t partitions;
    const char *skip_lines;
    struct names nulls;
    struct format_options format;
    bool decimal_comma;
    struct names sets;    /* each NAME=EXPR */
    uint64_t shard;       /* from 0 */
    uint64_t shard_count; /* 0 if it is not sharded */
    const char *where;
    const char *unique;
    const char *delete_if;
    const char *rule_id;
    const char *rule_condition;
};

/* Indexes into an input's fields. */
struct field_list {
    int *at;
    size_t count;
    size_t capacity;
};

/* A field that is made, not read: by an expression, or of several others as a key is. */
struct recipe {
    int field;
    struct expr *expr;
    struct field_list parts;
};

enum { NO_SLOT = -1 };

struct input {
    struct binder binder;
    const char *option; /* being compiled */

    struct input_options options;
    enum side side;
    bool keeps_late; /* there is an output for them */
    bool keeps_bad;
    bool keeps_raw; /* some may be written as they were read; if not, a body is all they need */
    uint64_t seed;  /* of key hashes */

    struct names names;
    struct field *fields;
    size_t field_capacity;
    struct field_list key;
    struct field_list time;
    struct field_list rule_id;
    struct field_list slots; /* the fields that its records keep */
    struct time_format *time_format;
    struct time_format *tombstone_format; /* if a message's own time stands in for `time` */

    struct recipe *recipes;
    size_t recipe_count;
    size_t recipe_capacity;
    struct expr *where;
    struct expr *delete_if;
    int partition_slot;
    int unique_slot;
    int rule_id_slot;
    int rule_condition_slot;
};

/* Asks for all that the options name. */
bool input_init(struct input *input, const struct input_options *options, struct error *error);
void input_free(struct input *input);

/* Returns the index of a field. If `option` is given, it is an error for CSV to lack the column. */
int input_field(struct input *input, struct text name, const char *option);

/* Returns the slot in which each record will keep the field. */
int input_slot(struct input *input, int field);

/* The slot of a field that has one already, else NO_SLOT. */
int input_find_slot(const struct input *input, struct text name);
bool input_computes(const struct input *input, struct text name);

/* The file's bytes as UTF-8. */
struct source *input_decode(const struct input *input, struct infile *file);

/* Splits the argument of --set. */
bool split_setting(struct text setting, struct text *name, const char **source,
                   struct error *error);

/* Gives a text that --null names the type of null. It keeps its spelling, for output. */
static inline struct value input_apply_nulls(const struct input *input, struct value value)
{
    if (value.type == VALUE_TEXT && names_contain(&input->options.nulls, value_text(value)))
        value.type = VALUE_NULL;
    return value;
}

/* Whether the record is for another shard. That is decided only after it has moved the watermark,
 * so that the same records are late in a shard as in the whole job. */
bool input_is_foreign(const struct input *input, const struct record *record);
bool key_is_foreign(const struct input_options *options, struct text key);

/* Whether a record can displace one with another key, by --rule-id or --unique. A foreign one is
 * then dropped only after it has done so. */
static inline bool input_crosses_keys(const struct input *input)
{
    return input->options.rule_id || input->options.unique;
}

static inline bool input_has_time(const struct input *input)
{
    return input->options.time || input->options.is_timed_now;
}

#endif
