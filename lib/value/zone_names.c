#include "value/zone_names.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/memory.h"
#include "value/calendar.h"

enum { YEAR = 366 * SECONDS_PER_DAY, SHELVES = 256 };

static bool is_named(const struct era *era, struct text name)
{
    return text_equal(text_of(era->setting.abbreviation), name);
}

const struct zone_setting *zone_setting_named(const struct zone *zone, const struct era *era,
                                              int64_t local, struct text name)
{
    if (is_named(era, name))
        return &era->setting;
    if (era < zone->eras + zone->count - 1 && era->end - local < YEAR && is_named(era + 1, name))
        return &era[1].setting;
    if (era > zone->eras && local - era->begin < YEAR && is_named(era - 1, name))
        return &era[-1].setting;
    return NULL;
}

/* Left out are those with several meanings, such as AST, BST, CST, IST and PST, and those whose
 * offset has changed, such as KST and MSK. */
bool zone_abbreviation_offset(struct text name, bool in_mail, int32_t *offset)
{
    static const struct {
        char name[8];
        int minutes;
        bool only_in_mail;
    } known[] = {
        {"CET", 60, false},    {"CEST", 120, false},  {"EST", -300, false}, {"EDT", -240, false},
        {"CST", -360, true},   {"CDT", -300, true},   {"MST", -420, false}, {"MDT", -360, false},
        {"PST", -480, true},   {"PDT", -420, false},  {"UT", 0, false},     {"WET", 0, false},
        {"WEST", 60, false},   {"MET", 60, false},    {"MEST", 120, false}, {"EET", 120, false},
        {"EEST", 180, false},  {"WAT", 60, false},    {"CAT", 120, false},  {"SAST", 120, false},
        {"EAT", 180, false},   {"PKT", 300, false},   {"WIB", 420, false},  {"WITA", 480, false},
        {"WIT", 540, false},   {"HKT", 480, false},   {"SGT", 480, false},  {"JST", 540, false},
        {"AWST", 480, false},  {"ACST", 570, false},  {"ACDT", 630, false}, {"AEST", 600, false},
        {"AEDT", 660, false},  {"NZST", 720, false},  {"NZDT", 780, false}, {"HST", -600, false},
        {"AKST", -540, false}, {"AKDT", -480, false},
    };
    char key[sizeof known->name] = "";

    if (name.size >= sizeof key)
        return false;
    memcpy(key, name.data, name.size);
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (memcmp(known[i].name, key, sizeof key) == 0) {
            *offset = known[i].minutes * SECONDS_PER_MINUTE;
            return in_mail || !known[i].only_in_mail;
        }
    }
    return false;
}

struct page {
    struct page *next;
    struct zone *zone;
    size_t name_size;
    char name[];
};

/* Lists that only grow, at the front, need no lock. Threads that race each add a copy. */
struct atlas {
    struct page *_Atomic shelves[SHELVES];
};

struct atlas *atlas_new(void)
{
    return xcalloc(1, sizeof(struct atlas));
}

void atlas_free(struct atlas *atlas)
{
    for (size_t i = 0; i < SHELVES; i++) {
        for (struct page *page = atlas->shelves[i], *next; page; page = next) {
            next = page->next;
            zone_free(page->zone);
            free(page);
        }
    }
    free(atlas);
}

static const struct zone *shelve(struct page *_Atomic *shelf, struct text name)
{
    struct error ignored = {0};
    struct zone *zone = zone_load(name, &ignored);

    error_clear(&ignored);
    if (!zone)
        return NULL;

    struct page *page = xmalloc(sizeof *page + name.size);
    *page = (struct page){.next = *shelf, .zone = zone, .name_size = name.size};
    memcpy(page->name, name.data, name.size);
    while (!atomic_compare_exchange_weak(shelf, &page->next, page))
        continue;
    return zone;
}

const struct zone *atlas_find(struct atlas *atlas, struct text name)
{
    size_t sum = 0;

    for (size_t i = 0; i < name.size; i++)
        sum += (uint8_t)name.data[i];

    struct page *_Atomic *shelf = &atlas->shelves[sum % SHELVES];
    for (const struct page *page = *shelf; page; page = page->next)
        if (text_equal((struct text){page->name, page->name_size}, name))
            return page->zone;
    return shelve(shelf, name);
}
