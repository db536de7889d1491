/* LayerNorm and RMSNorm: each path by name, the inputs that are known to be hard, and the rules. */
#include <math.h>

#include "tests/ops/norm_case.h"

#define BF16 TTGRID_BFLOAT16
#define SHARDS(kind, x0, y0, x1, y1, high, wide)                                                                       \
    {                                                                                                                  \
        TTGRID_##kind##_SHARDED, {{x0, y0, x1, y1}}, 1, high, wide, TTGRID_SHARD_ROW_MAJOR                             \
    }
#define CASE(rows, columns, ...)                                                                                       \
    (&(struct norm_case){.height = (rows), .width = (columns), .seed = __LINE__, __VA_ARGS__})
#define ALL_INPUTS .weight = {NORM_TILED, BF16}, .bias = {NORM_TILED, BF16}, .residual = {NORM_TILED, BF16}
#define WELFORD "program_config.use_welford", "true"

static double figure(struct ttgrid_result *result, const char *name) { return ttgrid_result_get(result, 0, name); }

Test(norm, inputs_of_kinds_that_have_gone_wrong_upstream)
{
    struct ttgrid_device *device = test_device(NULL, "2x2");
    norm_case_check(device, CASE(64, 72, .dtype = BF16, .weight = {NORM_ONE_ROW, BF16}));
    norm_case_check(device, CASE(64, 72, .dtype = BF16, .weight = {NORM_STICKS, BF16}));
    norm_case_check(device, CASE(32, 64, .dtype = BF16, .weight = {NORM_ONE_ROW, TTGRID_FLOAT32}));
    norm_case_check(device, CASE(32, 64, .dtype = TTGRID_FLOAT32, .weight = {NORM_STICKS, TTGRID_FLOAT32}));
    norm_case_check(device, CASE(37, 72, .dtype = BF16, .pad = 1));
    norm_case_check(device, CASE(37, 72, .dtype = BF16, .pad = 1, .placed_by_op = true));
    norm_case_check(device, CASE(2049, 65, .dtype = BF16, .fields = {WELFORD}));
    norm_case_check(device, CASE(32, 8192, .dtype = BF16));
    norm_case_check(device, CASE(32, 8192, .dtype = BF16, ALL_INPUTS));
}

Test(norm, a_row_too_long_for_l1_is_read_once_for_each_pass)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    enum { WIDTH = 16400, ROW_BYTES = 513 * 4096 };
    cr_assert_eq(figure(norm_case_check(device, CASE(2, WIDTH, .pad = NAN)), "noc.dram_read_bytes"), 3 * ROW_BYTES);
    cr_assert_eq(figure(norm_case_check(device, CASE(2, WIDTH, .fields = {WELFORD})), "noc.dram_read_bytes"),
                 2 * ROW_BYTES);
    cr_assert_eq(figure(norm_case_check(device, CASE(2, WIDTH, .rms = true, .weight = {NORM_ONE_ROW, BF16})),
                        "noc.dram_read_bytes"),
                 2 * ROW_BYTES + 2 * WIDTH);
    cr_assert_eq(figure(norm_case_check(device, CASE(64, 1024, .dtype = BF16)), "noc.dram_read_bytes"), 64 * 2048);
}

Test(norm, with_no_options_a_large_input_is_sharded_over_all_cores)
{
    struct ttgrid_device *device = test_device(NULL, NULL);
    struct norm_case c = {.height = 2048, .width = 2048, .dtype = TTGRID_FLOAT32, ALL_INPUTS, .placed_by_op = true};
    struct ttgrid_result *result = norm_case_check(device, &c);
    cr_assert_eq(figure(result, "cores"), 64);
    cr_assert_gt(figure(result, "noc.multicasts"), 0);
    cr_assert_eq(figure(result, "noc.dram_read_bytes"), 8 * 2 * 64 * 2048, "each row of cores reads two vectors");
}

Test(norm, with_no_options_an_input_too_large_for_l1_stays_in_dram)
{
    struct ttgrid_result *result = norm_case_check(test_device(NULL, "1x2"), CASE(640, 640, .placed_by_op = true));
    cr_assert_eq(figure(result, "noc.dram_read_bytes"), 640 * 640 * 4);
}

Test(norm, sharded_in_one_stage_and_two)
{
    struct ttgrid_device *device = test_device(NULL, "4x4");
    static const struct norm_placement placements[] = {SHARDS(BLOCK, 1, 1, 3, 2, 3, 4), SHARDS(WIDTH, 0, 3, 3, 3, 5, 3),
                                                       SHARDS(WIDTH, 1, 0, 3, 3, 5, 1),
                                                       SHARDS(HEIGHT, 2, 1, 3, 2, 2, 11)};
    for (size_t i = 0; i < sizeof placements / sizeof *placements; i++) {
        struct norm_case c = {.height = 150, .width = 333, ALL_INPUTS, .placement = placements[i], .pad = NAN};
        for (c.seed = 1; c.seed <= 3; c.seed++) {
            c.rms = c.seed == 2;
            if (c.seed == 3)
                norm_case_set(&c, WELFORD);
            double multicasts = figure(norm_case_check(device, &c), "noc.multicasts");
            cr_assert_eq(multicasts > 0, c.placement.memory != TTGRID_HEIGHT_SHARDED);
        }
    }
}

Test(norm, shards_that_leave_little_room_exchange_in_bands)
{
    struct ttgrid_device *device = test_device(NULL, "2x2");
    struct norm_case *c = CASE(32 * 13, 250, ALL_INPUTS, .placement = SHARDS(WIDTH, 0, 0, 1, 1, 13, 2));
    double in_one_band = figure(norm_case_check(device, c), "noc.multicasts");
    c->crowd_l1_to = 150 * 1024;
    cr_assert_gt(figure(norm_case_check(device, c), "noc.multicasts"), in_one_band);
    norm_case_check(
        device, CASE(64, 2500, ALL_INPUTS, .placement = SHARDS(BLOCK, 0, 0, 1, 0, 2, 40), .crowd_l1_to = 150 * 1024));
}

Test(norm, in_place_and_resharded)
{
    struct ttgrid_device *device = test_device(NULL, "3x2");
    norm_case_check(device, CASE(64, 200, ALL_INPUTS, .placement = SHARDS(BLOCK, 0, 0, 2, 1, 1, 3),
                                 .fields = {"program_config.inplace", "true"}));
    norm_case_check(device, CASE(64, 200, .fields = {"program_config.inplace", "true"}));
    norm_case_check(device, CASE(32, 512, .placement = SHARDS(WIDTH, 0, 0, 1, 1, 1, 4), .output = {NORM_TILED, BF16},
                                 .output_placement = SHARDS(WIDTH, 0, 0, 2, 1, 1, 3)));
}

static float *layernorm_of(struct ttgrid_device *device, const struct ttgrid_spec *spec, const float *values)
{
    struct ttgrid_tensor *output;
    ASSERT_OK(ttgrid_layernorm(device, test_tensor(device, spec, values), NULL, NULL, 1e-12, &output));
    float *got = test_read(output);
    ttgrid_tensor_free(output);
    return got;
}

Test(norm, a_constant_row_gives_zeros_at_any_width)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    static const uint32_t widths[] = {1, 7, 96, 333, 768};
    for (size_t w = 0; w < sizeof widths / sizeof *widths; w++) {
        size_t count = (size_t)32 * widths[w];
        float *values = test_alloc(count * sizeof *values);
        for (size_t i = 0; i < count; i++)
            values[i] = 0.375F * (float)(int)(i / widths[w]) - 3;
        const float *got = layernorm_of(device, test_spec(DIMS(32, widths[w]), BF16), values);
        for (size_t i = 0; i < count; i++)
            if (got[i] != 0)
                cr_assert_fail("width %u: value %zu is %g", widths[w], i, (double)got[i]);
    }
}

Test(norm, an_empty_tensor_runs_nothing)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    norm_case_check(device, CASE(0, 64, .placed_by_op = true));
    norm_case_check(device, CASE(64, 0, .placed_by_op = true));
}

Test(norm, each_broken_field_is_refused_with_its_rule)
{
    static const struct {
        const char *name, *value, *message;
    } broken[] = {
        {"program_config.block_h", "2", "block_h must be the shard's height in tiles, 1, not 2"},
        {"program_config.block_w", "3", "block_w must be the shard's width in tiles, 6, not 3"},
        {"program_config.subblock_w", "4", "subblock_w 4 must divide block_w 6"},
        {"program_config.subblock_w", "6", "subblock_w 6 does not fit DST, which holds 4 tiles"},
        {"program_config.compute_with_storage_grid_size", "1x2", "do not fit compute_with_storage_grid_size 1x2"},
        {"program_config.compute_with_storage_grid_size", "3x2", "does not fit the device's 2x2"},
        {"grid", "2x1", "span 2x2 cores, which do not fit the grid 2x1"},
        {"params.epsilon", "-1", "epsilon"},
        {"params.epsilon", "nan", "epsilon"},
    };
    struct ttgrid_device *device = test_device(NULL, "2x2");
    for (size_t i = 0; i < sizeof broken / sizeof *broken; i++)
        norm_case_refused(
            device,
            CASE(64, 384, .placement = SHARDS(BLOCK, 0, 0, 1, 1, 1, 6), .fields = {broken[i].name, broken[i].value}),
            broken[i].message);
    norm_case_refused(device, CASE(32, 32, .fields = {"program_config.block_w", "1"}), "needs a sharded input");
    norm_case_refused(device, CASE(32, 32, .rms = true, .fields = {WELFORD}), "RMSNorm subtracts no mean");
    norm_case_refused(device, CASE(32, 32, .output = {NORM_TILED, TTGRID_INT32}), "output must have a floating-point");
    norm_case_refused(device, CASE(32, 32, .output = {NORM_TILED, BF16}, .fields = {"program_config.inplace", "true"}),
                      "in place cannot have another dtype");
}

static void assert_input_refused(struct ttgrid_device *device, const struct ttgrid_tensor *a, const char *role,
                                 const struct ttgrid_spec *spec, const char *message)
{
    struct ttgrid_call *call = ttgrid_call_new("layernorm");
    ttgrid_call_set_input(call, "a", a);
    ttgrid_call_set_input(call, role, test_tensor(device, spec, NULL));
    ASSERT_FAILS(ttgrid_call_run(device, call, NULL, NULL, NULL), TTGRID_INVALID, message);
    ttgrid_call_free(call);
}

static struct ttgrid_spec *row_major(struct ttgrid_spec *spec)
{
    ttgrid_spec_set_layout(spec, TTGRID_ROW_MAJOR);
    return spec;
}

static struct ttgrid_spec *on_one_core(struct ttgrid_spec *spec, uint32_t height)
{
    ttgrid_spec_set_memory(spec, TTGRID_WIDTH_SHARDED);
    ttgrid_spec_set_shard(spec, CORES(0, 0, 0, 0), height, 64, TTGRID_SHARD_ROW_MAJOR);
    return spec;
}

Test(norm, each_unsuitable_input_is_refused_with_its_rule)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    const struct ttgrid_tensor *a = test_tensor(device, on_one_core(test_spec(DIMS(32, 64), BF16), 32), NULL);
    assert_input_refused(device, a, "a", row_major(test_spec(DIMS(32, 64), BF16)), "input must have the TILE layout");
    assert_input_refused(device, a, "a", test_spec(DIMS(32, 64), TTGRID_INT32), "floating-point dtype, not int32");
    assert_input_refused(device, a, "residual", test_spec(DIMS(32, 63), BF16), "shape [32, 64], not [32, 63]");
    assert_input_refused(device, a, "residual", test_spec(DIMS(32, 64), BF16), "must be sharded in the same way");
    assert_input_refused(device, a, "weight", test_spec(DIMS(63), BF16), "weight must be a row of 64 values");
    assert_input_refused(device, a, "bias", test_spec(DIMS(33, 64), BF16), "bias must be a row of 64 values");
    assert_input_refused(device, a, "bias", test_spec(DIMS(64), TTGRID_UINT16), "bias must have a floating-point");
    assert_input_refused(device, a, "weight", row_major(test_spec(DIMS(4, 16), BF16)), "or 2 rows of 32");
    assert_input_refused(device, a, "weight", row_major(test_spec(DIMS(64), TTGRID_INT32)), "bfloat16 or float32");
    assert_input_refused(device, a, "weight", on_one_core(row_major(test_spec(DIMS(64), BF16)), 1),
                         "must be interleaved");
}

static struct ttgrid_spec *placed(struct ttgrid_device *device, struct ttgrid_spec *spec, const char *field,
                                  const char *value)
{
    struct ttgrid_call *call = ttgrid_call_new("layernorm");
    if (field)
        ttgrid_set(ttgrid_call_fields(call), field, value);
    ASSERT_OK(ttgrid_call_place_inputs(call, device, &spec, 1));
    ttgrid_call_free(call);
    return spec;
}

static void assert_shards(const struct ttgrid_spec *spec, enum ttgrid_memory memory, uint32_t height, uint32_t width)
{
    cr_assert_eq(ttgrid_spec_memory(spec), memory);
    cr_assert_eq(ttgrid_spec_shard_height(spec), height);
    cr_assert_eq(ttgrid_spec_shard_width(spec), width);
}

Test(norm, placement_takes_the_smallest_shards_that_the_call_allows)
{
    struct ttgrid_device *device = test_device(NULL, "2x2");
    assert_shards(placed(device, test_spec(DIMS(128, 256), BF16), NULL, NULL), TTGRID_BLOCK_SHARDED, 64, 128);
    assert_shards(placed(device, test_spec(DIMS(5, 256), BF16), NULL, NULL), TTGRID_WIDTH_SHARDED, 32, 64);
    assert_shards(placed(device, test_spec(DIMS(256, 5), BF16), NULL, NULL), TTGRID_HEIGHT_SHARDED, 64, 32);
    assert_shards(placed(device, test_spec(DIMS(128, 256), BF16), "program_config.block_w", "2"), TTGRID_WIDTH_SHARDED,
                  128, 64);
    struct ttgrid_spec *by_height = test_spec(DIMS(128, 256), BF16);
    ttgrid_spec_set_memory(by_height, TTGRID_HEIGHT_SHARDED);
    assert_shards(placed(device, by_height, NULL, NULL), TTGRID_HEIGHT_SHARDED, 32, 256);
}

Test(norm, verify_allows_for_a_large_mean_and_no_more)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct test_rng rng = {1};
    for (int large = 0; large < 2; large++) {
        float mean = large ? 64 : 0;
        const float *values = test_values(&rng, 32 * 256, mean - 1, mean + 1);
        struct ttgrid_call *call = ttgrid_call_new("layernorm");
        struct ttgrid_result *result = test_result();
        ttgrid_call_set_input(call, "a", test_tensor(device, test_spec(DIMS(32, 256), BF16), values));
        ASSERT_OK(ttgrid_call_run(device, call, OPTIONS("verify", "true"), result, NULL));
        cr_assert_lt(figure(result, "verify.tolerance"), large ? 0.13 : 0.011);
        ttgrid_call_free(call);
    }
}
