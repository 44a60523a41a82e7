/* kcat and rpk write the same object, but for the names of the time and the value. */
#include <stdlib.h>

#include "format/kafka.h"

static bool is_named(const struct json_member *member, struct text name)
{
    return text_equal(name, (struct text){member->name.data, member->name.size});
}

bool kafka_is_json(struct text line)
{
    struct json_members members = {0};
    struct json_scan scan;
    int found = 0;

    line = text_trim(line);
    if (json_scan(line, &members, &scan) != JSON_OK || *line.data == '[') {
        free(members.at);
        return *line.data == '[' || text_equal(line, TEXT("{")) ||
               text_starts_with(line, TEXT("{\"topic\":"));
    }
    for (size_t i = 0; i < members.count; i++)
        found += is_named(&members.at[i], TEXT("topic")) ||
                 is_named(&members.at[i], TEXT("partition")) ||
                 is_named(&members.at[i], TEXT("offset"));
    free(members.at);
    return found == 3;
}

static struct value *part_for(const struct json_member *member, struct kafka_message *message)
{
    if (is_named(member, TEXT("topic")))
        return &message->topic;
    if (is_named(member, TEXT("partition")))
        return &message->partition;
    if (is_named(member, TEXT("offset")))
        return &message->offset;
    if (is_named(member, TEXT("ts")) || is_named(member, TEXT("timestamp")))
        return &message->time;
    if (is_named(member, TEXT("key")))
        return &message->key;
    if (is_named(member, TEXT("payload")) || is_named(member, TEXT("value")))
        return &message->value;
    return NULL;
}

bool kafka_read_json(struct json_finder *finder, struct kafka_message *message, struct error *error)
{
    *message = (struct kafka_message){NULL_VALUE, NULL_VALUE, NULL_VALUE,
                                      NULL_VALUE, NULL_VALUE, NULL_VALUE};
    for (size_t i = 0; i < finder->top.count; i++) {
        const struct json_member *member = &finder->top.at[i];
        struct value *part = part_for(member, message);

        if (part)
            *part = json_decode(finder, member->value);
        else if (is_named(member, TEXT("payload_error")) || is_named(member, TEXT("key_error")))
            return fail(error, "kcat could not decode the message: %.*s is %s",
                        (int)member->name.size, member->name.data,
                        quote(value_text(json_decode(finder, member->value))).string);
        else if (is_named(member, TEXT("value_size")) && *member->value.data != '0')
            message->value = MISSING_VALUE; /* rpk --meta-only: it is no tombstone */
    }
    return !(value_is_null(message->partition) || value_is_null(message->offset)) ||
           fail(error, "a message from kcat -J or rpk has a partition and an offset");
}
