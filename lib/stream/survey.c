#include "stream/survey.h"

#include "base/memory.h"
#include "value/digits.h"

/* kcat starts each line with the topic and the partition. Empty if the line does not. */
static struct text partition_prefix(struct text line)
{
    struct text name = TEXT("\",\"partition\":");
    const char *at = text_starts_with(line, TEXT("{\"topic\":\""))
                         ? memchr(line.data + 10, '"', line.size - 10)
                         : NULL;

    if (!at || !text_starts_with(text_between(at, text_end(line)), name))
        return TEXT("");
    at = text_end(digits_at(at + name.size, text_end(line)));
    return text_between(line.data, MIN(at + 1, text_end(line)));
}

void survey_pass_known(struct scanner *scanner, const struct names *known)
{
    while (names_contain(known, partition_prefix(scanner->rest)) && scanner_take_line(scanner))
        continue;
}

void survey_note(const struct scanner *scanner, const struct input_options *options,
                 struct names *known)
{
    enum { MOST_KNOWN = 64 };
    struct text prefix = partition_prefix(scanner->raw);

    if (prefix.size && known->count < MOST_KNOWN && options->format.format == FORMAT_KAFKA &&
        scanner->layout->framing == FRAMING_JSON_LINES &&
        strcmp(options->partition, KAFKA_PARTITION) == 0)
        names_add(known, prefix);
}
