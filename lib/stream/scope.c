#include "stream/scope.h"

#include <stdlib.h>

const char *builtin_name(enum builtin builtin)
{
    static const char *const names[BUILTIN_END] = {
        "", "key", "left_count", "right_count", "window_start", "window_end"};
    return names[builtin];
}

unsigned scope_inputs_named(const struct scope *scope, struct text name)
{
    const struct catalog *catalog = scope_catalog(scope);
    const struct row_type *type = &scope->type;

    if (type->right && text_equal(name, TEXT("left")))
        return type->visible & ((1U << type->right) - 1);
    if (type->right && text_equal(name, TEXT("right")))
        return 1U << type->right;
    for (size_t i = 0; i < catalog->input_count; i++)
        if (text_equal(name, text_of(catalog->input_names[i])))
            return type->visible & 1U << i;
    return 0;
}

static enum builtin find_builtin(const struct scope *scope, struct text name)
{
    for (enum builtin builtin = BUILTIN_KEY; builtin < BUILTIN_END; builtin++)
        if (scope->type.builtins >> builtin & 1 && text_equal(name, text_of(builtin_name(builtin))))
            return builtin;
    return BUILTIN_NONE;
}

static const struct definition *find_definition(const struct scope *scope, struct text name,
                                                unsigned inputs)
{
    const struct definition *definition = scope->type.definitions;

    while (definition && (!text_equal(name, text_of(definition->name)) ||
                          definition->scope->type.visible & ~inputs))
        definition = definition->older;
    return definition;
}

static void ask_inputs(const struct scope *scope, struct reference *reference)
{
    struct text name = text_of(reference->name);
    unsigned inputs = reference->inputs;
    bool is_one = (inputs & (inputs - 1)) == 0;

    for (; inputs; inputs &= inputs - 1) {
        int index = __builtin_ctz(inputs);
        struct input *input = &scope->type.intakes[index].input;

        if (scope->is_late) {
            reference->slots[index] = input_find_slot(input, name);
        } else {
            reference->fields[index] = input_field(input, name, is_one ? reference->option : NULL);
            reference->slots[index] = input_slot(input, reference->fields[index]);
        }
    }
}

int scope_resolve(struct scope *scope, struct text name, const char *option)
{
    const char *dot = memchr(name.data, '.', name.size);
    unsigned inputs = dot ? scope_inputs_named(scope, text_between(name.data, dot)) : 0;
    struct reference reference = {.option = option, .builtin = find_builtin(scope, name)};

    if (inputs)
        name = text_between(dot + 1, text_end(name));
    reference.inputs = inputs ? inputs : scope->type.visible;
    reference.definition = find_definition(scope, name, reference.inputs);
    if (reference.builtin)
        reference.inputs = 0;
    for (size_t i = 0; i < scope->count; i++)
        if (scope->references[i].inputs == reference.inputs &&
            text_equal(name, text_of(scope->references[i].name)))
            return (int)i;
    reference.name = xstrndup(name.data, name.size);
    if (reference.definition)
        reference.inputs &= ~reference.definition->scope->type.visible;
    ask_inputs(scope, &reference);
    RESERVE(scope->references, scope->capacity, scope->count + 1);
    scope->references[scope->count] = reference;
    return (int)scope->count++;
}

static unsigned sides_of(const struct scope *scope, unsigned inputs)
{
    unsigned right = 1U << scope->type.right;

    return (inputs & ~right ? 1U << LEFT : 0) | (inputs & right ? 1U << RIGHT : 0);
}

static bool may_have(const struct scope *scope, const struct reference *reference, size_t input,
                     bool is_at_end)
{
    const struct dialect *model = catalog_model(scope_catalog(scope), input);
    const struct intake *intake = &scope->type.intakes[input];

    if (model->columns.count == 0 || input_computes(&intake->input, text_of(reference->name)))
        return true;
    if (model->is_table)
        return names_lead_to(&model->columns, text_of(reference->name));
    if (model->syntax == SYNTAX_CSV)
        return names_find(&model->columns, text_of(reference->name)) != NAME_ABSENT;
    return !is_at_end || intake_has_seen(intake, (size_t)reference->fields[input]);
}

static bool is_absent(const struct scope *scope, const struct reference *reference, bool is_at_end)
{
    for (unsigned inputs = reference->inputs; inputs; inputs &= inputs - 1)
        if (may_have(scope, reference, (size_t)__builtin_ctz(inputs), is_at_end))
            return false;
    return reference->inputs && !reference->definition;
}

static void describe_absence(const struct scope *scope, const struct reference *reference,
                             struct error *error)
{
    struct text name = text_of(reference->name);
    struct names all = {0};
    struct buffer list = {0};

    for (unsigned inputs = reference->inputs; inputs; inputs &= inputs - 1) {
        const struct names *columns =
            &catalog_model(scope_catalog(scope), (size_t)__builtin_ctz(inputs))->columns;

        for (size_t i = 0; i < columns->count; i++)
            if (!names_contain(&all, columns->at[i]))
                names_add(&all, columns->at[i]);
    }
    names_describe(&all, name, "fields", &list);
    fail(error, "no input has the field %s; %s", quote(name).string, buffer_string(&list));
    names_free(&all);
    buffer_free(&list);
}

static bool bind_field(struct binder *binder, struct text name, struct binding *binding,
                       struct error *error)
{
    struct scope *scope = (struct scope *)binder;

    binding->index = scope_resolve(scope, name, scope->option);

    const struct reference *reference = &scope->references[binding->index];
    binding->sides = reference->builtin || reference->definition
                         ? 1U << LEFT | 1U << RIGHT
                         : sides_of(scope, reference->inputs);
    if (scope->is_late && is_absent(scope, reference, false))
        describe_absence(scope, reference, error);
    return !failed(error);
}

static bool bind_input(struct binder *binder, struct text name, struct binding *binding,
                       struct error *error)
{
    const struct scope *scope = (struct scope *)binder;
    unsigned inputs = scope_inputs_named(scope, name);

    *binding = (struct binding){(int)inputs, sides_of(scope, inputs)};
    return inputs || fail(error, "no input here is named %s", quote(name).string);
}

void scope_init(struct scope *scope, struct row_type type, struct error *error)
{
    *scope = (struct scope){.binder = {bind_field, bind_input}, .type = type, .error = error};
    scope_init_subject(scope);
}

void scope_free(struct scope *scope)
{
    for (size_t i = 0; i < scope->count; i++) {
        free(scope->references[i].name);
        buffer_free(&scope->references[i].spelled);
    }
    for (size_t i = 0; i < scope->expr_count; i++)
        expr_free(scope->exprs[i]);
    for (size_t i = 0; scope->views && i < MAX_INPUTS; i++)
        view_free(&scope->views[i]);
    if (scope->evaluator)
        evaluator_free(scope->evaluator);
    free(scope->references);
    free(scope->exprs);
    free(scope->views);
}

void scope_make_late(struct scope *scope)
{
    scope->is_late = true;
    scope->views = xcalloc(MAX_INPUTS, sizeof *scope->views);
    for (size_t i = 0; i < MAX_INPUTS; i++)
        view_init(&scope->views[i], scope->type.intakes->context->budget);
}

void scope_adopt(struct scope *scope, struct expr *expr)
{
    RESERVE(scope->exprs, scope->expr_capacity, scope->expr_count + 1);
    scope->exprs[scope->expr_count++] = expr;
}

struct expr *scope_compile(struct scope *scope, const char *source, const char *option)
{
    if (!source || failed(scope->error))
        return NULL;
    scope->option = option;

    struct expr *expr = expr_compile(text_of(source), &scope->binder, scope->error);
    if (expr)
        scope_adopt(scope, expr);
    else
        fail_at(scope->error, "%s", option);
    return expr;
}

void scope_check(const struct scope *scope, bool is_at_end)
{
    for (size_t i = 0; i < scope->count && !scope->is_late; i++) {
        const struct reference *reference = &scope->references[i];
        struct error absence = {0};

        /* An input checks the names that are its alone. */
        if (!(reference->inputs & (reference->inputs - 1)) ||
            !is_absent(scope, reference, is_at_end))
            continue;
        describe_absence(scope, reference, &absence);
        fail_at(&absence, "%s", reference->option);
        if (is_at_end)
            intake_warn(scope->type.intakes->context, absence.message);
        else
            error_move(scope->error, &absence);
        error_clear(&absence);
    }
}
