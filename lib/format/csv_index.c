/* One algorithm on bit masks, compiled for each instruction set around three small steps. */
#include "format/csv_index.h"

#include "base/memory.h"
#include "base/simd.h"

#ifdef TJOIN_X86
#include <immintrin.h>
#endif

enum { STEP = 64 };

struct kernel {
    /* A bit for each of 64 bytes that is `a` or `b`. */
    uint64_t (*find)(const char *bytes, char a, char b);
    /* Each bit becomes the parity of the bits up to it. */
    uint64_t (*parity)(uint64_t bits);
    /* Writes `base` plus the position of each set bit, and may write 64 in all. */
    void (*list)(uint16_t *out, uint64_t bits, unsigned base);
};

/* What the last byte of the previous step was, each as 0 or 1. */
struct carry {
    uint64_t end, closing, padding, inside;
};

ALWAYS_INLINE uint64_t shift_in(uint64_t bits, uint64_t *carry)
{
    uint64_t shifted = bits << 1 | *carry;

    *carry = bits >> 63;
    return shifted;
}

ALWAYS_INLINE size_t list_rows(uint16_t *rows, uint64_t line_ends, uint64_t ends, size_t marks)
{
    size_t count = (size_t)__builtin_popcountll(line_ends);

    /* Two without asking: how many there are is hard to predict. */
    do {
        for (int i = 0; i < 2; i++, line_ends &= line_ends - 1)
            *rows++ = (uint16_t)(marks + __builtin_popcountll(ends & (line_ends - 1) & ~line_ends));
    } while (line_ends);
    return count;
}

ALWAYS_INLINE void index_with(struct kernel kernel, struct csv_index *index, struct text text,
                              char delimiter)
{
    size_t size = MIN(text.size, CSV_WINDOW), marks = 0, rows = 0;
    struct carry carry = {.end = 1};
    uint64_t odd = 0, doubled = 0;

    for (size_t at = 0; at < size && !odd; at += STEP) {
        const char *bytes = text.data + at;
        uint64_t line_ends = kernel.find(bytes, '\n', '\r');
        uint64_t ends = kernel.find(bytes, delimiter, delimiter) | line_ends;
        uint64_t padding = kernel.find(bytes, ' ', '\t') & ~ends;
        uint64_t quotes = kernel.find(bytes, '"', '"');
        uint64_t inside = 0;

        if (quotes | carry.inside) {
            inside = kernel.parity(quotes) ^ -carry.inside;
            carry.inside = inside >> 63;
            ends &= ~inside;
        }
        uint64_t starts = shift_in(ends, &carry.end);
        odd = (starts & padding) | (shift_in(padding, &carry.padding) & ends);
        if (inside | quotes | carry.closing) {
            uint64_t after_closing = shift_in(quotes & ~inside, &carry.closing);

            doubled |= after_closing & quotes;
            odd |= (quotes & inside & ~(starts | after_closing)) | (line_ends & inside) |
                   (after_closing & ~(ends | quotes));
        }
        if (size - at < STEP)
            odd |= UINT64_C(1) << (size - at);
        if (odd)
            ends &= (odd - 1) & ~odd;
        kernel.list(index->marks + marks, ends, (unsigned)at);
        rows += list_rows(index->rows + rows, line_ends & ends, ends, marks);
        marks += (size_t)__builtin_popcountll(ends);
    }
    index->row_count = rows;
    index->may_have_escapes = doubled;
}

ALWAYS_INLINE uint64_t find_portable(const char *bytes, char a, char b)
{
    return window_find(bytes, a) | window_find(bytes, b);
}

ALWAYS_INLINE uint64_t parity_portable(uint64_t bits)
{
#pragma GCC unroll 6
    for (int shift = 1; shift < STEP; shift *= 2)
        bits ^= bits << shift;
    return bits;
}

/* `lowest` may give anything for no bits. */
ALWAYS_INLINE void list_with(uint64_t (*lowest)(uint64_t bits), uint16_t *out, uint64_t bits,
                             unsigned base)
{
    do {
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++, bits &= bits - 1)
            *out++ = (uint16_t)(base + lowest(bits));
    } while (bits);
}

ALWAYS_INLINE uint64_t lowest_portable(uint64_t bits)
{
    return (uint64_t)__builtin_ctzll(bits | UINT64_C(1) << 63);
}

ALWAYS_INLINE void list_portable(uint16_t *out, uint64_t bits, unsigned base)
{
    list_with(lowest_portable, out, bits, base);
}

static void index_portable(struct csv_index *index, struct text text, char delimiter)
{
    index_with((struct kernel){find_portable, parity_portable, list_portable}, index, text,
               delimiter);
}

#ifdef TJOIN_X86
#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt,pclmul")))
#define AVX512 __attribute__((target("avx512bw,avx512vbmi2,avx2,bmi,bmi2,popcnt,pclmul")))

AVX2 static inline uint64_t find_avx2(const char *bytes, char a, char b)
{
    uint64_t bits = 0;

#pragma GCC unroll 2
    for (int at = 0; at < STEP; at += 32) {
        __m256i some = _mm256_loadu_si256((const __m256i *)(bytes + at));
        __m256i found = _mm256_or_si256(_mm256_cmpeq_epi8(some, _mm256_set1_epi8(a)),
                                        _mm256_cmpeq_epi8(some, _mm256_set1_epi8(b)));

        bits |= (uint64_t)(uint32_t)_mm256_movemask_epi8(found) << at;
    }
    return bits;
}

AVX2 static inline uint64_t parity_clmul(uint64_t bits)
{
    return (uint64_t)_mm_cvtsi128_si64(
        _mm_clmulepi64_si128(_mm_cvtsi64_si128((long long)bits), _mm_set1_epi8(-1), 0));
}

AVX2 static inline uint64_t lowest_bmi(uint64_t bits)
{
    return _tzcnt_u64(bits);
}

AVX2 static inline void list_bmi(uint16_t *out, uint64_t bits, unsigned base)
{
    list_with(lowest_bmi, out, bits, base);
}

AVX2 static void index_avx2(struct csv_index *index, struct text text, char delimiter)
{
    index_with((struct kernel){find_avx2, parity_clmul, list_bmi}, index, text, delimiter);
}

AVX512 static inline uint64_t find_avx512(const char *bytes, char a, char b)
{
    __m512i all = _mm512_loadu_si512(bytes);

    return _mm512_cmpeq_epi8_mask(all, _mm512_set1_epi8(a)) |
           _mm512_cmpeq_epi8_mask(all, _mm512_set1_epi8(b));
}

AVX512 static inline void list_avx512(uint16_t *out, uint64_t bits, unsigned base)
{
    const __m512i positions = _mm512_set_epi64(
        0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928, 0x2726252423222120,
        0x1f1e1d1c1b1a1918, 0x1716151413121110, 0x0f0e0d0c0b0a0908, 0x0706050403020100);
    __m512i found = _mm512_maskz_compress_epi8(bits, positions);
    __m512i offset = _mm512_set1_epi16((short)base);

    _mm512_storeu_si512(
        out, _mm512_add_epi16(offset, _mm512_cvtepu8_epi16(_mm512_castsi512_si256(found))));
    if (__builtin_popcountll(bits) > 32)
        _mm512_storeu_si512(
            out + 32,
            _mm512_add_epi16(offset, _mm512_cvtepu8_epi16(_mm512_extracti64x4_epi64(found, 1))));
}

AVX512 static void index_avx512(struct csv_index *index, struct text text, char delimiter)
{
    index_with((struct kernel){find_avx512, parity_clmul, list_avx512}, index, text, delimiter);
}
#endif

csv_indexer *csv_choose_indexer(const char *widest)
{
    if (widest && strcmp(widest, "portable") == 0)
        return index_portable;
#ifdef TJOIN_X86
    if (!(widest && strcmp(widest, "avx2") == 0) && __builtin_cpu_supports("avx512vbmi2") &&
        __builtin_cpu_supports("avx512bw"))
        return index_avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
        __builtin_cpu_supports("pclmul"))
        return index_avx2;
#endif
    return index_portable;
}
