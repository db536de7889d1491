#include "core/compute/vector/sfpu_table.h"

#include "chip/sfpu/approximations.h"
#include "chip/sfpu/circular.h"
#include "chip/sfpu/vocabulary.h"
#include "core/compute/vector/sfpu_types.h"

/* The formulas name libm's functions. Those that libm does not round exactly are replaced by ours. sin and cos
 * take nothing but a float. */
#define asinh ttg_asinh
#define atan2 ttg_atan2
#define bessel_i ttg_bessel_i
#define cbrt ttg_cbrt
#define cos ttg_cos_of_float
#define digamma ttg_digamma
#define erf ttg_erf
#define erfc ttg_erfc
#define erfinv ttg_erfinv
#define exp ttg_exp
#define expm1 ttg_expm1
#define hurwitz_zeta ttg_hurwitz_zeta
#define lgamma ttg_lgamma
#define log ttg_log
#define log1p ttg_log1p
#define pow ttg_pow
#define sin ttg_sin_of_float
#define sin_of_product(x, y) ttg_sin((x) * (y))
#define tanh ttg_tanh

/* A pass of its own spares a 32-bit DST this work, without a second copy of every loop. */
TTG_VECTORISED static void narrow(uint32_t *words, enum ttg_narrowing narrowing)
{
    for (uint32_t i = 0; narrowing == TTG_ROUNDED && i < TTG_TILE_VALUES; i++)
        words[i] = ttg_lane_narrow(words[i]);
    for (uint32_t i = 0; narrowing == TTG_TRUNCATED && i < TTG_TILE_VALUES; i++)
        words[i] &= 0xFFFF0000;
}

#define DEFINE_LOOP(name, tile_count, scalar_count, cycles, type, formula)                                             \
    TTG_VECTORISED static void name(uint32_t *out, const uint32_t *xs, const uint32_t *ys, const uint32_t *zs,         \
                                    const uint32_t scalars[3], struct ttg_sfpu_mode mode)                              \
    {                                                                                                                  \
        __attribute__((unused)) const enum ttg_mad_kind mad = mode.mad;                                                \
        TTG_SFPU_NAME_SCALARS(type, scalars);                                                                          \
        TTG_LANE_BY_LANE                                                                                               \
        for (uint32_t i = 0; i < TTG_TILE_VALUES; i++) {                                                               \
            TTG_SFPU_NAME_LANES(type, xs[i], ys[i], zs[i]);                                                            \
            out[i] = TTG_STORE_##type(formula);                                                                        \
        }                                                                                                              \
        if (mode.dst_format == TTG_DST_BFLOAT16)                                                                       \
            narrow(out, TTG_NARROWING_##type);                                                                         \
    }
TTK_SFPU_FUNCTIONS(DEFINE_LOOP)

#define ROW(name, tile_count, scalar_count, cycles, type, ...) {#name, tile_count, cycles, name, TTG_INTEGERS_##type},
const struct ttg_sfpu_function ttg_sfpu_functions[] = {TTK_SFPU_FUNCTIONS(ROW)};
