/* A priority queue by time, then by `order`. A zeroed heap is empty; its owner frees `at`. */
#ifndef TJOIN_BASE_HEAP_H
#define TJOIN_BASE_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct position {
    int64_t time;
    uint64_t order;
};

static inline bool position_before(struct position a, struct position b)
{
    return a.time < b.time || (a.time == b.time && a.order < b.order);
}

struct heap_node {
    struct position position;
    void *what;
};

struct heap {
    struct heap_node *at; /* at[0] is the least */
    size_t count;
    size_t capacity;
};

void heap_push(struct heap *heap, struct position position, void *what);
void *heap_pop(struct heap *heap);

/* Gives the least node a later time. */
void heap_postpone(struct heap *heap, int64_t time);

#endif
