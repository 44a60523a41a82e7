/* Kafka dumps and Debezium events: the JSON that is made for a message is valid and on one line,
 * and has the fields that the scan gave, however the file is cut. */
#include "format/lines.h"
#include "listing.h"

static void require_same_json(struct value expected, struct value actual)
{
    struct buffer spelled[2] = {0};

    json_add_value(&spelled[0], expected);
    json_add_value(&spelled[1], actual);
    require_same(buffer_text(&spelled[0]), buffer_text(&spelled[1]));
    buffer_free(&spelled[0]);
    buffer_free(&spelled[1]);
}

static void check_body(struct scanner *scanner)
{
    struct json_finder finder = {.strings.budget = shared_budget()};
    struct text body = scanner->body;
    struct json_scan scan;

    REQUIRE(json_scan(body, &finder.top, &scan) == JSON_OK && scan.stop == text_end(body));
    REQUIRE(count_lines(body) == 0 && text_valid_prefix(body) == body.size);
    for (size_t i = 0; i < scanner->layout->field_count; i++)
        require_same_json(scanner->values[i], json_find(&finder, scanner->layout->fields[i].name));
    json_finder_free(&finder);
    message_key_part(scanner, TEXT("a"), true);
}

void fuzz(struct text input)
{
    const struct field fields[] = {{.name = TEXT("a")},          {.name = TEXT("a.b")},
                                   {.name = TEXT("value")},      {.name = TEXT(KAFKA_KEY)},
                                   {.name = TEXT(KAFKA_TIME)},   {.name = TEXT("kafka.key.a")},
                                   {.name = TEXT(DEBEZIUM_TIME)}};
    uint8_t choice = take_choice(&input);
    struct reading reading = {{.format = (choice & 3) == 3 ? FORMAT_NDJSON : FORMAT_KAFKA,
                               .is_debezium = choice & 1,
                               .delimiter = choice & 4 ? '|' : '\0'},
                              fields,
                              COUNT_OF(fields),
                              check_body};

    require_any_cut_agrees(&reading, input);
}
