/* The options of one side of a stage. */
#include <stdio.h>
#include <stdlib.h>

#include "command.h"
#include "format/csv.h"

#define DEFAULT_RECORD_SIZE ((size_t)64 << 20)
#define LARGEST_RECORD_SIZE ((size_t)256 << 20)

static const char *get_fields(struct asker asker, enum option_id id)
{
    const char *list = get_string(asker, id);

    if (list && (!*list || *list == ',' || strstr(list, ",,") || list[strlen(list) - 1] == ','))
        refuse_value(asker, id, "a field name is missing");
    return list;
}

static const char *get_name(struct asker asker, struct side_plan *side)
{
    const struct given *given = words_find(asker.words, asker.stage, asker.side, OPTION_NAME);
    bool is_rows = asker.stage && asker.side == LEFT; /* a plain --name is then meant for RIGHT */
    const char *name = given && !(is_rows && given->side == BOTH_SIDES) ? given->value : NULL;

    if (!name) {
        snprintf(side->default_name, sizeof side->default_name, "%s%.0zu",
                 asker.side == LEFT ? "left" : "right", asker.stage ? asker.stage + 1 : 0);
        return side->default_name;
    }
    if (!*name || strpbrk(name, "./"))
        refuse_value(asker, OPTION_NAME, "a name is not empty, and has no dot or slash");
    return name;
}

static char get_delimiter(struct asker asker)
{
    const char *value = get_string(asker, OPTION_DELIMITER);

    if (!value)
        return '\0';
    if (strcmp(value, "\\t") == 0 || strcmp(value, "tab") == 0)
        return '\t';
    if (strlen(value) != 1 || !csv_is_delimiter(*value))
        refuse_value(asker, OPTION_DELIMITER,
                     "expected one ASCII character other than a quote, or tab");
    return *value;
}

static void read_timing(struct asker asker, struct input_options *input)
{
    input->time = get_fields(asker, OPTION_TIME);
    input->time_format = get_string(asker, OPTION_TIME_FORMAT);
    input->timezone = get_string(asker, OPTION_TIMEZONE);
    input->max_delay = get_duration(asker, OPTION_MAX_DELAY, NO_DELAY);
    input->max_jump = get_duration(asker, OPTION_MAX_JUMP, TIME_MAX);
    input->partition = get_fields(asker, OPTION_PARTITION);
    input->partitions = get_number(asker, OPTION_PARTITIONS, 1, UINT32_MAX, 0);
}

static struct format_options read_format(struct asker asker)
{
    enum format format = get_choice(asker, OPTION_FORMAT, -1) + 1;
    bool is_debezium = get_string(asker, OPTION_DEBEZIUM);

    if (is_debezium && format == FORMAT_CSV)
        refuse_value(asker, OPTION_DEBEZIUM, "change events are JSON or a Kafka dump, not CSV");
    return (struct format_options){
        .format = is_debezium && format == FORMAT_AUTO ? FORMAT_NDJSON : format,
        .is_debezium = is_debezium,
        .delimiter = get_delimiter(asker),
        .columns = get_fields(asker, OPTION_COLUMNS),
        .max_record_size =
            get_size(asker, OPTION_MAX_RECORD_SIZE, 1, LARGEST_RECORD_SIZE, DEFAULT_RECORD_SIZE),
        .indexer = csv_choose_indexer(getenv("TJOIN_SIMD")),
    };
}

static void add_message_defaults(struct asker asker, struct input_options *input)
{
    bool is_kafka = input->format.format == FORMAT_KAFKA;
    bool is_keyless = get_string(asker, OPTION_NO_KEY) ||
                      asker.words->stages[asker.stage].mode->bit & (IN_MERGE | IN_INSPECT);

    if (is_kafka && !input->key && !is_keyless)
        input->key = KAFKA_KEY;
    if (asker.stage && asker.side == LEFT) /* rows have their time and order already */
        return;
    if (!input->time && format_has_messages(&input->format))
        input->time = input->format.is_debezium ? DEBEZIUM_TIME : KAFKA_TIME;
    if (is_kafka && !input->partition)
        input->partition = KAFKA_PARTITION;
}

void read_side(struct asker asker, struct side_plan *side)
{
    struct input_options *input = &side->input;

    input->name = get_name(asker, side);
    input->key = get_fields(asker, OPTION_KEY);
    read_timing(asker, input);
    input->format = read_format(asker);
    add_message_defaults(asker, input);
    input->decimal_comma = get_string(asker, OPTION_DECIMAL_COMMA);
    input->format.encoding = get_string(asker, OPTION_ENCODING);
    input->skip_lines = get_string(asker, OPTION_SKIP_LINES);
    input->nulls = get_all(asker, OPTION_NULL);
    input->sets = get_all(asker, OPTION_SET);
    input->unique = get_fields(asker, OPTION_UNIQUE);
    input->where = get_string(asker, OPTION_WHERE);
    if (asker.side == RIGHT) {
        input->delete_if = get_string(asker, OPTION_DELETE_IF);
        input->rule_id = get_fields(asker, OPTION_RULE_ID);
        input->rule_condition = get_fields(asker, OPTION_RULE_CONDITION);
    }
    side->unmatched = get_string(asker, OPTION_LEFT_UNMATCHED + asker.side);
    side->late = get_string(asker, OPTION_LEFT_LATE + asker.side);
}
