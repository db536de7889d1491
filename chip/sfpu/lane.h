/* How a word of DST enters and leaves a lane of the SFPU, the vector unit. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "chip/format.h"

/* Loops over lanes are written once and left to the vectoriser. Without contraction both builds give the same bits. */
#ifdef __x86_64__
#define TTG_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define TTG_VECTORISED
#endif

/* Before a loop whose output is one of its inputs or apart from them all. */
#ifdef __clang__
#define TTG_LANE_BY_LANE
#else
#define TTG_LANE_BY_LANE _Pragma("GCC ivdep")
#endif

/* Before a short loop within a lane, which must be gone before the loop over lanes can be vectorised. */
#ifdef __SANITIZE_ADDRESS__
#define TTG_LANE_UNROLLED /* instrumenting the copies takes too long */
#else
#define TTG_LANE_UNROLLED _Pragma("GCC unroll 32")
#endif

#define TTG_LANE_INLINE static inline __attribute__((always_inline))

union ttg_lane {
    uint32_t bits;
    float value;
};

union ttg_wide_lane {
    uint64_t bits;
    double value;
};

/* A choice made with a mask, which the compiler does not turn into a branch. */
TTG_LANE_INLINE uint32_t ttg_lane_select(bool condition, uint32_t yes, uint32_t no)
{
    return no ^ ((yes ^ no) & -(uint32_t)condition);
}

/* The same for doubles, where a plain choice stops the vectoriser. */
TTG_LANE_INLINE double ttg_choose(bool condition, double yes, double no)
{
    const uint64_t yes_bits = (union ttg_wide_lane){.value = yes}.bits,
                   no_bits = (union ttg_wide_lane){.value = no}.bits;
    return (union ttg_wide_lane){.bits = no_bits ^ ((yes_bits ^ no_bits) & -(uint64_t)condition)}.value;
}

TTG_LANE_INLINE uint32_t ttg_lane_flush(uint32_t bits)
{
    return ttg_lane_select(bits & 0x7F800000, bits, bits & 0x80000000);
}

/* Every NaN becomes the same one, because its sign and payload depend on the host. */
TTG_LANE_INLINE uint32_t ttg_lane_quieten(uint32_t bits)
{
    return ttg_lane_select((int32_t)(bits & 0x7FFFFFFF) > 0x7F800000, 0x7FC00000, bits);
}

/* Rounds to the nearest bfloat16, ties to even. A NaN must have been quietened. */
TTG_LANE_INLINE uint32_t ttg_lane_narrow(uint32_t bits) { return (bits + 0x7FFF + (bits >> 16 & 1)) & 0xFFFF0000; }

/* The SFPU has no denormals. */
TTG_LANE_INLINE float ttg_lane_load(uint32_t bits) { return (union ttg_lane){.bits = ttg_lane_flush(bits)}.value; }

TTG_LANE_INLINE uint32_t ttg_lane_store(float value, enum ttg_dst_format format)
{
    const uint32_t bits = ttg_lane_quieten(ttg_lane_flush((union ttg_lane){.value = value}.bits));
    return ttg_lane_select(ttg_dst_is_wide(format), bits, ttg_lane_narrow(bits));
}
