/* The file format is RFC 8536: a header and a table with 32-bit times, the same again with 64-bit
 * times, and a rule for the years after the table. The rule is unrolled into eras on loading. */
#include "value/zone.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "value/calendar.h"
#include "value/time_parts.h"
#include "value/zone_rule.h"

#define MAGIC TEXT("TZif")
#define FARTHEST_CHANGE (INT64_C(1) << 60) /* so that adding an offset cannot overflow */

enum { LONGEST_NAME = 64, LARGEST_FILE = 256 * 1024, GREATEST_OFFSET = 26 * SECONDS_PER_HOUR };
enum { HEADER_SIZE = 44, COUNTS_AT = 20, TYPE_SIZE = 6 };
enum { FIRST_RULED_YEAR = 1677, LAST_RULED_YEAR = 2262 };

/* In the order of the header. */
enum count { UT_FLAGS, STANDARD_FLAGS, LEAPS, CHANGES, TYPES, LETTERS, COUNTS };

struct tzif_table {
    uint64_t count[COUNTS];
    const char *times, *type_indexes, *types, *letters;
};

static uint64_t big_endian(const char *bytes, size_t size)
{
    uint64_t value = 0;

    for (size_t i = 0; i < size; i++)
        value = value << 8 | (uint8_t)bytes[i];
    return value;
}

static bool take_table(struct text *rest, size_t time_size, struct tzif_table *table)
{
    uint64_t *count = table->count;

    if (rest->size < HEADER_SIZE || !text_starts_with(*rest, MAGIC) || rest->data[MAGIC.size] < '2')
        return false;
    for (size_t i = 0; i < COUNTS; i++)
        count[i] = big_endian(rest->data + COUNTS_AT + 4 * i, 4);

    uint64_t size = HEADER_SIZE + count[CHANGES] * (time_size + 1) + count[TYPES] * TYPE_SIZE +
                    count[LETTERS] + count[LEAPS] * (time_size + 4) + count[STANDARD_FLAGS] +
                    count[UT_FLAGS];
    if (size > rest->size)
        return false;
    table->times = rest->data + HEADER_SIZE;
    table->type_indexes = table->times + count[CHANGES] * time_size;
    table->types = table->type_indexes + count[CHANGES];
    table->letters = table->types + count[TYPES] * TYPE_SIZE;
    *rest = text_after(*rest, size);
    return true;
}

static int64_t last_start(const struct zone *zone)
{
    return zone->eras[zone->count - 1].start;
}

static void add_era(struct zone *zone, int64_t start, struct zone_setting setting)
{
    RESERVE(zone->eras, zone->capacity, zone->count + 1);
    zone->eras[zone->count++] = (struct era){start, INT64_MIN, INT64_MAX, INT64_MAX, setting};
}

static bool add_era_of_type(struct zone *zone, int64_t start, const struct tzif_table *table,
                            size_t index)
{
    if (index >= table->count[TYPES])
        return false;

    const char *type = table->types + index * TYPE_SIZE;
    struct zone_setting setting = {.offset = (int32_t)big_endian(type, 4)};
    size_t letter = (uint8_t)type[TYPE_SIZE - 1];

    if (letter >= table->count[LETTERS] || llabs(setting.offset) > GREATEST_OFFSET)
        return false;
    snprintf(setting.abbreviation, sizeof setting.abbreviation, "%.*s",
             (int)(table->count[LETTERS] - letter), table->letters + letter);
    add_era(zone, start, setting);
    return true;
}

static bool add_table(struct zone *zone, const struct tzif_table *table)
{
    if (!add_era_of_type(zone, -FARTHEST_CHANGE, table, 0))
        return false;
    for (size_t i = 0; i < table->count[CHANGES]; i++) {
        int64_t start = (int64_t)big_endian(table->times + 8 * i, 8);

        if (start <= last_start(zone) || start > FARTHEST_CHANGE ||
            !add_era_of_type(zone, start, table, (uint8_t)table->type_indexes[i]))
            return false;
    }
    return true;
}

/* Summer time all year is written as two changes at one instant, of which the second holds. */
static void add_change(struct zone *zone, struct zone_change change)
{
    if (change.time == last_start(zone))
        zone->eras[zone->count - 1].setting = change.setting;
    else if (change.time > last_start(zone))
        add_era(zone, change.time, change.setting);
}

/* The rule stands between two line feeds. Later versions may have more after them. */
static bool add_footer(struct zone *zone, struct text footer)
{
    const char *end = take(&footer, '\n') ? memchr(footer.data, '\n', footer.size) : NULL;
    struct zone_rule rule;

    if (end == footer.data)
        return true;
    if (!end || !zone_rule_parse(text_between(footer.data, end), &rule))
        return false;
    for (int year = FIRST_RULED_YEAR; rule.has_summer && year <= LAST_RULED_YEAR; year++) {
        struct zone_change changes[2];

        zone_rule_changes(&rule, year, changes);
        add_change(zone, changes[0]);
        add_change(zone, changes[1]);
    }
    return true;
}

static void set_local_bounds(struct zone *zone)
{
    for (struct era *era = zone->eras, *next = era + 1; next < zone->eras + zone->count;
         era = next++) {
        era->end = next->begin = next->start + MAX(era->setting.offset, next->setting.offset);
        era->repeated = next->start + next->setting.offset;
    }
}

static bool decode(struct zone *zone, struct text file, const char *path, struct error *error)
{
    struct tzif_table old, table;

    if (!take_table(&file, 4, &old) || !take_table(&file, 8, &table) || !add_table(zone, &table) ||
        !add_footer(zone, file))
        return fail(error, "%s is damaged, or is no TZif file of version 2 or later", path);
    if (table.count[LEAPS])
        return fail(error, "%s is for clocks that count leap seconds", path);
    set_local_bounds(zone);
    return true;
}

static bool load_file(struct zone *zone, const char *path, struct error *error)
{
    FILE *file = fopen(path, "re");

    if (!file)
        return errno == ENOENT || errno == ENOTDIR ? fail(error, "there is no %s", path)
                                                   : fail_errno(error, "%s", path);

    char *bytes = xmalloc(LARGEST_FILE);
    size_t size = fread(bytes, 1, LARGEST_FILE, file);
    bool loaded = ferror(file) ? fail_errno(error, "%s", path)
                               : decode(zone, (struct text){bytes, size}, path, error);
    free(bytes);
    fclose(file);
    return loaded;
}

/* No name has a dot, and `localtime` would make a result depend on the machine. */
static bool is_zone_name(struct text name)
{
    for (size_t i = 0; i < name.size; i++) {
        bool starts_part = i == 0 || name.data[i - 1] == '/';

        if (!is_zone_character(name.data[i]) || (starts_part && !is_letter(name.data[i])))
            return false;
    }
    return name.size && name.size <= LONGEST_NAME && !text_equal(name, TEXT("localtime"));
}

struct zone *zone_load(struct text name, struct error *error)
{
    const char *directory = getenv("TZDIR");

    if (!is_zone_name(name)) {
        fail(error, "it is not the name of a zone");
        return NULL;
    }

    struct zone *zone = xcalloc(1, sizeof *zone);
    char *path = xprintf("%s/%.*s", directory && *directory ? directory : "/usr/share/zoneinfo",
                         (int)name.size, name.data);
    bool loaded = load_file(zone, path, error);

    free(path);
    if (loaded)
        return zone;
    zone_free(zone);
    return NULL;
}

void zone_free(struct zone *zone)
{
    if (zone)
        free(zone->eras);
    free(zone);
}

const struct era *zone_era(const struct zone *zone, int64_t local)
{
    const struct era *era = zone->eras;

    for (size_t count = zone->count; count > 1; count -= count / 2)
        era += era[count / 2].begin <= local ? count / 2 : 0;
    return era;
}
