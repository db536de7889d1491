/* How a run chooses the approximations, and the multiply-add under them. sfpu_recordings.c has their bits. */
#include <math.h>
#include <string.h>

#include "chip/sfpu/mad.h"
#include "tests/compute/rig.h"
#include "tests/compute/sfpu_references.h"

/* exp(0), and the sigmoid of 2 with one infinity at the start. */
static struct outcome run(struct rig rig)
{
    float *a = filled(2, 0);
    for (uint32_t i = 0; i < TTG_TILE_VALUES; i++)
        a[TTG_TILE_VALUES + i] = i == 0 ? INFINITY : 2;
    rig.kernel = "approximations.cpp";
    rig.a = a, rig.a_tiles = rig.out_tiles = 2;
    rig.float32 = rig.fp32_dst = true;
    return rig_run_clean(rig);
}

static void expect_true_values(struct outcome outcome)
{
    cr_expect_eq(at(outcome.out, 0, 5, 5), 1);
    cr_expect_float_eq(at(outcome.out, 1, 5, 5), 0.8807971, 1e-7);
}

Test(approximations, follow_math_approx_mode_in_exact_and_fast_math)
{
    expect_true_values(run((struct rig){0}));
    for (int fast = 0; fast < 2; fast++) {
        const struct outcome outcome = run((struct rig){.approximate = true, .fast_math = fast});
        cr_expect_eq(at(outcome.out, 0, 5, 5), 501.0F / 512);
        cr_expect_eq(at(outcome.out, 1, 5, 5), 1);
        cr_expect(isnan(at(outcome.out, 1, 0, 0)) && bits_of(at(outcome.out, 1, 0, 0)) != 0x7FC00000);
    }
}

Test(approximations, make_the_nan_of_their_own_chip)
{
    cr_expect_eq(bits_of(at(run((struct rig){.approximate = true, .arch = "blackhole"}).out, 1, 0, 0)), 0x7FC00000);
}

Test(approximations, are_left_out_of_an_unrounded_run_which_names_them)
{
    const struct outcome outcome = run((struct rig){.approximate = true, .unrounded = "all"});
    expect_true_values(outcome);
    cr_expect(
        strstr(ttgrid_finding_message(test_finding(outcome.result, "precision-loss")), "approximation of exp_tile"));
}

Test(mad, is_ieee_for_a_lone_product_or_sum)
{
    struct test_rng rng = {7};
    for (uint32_t i = 0; i < 200000; i++) {
        const enum ttg_mad_kind kind = i % 2 ? TTG_MAD_BLACKHOLE : TTG_MAD_WORMHOLE;
        const uint32_t x = (test_random(&rng) & 0x807FFFFF) | test_between(&rng, 110, 140) << 23;
        const uint32_t y = (test_random(&rng) & 0x807FFFFF) | test_between(&rng, 110, 140) << 23;
        if (ttg_mad(x, y, 0, kind) != bits_of(value_of(x) * value_of(y)) ||
            ttg_mad(x, bits_of(1), y, kind) != bits_of(value_of(x) + value_of(y)))
            cr_assert_fail("%#x and %#x", x, y);
    }
}

Test(mad, flushes_denormals_and_keeps_the_sign_of_zero_only_on_blackhole)
{
    cr_expect_eq(ttg_mad(0x007FFFFF, bits_of(0x1p100F), bits_of(3), TTG_MAD_WORMHOLE), bits_of(3));
    cr_expect_eq(ttg_mad(bits_of(-0.0F), bits_of(1), bits_of(-0.0F), TTG_MAD_WORMHOLE), 0);
    cr_expect_eq(ttg_mad(bits_of(-0.0F), bits_of(1), bits_of(-0.0F), TTG_MAD_BLACKHOLE), bits_of(-0.0F));
    cr_expect_eq(ttg_mad(bits_of(0x1p100F), bits_of(-0x1p100F), bits_of(3), TTG_MAD_WORMHOLE), bits_of(-INFINITY));
}
