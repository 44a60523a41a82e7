/* Gives names their meaning over the rows of one stage. `NAME.field` is a field of one input; a
 * bare name is the field of the leftmost record that has it. Resolving a name asks the inputs to
 * keep that field in a slot, so a row is never parsed again. */
#ifndef TJOIN_STREAM_SCOPE_H
#define TJOIN_STREAM_SCOPE_H

#include "record/row.h"
#include "stream/intake.h"

struct reference {
    char *name; /* without the input's */
    const char *option;
    size_t count;
    struct {
        uint8_t input;
        int field;
        int slot;
    } choices[MAX_INPUTS];
};

struct scope {
    struct intake *intakes; /* the run's */
    const struct catalog *catalog;
    unsigned visible; /* a bit for each input that the rows have */
    size_t right; /* if not 0, `left` and `right` mean the inputs before this one, and this one */
    struct reference *references;
    size_t count;
    size_t capacity;
};

void scope_free(struct scope *scope);

/* The inputs that `name` stands for, a bit for each. */
unsigned scope_inputs_named(const struct scope *scope, struct text name);

/* Returns the index of a reference. `option` is for messages. */
int scope_resolve(struct scope *scope, struct text name, const char *option);

/* Once the headers are read, refuses a bare name that no input can have. Once `is_at_end`, warns of
 * one that no JSON record had. */
bool scope_check(const struct scope *scope, bool is_at_end, struct error *error);

/* `*input` gets the input that the value comes from, unless it is missing. */
static inline struct value scope_value(const struct scope *scope, int index, const struct row *row,
                                       size_t *input)
{
    const struct reference *reference = &scope->references[index];

    for (size_t i = 0; i < reference->count; i++) {
        const struct record *record = row->parts[reference->choices[i].input];

        if (!record)
            continue;
        struct value value = record_value(record, (size_t)reference->choices[i].slot);
        *input = reference->choices[i].input;
        if (value.type != VALUE_MISSING)
            return value;
    }
    return MISSING_VALUE;
}

#endif
