/* A user's Lua script, with its state and timers; tjoin-process(7) says what it sees. It is given
 * records in event-time order, and does the same however time is advanced between them. After an
 * error it is called no more. Without SONAME_LUA none of these functions exists. */
#ifndef TJOIN_SCRIPT_SCRIPT_H
#define TJOIN_SCRIPT_SCRIPT_H

#include "script/blocks.h"
#include "script/keyed.h"
#include "stream/scope.h"

/* One that the script has declared. It takes either tables or the stage's records. */
struct script_output {
    char *name;            /* NULL for the main output */
    struct origin *origin; /* of the JSON records that tables become; NULL if it takes records */
    int columns;           /* in Lua's registry */
    uint64_t count;

    /* For the caller to fill in. A table is the row's part `origin->input`, with the slots of
     * `input`; without an input, it is the first part. */
    struct sink *sink;
    const struct input *input;
};

enum handler { ON_LEFT = LEFT, ON_RIGHT = RIGHT, ON_KEYLESS, ON_TIMER, HANDLER_COUNT };

struct script {
    struct script_output *outputs; /* the main one first */
    size_t output_count;
    int64_t now; /* the watermark that it sees */

    /* The rest is for the files of this folder. An int is a place in Lua's registry. */
    struct lua_api *api;
    struct lua_State *lua;
    struct blocks blocks;
    const char *path;
    struct error *error;
    struct intake_context *context;
    size_t output_capacity;
    bool is_loaded;
    int handlers[HANDLER_COUNT];

    struct keyed keyed;
    int64_t ttl;
    struct text key; /* of the call; its data is NULL if it has none */
    int generation;  /* how many timers in a row led to it, with no input to end the series */
    bool has_ended;

    struct scope scope;
    size_t right;
    int record_metatable;
    uint64_t record_count;
    uint64_t opened; /* the number of the record that `row` holds */
    struct row row;

    struct view view;
    struct buffer json;
    struct buffer bare; /* a table's record, before it has slots */
    struct buffer made;
    struct value *slots;
    size_t slot_capacity;
    int restored[2]; /* lists of tables and of records */
};

/* Runs the file's top level. `type` is that of a row of both sides, in which RIGHT is part `right`,
 * if it is visible. The script must be freed even if this fails. */
bool script_load(struct script *script, const char *path, struct row_type type, size_t right,
                 int64_t ttl, struct error *error);
void script_free(struct script *script);

/* It takes a record with no key only if it has on_keyless. */
bool script_wants(const struct script *script, const struct record *record);
void script_take(struct script *script, const struct record *record);

/* Fires the event-time timers before `now`. TIME_MAX is the end, which fires every timer. */
void script_advance(struct script *script, int64_t now);

/* Fires the wall-clock timers that are due, and lowers the context's patience for the next. */
void script_tick(struct script *script);

/* Writes its state as rows of one record each, and can't go on afterwards. script_restore takes
 * them back in that order. Those that are RECORD_MARKED are of no input. */
void script_save(struct script *script, struct sink *sink);
void script_restore(struct script *script, const struct record *record);

#endif
