#include "stream/input.h"

#include <stdlib.h>

#include "base/memory.h"
#include "io/source.h"
#include "record/key.h"

static void list_add(struct field_list *list, int field)
{
    RESERVE(list->at, list->capacity, list->count + 1);
    list->at[list->count++] = field;
}

/* The newest first, so that a computed field hides the one it was made from. */
static int find_field(const struct input *input, struct text name)
{
    int index = (int)input->names.count - 1;

    while (index >= 0 && !text_equal(input->names.at[index], name))
        index--;
    return index;
}

static int add_field(struct input *input, struct text name, bool is_computed)
{
    size_t index = input->names.count;

    names_add(&input->names, name);
    RESERVE(input->fields, input->field_capacity, index + 1);
    input->fields[index] =
        (struct field){.name = input->names.at[index], .is_computed = is_computed};
    return (int)index;
}

int input_field(struct input *input, struct text name, const char *option)
{
    int index = find_field(input, name);

    if (index < 0)
        index = add_field(input, name, false);
    if (!input->fields[index].option && !input->fields[index].is_computed)
        input->fields[index].option = option;
    return index;
}

bool input_computes(const struct input *input, struct text name)
{
    int field = find_field(input, name);

    return field >= 0 && input->fields[field].is_computed;
}

static int slot_of(const struct input *input, int field)
{
    for (size_t i = 0; i < input->slots.count; i++)
        if (input->slots.at[i] == field)
            return (int)i;
    return NO_SLOT;
}

int input_slot(struct input *input, int field)
{
    if (slot_of(input, field) == NO_SLOT)
        list_add(&input->slots, field);
    return slot_of(input, field);
}

int input_find_slot(const struct input *input, struct text name)
{
    return slot_of(input, find_field(input, name));
}

static bool is_own_name(const struct input *input, struct text name)
{
    return text_equal(name, text_of(input->options.name)) ||
           text_equal(name, input->side == LEFT ? TEXT("left") : TEXT("right"));
}

static bool bind_field(struct binder *binder, struct text name, struct binding *binding,
                       struct error *error)
{
    struct input *input = (struct input *)binder;
    const char *dot = memchr(name.data, '.', name.size);

    (void)error;
    if (dot && is_own_name(input, text_between(name.data, dot)))
        name = text_between(dot + 1, text_end(name));
    *binding = (struct binding){input_field(input, name, input->option), 1U << input->side};
    return true;
}

static bool bind_input(struct binder *binder, struct text name, struct binding *binding,
                       struct error *error)
{
    const struct input *input = (struct input *)binder;

    *binding = (struct binding){0, 1U << input->side};
    return is_own_name(input, name) ||
           fail(error, "this input is %s, not %s", input->options.name, quote(name).string);
}

static struct expr *compile(struct input *input, const char *source, const char *option,
                            struct error *error)
{
    if (!source || failed(error))
        return NULL;
    input->option = option;

    struct expr *expr = expr_compile(text_of(source), &input->binder, error);
    if (!expr)
        fail_at(error, "%s", option);
    return expr;
}

static int add_recipe(struct input *input, struct text name, struct recipe recipe)
{
    recipe.field = add_field(input, name, true);
    RESERVE(input->recipes, input->recipe_capacity, input->recipe_count + 1);
    input->recipes[input->recipe_count++] = recipe;
    return input_slot(input, recipe.field);
}

bool split_setting(struct text setting, struct text *name, const char **source, struct error *error)
{
    const char *equals = memchr(setting.data, '=', setting.size);

    *name = text_trim(text_between(setting.data, equals ? equals : setting.data));
    *source = equals ? equals + 1 : NULL;
    return name->size || fail(error, "--set %s: expected NAME=EXPR", quote(setting).string);
}

static void add_setting(struct input *input, struct text setting, struct error *error)
{
    struct text name;
    const char *source;
    struct expr *expr = NULL;

    if (split_setting(setting, &name, &source, error))
        expr = compile(input, source, "--set", error);
    if (expr)
        add_recipe(input, name, (struct recipe){.expr = expr});
}

static struct field_list ask_for(struct input *input, const char *list, const char *option)
{
    struct field_list fields = {0};
    struct names names = {0};

    if (list)
        names_add_list(&names, list);
    for (size_t i = 0; i < names.count; i++)
        list_add(&fields, input_field(input, names.at[i], option));
    names_free(&names);
    return fields;
}

/* Returns the slot of a key made of the listed fields. */
static int ask_for_compound(struct input *input, const char *list, const char *option)
{
    if (!list)
        return NO_SLOT;
    return add_recipe(input, text_of(option),
                      (struct recipe){.parts = ask_for(input, list, option)});
}

/* A message's own time is in milliseconds, whatever --time-format says of the fields. */
static void make_time_formats(struct input *input, struct error *error)
{
    const struct input_options *options = &input->options;
    bool has_messages = options->time && format_has_messages(&options->format);
    bool is_own = has_messages && (strcmp(options->time, KAFKA_TIME) == 0 ||
                                   strcmp(options->time, DEBEZIUM_TIME) == 0);

    input->time_format =
        time_format_new(is_own ? "ms" : options->time_format, options->timezone, error);
    if (has_messages && !is_own)
        input->tombstone_format = time_format_new("ms", NULL, error);
}

bool input_init(struct input *input, const struct input_options *options, struct error *error)
{
    input->binder = (struct binder){bind_field, bind_input, false};
    input->options = *options;
    for (size_t i = 0; i < options->sets.count; i++)
        add_setting(input, options->sets.at[i], error);
    input->key = ask_for(input, options->key, "--key");
    input->time = ask_for(input, options->time, "--time");
    input->where = compile(input, options->where, "--where", error);
    input->delete_if = compile(input, options->delete_if, "--delete-if", error);
    input->unique_slot = ask_for_compound(input, options->unique, "--unique");
    input->partition_slot = ask_for_compound(input, options->partition, "--partition");
    input->rule_id = ask_for(input, options->rule_id, "--rule-id");
    input->rule_id_slot = ask_for_compound(input, options->rule_id, "--rule-id");
    input->rule_condition_slot =
        ask_for_compound(input, options->rule_condition, "--rule-condition");
    if (options->format.encoding && !encoding_exists(options->format.encoding))
        fail(error, "--encoding %s: iconv knows no such encoding",
             quote(text_of(options->format.encoding)).string);
    if (options->skip_lines && !failed(error)) {
        input->options.format.skip = regex_compile(text_of(options->skip_lines), error);
        if (failed(error))
            fail_at(error, "--skip-lines");
    }
    make_time_formats(input, error);
    return !failed(error);
}

void input_free(struct input *input)
{
    for (size_t i = 0; i < input->recipe_count; i++) {
        expr_free(input->recipes[i].expr);
        free(input->recipes[i].parts.at);
    }
    free(input->recipes);
    regex_free(input->options.format.skip);
    expr_free(input->where);
    expr_free(input->delete_if);
    names_free(&input->names);
    free(input->fields);
    free(input->key.at);
    free(input->time.at);
    free(input->rule_id.at);
    free(input->slots.at);
    if (input->time_format)
        time_format_free(input->time_format);
    if (input->tombstone_format)
        time_format_free(input->tombstone_format);
}

struct source *input_decode(const struct input *input, struct infile *file)
{
    struct source *source = decompress_open(infile_read(file));

    return input->options.format.encoding ? recode_open(source, input->options.format.encoding)
                                          : source;
}

bool key_is_foreign(const struct input_options *options, struct text key)
{
    return options->shard_count && key_hash(key, 0) % options->shard_count != options->shard;
}

bool input_is_foreign(const struct input *input, const struct record *record)
{
    if (record->flags & RECORD_BAD)
        return input->options.shard != 0;
    return key_is_foreign(&input->options, record_key(record));
}
