/* --shard I/N. */
#include <stdlib.h>

#include "command.h"

enum { MOST_SHARDS = 1000000 };

/* The rows of a stage are in the shard of its key, so the next must have that same key. This goes
 * by its name; the link between the stages checks each value. */
static bool keeps_key(const struct stage_plan *stage)
{
    struct text key = text_of(stage->sides[LEFT].input.key);

    for (int side = LEFT; side <= stage[-1].has_right; side++)
        if (stage[-1].sides[side].input.key &&
            text_alike(key, text_of(stage[-1].sides[side].input.key)))
            return true;
    return false;
}

void read_shard(struct asker asker, struct plan *plan)
{
    const char *value = get_string(asker, OPTION_SHARD);
    char *end;

    if (!value)
        return;
    uint64_t shard = strtoull(value, &end, 10),
             count = *end == '/' ? strtoull(end + 1, &end, 10) : 0;
    if (*end || shard < 1 || shard > count || count > MOST_SHARDS)
        refuse_value(asker, OPTION_SHARD, "expected I/N with I from 1 to N, such as 2/8");
    for (struct stage_plan *stage = plan->stages;
         stage < plan->stages + plan->stage_count && !failed(asker.error); stage++) {
        if (!stage->sides[LEFT].input.key)
            refuse_value(asker, OPTION_SHARD,
                         "a join is sharded by its --key, and this one has none");
        else if (stage > plan->stages && !keeps_key(stage))
            refuse_value(asker, OPTION_SHARD, "the stages have different keys");
        for (int side = LEFT; side <= RIGHT; side++) {
            struct input_options *input = &stage->sides[side].input;

            input->shard = shard - 1;
            input->shard_count = count;
        }
    }
}
