/* The option "verify": what it fails, what it passes and what it says. */
#include <math.h>

#include "client/ops/judge.h"
#include "tests/ops/matmul_case.h"
#include "tests/ops/sample.h"

#define TRIES(...) sample_try(device, (struct sample_call){.op = __VA_ARGS__}, NULL)

enum { SIDE = 1024, COUNT = SIDE * SIDE };

struct damage {
    enum ttgrid_dtype dtype;
    double explained; /* as a fraction of each value */
    uint32_t row, column, height, width;
    double factor; /* of the values in that rectangle */
};

static struct ttg_op_judgement judge(struct damage damage)
{
    static double got[COUNT], want[COUNT], errors[COUNT];
    struct test_rng rng = {1};
    for (uint32_t i = 0; i < COUNT; i++) {
        const bool hit = i / SIDE - damage.row < damage.height && i % SIDE - damage.column < damage.width;
        want[i] = test_random(&rng) * 0x1p-31 - 1;
        got[i] = hit ? want[i] * damage.factor : want[i];
        errors[i] = damage.explained * fabs(want[i]);
    }
    const struct ttg_operand output = {
        .dtype = damage.dtype, .batch = 1, .height = SIDE, .width = SIDE, .volume = COUNT};
    return ttg_op_judge(&output, got, (struct ttg_reference){.values = want, .errors = errors});
}

Test(verify, one_wrong_tile_row_or_column_fails_a_large_result)
{
    static const struct {
        struct damage damage;
        enum ttg_op_verdict verdict;
        const char *part;
    } cases[] = {
        {{TTGRID_BFLOAT16, 0.08, 0, 0, SIDE, SIDE, 0.95}, TTG_OP_SOUND, ""},
        {{TTGRID_BFLOAT16, 0.08, 64, 992, 32, 32, 0}, TTG_OP_BEYOND_ROUNDING, "the tile at row 64, column 992"},
        {{TTGRID_BFLOAT16, 0.25, 77, 0, 1, SIDE, 0}, TTG_OP_BEYOND_ROUNDING, "row 77"},
        {{TTGRID_BFLOAT16, 0.25, 0, 5, SIDE, 1, 0}, TTG_OP_BEYOND_ROUNDING, "column 5"},
        {{TTGRID_BFLOAT4_B, 3000, 77, 0, 1, SIDE, 0}, TTG_OP_ROUNDED_AWAY, "row 77"},
        {{TTGRID_FLOAT32, 0.001, 0, 0, 32, 32, 1.01}, TTG_OP_BEYOND_ROUNDING, "the tile at row 0, column 0"},
        {{TTGRID_FLOAT32, 3000, 0, 0, SIDE, SIDE, 1.15}, TTG_OP_ROUNDED_AWAY, ""},
        {{TTGRID_FLOAT32, 3000, 3, 3, 1, 1, NAN}, TTG_OP_NOT_FINITE, ""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const struct ttg_op_judgement judgement = judge(cases[i].damage);
        cr_assert_eq(judgement.verdict, cases[i].verdict, "case %zu gives %d", i, judgement.verdict);
        cr_assert_str_eq(judgement.part, cases[i].part, "case %zu names %s", i, judgement.part);
    }
}

Test(verify, zeros_pass_in_no_format_however_much_rounding_explains)
{
    static const enum ttgrid_dtype dtypes[] = {TTGRID_FLOAT32, TTGRID_BFLOAT16, TTGRID_BFLOAT8_B, TTGRID_BFLOAT4_B};
    for (size_t i = 0; i < 4; i++) {
        const struct ttg_op_judgement judgement = judge((struct damage){dtypes[i], 3000, 0, 0, SIDE, SIDE, 0});
        cr_assert(judgement.verdict == TTG_OP_ROUNDED_AWAY && judgement.tolerance < 1, "%g", judgement.tolerance);
    }
}

Test(verify, a_result_that_rounding_has_ruined_fails_and_names_the_remedy)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    const struct sample a = sample_of(device, BF16(32, 32768), 0.5, 0.5),
                        b = sample_of(device, BF16(32768, 32), 0.5, 0.5);
    ASSERT_FAILS(TRIES("matmul", a, b, "b", {"compute.math_fidelity", "HiFi4", "compute.packer_l1_acc", "false"}),
                 TTGRID_FAULT, "rounding explains that: turn on fp32_dest_acc_en");
    ASSERT_OK(TRIES("matmul", a, b, "b", {"compute.fp32_dest_acc_en", "true", "compute.packer_l1_acc", "false"}));

    const struct sample x = sample_of(device, test_spec(DIMS(32, 256), TTGRID_FLOAT32), 1e4, 2);
    ASSERT_FAILS(TRIES("layernorm", x, .fields = {"compute.fp32_dest_acc_en", "false"}), TTGRID_FAULT,
                 "rounding explains that: turn on fp32_dest_acc_en");
    ASSERT_FAILS(TRIES("softmax", x, .fields = {"compute.fp32_dest_acc_en", "false"}), TTGRID_FAULT,
                 "rounding explains that: turn on fp32_dest_acc_en");
    ASSERT_FAILS(TRIES("softmax", x, .fields = {"params.numeric_stable", "false"}), TTGRID_FAULT,
                 "turn on numeric_stable");
}

Test(verify, sound_results_pass_at_lofi_and_in_bfloat4_b)
{
    struct ttgrid_device *device = test_device(NULL, "2x2");
    static const char *const ops[] = {"matmul", "layernorm", "rmsnorm", "softmax", "sum", "mean"};
    for (uint32_t round = 0; round < 4 * 6; round++) {
        const char *op = ops[round / 4];
        const struct sample x = sample_of(device, BF16(100, 100), round & 1, 1);
        struct sample_call call = {op, x, round < 4 ? x : (struct sample){0}, "b", .fields = {"grid", "2x2"}};
        if (round / 4 >= 4) {
            call.fields[0] = "params.dim";
            call.fields[1] = "0";
        }
        if (round & 2) {
            call.output = matmul_output(TTGRID_BFLOAT4_B, TTGRID_DRAM);
        } else {
            call.fields[2] = "compute.math_fidelity";
            call.fields[3] = "LoFi";
        }
        sample_run(device, call);
    }
}
