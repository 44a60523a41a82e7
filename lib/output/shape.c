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
        add_element(shape, (struct element){.kind = ELEMENT_RECORD,
                                            .input = (size_t)__builtin_ctz(inputs)});
}

static void add_field(struct shape *shape, int index, const char *alias)
{
    const struct reference *reference = &shape->scope.references[index];
    unsigned inputs = reference->inputs ? reference->inputs : shape->scope.type.visible;

    add_element(shape, (struct element){ELEMENT_FIELD, (size_t)__builtin_ctz(inputs), index, NULL,
                                        xstrdup(alias ? alias : reference->name)});
}

static void add_everything(struct shape *shape)
{
    if (!shape_has_groups(shape))
        add_records(shape, shape->scope.type.visible);
    for (enum builtin builtin = BUILTIN_KEY; builtin < BUILTIN_END; builtin++)
        if (shape->scope.type.builtins >> builtin & 1)
            add_field(shape, scope_resolve(&shape->scope, text_of(builtin_name(builtin)), ""),
                      NULL);
}

static void add_star(struct shape *shape, const char *input)
{
    unsigned inputs = scope_inputs_named(&shape->scope, text_of(input));

    if (!*input)
        add_everything(shape);
    else if (inputs)
        add_records(shape, inputs);
    else
        fail(shape->scope.error, "--select: these rows have no input named %s",
             quote(text_of(input)).string);
}

static void add_item(struct shape *shape, const struct expr_item *item)
{
    if (!item->expr) {
        add_star(shape, item->name ? item->name : "");
        return;
    }
    scope_adopt(&shape->scope, item->expr);
    if (expr_as_field(item->expr) >= 0)
        add_field(shape, expr_as_field(item->expr), item->has_alias ? item->name : NULL);
    else
        add_element(shape,
                    (struct element){ELEMENT_EXPRESSION, 0, 0, item->expr, xstrdup(item->name)});
}

void shape_init(struct shape *shape, struct row_type type, const char *select, struct error *error)
{
    size_t count = 0;

    *shape = (struct shape){.is_selected = select != NULL};
    scope_init(&shape->scope, type, error);
    if (!select || failed(error)) {
        add_everything(shape);
        return;
    }
    shape->scope.option = "--select";

    struct expr_item *items =
        expr_compile_list(text_of(select), &shape->scope.binder, &count, error);
    if (!items) {
        fail_at(error, "--select");
        return;
    }
    for (size_t i = 0; i < count; i++) {
        add_item(shape, &items[i]);
        free(items[i].name);
    }
    free(items);
}

void shape_free(struct shape *shape)
{
    for (size_t i = 0; i < shape->count; i++)
        free(shape->elements[i].name);
    free(shape->elements);
    scope_free(&shape->scope);
}
