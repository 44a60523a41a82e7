#include "stream/input.h"

#include <stdlib.h>

#include "base/memory.h"

static void list_add(struct field_list *list, int field)
{
    RESERVE(list->at, list->capacity, list->count + 1);
    list->at[list->count++] = field;
}

int input_field(struct input *input, struct text name, const char *option)
{
    size_t index = 0;

    while (index < input->names.count && !text_equal(input->names.at[index], name))
        index++;
    if (index == input->names.count) {
        names_add(&input->names, name);
        RESERVE(input->fields, input->field_capacity, index + 1);
        input->fields[index] = (struct field){.name = input->names.at[index]};
    }
    if (!input->fields[index].option)
        input->fields[index].option = option;
    return (int)index;
}

int input_slot(struct input *input, int field)
{
    for (size_t i = 0; i < input->slots.count; i++)
        if (input->slots.at[i] == field)
            return (int)i;
    list_add(&input->slots, field);
    return (int)input->slots.count - 1;
}

static void ask_for(struct input *input, const char *list, const char *option,
                    struct field_list *fields)
{
    struct names names = {0};

    if (list)
        names_add_list(&names, list);
    for (size_t i = 0; i < names.count; i++)
        list_add(fields, input_field(input, names.at[i], option));
    names_free(&names);
}

bool input_init(struct input *input, const struct input_options *options, struct error *error)
{
    input->options = *options;
    ask_for(input, options->key, "--key", &input->key);
    ask_for(input, options->time, "--time", &input->time);
    input->time_format = time_format_new(options->time_format, options->timezone, error);
    return !failed(error);
}

void input_free(struct input *input)
{
    names_free(&input->names);
    free(input->fields);
    free(input->key.at);
    free(input->time.at);
    free(input->slots.at);
    if (input->time_format)
        time_format_free(input->time_format);
}
