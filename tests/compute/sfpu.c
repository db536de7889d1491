/* Every row of the SFPU's table, against its reference. */
#include <criterion/criterion.h>
#include <math.h>

#include "core/compute/vector/sfpu_table.h"
#include "tests/compute/sfpu_references.h"
#include "tests/support/support.h"

static const struct ttg_sfpu_mode narrow = {.dst_format = TTG_DST_BFLOAT16}, wide = {.dst_format = TTG_DST_FLOAT32};

/* A mixture of special values, moderate floats, small integers and arbitrary bits. */
static uint32_t draw(struct test_rng *rng, bool floats)
{
    static const uint32_t special[] = {0,          0x80000000, 0x3F800000, 0xBF800000, 0x7F800000,
                                       0xFF800000, 0x7FC00000, 0x7FFFFFFF, 1};
    const uint32_t kind = test_between(rng, 0, 7);
    if (kind == 0)
        return special[test_between(rng, 0, 8)];
    if (kind < 3)
        return test_random(rng);
    if (floats || kind == 3)
        return bits_of(((float)test_between(rng, 0, 1 << 20) - 0x1p19F) / (kind == 4 ? 0x1p13F : 0x1p17F));
    return test_between(rng, 0, 80) - 40;
}

/* Returns how many of the results the reference could judge. */
static uint32_t check_tile(enum ttk_sfpu_function function, uint32_t inputs[3][TTG_TILE_VALUES],
                           const uint32_t scalars[3], struct ttg_sfpu_mode mode)
{
    const struct sfpu_reference *reference = &sfpu_references[function];
    cr_assert_not_null(reference->evaluate, "%s has no reference", ttg_sfpu_functions[function].name);
    uint32_t out[TTG_TILE_VALUES], judged = 0;
    ttg_sfpu_functions[function].apply(out, inputs[0], inputs[1], inputs[2], scalars, mode);
    for (uint32_t i = 0, want; i < TTG_TILE_VALUES; i++) {
        const uint32_t words[] = {inputs[0][i], inputs[1][i], inputs[2][i], scalars[0], scalars[1], scalars[2]};
        if (!reference->evaluate(words, &want))
            continue;
        judged++;
        if (!sfpu_result_agrees(reference, out[i], want, mode.dst_format)) {
            cr_expect_fail("%s(%#x, %#x, %#x; %#x, %#x) is %#x (%g), not %#x (%g)", ttg_sfpu_functions[function].name,
                           words[0], words[1], words[2], scalars[0], scalars[1], out[i], value_of(out[i]), want,
                           value_of(want));
            break;
        }
    }
    return judged;
}

Test(sfpu, functions_of_one_float_agree_with_their_references_on_every_bfloat16)
{
    const uint32_t scalars[] = {bits_of(1.5F), bits_of(2.25F), bits_of(20)};
    static uint32_t inputs[3][TTG_TILE_VALUES];
    for (uint32_t first = 0; first < 0x10000; first += TTG_TILE_VALUES) {
        for (uint32_t i = 0; i < TTG_TILE_VALUES; i++)
            inputs[0][i] = (first + i) << 16;
        for (enum ttk_sfpu_function function = 0; function < TTK_SFPU_FUNCTION_COUNT; function++)
            if (sfpu_references[function].takes_floats && sfpu_references[function].gives_float &&
                ttg_sfpu_functions[function].tiles == 1)
                check_tile(function, inputs, scalars, narrow);
    }
}

Test(sfpu, every_function_has_a_reference_and_agrees_with_it_on_random_words)
{
    static const float float_scalars[][3] = {{-2, 0.75F, 4}, {-0.5F, 3, 0}, {1, 0, 1}, {2.5F, 0.75F, 20}, {2, 5, 0}};
    static const int32_t integer_scalars[][3] = {{0, 7}, {5, 0}, {-9, 30}, {31, 128}, {0x40200000, -3}};
    static uint32_t inputs[3][TTG_TILE_VALUES];
    for (enum ttk_sfpu_function function = 0; function < TTK_SFPU_FUNCTION_COUNT; function++) {
        struct test_rng rng = {11};
        const bool floats = sfpu_references[function].takes_floats;
        uint32_t judged = 0;
        for (size_t round = 0; round < sizeof float_scalars / sizeof float_scalars[0]; round++) {
            uint32_t scalars[3];
            for (uint32_t i = 0; i < 3; i++)
                scalars[i] = floats ? bits_of(float_scalars[round][i]) : (uint32_t)integer_scalars[round][i];
            for (uint32_t i = 0; i < 3 * TTG_TILE_VALUES; i++)
                inputs[i % 3][i / 3] = draw(&rng, floats);
            /* Equal operands tell < from <=. */
            for (uint32_t i = 0; i < 32; i++)
                inputs[0][i] = i < 3 ? scalars[i] : inputs[1][i];
            judged += check_tile(function, inputs, scalars, wide);
        }
        cr_expect_geq(judged, 2 * TTG_TILE_VALUES, "%s is hardly judged", ttg_sfpu_functions[function].name);
    }
}

static uint32_t apply_once(enum ttk_sfpu_function function, uint32_t x, uint32_t y, uint32_t a)
{
    static uint32_t xs[TTG_TILE_VALUES], ys[TTG_TILE_VALUES], out[TTG_TILE_VALUES];
    xs[0] = x;
    ys[0] = y;
    ttg_sfpu_functions[function].apply(out, xs, ys, ys, (const uint32_t[]){a, 0, 0}, wide);
    return out[0];
}

Test(sfpu, composed_formulas_are_within_two_ulps_of_float32)
{
    const enum ttk_sfpu_function functions[] = {TTK_SFPU_tan_tile,   TTK_SFPU_asin_tile,  TTK_SFPU_acos_tile,
                                                TTK_SFPU_atan_tile,  TTK_SFPU_sinh_tile,  TTK_SFPU_cosh_tile,
                                                TTK_SFPU_acosh_tile, TTK_SFPU_atanh_tile, TTK_SFPU_exp2_tile};
    static uint32_t xs[TTG_TILE_VALUES], out[TTG_TILE_VALUES];
    for (uint32_t i = 0; i < TTG_TILE_VALUES; i++)
        xs[i] = i << 22;
    for (size_t n = 0; n < sizeof functions / sizeof functions[0]; n++) {
        ttg_sfpu_functions[functions[n]].apply(out, xs, xs, xs, xs, wide);
        for (uint32_t i = 0, want; i < TTG_TILE_VALUES; i++)
            if (!sfpu_references[functions[n]].evaluate((const uint32_t[6]){xs[i]}, &want) ||
                !floats_are_near(out[i], want, 2))
                cr_assert_fail("%s(%a) is %a", ttg_sfpu_functions[functions[n]].name, value_of(xs[i]),
                               value_of(out[i]));
    }
}

Test(sfpu, functions_take_their_known_values)
{
    const struct {
        enum ttk_sfpu_function function;
        float x, y, want;
    } cases[] = {
        {TTK_SFPU_gelu_tile, 1, 0, 0.8413447F},
        {TTK_SFPU_gelu_tile, -INFINITY, 0, 0},
        {TTK_SFPU_gelu_tanh_tile, 1, 0, 0.8411920F},
        {TTK_SFPU_gelu_derivative_tile, 1, 0, 1.0833155F},
        {TTK_SFPU_silu_tile, 1, 0, 0.7310586F},
        {TTK_SFPU_mish_tile, 1, 0, 0.8650984F},
        {TTK_SFPU_tanh_derivative_tile, 1, 0, 0.4199743F},
        {TTK_SFPU_logsigmoid_tile, -1, 0, -1.3132617F},
        {TTK_SFPU_digamma_tile, 1, 0, -0.5772157F},
        {TTK_SFPU_i0_tile, 1, 0, 1.2660659F},
        {TTK_SFPU_i1_tile, 1, 0, 0.5651591F},
        {TTK_SFPU_logaddexp2_binary_tile, 3, 3, 4},
        {TTK_SFPU_remainder_binary_tile, -7, 3, 2},
        {TTK_SFPU_nextafter_bf16_binary_tile, -1, 0, -0.99609375F},
        {TTK_SFPU_abs_tile, -1e-40F, 0, 0},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        const uint32_t got = apply_once(cases[i].function, bits_of(cases[i].x), bits_of(cases[i].y), 0);
        cr_expect_float_eq(value_of(got), cases[i].want, 2e-7, "%s gives %.8g",
                           ttg_sfpu_functions[cases[i].function].name, value_of(got));
    }
    cr_expect_eq(apply_once(TTK_SFPU_div_int32_floor_tile, (uint32_t)-7, 2, 0), (uint32_t)-4);
    cr_expect_eq(apply_once(TTK_SFPU_lcm_tile, (uint32_t)-4, 6, 0), 12);
    cr_expect_eq(apply_once(TTK_SFPU_cast_float_to_bfloat16, 0x3F818000, 0, 0), 0x3F820000);
}

/* The scalars of the tests above are mostly no order of it. */
Test(sfpu, polygamma_agrees_with_its_series_in_every_order)
{
    static uint32_t inputs[3][TTG_TILE_VALUES];
    for (uint32_t i = 0; i < TTG_TILE_VALUES; i++)
        inputs[0][i] = bits_of(i < 512 ? (float)i / 15 - 8 : ldexpf(i % 2 ? 1.3F : -1.3F, (int)i / 16 - 48));
    for (uint32_t order = 1; order <= 11; order++)
        check_tile(TTK_SFPU_polygamma_tile, inputs, (const uint32_t[]){bits_of((float)order), bits_of(-2), 0}, wide);
    inputs[0][0] = bits_of(1);
    ttg_sfpu_functions[TTK_SFPU_polygamma_tile].apply(inputs[1], inputs[0], inputs[0], inputs[0],
                                                      (const uint32_t[]){bits_of(1), bits_of(1), 0}, wide);
    cr_expect_float_eq(value_of(inputs[1][0]), M_PI * M_PI / 6, 2e-7);
}

/* Only IEEE's basic operations are used, so this holds on every host and instruction set. */
Test(sfpu, the_bits_are_the_same_everywhere)
{
    static uint32_t inputs[3][TTG_TILE_VALUES], out[TTG_TILE_VALUES];
    for (uint32_t i = 0; i < 3 * TTG_TILE_VALUES; i++)
        inputs[i % 3][i / 3] = bits_of((float)(i * 7919 % 4001) / 250 - 8);
    const enum ttk_sfpu_function functions[] = {TTK_SFPU_exp_tile,         TTK_SFPU_gelu_tile, TTK_SFPU_tanh_tile,
                                                TTK_SFPU_rsqrt_tile,       TTK_SFPU_log_tile,  TTK_SFPU_sin_tile,
                                                TTK_SFPU_power_binary_tile};
    uint32_t hash = 0;
    for (size_t i = 0; i < sizeof functions / sizeof functions[0]; i++) {
        ttg_sfpu_functions[functions[i]].apply(out, inputs[0], inputs[1], inputs[2],
                                               (const uint32_t[]){bits_of(1), 0, 0}, wide);
        for (uint32_t j = 0; j < TTG_TILE_VALUES; j++)
            hash = hash * 31 + out[j];
    }
    cr_assert_eq(hash, 0x6D8F3813, "the hash is %#x", hash);
}
