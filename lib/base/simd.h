/* Sixteen bytes at a time, on any CPU. Compare `lanes` with the ordinary operators; a true lane is
 * all ones. Configuring with --disable-simd leaves out every x86 instruction. */
#ifndef TJOIN_BASE_SIMD_H
#define TJOIN_BASE_SIMD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__x86_64__) && !defined(TJOIN_PORTABLE)
#define TJOIN_X86 1
#include <emmintrin.h>
#endif

/* Also for a function that only prefetches: GCC sees no effect in a call to one, and drops it. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

#define UNLIKELY(condition) __builtin_expect(!!(condition), false)

#define LANES ((size_t)16)
typedef signed char lanes __attribute__((vector_size(16)));

static inline lanes lanes_load(const void *bytes)
{
    lanes loaded;

    memcpy(&loaded, bytes, sizeof loaded);
    return loaded;
}

/* Bit i of the result is the top bit of lane i. */
static inline unsigned lanes_mask(lanes bytes)
{
#ifdef TJOIN_X86
    return (unsigned)_mm_movemask_epi8((__m128i)bytes);
#else
    uint64_t halves[2];
    unsigned mask = 0;

    memcpy(halves, &bytes, sizeof halves);
    for (int i = 0; i < 2; i++) {
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
        halves[i] = __builtin_bswap64(halves[i]);
#endif
        mask |= (unsigned)((halves[i] & 0x8080808080808080) * 0x0002040810204081 >> 56) << 8 * i;
    }
    return mask;
#endif
}

enum { WINDOW = 64, CACHE_LINE = 64 };

/* A bit for each byte of a window that is `c`. */
ALWAYS_INLINE uint64_t window_find(const char *window, char c)
{
    uint64_t bits = 0;

#pragma GCC unroll 4
    for (size_t at = 0; at < WINDOW; at += LANES)
        bits |= (uint64_t)lanes_mask(lanes_load(window + at) == (signed char)c) << at;
    return bits;
}

/* As mempcpy, faster for a few bytes, but it reads and writes up to a vector beyond them. */
ALWAYS_INLINE char *lanes_copy(char *to, const char *from, size_t size)
{
    memcpy(to, from, LANES);
    for (size_t at = LANES; at < size; at += LANES)
        memcpy(to + at, from + at, LANES);
    return to + size;
}

/* To write a line, it is taken from whichever core read it last. */
enum intent { TO_READ, TO_WRITE };

ALWAYS_INLINE void prefetch(const void *start, size_t offset, enum intent intent)
{
    const char *line = (const char *)start + offset;

    if (intent == TO_READ)
        __builtin_prefetch(line);
    else
#ifdef TJOIN_X86
        __asm__ volatile("prefetchw (%0)" : : "r"(line)); /* compilers want a flag for this one */
#else
        __builtin_prefetch(line, 1);
#endif
}

/* Three cache lines, which is most records. */
ALWAYS_INLINE void prefetch_head(const void *start, enum intent intent)
{
    prefetch(start, 0, intent);
    prefetch(start, CACHE_LINE, intent);
    prefetch(start, 2 * CACHE_LINE, intent);
}

/* The other lines of `size` bytes, up to where the CPU reads ahead by itself. */
ALWAYS_INLINE void prefetch_rest(const void *start, size_t size, enum intent intent)
{
    for (size_t at = 3 * CACHE_LINE; at < size + 48 && at < 1024; at += CACHE_LINE)
        prefetch(start, at, intent);
}

ALWAYS_INLINE void prefetch_bytes(const void *start, size_t size, enum intent intent)
{
    prefetch_head(start, intent);
    prefetch_rest(start, size, intent);
}

/* A bit for each lane that is among the first `count`, which may be any number. */
static inline unsigned lanes_first(size_t count)
{
    return count < LANES ? (1U << count) - 1 : 0xffff;
}

/* Both are followed by a vector's worth of readable bytes. */
ALWAYS_INLINE bool lanes_equal(const char *a, const char *b, size_t size)
{
    size_t at = 0;

    for (; at + LANES < size; at += LANES)
        if (lanes_mask(lanes_load(a + at) == lanes_load(b + at)) != 0xffff)
            return false;
    return !(~lanes_mask(lanes_load(a + at) == lanes_load(b + at)) & ((1U << (size - at)) - 1));
}

#endif
