/* Gives names their meaning over the rows of one stage, and evaluates expressions on those rows.
 * `NAME.field` is a field of one input; a bare name is the field of the leftmost record that has
 * it. Resolving a name asks the inputs to keep that field in a slot, so a row is never parsed
 * again. */
#ifndef TJOIN_STREAM_SCOPE_H
#define TJOIN_STREAM_SCOPE_H

#include "record/row.h"
#include "stream/intake.h"

/* What rows have besides their records. */
enum builtin {
    BUILTIN_NONE,
    BUILTIN_KEY,
    BUILTIN_LEFT_COUNT,
    BUILTIN_RIGHT_COUNT,
    BUILTIN_WINDOW_START,
    BUILTIN_WINDOW_END,
    BUILTIN_END
};

const char *builtin_name(enum builtin builtin);

struct reference {
    char *name; /* without the input's */
    const char *option;
    unsigned inputs;
    int fields[MAX_INPUTS];
    int slots[MAX_INPUTS]; /* negative if the field must be found in the text */
    enum builtin builtin;
    const struct definition *definition;
    struct buffer spelled; /* a builtin's last value */
    int64_t spelled_time;
};

/* What the rows of a scope are like. */
struct row_type {
    struct intake *intakes; /* the run's */
    unsigned visible;       /* a bit for each input */
    unsigned builtins;      /* a bit for each */
    size_t right; /* if not 0, `left` and `right` mean the inputs before this one, and this one */
    const struct definition *definitions;
};

/* For sum() and count(): the records of one side that take turns in the row being evaluated. */
struct scope_group {
    const struct record *const *members;
    size_t count;
    struct row *row;
    const struct record *current; /* outside them */
};

struct scope {
    struct binder binder;
    struct subject subject;
    struct row_type type;
    const char *option; /* being compiled */
    bool is_late;
    struct reference *references;
    size_t count;
    size_t capacity;
    struct expr **exprs;
    size_t expr_count;
    size_t expr_capacity;

    const struct row *row;
    struct scope_group group;
    struct error *error;
    struct evaluator *evaluator;
    struct view *views; /* by input */
    uint64_t viewed[MAX_INPUTS];
};

/* A --set on the rows of an earlier stage. */
struct definition {
    char *name;
    struct scope *scope;
    struct expr *expr;
    const struct definition *older;
};

void scope_init(struct scope *scope, struct row_type type, struct error *error);
void scope_free(struct scope *scope);

/* For expressions that come with the data: their fields are found in the records' text. */
void scope_make_late(struct scope *scope);

/* The inputs that `name` stands for, a bit for each. */
unsigned scope_inputs_named(const struct scope *scope, struct text name);

/* Returns the index of a reference. `option` is for messages. */
int scope_resolve(struct scope *scope, struct text name, const char *option);

/* The scope owns the expression. Returns NULL on failure, or if `source` is NULL. */
struct expr *scope_compile(struct scope *scope, const char *source, const char *option);
void scope_adopt(struct scope *scope, struct expr *expr);

/* Once the headers are read, refuses a bare name that no input can have. Once `is_at_end`, warns of
 * one that no JSON record had. */
void scope_check(const struct scope *scope, bool is_at_end);

/* From subject.c. Values hold until the next call; an error names the row's files and lines. */

void scope_init_subject(struct scope *scope);

/* `*input` gets the input that the value comes from, if it comes from one. */
struct value scope_field(struct scope *scope, int index, const struct row *row, size_t *input);
struct value scope_value(struct scope *scope, const struct expr *expr, const char *option,
                         const struct row *row);
bool scope_holds(struct scope *scope, const struct expr *expr, const char *option,
                 const struct row *row);
bool scope_add_digest(struct scope *scope, const struct expr *expr, enum side side,
                      const struct row *row, struct buffer *digest);

static inline const struct catalog *scope_catalog(const struct scope *scope)
{
    return &scope->type.intakes->context->catalog;
}

#endif
