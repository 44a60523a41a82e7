/* Keeps a run within --memory. Between steps, records that wait for their turn are spilled first,
 * as they are read back once and in order; then join state, oldest first. */
#include "run/pipeline.h"

enum {
    MIB = 1024 * 1024,
    /* What the budget does not count: the program, and the buffers of outputs and of the merge. */
    UNCOUNTED = 7 * MIB,
    BLOCK_COST = MIB / 2,
    MOST_AHEAD_PER_THREAD = 4,
};

void memory_prepare(struct run *run)
{
    const struct plan *plan = run->plan;
    struct intake_context *context = &run->context;
    size_t inputs = plan->stage_count + 1;

    context->blocks_ahead =
        MAX(MIN(MOST_AHEAD_PER_THREAD * plan->threads, plan->memory / 16 / inputs / BLOCK_COST), 2);

    size_t resident = plan->memory / 16;
    size_t reserved = UNCOUNTED + inputs * context->blocks_ahead * BLOCK_COST / 2;
    context->budget = budget_new(plan->memory - MIN(reserved, plan->memory / 2));
    run->context.swap = swap_new(plan->temp_dir, resident, run->error);
    run->spill =
        (struct spill){.directory = plan->temp_dir, .budget = context->budget, .error = run->error};
}

static struct store *larger(struct store *a, struct store *b)
{
    return b->resident_bytes > a->resident_bytes ? b : a;
}

static struct store *largest_store(const struct run *run)
{
    struct store *largest = run->stages->joiner.stores;

    for (struct stage *stage = run->stages; stage <= last_stage(run); stage++)
        for (size_t i = 0; i < STORE_COUNT; i++)
            largest = larger(largest, &stage->joiner.stores[i]);
    for (size_t i = 0; i < run->context.catalog.input_count; i++)
        if (run->intakes[i].unique)
            largest = larger(
                largest, larger(&run->intakes[i].unique->earlier, &run->intakes[i].unique->seen));
    return largest;
}

void memory_relieve(struct run *run)
{
    struct budget *budget = run->context.budget;

    if (!budget_is_exceeded(budget))
        return;
    for (struct stage *stage = run->stages; stage <= last_stage(run); stage++)
        merge_spill(&stage->merge, &run->spill, budget_limit(budget) / 4 / run->plan->stage_count);
    while (budget_is_exceeded(budget) && store_swap_out(largest_store(run)))
        continue;
}
