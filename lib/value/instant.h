/* Times and durations are nanoseconds in an int64_t; times count from 1970-01-01T00:00:00Z. The
 * two extremes stand for the infinities, and arithmetic saturates at them. */
#ifndef TJOIN_VALUE_INSTANT_H
#define TJOIN_VALUE_INSTANT_H

#include <stdbool.h>
#include <stdint.h>

#define TIME_MIN (-INT64_MAX) /* symmetric, so that negation is safe */
#define TIME_MAX INT64_MAX

#define MILLISECOND INT64_C(1000000)
#define SECOND INT64_C(1000000000)

static inline bool time_is_finite(int64_t time)
{
    return time > TIME_MIN && time < TIME_MAX;
}

__attribute__((cold)) static inline int64_t time_add_at_extremes(int64_t time, int64_t duration)
{
    int64_t sum;

    if (!time_is_finite(duration))
        return duration;
    if (!time_is_finite(time))
        return time;
    if (__builtin_add_overflow(time, duration, &sum) || sum < TIME_MIN)
        return duration > 0 ? TIME_MAX : TIME_MIN;
    return sum;
}

/* An infinite duration wins over an infinite time. */
static inline int64_t time_add(int64_t time, int64_t duration)
{
    /* Both are within 146 years of zero, which one test can show. */
    uint64_t bias = UINT64_C(1) << 62;

    if (__builtin_expect((((uint64_t)time + bias) | ((uint64_t)duration + bias - 1)) >> 63, 0))
        return duration == TIME_MAX ? TIME_MAX : time_add_at_extremes(time, duration);
    return time + duration;
}

static inline int64_t time_subtract(int64_t time, int64_t duration)
{
    return time_add(time, -duration);
}

#endif
