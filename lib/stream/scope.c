#include "stream/scope.h"

#include <stdlib.h>

void scope_free(struct scope *scope)
{
    for (size_t i = 0; i < scope->count; i++)
        free(scope->references[i].name);
    free(scope->references);
}

unsigned scope_inputs_named(const struct scope *scope, struct text name)
{
    if (scope->right && text_equal(name, TEXT("left")))
        return scope->visible & ((1U << scope->right) - 1);
    if (scope->right && text_equal(name, TEXT("right")))
        return 1U << scope->right;
    for (size_t i = 0; i < scope->catalog->input_count; i++)
        if (text_equal(name, text_of(scope->catalog->input_names[i])))
            return scope->visible & 1U << i;
    return 0;
}

int scope_resolve(struct scope *scope, struct text name, const char *option)
{
    const char *dot = memchr(name.data, '.', name.size);
    unsigned inputs = dot ? scope_inputs_named(scope, text_between(name.data, dot)) : 0;

    if (inputs)
        name = text_between(dot + 1, text_end(name));
    else
        inputs = scope->visible;

    struct reference reference = {.name = xstrndup(name.data, name.size), .option = option};
    bool is_one = (inputs & (inputs - 1)) == 0;
    for (; inputs; inputs &= inputs - 1, reference.count++) {
        int index = __builtin_ctz(inputs);
        struct input *input = &scope->intakes[index].input;
        int field = input_field(input, name, is_one ? option : NULL);

        reference.choices[reference.count].input = (uint8_t)index;
        reference.choices[reference.count].field = field;
        reference.choices[reference.count].slot = input_slot(input, field);
    }
    RESERVE(scope->references, scope->capacity, scope->count + 1);
    scope->references[scope->count] = reference;
    return (int)scope->count++;
}

static bool may_have(const struct scope *scope, const struct reference *reference, size_t choice,
                     bool is_at_end)
{
    size_t input = reference->choices[choice].input;
    const struct dialect *model = catalog_model(scope->catalog, input);

    if (model->columns.count == 0 ||
        intake_has_seen(&scope->intakes[input], (size_t)reference->choices[choice].field))
        return true;
    if (model->syntax == SYNTAX_CSV)
        return names_find(&model->columns, text_of(reference->name)) != NAME_ABSENT;
    return !is_at_end;
}

static void describe_absence(const struct scope *scope, const struct reference *reference,
                             struct buffer *message)
{
    struct text name = text_of(reference->name);
    struct names all = {0};

    for (size_t i = 0; i < reference->count; i++) {
        const struct names *columns =
            &catalog_model(scope->catalog, reference->choices[i].input)->columns;

        for (size_t j = 0; j < columns->count; j++)
            if (!names_contain(&all, columns->at[j]))
                names_add(&all, columns->at[j]);
    }
    buffer_printf(message, "%s: no input has the field %s; ", reference->option,
                  quote(name).string);
    names_describe(&all, name, "fields", message);
    names_free(&all);
}

bool scope_check(const struct scope *scope, bool is_at_end, struct error *error)
{
    for (size_t i = 0; i < scope->count; i++) {
        const struct reference *reference = &scope->references[i];
        struct buffer message = {0};
        size_t choice = 0;

        while (choice < reference->count && !may_have(scope, reference, choice, is_at_end))
            choice++;
        if (choice < reference->count || reference->count < 2) /* the input itself checks those */
            continue;
        describe_absence(scope, reference, &message);
        if (is_at_end)
            names_add(&scope->intakes->context->warnings, buffer_text(&message));
        else
            fail(error, "%s", buffer_string(&message));
        buffer_free(&message);
    }
    return !failed(error);
}
