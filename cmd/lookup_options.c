/* The options of `lookup`. No message repeats an address, which may hold a password. */
#include <stdlib.h>

#include "command.h"
#include "lookup/client.h"

enum {
    DEFAULT_CACHE_ROWS = 100000,
    DEFAULT_BATCH = 1000,
    LARGEST_BATCH = 100000,
    DEFAULT_RETRIES = 3,
    MOST_RETRIES = 1000000,
};

#define DEFAULT_CACHE_TTL (60 * SECOND)
#define DEFAULT_TIMEOUT (30 * SECOND)

static bool suits_rows(enum option_id id)
{
    return id == OPTION_KEY || id == OPTION_NAME || id == OPTION_SET || id == OPTION_WHERE ||
           id == OPTION_NULL || id == OPTION_DECIMAL_COMMA;
}

/* An option with no side is LEFT's, but for the key and the name. */
static void read_right(struct asker asker, struct stage_plan *stage)
{
    const struct words *all = asker.words;
    struct input_options *input = &stage->sides[RIGHT].input;
    struct words own = *all;

    own.given = xcalloc(all->given_count, sizeof *own.given);
    own.given_count = 0;
    for (const struct given *given = all->given; given < all->given + all->given_count; given++) {
        if (given->stage == asker.stage && given->side == RIGHT && !suits_rows(given->id))
            fail(asker.error, "%s does not apply to lookup", option_name(given->id, RIGHT).string);
        if (given->side == RIGHT || given->id == OPTION_KEY || given->id == OPTION_NAME ||
            given->id >= FIRST_JOIN_OPTION)
            own.given[own.given_count++] = *given;
    }
    names_free(&input->sets);
    names_free(&input->nulls);
    *input = (struct input_options){.paths = &stage->join.lookup.name, .idle_timeout = TIME_MAX};
    read_side((struct asker){&own, asker.stage, RIGHT, asker.error}, &stage->sides[RIGHT]);
    free(own.given);
}

static bool read_address(struct asker asker, struct stage_plan *stage)
{
    struct lookup_options *lookup = &stage->join.lookup;
    const char *const *left = stage->sides[LEFT].input.paths;

    lookup->address = stage->sides[RIGHT].input.paths[0];
    lookup->driver = driver_for(lookup->address);
    if (!lookup->driver || (left && driver_for(left[0])))
        return fail(asker.error, "lookup takes a file for LEFT, and for RIGHT sqlite:PATH, "
                                 "postgresql://..., mysql://..., redis://... or exec:COMMAND");

    const char *rest = strchrnul(lookup->address, ':') + 1;
    lookup->path = lookup->driver == &sqlite_driver ? rest : NULL;
    lookup->name = lookup->driver == &sqlite_driver ? lookup->address : lookup->driver->name;
    return *rest || fail(asker.error, "something must follow %s", lookup->address);
}

static void read_request(struct asker asker, struct lookup_options *lookup)
{
    const struct driver *driver = lookup->driver;
    const char *prefix = get_string(asker, OPTION_KEY_PREFIX);
    const struct given *key = words_find(asker.words, asker.stage, RIGHT, OPTION_KEY);

    lookup->table = get_string(asker, OPTION_TABLE);
    lookup->query = get_string(asker, OPTION_QUERY);
    lookup->key_prefix = prefix ? prefix : "";
    if (driver->is_sql && !lookup->table == !lookup->query)
        fail(asker.error, "give either --table NAME or --query SQL");
    if (!driver->is_sql && (lookup->table || lookup->query))
        fail(asker.error, "--table and --query do not apply to %s", driver->name);
    if (prefix && driver != &redis_driver)
        fail(asker.error, "--key-prefix does not apply to %s", driver->name);
    if (!lookup->table && key && key->side == RIGHT)
        fail(asker.error, "--right-key does not apply to a lookup with no --table");
}

static void read_limits(struct asker asker, struct lookup_options *lookup)
{
    lookup->batch = get_number(asker, OPTION_LOOKUP_BATCH, 1, LARGEST_BATCH, DEFAULT_BATCH);
    lookup->retries = get_number(asker, OPTION_LOOKUP_RETRIES, 0, MOST_RETRIES, DEFAULT_RETRIES);
    lookup->timeout = get_duration(asker, OPTION_LOOKUP_TIMEOUT, DEFAULT_TIMEOUT);
    if (lookup->timeout == 0)
        refuse_value(asker, OPTION_LOOKUP_TIMEOUT, "must be more than 0; inf is no limit");
    lookup->cache = (struct cache_options){
        .rows = get_number(asker, OPTION_CACHE_ROWS, 0, UINT32_MAX, DEFAULT_CACHE_ROWS),
        .ttl = get_duration(asker, OPTION_CACHE_TTL, DEFAULT_CACHE_TTL),
        .idle = get_duration(asker, OPTION_CACHE_IDLE, TIME_MAX),
        .keeps_missing = !get_string(asker, OPTION_NO_CACHE_MISSING)};
}

void read_lookup(struct asker asker, struct stage_plan *stage)
{
    struct lookup_options *lookup = &stage->join.lookup;
    struct input_options *right = &stage->sides[RIGHT].input;

    if (!stage->has_right || !read_address(asker, stage))
        return;
    read_right(asker, stage);
    read_request(asker, lookup);
    read_limits(asker, lookup);
    lookup->max_record_size = right->format.max_record_size;
    lookup->key_parts = count_parts(stage->sides[LEFT].input.key);
    lookup->key_columns = right->key = lookup->table ? right->key : NULL;
    if (!lookup->key_parts)
        fail(asker.error, "name the key to look up with --key FIELD");
}
