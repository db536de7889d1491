/* Tables, seeded inputs and shorthands for the arithmetic's tests. */
#pragma once
#include "chip/math/tile_math.h"
#include "chip/math/words.h"

#define COUNT(array) (sizeof(array) / sizeof(array)[0])
#define FOR_EACH_VALUE(i) for (uint32_t i = 0; (i) < TTG_TILE_VALUES; (i)++)

/* All eight pairs of fidelity and DST width, 16-bit first. */
enum { MODES = 8 };
static inline enum ttg_dst_format dst_of(bool wide) { return wide ? TTG_DST_FLOAT32 : TTG_DST_BFLOAT16; }
static inline struct ttg_math_mode mode_at(uint32_t i)
{
    return (struct ttg_math_mode){(uint8_t)(i % 4 + 1), dst_of(i >= 4)};
}
static inline enum ttg_format source_of(struct ttg_math_mode mode)
{
    return ttg_dst_is_wide(mode.dst_format) ? TTG_TF32 : TTG_BFLOAT16;
}

/* The position in face order of the i-th value in row-major order. */
static inline uint32_t face_order(uint32_t i) { return ttg_tile_position(i / TTG_TILE_SIDE, i % TTG_TILE_SIDE); }

/* Wormhole's arithmetic. */
struct ttg_tile_math exact_math(enum ttg_isa isa);
struct ttg_tile_math fast_math(enum ttg_isa isa);

/* Runs `count` cases for each tuned instruction set of this processor, with its fast arithmetic in `math`. */
#define FOR_EACH_TUNED_CASE(n, count, math)                                                                            \
    for (uint32_t isa = TTG_ISA_AVX2; ttg_tile_math_init(math, (struct ttg_math_choice){.isa = isa, .fast = true});    \
         isa++)                                                                                                        \
        for (uint32_t n = 0; (n) < (count); (n)++)

/* Skips a Criterion test on a processor that has no such set. */
#define SKIP_WITHOUT_TUNED_CODE()                                                                                      \
    if (fast_math(TTG_ISA_AUTO).isa_name == ttg_isa_names[TTG_ISA_PORTABLE])                                           \
    cr_skip_test("this processor has no AVX2")

enum inputs {
    NORMAL,     /* N(0, 1) */
    UNIFORM,    /* on [0, 1) */
    WIDE,       /* exponents from -20 to 20 */
    ZERO_HEAVY, /* nine in ten are zero */
    TIES,       /* few significant bits, so that ties and cancellations are common */
    FULL,       /* significands of nearly all ones, for the largest sums and for carries */
    EDGES,      /* at the ends of the range that the tuned code takes, with many zeros */
    SPECIAL,    /* denormals, infinities, NaNs, and every exponent */
    TINY,       /* down to denormals, with products on both sides of underflow */
    KINDS_OF_INPUT,
};

uint32_t random_word(uint64_t *seed);
/* Values are cut to `precision`: TTG_BFLOAT16, TTG_TF32 or TTG_FLOAT32. */
struct ttg_tile random_tile(uint64_t *seed, enum inputs kind, enum ttg_format precision);
struct ttg_tile constant_tile(float value);

/* dst += left x right, from words that stand for Float32 tiles in L1. */
void multiply_tiles(const struct ttg_tile_math *math, struct ttg_tile *dst, const struct ttg_tile *left,
                    const struct ttg_tile *right, struct ttg_math_mode mode);
