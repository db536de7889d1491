/* With no configuration given, every operation is right: on long sums, equal terms and large offsets too. */
#include <math.h>

#include "tests/ops/matmul_case.h"
#include "tests/ops/sample.h"

#define RUNS(...) sample_run(device, (struct sample_call){.op = __VA_ARGS__})
#define FLOAT32(...) test_spec(DIMS(__VA_ARGS__), TTGRID_FLOAT32)
#define ASSERT_NEAR(got, want, count, most)                                                                            \
    do {                                                                                                               \
        const double error = test_relative_error(got, want, count);                                                    \
        cr_assert_leq(error, most, "the relative error is %g", error);                                                 \
    } while (0)

static const char *const chips[] = {"wormhole", "blackhole"};

static double *product_of(struct sample a, struct sample b, size_t m, size_t k, size_t n)
{
    double *want = test_alloc(m * n * sizeof *want);
    for (size_t i = 0; i < m * n; i++)
        for (size_t j = 0; j < k; j++)
            want[i] += (double)a.values[i / n * k + j] * b.values[j * n + i % n];
    return want;
}

Test(defaults, a_long_matmul_stays_within_3_percent_in_every_format)
{
    static const enum ttgrid_dtype dtypes[] = {TTGRID_BFLOAT16, TTGRID_BFLOAT8_B, TTGRID_FLOAT32};
    for (size_t chip = 0; chip < 2; chip++) {
        struct ttgrid_device *device = test_device(chips[chip], "1x1");
        const uint32_t k = chip ? 128256 : 50257; /* the second is a prime number of tiles, and ragged */
        for (size_t i = 0; i < 3; i++) {
            const struct sample a = sample_of(device, test_spec(DIMS(4, k), dtypes[i]), 0.5, 0.5);
            const struct sample b = sample_of(device, test_spec(DIMS(k, 16), dtypes[i]), 0.5, 0.5);
            const double *want = product_of(a, b, 4, k, 16), most = dtypes[i] == TTGRID_FLOAT32 ? 0.002 : 0.015;
            ASSERT_NEAR(RUNS("matmul", a, b, "b", .math = i == chip ? "fast" : "exact"), want, 64, most);
            ASSERT_NEAR(RUNS("matmul", a, b, "b", {"params.core_grid", "1x1"}), want, 64, most);
        }
    }
}

/* Equal terms are rounded the same way every time, so they drift the furthest. */
Test(defaults, a_matmul_of_equal_terms_stays_within_3_percent_in_every_element)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    for (uint32_t k = 128; k <= 8192; k *= 4) {
        float *rows = test_alloc(32 * k * sizeof *rows), *columns = test_alloc(32 * k * sizeof *columns);
        for (size_t i = 0; i < 32 * k; i++) {
            const size_t row = i / k;
            rows[i] = 1 + (float)(row * 4 + 1) / 128;
            columns[i] = 1 + (float)(i % 32 * 37 % 128) / 128;
        }
        struct ttgrid_spec *spec = BF16(32, k);
        if (k == 512) /* which makes all of K one block */
            matmul_sharded(spec, TTGRID_HEIGHT_SHARDED, (struct ttgrid_core){1, 1}, 1, k / 32, TTGRID_SHARD_ROW_MAJOR);
        const struct sample a = {test_tensor(device, spec, rows), rows};
        const struct sample b = {test_tensor(device, BF16(k, 32), columns), columns};
        const float *got[] = {RUNS("matmul", a, b, "b"), RUNS("matmul", a, b, "b", .math = "fast")};
        for (size_t i = 0; i < 2048; i++)
            cr_assert_float_eq(got[i / 1024][i % 1024] / rows[i / 32 % 32 * k] / columns[i % 32] / (float)k, 1, 0.03,
                               "K %u, element %zu", k, i);
    }
}

Test(defaults, a_float32_dst_reloads_its_partial_sums_whole)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    const struct sample a = sample_of(device, FLOAT32(4, 32768), 0, 1), b = sample_of(device, FLOAT32(32768, 16), 0, 1);
    ASSERT_NEAR(
        RUNS("matmul", a, b, "b",
             {"program_config.in0_block_w", "1", "compute.fp32_dest_acc_en", "true", "compute.packer_l1_acc", "false"}),
        product_of(a, b, 4, 32768, 16), 64, 0.002);
}

Test(defaults, an_activation_sees_the_product_before_a_block_format_rounds_it)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    const struct sample a = sample_of(device, BF16(32, 64), 0.3, 0.5), b = sample_of(device, BF16(64, 64), -0.2, 0.9);
    double *want = product_of(a, b, 32, 64, 64);
    for (size_t i = 0; i < 32 * 64; i++)
        want[i] = fmax(want[i], 0);
    for (size_t sharded = 0; sharded < 2; sharded++) {
        const struct ttgrid_spec *output =
            matmul_output(TTGRID_BFLOAT4_B, sharded ? TTGRID_BLOCK_SHARDED : TTGRID_DRAM);
        ASSERT_NEAR(RUNS("matmul", a, b, "b", {"params.activation", "relu"}, output), want, 32 * 64, 0.2);
    }
}

Test(defaults, only_the_approx_activations_are_approximate)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    const struct sample x = sample_of(device, BF16(1024, 1), 0, 4), one = sample_of(device, BF16(1, 1), 1, 0);
    /* ttsim's largest errors are 0.119 and 0.024. */
    static const struct {
        const char *name;
        double least, most;
    } cases[] = {
        {"sigmoid", 0, 0.004}, {"sigmoid_approx", 0.1, 0.125}, {"gelu", 0, 0.004}, {"gelu_approx", 0.02, 0.03}};
    for (size_t i = 0; i < 8; i++) {
        const float *got = RUNS("matmul", x, one, "b",
                                {i < 4 ? "params.activation" : "program_config.fused_activation", cases[i % 4].name,
                                 "compute.math_fidelity", "HiFi4"},
                                FLOAT32(1024, 1));
        double largest = 0;
        for (size_t j = 0; j < 1024; j++) {
            const double v = x.values[j], want = i % 4 < 2 ? 1 / (1 + exp(-v)) : v * (1 + erf(v / sqrt(2))) / 2;
            largest = fmax(largest, fabs(got[j] - want));
        }
        cr_assert(largest >= cases[i % 4].least && largest <= cases[i % 4].most, "%s: %g", cases[i % 4].name, largest);
    }
}

Test(defaults, float32_sums_means_and_dots_are_within_a_millionth)
{
    struct ttgrid_device *device = test_device(NULL, "2x1");
    static const uint32_t shapes[][3] = {{2, 3, 50257}, {2, 20001, 3}, {3001, 2, 3}};
    for (uint32_t round = 0; round < 6; round++) {
        const uint32_t *shape = shapes[round % 3], dim = 2 - round % 3, length = shape[dim];
        const size_t step = dim == 2 ? 1 : dim == 1 ? 3 : 6;
        const struct sample x = sample_of(device, test_spec(shape, 3, TTGRID_FLOAT32), round < 3 ? 0 : 0.1, round < 3);
        double sums[6] = {0}, means[6];
        for (size_t i = 0; i < 6 * length; i++)
            sums[i / step / length * step + i % step] += x.values[i];
        for (size_t i = 0; i < 6; i++)
            means[i] = sums[i] / length;
        ASSERT_NEAR(RUNS("sum", x, .fields = {"params.dim", test_format("%u", dim)}), sums, 6, 1e-6);
        ASSERT_NEAR(RUNS("mean", x, .fields = {"params.dim", test_format("%u", dim)}), means, 6, 1e-6);
    }
    const struct sample a = sample_of(device, FLOAT32(50257), 1, 1), b = sample_of(device, FLOAT32(50257), 1, 1);
    ASSERT_NEAR(RUNS("dot", a, b, "b"), product_of(a, b, 1, 50257, 1), 1, 1e-6);
}

static double *softmax_of(struct sample x, size_t rows, size_t width)
{
    double *want = test_alloc(rows * width * sizeof *want);
    for (size_t first = 0; first < rows * width; first += width) {
        double total = 0;
        for (size_t i = first; i < first + width; i++)
            total += want[i] = exp((double)x.values[i] - x.values[first]);
        for (size_t i = first; i < first + width; i++)
            want[i] /= total;
    }
    return want;
}

Test(defaults, a_float32_softmax_ignores_an_offset)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    for (uint32_t width = 200; width <= 20000; width *= 100) {
        const struct sample x = sample_of(device, FLOAT32(3, width), width == 200 ? -1e4 : 1e6, 3);
        ASSERT_NEAR(RUNS("softmax", x), softmax_of(x, 3, width), 3 * width, 1e-6);
    }
}

Test(defaults, softmax_approximates_exp_only_where_ttnn_does_and_only_on_request)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    const struct sample x = sample_of(device, FLOAT32(3, 200), 0, 3);
    const double *want = softmax_of(x, 3, 200);
    const double off =
        test_relative_error(RUNS("softmax", x, .fields = {"compute.math_approx_mode", "true"}), want, 600);
    cr_assert(off > 0.005 && off < 0.04, "%g", off);
    ASSERT_NEAR(RUNS("softmax", x, .fields = {"compute.math_approx_mode", "true", "params.strategy", "SMALL_W"}), want,
                600, 1e-6);

    const struct sample y = sample_of(device, BF16(3, 200), 0, 3);
    ASSERT_NEAR(RUNS("softmax", y), softmax_of(y, 3, 200), 600, 0.008);
    cr_assert_gt(test_relative_error(RUNS("softmax", y, .fields = {"compute.math_approx_mode", "true"}),
                                     softmax_of(y, 3, 200), 600),
                 0.012);
}

static double *layernorm_of(struct sample a, struct sample residual, size_t rows, size_t width)
{
    double *want = test_alloc(rows * width * sizeof *want);
    for (size_t first = 0; first < rows * width; first += width) {
        double mean = 0, variance = 0;
        for (size_t i = first; i < first + width; i++)
            mean += (want[i] = (double)a.values[i] + (residual.tensor ? residual.values[i] : 0)) / (double)width;
        for (size_t i = first; i < first + width; i++)
            variance += pow(want[i] -= mean, 2) / (double)width;
        for (size_t i = first; i < first + width; i++)
            want[i] /= sqrt(variance);
    }
    return want;
}

Test(defaults, layernorm_gives_0_for_a_constant_row_and_keeps_the_spread_beside_a_large_mean)
{
    struct ttgrid_device *device = test_device(NULL, "3x2");
    /* Each bit of a round is one choice. A row stays in L1, streams through it, or is reduced in two stages. */
    for (uint32_t round = 0; round < 24; round++) {
        const bool float32 = round & 1, has_residual = round & 2;
        const char *welford = round & 4 ? "true" : "false";
        const uint32_t width = round / 8 == 1 ? 20001 : 365;
        struct ttgrid_spec *spec = test_spec(DIMS(3, width), float32 ? TTGRID_FLOAT32 : TTGRID_BFLOAT16);
        matmul_padded(spec, NAN);
        if (round / 8 == 2)
            matmul_sharded(spec, TTGRID_WIDTH_SHARDED, (struct ttgrid_core){3, 2}, 1, 2, TTGRID_SHARD_ROW_MAJOR);

        struct sample a = sample_of(device, spec, 3.3, 0), residual = {0};
        if (has_residual)
            residual = sample_of(device, spec, 0.123, 0);
        const float *got = RUNS("layernorm", a, residual, "residual", {"program_config.use_welford", welford});
        for (size_t i = 0; i < 3 * width; i++)
            cr_assert_eq(got[i], 0, "round %u: element %zu is %g", round, i, got[i]);

        a = sample_of(device, spec, float32 || has_residual ? 1e4 : 200, 1.7);
        if (has_residual)
            residual = sample_of(device, spec, 0, 1.7);
        ASSERT_NEAR(RUNS("layernorm", a, residual, "residual", {"program_config.use_welford", welford}),
                    layernorm_of(a, residual, 3, width), 3 * width, 0.005);
    }
}
