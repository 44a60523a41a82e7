/* How a stage's records pair, as the command says it. */
#ifndef TJOIN_JOIN_OPTIONS_H
#define TJOIN_JOIN_OPTIONS_H

#include "base/names.h"
#include "lookup/options.h"
#include "record/record.h"

enum join_kind { JOIN_INNER, JOIN_LEFT, JOIN_RIGHT, JOIN_FULL, JOIN_SEMI, JOIN_ANTI };

struct window_options {
    int64_t size; /* or a session's gap; 0 in a mode without windows */
    int64_t step;
    int64_t offset;
    bool is_cumulative;
    bool is_cogroup;
};

enum direction { DIRECTION_BACKWARD, DIRECTION_FORWARD, DIRECTION_NEAREST };

struct temporal_options {
    enum direction direction;
    int64_t tolerance;
    bool is_strict;
};

struct process_options {
    const char *script;
    int64_t ttl;
    struct names side_names; /* of --side NAME=FILE */
    struct names side_paths;
    char name[32];    /* of the input that its tables make */
    bool is_followed; /* by `then` */
};

struct join_options {
    const struct mode *mode;
    enum join_kind kind;
    const char *on;
    const char *compare;
    const char *trace; /* the key that `inspect` follows */
    int64_t lower;     /* the least and the greatest of right's time less left's */
    int64_t upper;
    enum side many_side;
    bool ends_with_left; /* RIGHT is only looked up in */
    bool is_right_first; /* all of RIGHT comes before any of LEFT */
    struct window_options window;
    struct temporal_options temporal;
    struct lookup_options lookup;
    struct process_options process;
};

#endif
