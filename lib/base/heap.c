#include "base/heap.h"

#include "base/memory.h"

void heap_push(struct heap *heap, struct position position, void *what)
{
    RESERVE(heap->at, heap->capacity, heap->count + 1);
    size_t hole = heap->count++;

    for (; hole > 0 && position_before(position, heap->at[(hole - 1) / 2].position);
         hole = (hole - 1) / 2)
        heap->at[hole] = heap->at[(hole - 1) / 2];
    heap->at[hole] = (struct heap_node){position, what};
}

static void replace_least(struct heap *heap, struct heap_node node)
{
    size_t hole = 0;

    for (size_t child = 1; child < heap->count; hole = child, child = 2 * child + 1) {
        if (child + 1 < heap->count &&
            position_before(heap->at[child + 1].position, heap->at[child].position))
            child++;
        if (!position_before(heap->at[child].position, node.position))
            break;
        heap->at[hole] = heap->at[child];
    }
    heap->at[hole] = node;
}

void *heap_pop(struct heap *heap)
{
    void *least = heap->at[0].what;

    heap->count--;
    replace_least(heap, heap->at[heap->count]);
    return least;
}

void heap_postpone(struct heap *heap, int64_t time)
{
    struct heap_node node = heap->at[0];

    node.position.time = time;
    replace_least(heap, node);
}
