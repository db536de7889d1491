/* Fast arithmetic stays close to the chip's. The measure is rms(fast - exact) / rms(exact). */
#include <criterion/criterion.h>
#include <math.h>

#include "tests/chip_math/tiles.h"

static double relative_rms(const struct ttg_tile *fast, const struct ttg_tile *exact)
{
    double error = 0, size = 0;
    FOR_EACH_VALUE (i) {
        error += pow((double)fast->values[i] - exact->values[i], 2);
        size += pow(exact->values[i], 2);
    }
    return sqrt(error / size);
}

Test(fast, matmul_keeps_within_its_documented_limits)
{
    static const struct {
        int depth;
        double narrow_limit;
    } limits[] = {{32, 6e-3}, {256, 1.4e-2}, {512, 2e-2}, {4096, 9e-2}};
    struct ttg_tile_math fast = fast_math(TTG_ISA_AUTO), exact;
    ttg_tile_math_init(&exact, (struct ttg_math_choice){.defect = false});
    uint64_t seed = 5;
    for (enum inputs kind = NORMAL; kind <= UNIFORM; kind++) {
        struct ttg_tile dst[MODES][2] = {0};
        int depth = 0;
        for (size_t i = 0; i < COUNT(limits); i++) {
            for (; depth < limits[i].depth; depth += TTG_TILE_SIDE) {
                struct ttg_tile a = random_tile(&seed, kind, TTG_BFLOAT16), b = random_tile(&seed, kind, TTG_BFLOAT16);
                for (uint32_t m = 0; m < MODES; m++) {
                    multiply_tiles(&fast, &dst[m][0], &a, &b, mode_at(m));
                    multiply_tiles(&exact, &dst[m][1], &a, &b, mode_at(m));
                }
            }
            for (uint32_t m = 0; m < MODES; m++) {
                double error = relative_rms(&dst[m][0], &dst[m][1]);
                cr_expect_leq(error, ttg_dst_is_wide(mode_at(m).dst_format) ? 5e-4 : limits[i].narrow_limit,
                              "K %d, mode %u: %g", depth, m, error);
            }
        }
    }
}

static double limit_for_one_tile(struct ttg_math_mode mode) { return ttg_dst_is_wide(mode.dst_format) ? 5e-4 : 6e-3; }

Test(fast, eltwise_keeps_within_the_limit_for_one_tile)
{
    struct ttg_tile_math exact = exact_math(TTG_ISA_AUTO);
    uint64_t seed = 6;
    for (uint32_t n = 0; n < MODES * 12; n++) {
        struct ttg_tile_math fast = fast_math(n / MODES / 6 ? TTG_ISA_AUTO : TTG_ISA_PORTABLE);
        struct ttg_math_mode mode = mode_at(n % MODES);
        struct ttg_tile a = random_tile(&seed, NORMAL, source_of(mode)),
                        b = random_tile(&seed, NORMAL, source_of(mode));
        struct ttg_tile got = random_tile(&seed, NORMAL, TTG_BFLOAT16), expected = got;
        fast.eltwise(&got, &a, &b, n / MODES % 3, n / MODES % 6 >= 3, mode);
        exact.eltwise(&expected, &a, &b, n / MODES % 3, n / MODES % 6 >= 3, mode);
        cr_expect_leq(relative_rms(&got, &expected), limit_for_one_tile(mode), "case %u", n);
    }
}

Test(fast, sums_keep_within_the_limit_for_one_tile)
{
    struct ttg_tile_math exact = exact_math(TTG_ISA_AUTO);
    uint64_t seed = 7;
    for (uint32_t n = 0; n < MODES * 4; n++) {
        struct ttg_tile_math fast = fast_math(n / MODES / 2 ? TTG_ISA_AUTO : TTG_ISA_PORTABLE);
        struct ttg_math_mode mode = mode_at(n % MODES);
        struct ttg_reduction sum = {
            .dim = n / MODES % 2 + 1, .enforce_fp32 = ttg_dst_is_wide(mode.dst_format), .source = source_of(mode)};
        struct ttg_tile data = random_tile(&seed, UNIFORM, sum.source),
                        scaler = random_tile(&seed, UNIFORM, sum.source);
        struct ttg_tile got = {0}, expected = {0};
        fast.reduce(&got, &data, &scaler, &sum, mode);
        exact.reduce(&expected, &data, &scaler, &sum, mode);
        cr_expect_leq(relative_rms(&got, &expected), limit_for_one_tile(mode), "case %u", n);
    }
}

Test(fast, a_scaler_of_zero_drops_even_a_nan)
{
    struct ttg_tile data = constant_tile(1), scaler = data, dst = {0};
    data.values[ttg_tile_position(0, 31)] = NAN;
    scaler.values[ttg_tile_position(0, 31)] = 0;
    struct ttg_reduction sum = {.dim = TTG_DIM_ROW, .source = TTG_BFLOAT16};
    fast_math(TTG_ISA_AUTO).reduce(&dst, &data, &scaler, &sum, mode_at(3));
    cr_assert_eq(dst.values[0], 31);
}

Test(fast, a_mask_of_zero_drops_even_an_infinity)
{
    struct ttg_tile infinite = constant_tile(-INFINITY), zero = {0}, dst[2];
    for (uint32_t m = 0; m < MODES; m++) {
        fast_math(TTG_ISA_AUTO).eltwise(&dst[0], &infinite, &zero, TTG_ELTWISE_MUL, false, mode_at(m));
        fast_math(TTG_ISA_AUTO).eltwise(&dst[1], &zero, &infinite, TTG_ELTWISE_MUL, false, mode_at(m));
        cr_assert(dst[0].bits[0] == 0 && dst[1].bits[0] == 0, "mode %u", m);
    }
}

Test(fast, an_infinite_product_stays_infinite_at_every_fidelity)
{
    struct ttg_tile_math fast = fast_math(TTG_ISA_AUTO);
    struct ttg_tile infinite = constant_tile(-INFINITY), two = constant_tile(2);
    for (uint32_t m = 0; m < MODES; m++) {
        struct ttg_tile dst[2] = {0};
        fast.eltwise(&dst[0], &infinite, &two, TTG_ELTWISE_MUL, false, mode_at(m));
        multiply_tiles(&fast, &dst[1], &infinite, &two, mode_at(m));
        cr_assert(dst[0].values[0] == -INFINITY && dst[1].values[0] == -INFINITY, "mode %u", m);
    }
}
