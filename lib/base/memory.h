/* Allocation that cannot fail. Outputs and spill files have no name until a run succeeds, so
 * there is nothing to unwind when memory runs out. */
#ifndef TJOIN_BASE_MEMORY_H
#define TJOIN_BASE_MEMORY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

/* Each argument is evaluated once. */
#define MIN(a, b) CHOOSE(a, <, b, __COUNTER__)
#define MAX(a, b) CHOOSE(a, >, b, __COUNTER__)
#define CHOOSE(a, order, b, id) CHOOSE_AS(a, order, b, id)
#define CHOOSE_AS(a, order, b, id) \
    __extension__({ \
        __typeof__(1 ? (a) : (b)) first##id = (a); \
        __typeof__(first##id) second##id = (b); \
        first##id order second##id ? first##id : second##id; \
    })

/* The program that links this library defines it. Any thread may call it. */
_Noreturn void out_of_memory(void);

void *xmalloc(size_t size) __attribute__((returns_nonnull));
void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xrealloc(void *block, size_t size) __attribute__((returns_nonnull));
char *xstrndup(const char *string, size_t size) __attribute__((returns_nonnull));
char *xstrdup(const char *string) __attribute__((returns_nonnull));
char *xprintf(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* For the constructors of other libraries, which fail only for lack of memory. */
void *allocated(void *block) __attribute__((returns_nonnull));

/* Makes `array`, which has room for `capacity` elements, hold at least `needed`. */
#define RESERVE(array, capacity, needed) \
    ((needed) > (capacity) \
         ? (void)((array) = grow_array(array, &(capacity), needed, sizeof(__typeof__(*(array))))) \
         : (void)0)
void *grow_array(void *array, size_t *capacity, size_t needed, size_t element_size)
    __attribute__((returns_nonnull));

static inline size_t round_up(size_t size, size_t power_of_two)
{
    return (size + power_of_two - 1) & ~(power_of_two - 1);
}

#endif
