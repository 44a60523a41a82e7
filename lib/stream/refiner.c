#include "stream/refiner.h"

#include <stdlib.h>

#include "base/memory.h"
#include "record/key.h"

struct refiner {
    struct subject subject;
    const struct input *input;
    struct scanner *scanner;
    int64_t (*read_time)(void *context);
    void *context;
    struct evaluator *evaluator;
    struct buffer *compounds; /* by recipe */

    /* A field that can't be computed is no fault in a record that --where drops without it. */
    bool *is_uncomputed; /* by field */
    bool has_used_uncomputed;
};

static struct value field_of_record(struct subject *subject, int index, bool *decimal_comma)
{
    struct refiner *refiner = (struct refiner *)subject;

    *decimal_comma = refiner->input->options.decimal_comma;
    refiner->has_used_uncomputed |= refiner->is_uncomputed[index];
    return refiner->scanner->values[index];
}

static bool input_of_record(struct subject *subject, int index, int64_t *time, uint64_t *line)
{
    struct refiner *refiner = (struct refiner *)subject;

    (void)index;
    *time = refiner->read_time(refiner->context);
    *line = refiner->scanner->line;
    return true;
}

struct refiner *refiner_new(const struct input *input, struct scanner *scanner,
                            int64_t (*read_time)(void *context), void *context,
                            struct budget *budget)
{
    if (!input->recipe_count && !input->where && !input->delete_if && !input->options.nulls.count)
        return NULL;
    struct refiner *refiner = xmalloc(sizeof *refiner);

    *refiner = (struct refiner){.subject = {.field = field_of_record, .input = input_of_record},
                                .input = input,
                                .scanner = scanner,
                                .read_time = read_time,
                                .context = context,
                                .evaluator = evaluator_new(budget),
                                .compounds = xcalloc(input->recipe_count, sizeof(struct buffer)),
                                .is_uncomputed = xcalloc(input->names.count, sizeof(bool))};
    return refiner;
}

void refiner_free(struct refiner *refiner)
{
    if (!refiner)
        return;
    for (size_t i = 0; i < refiner->input->recipe_count; i++)
        buffer_free(&refiner->compounds[i]);
    evaluator_free(refiner->evaluator);
    free(refiner->compounds);
    free(refiner->is_uncomputed);
    free(refiner);
}

static void compute(struct refiner *refiner, size_t index)
{
    const struct recipe *recipe = &refiner->input->recipes[index];
    struct value *values = refiner->scanner->values, *value = &values[recipe->field];
    struct error fault = {0};
    struct text key;

    if (!recipe->expr) {
        bool is_whole = key_make(values, recipe->parts.at, recipe->parts.count,
                                 &refiner->compounds[index], &key);

        *value = value_of(is_whole ? VALUE_TEXT : VALUE_NULL, key);
        return;
    }
    refiner->has_used_uncomputed = false;
    if (!expr_value(recipe->expr, refiner->evaluator, &refiner->subject, value, &fault)) {
        *value = NULL_VALUE;
        fail_at(&fault, "--set %s", refiner->input->fields[recipe->field].name.data);
    }
    refiner->is_uncomputed[recipe->field] = failed(&fault) || refiner->has_used_uncomputed;
    if (failed(&fault))
        error_move(&refiner->scanner->error, &fault);
}

static bool holds(struct refiner *refiner, const struct expr *expr, const char *option)
{
    struct error fault = {0};

    refiner->has_used_uncomputed = false;
    bool is_true = expr_holds(expr, refiner->evaluator, &refiner->subject, &fault);
    if (failed(&fault)) {
        fail_at(&fault, "%s", option);
        error_move(&refiner->scanner->error, &fault);
        refiner->has_used_uncomputed = true;
    }
    return is_true;
}

static bool bind_any(struct binder *binder, struct text name, struct binding *binding,
                     struct error *error)
{
    (void)binder, (void)name, (void)error;
    *binding = (struct binding){0};
    return true;
}

static void check_condition(struct refiner *refiner)
{
    const struct input *input = refiner->input;
    struct value source = refiner->scanner->values[input->slots.at[input->rule_condition_slot]];
    struct error *error = &refiner->scanner->error;
    struct expr *expr =
        expr_compile(value_text(source), &(struct binder){bind_any, bind_any, false}, error);

    if (!expr) {
        *strchrnul(error->message, '\n') = '\0';
        fail_at(error, "the rule's condition %s", quote(value_text(source)).string);
    }
    expr_free(expr);
}

void refiner_compute(struct refiner *refiner)
{
    const struct input *input = refiner->input;
    struct value *values = refiner->scanner->values;

    evaluator_reset(refiner->evaluator);
    for (size_t i = 0; input->options.nulls.count && i < input->names.count; i++)
        values[i] = input_apply_nulls(input, values[i]);
    for (size_t i = 0; i < input->recipe_count; i++)
        compute(refiner, i);
}

enum scan_result refiner_run(struct refiner *refiner)
{
    const struct input *input = refiner->input;
    struct scanner *scanner = refiner->scanner;

    refiner_compute(refiner);
    if (input->where && !holds(refiner, input->where, "--where") && !refiner->has_used_uncomputed) {
        if (failed(&scanner->error))
            error_clear(&scanner->error);
        return SCAN_SKIPPED;
    }
    if (input->delete_if && holds(refiner, input->delete_if, "--delete-if"))
        scanner->flags |= RECORD_TOMBSTONE;
    if (input->rule_condition_slot != NO_SLOT && !(scanner->flags & RECORD_TOMBSTONE) &&
        !failed(&scanner->error))
        check_condition(refiner);
    return failed(&scanner->error) ? SCAN_BAD : SCAN_RECORD;
}
