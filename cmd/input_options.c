/* The options of one side of a stage. */
#include <stdlib.h>

#include "command.h"

#define DEFAULT_RECORD_SIZE ((size_t)64 << 20)
#define LARGEST_RECORD_SIZE ((size_t)256 << 20)

static const char *get_fields(struct asker asker, enum option_id id)
{
    const char *list = get_string(asker, id);

    if (list && (!*list || *list == ',' || strstr(list, ",,") || list[strlen(list) - 1] == ','))
        refuse_value(asker, id, "a field name is missing");
    return list;
}

static const char *get_name(struct asker asker)
{
    const char *name = get_string(asker, OPTION_NAME);

    if (!name)
        return asker.side == LEFT ? "left" : "right";
    if (!*name || strpbrk(name, "./"))
        refuse_value(asker, OPTION_NAME, "a name is not empty, and has no dot or slash");
    return name;
}

static struct format_options read_format(struct asker asker)
{
    return (struct format_options){
        .format = get_choice(asker, OPTION_FORMAT, -1) + 1,
        .max_record_size =
            get_size(asker, OPTION_MAX_RECORD_SIZE, 1, LARGEST_RECORD_SIZE, DEFAULT_RECORD_SIZE),
        .indexer = csv_choose_indexer(getenv("TJOIN_SIMD")),
    };
}

void read_side(struct asker asker, struct side_plan *side)
{
    struct input_options *input = &side->input;

    input->name = get_name(asker);
    input->key = get_fields(asker, OPTION_KEY);
    input->time = get_fields(asker, OPTION_TIME);
    input->time_format = get_string(asker, OPTION_TIME_FORMAT);
    input->timezone = get_string(asker, OPTION_TIMEZONE);
    input->max_delay = get_duration(asker, OPTION_MAX_DELAY, NO_DELAY);
    input->format = read_format(asker);
    side->unmatched = get_string(asker, OPTION_LEFT_UNMATCHED + asker.side);
    side->late = get_string(asker, OPTION_LEFT_LATE + asker.side);
}
