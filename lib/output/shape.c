#include "output/shape.h"

#include <stdlib.h>

static void add_element(struct shape *shape, struct element element)
{
    RESERVE(shape->elements, shape->capacity, shape->count + 1);
    shape->elements[shape->count++] = element;
}

static void add_records(struct shape *shape, unsigned inputs)
{
    for (; inputs; inputs &= inputs - 1)
        add_element(shape,
                    (struct element){ELEMENT_RECORD, (size_t)__builtin_ctz(inputs), 0, NULL});
}

static bool add_selected(struct shape *shape, struct text item, struct error *error)
{
    const char *as = strcasestr(item.data, " as ");
    struct text name = text_trim(as ? text_between(item.data, as) : item);

    if (name.size == 0)
        return fail(error, "--select: a field name is missing");
    if (text_equal(name, TEXT("*"))) {
        add_records(shape, shape->scope.visible);
    } else if (name.size > 2 && text_equal(text_after(name, name.size - 2), TEXT(".*"))) {
        unsigned inputs =
            scope_inputs_named(&shape->scope, (struct text){name.data, name.size - 2});

        if (!inputs)
            return fail(error, "--select: %s names no input", quote(name).string);
        add_records(shape, inputs);
    } else {
        int index = scope_resolve(&shape->scope, name, "--select");
        const struct reference *reference = &shape->scope.references[index];
        struct text alias = as ? text_trim(text_of(as + 4)) : text_of(reference->name);

        add_element(shape, (struct element){ELEMENT_VALUE, reference->choices[0].input, index,
                                            xstrndup(alias.data, alias.size)});
    }
    return true;
}

bool shape_init(struct shape *shape, struct scope scope, const char *select, struct error *error)
{
    struct names items = {0};

    *shape = (struct shape){.scope = scope, .is_selected = select != NULL};
    if (select)
        names_add_list(&items, *select ? select : " ");
    else
        add_records(shape, scope.visible);
    for (size_t i = 0; i < items.count; i++)
        add_selected(shape, items.at[i], error);
    names_free(&items);
    return !failed(error);
}

void shape_free(struct shape *shape)
{
    for (size_t i = 0; i < shape->count; i++)
        free(shape->elements[i].name);
    free(shape->elements);
    scope_free(&shape->scope);
}
