#include "run/state_format.h"

#include <ctype.h>
#include <inttypes.h>

static void add_key(const struct input_options *input, struct buffer *out)
{
    const char *key = input->key ? input->key : "no key";

    for (; *key; key++)
        buffer_add_char(out, (char)tolower((unsigned char)*key));
    buffer_printf(out, "%s", input->time || input->is_timed_now ? "" : " (no time)");
}

void state_add_signature(const struct plan *plan, struct buffer *out)
{
    for (const struct stage_plan *stage = plan->stages; stage < plan->stages + plan->stage_count;
         stage++) {
        buffer_printf(out, "%s%s on ", stage == plan->stages ? "" : " then ", stage->mode_name);
        add_key(&stage->sides[LEFT].input, out);
        if (stage->has_right) {
            buffer_printf(out, " = ");
            add_key(&stage->sides[RIGHT].input, out);
        }
    }

    const struct input_options *first = &plan->stages->sides[LEFT].input;
    if (first->shard_count)
        buffer_printf(out, " in shard %" PRIu64 "/%" PRIu64, first->shard + 1, first->shard_count);
}

static void add_lines(struct buffer *out, const struct names *names)
{
    for (size_t i = 0; i < names->count; i++)
        buffer_printf(out, "%s\n", names->at[i].data);
    buffer_add_char(out, '\n');
}

void state_add_slot_signature(const struct input *input, struct buffer *out)
{
    for (size_t i = 0; i < input->slots.count; i++)
        buffer_printf(out, "%d ", input->slots.at[i]);
    add_lines(out, &input->names);
    add_lines(out, &input->options.sets);
    add_lines(out, &input->options.nulls);
    buffer_printf(out, "%d", input->options.decimal_comma);
}
