/* Every row of the SFPU table, against its formula as libm evaluates it. */
#include <criterion/criterion.h>
#include <float.h>

#include "chip/format.h"
#include "chip/sfpu/vocabulary.h"
#include "core/compute/vector/sfpu_table.h"
#include "core/compute/vector/sfpu_types.h"
#include "tests/support/support.h"

static double sin_of_product(double x, double y) { return sin(x * y); }

/* libm lacks these four, so they come from other definitions than the SFPU's. */

static double erfinv(double x)
{
    if (!(fabs(x) < 1))
        return fabs(x) == 1 ? x * INFINITY : NAN;
    double low = fabs(x) / 2;
    double high = fabs(x) * 5;
    for (int i = 0; i < 32; i++)
        *(erf((low + high) / 2) < fabs(x) ? &low : &high) = (low + high) / 2;
    return copysign(low, x);
}

/* Poisson's integral, by the midpoint rule. */
static double bessel_i(int order, double x)
{
    if (!(fabs(x) < 200))
        return isnan(x) ? x : order ? x * INFINITY : INFINITY;
    const int points = 8 + (int)fabs(x) / 2;
    double sum = 0;
    for (int i = 0; i < points; i++) {
        const double cosine = cos(M_PI * (i + 0.5) / points);
        sum += cosh(x * cosine) * (order ? x * (1 - cosine * cosine) : 1);
    }
    return sum / points;
}

static double digamma(double x)
{
    if (x <= 0)
        return x == floor(x) ? NAN : digamma(1 - x) - M_PI / tan(M_PI * remainder(x, 1));
    if (isinf(x))
        return x;
    const long double step = x * 1e-5L;
    return (double)((lgammal(x + step) - lgammal(x - step)) / (2 * step));
}

/* Term by term, with the midpoint rule's integral for the rest. From far below zero the sum starts 300 terms back,
 * and the integral has the terms before those. */
static double hurwitz_zeta(double s, double x)
{
    enum { TERMS = 300 };
    if (!(s >= 2) || s != floor(s) || isnan(x) || (x <= 0 && x == floor(x)))
        return NAN;
    double sum = 0;
    if (x < -TERMS) {
        const double start = x - floor(x) - TERMS;
        sum = (pow(x - 0.5, 1 - s) - pow(start - 0.5, 1 - s)) / (s - 1);
        x = start;
    }
    for (int k = 0; k < 2 * TERMS; k++)
        sum += pow(x + k, -s);
    return sum + pow(x + 2 * TERMS - 0.5, 1 - s) / (s - 1);
}

typedef uint32_t reference(const uint32_t words[3], const uint32_t scalars[3], uint32_t dst32);

#define DEFINE_REFERENCE(name, tile_count, scalar_count, type, formula)                                                \
    static uint32_t name(const uint32_t words[3], const uint32_t scalars[3], uint32_t dst32)                           \
    {                                                                                                                  \
        TTG_SFPU_NAME_SCALARS(type, scalars);                                                                          \
        TTG_SFPU_NAME_LANES(type, words[0], words[1], words[2]);                                                       \
        return TTG_STORE_##type(formula, dst32);                                                                       \
    }
TTK_SFPU_FUNCTIONS(DEFINE_REFERENCE)

enum type { FLOAT, INT_TO_FLOAT, FLOAT_TO_INT, INT, UINT, UINT16 };

#define ROW(name, tile_count, scalar_count, type, formula) {name, type},
static const struct {
    reference *evaluate;
    enum type type;
} references[] = {TTK_SFPU_FUNCTIONS(ROW)};

static uint32_t bits_of(float value) { return (union ttg_lane){.value = value}.bits; }
static float value_of(uint32_t bits) { return (union ttg_lane){.bits = bits}.value; }

/* Within that many units of the bit pattern, where the two zeros are one. */
static bool is_near(uint32_t got, uint32_t want, uint32_t units)
{
    if (isnan(value_of(got)) || isnan(value_of(want)))
        return got == want;
    if (fabsf(value_of(got)) <= FLT_MIN && fabsf(value_of(want)) <= FLT_MIN)
        return true;
    return (got > want ? got - want : want - got) <= units;
}

/* A mixture of special values, moderate floats, small integers and arbitrary bits. */
static uint32_t draw(struct test_rng *rng, enum type type)
{
    static const uint32_t special[] = {0,          0x80000000, 0x3F800000, 0xBF800000, 0x7F800000,
                                       0xFF800000, 0x7FC00000, 0x7FFFFFFF, 1};
    const uint32_t kind = test_between(rng, 0, 7);
    if (kind == 0)
        return special[test_between(rng, 0, 8)];
    if (kind < 3)
        return test_random(rng);
    if (type == FLOAT || type == FLOAT_TO_INT)
        return bits_of(((float)test_between(rng, 0, 1 << 20) - 0x1p19F) / (kind == 3 ? 0x1p13F : 0x1p17F));
    return test_between(rng, 0, 80) - 40;
}

static void check_tile(enum ttk_sfpu_function function, uint32_t inputs[3][TTG_TILE_VALUES], const uint32_t scalars[3],
                       bool dst32)
{
    uint32_t out[TTG_TILE_VALUES];
    ttg_sfpu_functions[function].apply(out, inputs[0], inputs[1], inputs[2], scalars, dst32);
    for (uint32_t i = 0; i < TTG_TILE_VALUES; i++) {
        const uint32_t words[] = {inputs[0][i], inputs[1][i], inputs[2][i]};
        const uint32_t want = references[function].evaluate(words, scalars, dst32);
        /* One ulp of bfloat16, and with a 32-bit DST a 64th of that. */
        const bool agrees =
            references[function].type >= FLOAT_TO_INT ? out[i] == want : is_near(out[i], want, dst32 ? 0x400 : 0x10000);
        if (!agrees) {
            cr_expect_fail("%s(%a, %a, %a; %a, %a) is %a, not %a", ttg_sfpu_functions[function].name,
                           value_of(words[0]), value_of(words[1]), value_of(words[2]), value_of(scalars[0]),
                           value_of(scalars[1]), value_of(out[i]), value_of(want));
            return;
        }
    }
}

Test(sfpu, functions_of_one_float_agree_with_libm_on_every_bfloat16)
{
    const uint32_t scalars[] = {bits_of(1.5F), bits_of(2.25F), bits_of(20)};
    static uint32_t inputs[3][TTG_TILE_VALUES];
    for (uint32_t first = 0; first < 0x10000; first += TTG_TILE_VALUES) {
        for (uint32_t i = 0; i < TTG_TILE_VALUES; i++)
            inputs[0][i] = (first + i) << 16;
        for (enum ttk_sfpu_function function = 0; function < TTK_SFPU_FUNCTION_COUNT; function++)
            if (references[function].type == FLOAT && ttg_sfpu_functions[function].tiles == 1)
                check_tile(function, inputs, scalars, false);
    }
}

Test(sfpu, every_function_agrees_with_libm_on_random_words)
{
    struct test_rng rng = {11};
    static uint32_t inputs[3][TTG_TILE_VALUES];
    for (enum ttk_sfpu_function function = 0; function < TTK_SFPU_FUNCTION_COUNT; function++) {
        const enum type type = references[function].type;
        for (int round = 0; round < 4; round++) {
            for (uint32_t i = 0; i < 3 * TTG_TILE_VALUES; i++)
                inputs[i % 3][i / 3] = draw(&rng, type);
            const uint32_t scalar = type == FLOAT ? bits_of((float)round * 1.5F - 2) : draw(&rng, type);
            check_tile(function, inputs, (const uint32_t[]){scalar, bits_of(0.75F), bits_of(4)}, true);
        }
    }
}

static uint32_t apply_once(enum ttk_sfpu_function function, uint32_t x, uint32_t y, uint32_t a)
{
    static uint32_t xs[TTG_TILE_VALUES], ys[TTG_TILE_VALUES], out[TTG_TILE_VALUES];
    xs[0] = x;
    ys[0] = y;
    ttg_sfpu_functions[function].apply(out, xs, ys, ys, (const uint32_t[]){a, 0, 0}, true);
    return out[0];
}

/* The tests above share the table's formulas. Where libm has the function itself, this one checks the formula. */
Test(sfpu, composed_formulas_equal_the_functions_that_they_stand_for)
{
    const struct {
        enum ttk_sfpu_function function;
        double (*libm)(double);
    } pairs[] = {{TTK_SFPU_tan_tile, tan},     {TTK_SFPU_asin_tile, asin},   {TTK_SFPU_acos_tile, acos},
                 {TTK_SFPU_atan_tile, atan},   {TTK_SFPU_sinh_tile, sinh},   {TTK_SFPU_cosh_tile, cosh},
                 {TTK_SFPU_acosh_tile, acosh}, {TTK_SFPU_atanh_tile, atanh}, {TTK_SFPU_exp2_tile, exp2}};
    static uint32_t xs[TTG_TILE_VALUES], out[TTG_TILE_VALUES];
    for (uint32_t i = 0; i < TTG_TILE_VALUES; i++)
        xs[i] = i << 22;
    for (size_t pair = 0; pair < sizeof pairs / sizeof pairs[0]; pair++) {
        ttg_sfpu_functions[pairs[pair].function].apply(out, xs, xs, xs, xs, true);
        for (uint32_t i = 0; i < TTG_TILE_VALUES; i++)
            if (!is_near(out[i], ttg_lane_store((float)pairs[pair].libm(ttg_lane_load(xs[i])), true), 2))
                cr_assert_fail("%s(%a) is %a", ttg_sfpu_functions[pairs[pair].function].name, value_of(xs[i]),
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
        check_tile(TTK_SFPU_polygamma_tile, inputs, (const uint32_t[]){bits_of((float)order), bits_of(-2), 0}, true);
    inputs[0][0] = bits_of(1);
    ttg_sfpu_functions[TTK_SFPU_polygamma_tile].apply(inputs[1], inputs[0], inputs[0], inputs[0],
                                                      (const uint32_t[]){bits_of(1), bits_of(1), 0}, true);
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
                                               (const uint32_t[]){bits_of(1), 0, 0}, true);
        for (uint32_t j = 0; j < TTG_TILE_VALUES; j++)
            hash = hash * 31 + out[j];
    }
    cr_assert_eq(hash, 0x6D8F3813, "the hash is %#x", hash);
}
