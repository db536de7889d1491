/* Matmul on chosen inputs. */
#include <math.h>
#include <string.h>

#include "tests/ops/matmul_case.h"

#define CHECK(...) matmul_check(device, (struct matmul_case){.a = __VA_ARGS__})
#define FLOAT32(...) test_spec(DIMS(__VA_ARGS__), TTGRID_FLOAT32)

Test(matmul, by_default_every_core_works_and_dram_is_read_once)
{
    struct ttgrid_device *device = test_device(NULL, "8x8");
    struct ttgrid_tensor *a = test_tensor(device, BF16(1024, 1024), test_alloc(sizeof(float) << 20));
    struct ttgrid_call *call = ttgrid_call_new("matmul");
    ttgrid_call_set_input(call, "a", a);
    ttgrid_call_set_input(call, "b", a);
    struct ttgrid_result *result = test_result();
    ASSERT_OK(ttgrid_call_run(device, call, OPTIONS(NULL), result, NULL));
    ttgrid_call_free(call);
    cr_assert_eq(ttgrid_result_get(result, 0, "cores"), 64);
    cr_assert_eq(ttgrid_result_get(result, 0, "noc.dram_read_bytes"), 2 * 1024 * 1024 * 2);
}

Test(matmul, a_block_taller_than_the_output_spares_the_next_tensor)
{
    struct ttgrid_device *device = test_device(NULL, "8x1");
    CHECK(BF16(128, 2048), BF16(2048, 2048), .fields = "per_core_M=7 per_core_N=8 in0_block_w=4");
}

Test(matmul, a_per_core_size_far_beyond_the_output_costs_nothing)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    CHECK(BF16(70, 64), BF16(64, 70), .fields = "per_core_M=16777216 per_core_N=16777216 out_block_h=2 out_block_w=2");
}

Test(matmul, owners_of_shards_beyond_the_only_output_column_just_send)
{
    struct ttgrid_device *device = test_device(NULL, "4x2");
    struct ttgrid_spec *a =
        matmul_sharded(BF16(128, 256), TTGRID_BLOCK_SHARDED, (struct ttgrid_core){4, 2}, 2, 2, TTGRID_SHARD_ROW_MAJOR);
    cr_assert_eq(ttgrid_result_get(CHECK(a, BF16(256, 32)), 0, "cores"), 8);
    CHECK(a, BF16(256, 32), .out = matmul_output(TTGRID_BFLOAT16, TTGRID_BLOCK_SHARDED), .fields = "in0_block_w=1");
}

Test(matmul, padding_reaches_no_value)
{
    struct ttgrid_device *device = test_device(NULL, "2x2");
    const float pads[] = {NAN, INFINITY, 1, -3e38F};
    for (size_t i = 0; i < sizeof pads / sizeof pads[0]; i++)
        CHECK(matmul_padded(BF16(37, 41), pads[i]), matmul_padded(BF16(41, 35), pads[i]),
              matmul_padded(BF16(35), pads[i]), matmul_output(TTGRID_BFLOAT8_B, TTGRID_DRAM),
              .options = OPTIONS("math", i % 2 ? "exact" : "fast"));
}

Test(matmul, takes_vectors_and_empty_dimensions)
{
    struct ttgrid_device *device = test_device(NULL, "2x2");
    CHECK(BF16(70), BF16(70, 40));
    CHECK(BF16(40, 70), BF16(70));
    CHECK(BF16(70, 40), BF16(70), .fields = "params.transpose_a=true");
    CHECK(BF16(70), BF16(70));
    CHECK(BF16(40, 70), BF16(1, 1, 70, 33));
    CHECK(BF16(40, 0), BF16(0, 50), BF16(50));
    CHECK(BF16(0, 40), BF16(40, 50));
    CHECK(BF16(40, 50), BF16(50, 0));
}

Test(matmul, an_output_too_large_for_l1_is_done_in_blocks)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    CHECK(BF16(32 * 37, 32), BF16(32, 32 * 23));
}

Test(matmul, shards_that_suit_no_config_work_when_none_is_given)
{
    struct ttgrid_device *device = test_device(NULL, "2x2");
    const struct ttgrid_core all = {2, 2};
    CHECK(matmul_sharded(BF16(128, 128), TTGRID_WIDTH_SHARDED, all, 4, 1, TTGRID_SHARD_ROW_MAJOR),
          matmul_sharded(BF16(128, 64), TTGRID_BLOCK_SHARDED, all, 2, 1, TTGRID_SHARD_COL_MAJOR),
          .out = matmul_sharded(BF16(128, 64), TTGRID_HEIGHT_SHARDED, all, 1, 2, TTGRID_SHARD_ROW_MAJOR));
}

Test(matmul, every_activation_works_fused_and_afterwards)
{
    struct ttgrid_device *device = test_device(NULL, "2x1");
    const char *names[] = {"relu", "relu6",    "gelu", "silu", "sigmoid", "hardsigmoid",
                           "tanh", "softplus", "exp",  "abs",  "sign",    "square"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        const char *forms[] = {"fused_activation=%s", "params.activation=%s",
                               "params.core_grid=2x1 params.activation=%s"};
        /* A sum near zero may get either sign. */
        CHECK(FLOAT32(40, 50), FLOAT32(50, 60), i % 2 ? FLOAT32(60) : NULL, .tolerance = i == 10 ? 0.1 : 0.01,
              .fields = test_format(forms[i % 3], names[i]));
    }
    const char *of_positives[] = {"sqrt", "rsqrt", "recip", "log"};
    for (size_t i = 0; i < sizeof of_positives / sizeof of_positives[0]; i++)
        CHECK(FLOAT32(40, 50), FLOAT32(50, 60), .tolerance = 0.01,
              .fields = test_format("fused_activation=exp params.activation=%s", of_positives[i]));
}

Test(matmul, a_bias_with_the_outputs_rows_is_added_whole_before_the_activation)
{
    struct ttgrid_device *device = test_device(NULL, "2x2");
    CHECK(BF16(3, 70, 64), BF16(64, 100), FLOAT32(70, 100), .fields = "fused_activation=relu");
    CHECK(BF16(20, 64), BF16(64, 100), BF16(20, 100));
}

Test(matmul, a_bias_broadcasts_as_in_numpy)
{
    struct ttgrid_device *device = test_device(NULL, "2x2");
    const struct ttgrid_settings *checked = OPTIONS("check", "true", "verify", "true");
#define BROADCASTS(shape_text, ...) CHECK(__VA_ARGS__, .shape = (shape_text), .options = checked)
    BROADCASTS("1x1x70x40", BF16(70, 64), BF16(64, 40), BF16(1, 1, 1, 40));
    BROADCASTS("70x40", BF16(70, 64), BF16(64, 40), FLOAT32(70, 1));
    BROADCASTS("70x40", BF16(70, 64), BF16(64, 40), test_spec(DIMS(1), TTGRID_BFLOAT8_B));
    BROADCASTS("2x3x70x40", BF16(2, 3, 70, 64), BF16(64, 40), BF16(3, 1, 40));
    BROADCASTS("2x3x70x40", BF16(2, 3, 70, 64), BF16(64, 40), BF16(2, 1, 70, 40));
    BROADCASTS("2x3x70x40", BF16(3, 70, 64), BF16(64, 40), BF16(2, 1, 1, 40), .fields = "fused_activation=relu");
    BROADCASTS("70x40", BF16(1, 64), BF16(64, 40), BF16(70, 40));
    BROADCASTS("70x40", BF16(70, 64), BF16(64, 1), BF16(40));
    BROADCASTS("5x70", BF16(70, 64), BF16(64), BF16(5, 1));
    BROADCASTS("0x70x40", BF16(70, 64), BF16(64, 40), BF16(0, 1, 40));
}

Test(matmul, a_batched_b_takes_a_bias_and_an_unbatched_a)
{
    struct ttgrid_device *device = test_device(NULL, "2x2");
    CHECK(BF16(3, 70, 200), BF16(3, 200, 40), BF16(40), .shape = "3x70x40");
    CHECK(BF16(1, 3, 70, 64), BF16(3, 64, 40), BF16(3, 70, 40), .shape = "1x3x70x40");
    CHECK(BF16(70, 64), BF16(2, 3, 64, 40), .shape = "2x3x70x40");
    CHECK(BF16(1, 64, 70), BF16(3, 64, 40), BF16(40), .fields = "params.transpose_a=true", .shape = "3x70x40");
}

static double error_of_long_sum(struct ttgrid_device *device, const char *fields)
{
    struct ttgrid_result *result =
        CHECK(BF16(32, 4096), BF16(4096, 32), .out = matmul_output(TTGRID_FLOAT32, TTGRID_DRAM), .tolerance = 1,
              .fields = test_format("in0_block_w=4 compute.math_fidelity=HiFi4 %s", fields),
              .options = OPTIONS("verify", "true"));
    return ttgrid_result_get(result, 0, "verify.relative_error");
}

Test(matmul, the_format_of_the_partial_sums_decides_the_error_of_a_long_sum)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    double float32 = error_of_long_sum(device, "compute.fp32_dest_acc_en=true compute.packer_l1_acc=true");
    double spilled = error_of_long_sum(device, "compute.fp32_dest_acc_en=true compute.packer_l1_acc=false");
    double bfloat16 = error_of_long_sum(device, "compute.fp32_dest_acc_en=false compute.packer_l1_acc=true");
    double neither = error_of_long_sum(device, "compute.fp32_dest_acc_en=false compute.packer_l1_acc=false");
    cr_assert(float32 < 1e-3 && spilled < 1e-3 && 2 * spilled < bfloat16 && 2 * bfloat16 < neither, "%g %g %g %g",
              float32, spilled, bfloat16, neither);
}

Test(matmul, the_example_of_l1_accumulation_verifies)
{
    test_daemon_start(NULL, "1x1");
    struct test_process *example =
        RUN(test_source_path("examples/l1_accumulation/run.py"), test_build_path("ttgrid-submit"));
    cr_assert_eq(example->status, 0, "%s%s", example->out, example->err);
}

Test(matmul, only_the_depth_of_a_k_block_changes_the_bits)
{
    struct ttgrid_device *device = test_device(NULL, "3x3");
    struct test_rng rng = {1};
    struct ttgrid_tensor *a = test_tensor(device, BF16(192, 192), test_values(&rng, 192 * 192, -1, 1));
    const char *const settings[][2] = {{"grid", "3x3"},
                                       {"grid", "1x2"},
                                       {"program_config.transpose_mcast", "true"},
                                       {"program_config.out_block_h", "1"},
                                       {"program_config.in0_block_w", "3"}};
    const float *first = NULL;
    for (size_t i = 0; i < 5; i++) {
        struct ttgrid_call *call = ttgrid_call_new("matmul");
        ttgrid_call_set_input(call, "a", a);
        ttgrid_call_set_input(call, "b", a);
        ttgrid_set_int(ttgrid_call_fields(call), "program_config.in0_block_w", 2);
        ttgrid_set(ttgrid_call_fields(call), settings[i][0], settings[i][1]);
        struct ttgrid_tensor *output;
        ASSERT_OK(ttgrid_call_run(device, call, OPTIONS(NULL), NULL, &output));
        const float *got = test_read(output);
        first = first ? first : got;
        cr_assert_eq(memcmp((const void *)got, (const void *)first, sizeof *got * 192 * 192) == 0, i < 4, "with %s %s",
                     settings[i][0], settings[i][1]);
        ttgrid_tensor_free(output);
        ttgrid_call_free(call);
    }
}
