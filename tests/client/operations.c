/* What all operations share. Each has its own tests too. */
#include <math.h>
#include <string.h>

#include "tests/support/support.h"

static struct ttgrid_call *matmul_of(const struct ttgrid_tensor *a, const struct ttgrid_tensor *b)
{
    struct ttgrid_call *call = test_defer(test_free_call, ttgrid_call_new("matmul"));
    ttgrid_call_set_input(call, "a", a);
    ttgrid_call_set_input(call, "b", b);
    return call;
}

static struct ttgrid_tensor *square(struct ttgrid_device *device)
{
    return test_tensor(device, test_spec(DIMS(64, 64), TTGRID_BFLOAT16),
                       test_values(&(struct test_rng){5}, 4096, -1, 1));
}

Test(operations, describe_every_input_and_field)
{
    cr_assert_not_null(ttgrid_op_at(0));
    const struct ttgrid_op *op;
    for (size_t i = 0; (op = ttgrid_op_at(i)) != NULL; i++) {
        cr_assert(ttgrid_op_find(ttgrid_op_name(op)) == op && ttgrid_op_summary(op) &&
                  ttgrid_op_required_inputs(op) > 0);
        for (size_t j = 0; ttgrid_op_input_at(op, j); j++)
            cr_assert_not_null(ttgrid_op_input_help(op, j));
        const struct ttgrid_field *field;
        for (size_t j = 0; (field = ttgrid_op_field_at(op, j)) != NULL; j++) {
            cr_assert(ttgrid_field_help(field)[0], "%s of %s", ttgrid_field_name(field), ttgrid_op_name(op));
            cr_assert_eq(ttgrid_field_type(field) == TTGRID_CHOICE, ttgrid_field_choice_at(field, 0) != NULL);
        }
    }
}

Test(operations, refuse_a_bad_call_before_anything_runs)
{
    struct test_daemon *daemon = test_daemon_start(NULL, "2x2");
    struct ttgrid_device *device = test_connect(daemon);
    struct ttgrid_tensor *a = square(device);
    struct ttgrid_call *misplaced = matmul_of(a, a), *wide = matmul_of(a, a), *reshaped = matmul_of(a, a);
    ttgrid_set_int(ttgrid_call_fields(misplaced), "params.in0_block_w", 1);
    ttgrid_set(ttgrid_call_fields(wide), "grid", "3x1");
    ttgrid_call_set_output(reshaped, test_spec(DIMS(4096), TTGRID_BFLOAT16));
    const struct {
        struct ttgrid_call *call;
        const char *rule;
    } cases[] = {
        {test_defer(test_free_call, ttgrid_call_new("matmull")), "did you mean \"matmul\"?"},
        {matmul_of(a, NULL), "the input \"b\" is missing"},
        {matmul_of(a, square(test_connect(daemon))), "another device"},
        {matmul_of(a, test_tensor(device, test_spec(DIMS(64, 64), TTGRID_BFLOAT16), NULL)),
         "nothing has written the input \"b\""},
        {misplaced, "did you mean \"program_config.in0_block_w\"?"},
        {wide, "does not fit the device's 2x2"},
        {reshaped, "shape is [64, 64], not [4096]"},
    };
    struct ttgrid_result *result = test_result();
    struct ttgrid_tensor *output = NULL;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        ASSERT_FAILS(ttgrid_call_run(device, cases[i].call, NULL, result, &output), TTGRID_INVALID, cases[i].rule);
    cr_assert(!output && ttgrid_result_step_count(result) == 0);
}

Test(operations, fill_in_the_output_and_add_a_step_each)
{
    struct ttgrid_device *device = test_device(NULL, "2x2");
    struct ttgrid_tensor *a = square(device), *output;
    struct ttgrid_call *call = matmul_of(a, a);
    struct ttgrid_spec *wanted = ttgrid_spec_new();
    ttgrid_spec_set_memory(wanted, TTGRID_L1);
    ttgrid_call_set_output(call, wanted);
    ttgrid_spec_free(wanted);
    uint64_t free_l1 = ttgrid_device_get(device, TTGRID_L1_FREE);

    struct ttgrid_result *result = test_result();
    ASSERT_OK(ttgrid_call_run(device, call, OPTIONS(NULL), result, NULL));
    ASSERT_OK(ttgrid_call_run(device, call, OPTIONS("verify", "true"), result, &output));
    const struct ttgrid_spec *spec = ttgrid_tensor_spec(output);
    cr_assert(ttgrid_spec_memory(spec) == TTGRID_L1 && ttgrid_spec_dtype(spec) == TTGRID_BFLOAT16);
    cr_assert(ttgrid_result_step_count(result) == 2 && isnan(ttgrid_result_get(result, 0, "verify.relative_error")));
    cr_assert_eq(ttgrid_result_get(result, 1, "noc.dram_read_bytes"), 2 * 4096 * 2);

    const float *x = test_read(a);
    double product[4096] = {0};
    for (size_t i = 0; i < 4096; i++)
        for (size_t k = 0; k < 64; k++)
            product[i] += (double)x[i / 64 * 64 + k] * x[k * 64 + i % 64];
    cr_assert_float_eq(ttgrid_result_get(result, 1, "verify.relative_error"),
                       test_relative_error(test_read(output), product, 4096), 1e-9);
    ttgrid_tensor_free(output);
    cr_assert_eq(ttgrid_device_get(device, TTGRID_L1_FREE), free_l1);
}

Test(operations, refuse_an_input_that_a_program_wrote_in_part)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct ttgrid_tensor *half = test_tensor(device, test_spec(DIMS(32, 64), TTGRID_BFLOAT16), NULL);
    struct ttgrid_program *program = test_program();
    ttgrid_program_add_cb(program, CORES(0, 0, 0, 0), 2048, NULL);
    ttgrid_program_add_cb_format(program, 0, TTGRID_BFLOAT16, 2048);
    struct ttgrid_kernel *writer =
        test_kernel(program, "writer.c", TTGRID_WRITER, CORES(0, 0, 0, 0),
                    "#include \"ttgrid/dataflow.h\"\n#include \"ttgrid/fill.h\"\n"
                    "void kernel_main(void) {\n"
                    "    const struct TensorAccessor out = TensorAccessor(0, get_arg_val(0), 2048);\n"
                    "    ttl_push_constant(0, 1);\n"
                    "    cb_wait_front(0, 1);\n"
                    "    noc_async_write_page(0, &out, get_read_ptr(0));\n"
                    "    noc_async_write_barrier();\n"
                    "    cb_pop_front(0, 1);\n"
                    "}\n");
    ttgrid_kernel_add_accessor_args(writer, half);
    ttgrid_kernel_add_runtime_args(writer, (struct ttgrid_range){0}, ARGS(ttgrid_tensor_address(half)));
    test_run(device, program, OPTIONS("check", "true"));
    ASSERT_FAILS(ttgrid_call_run(device, matmul_of(half, square(device)), NULL, NULL, NULL), TTGRID_INVALID,
                 "nothing has written page 1 of the input \"a\"");
}

Test(operations, need_no_values_when_the_arithmetic_is_skipped)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct ttgrid_tensor *unwritten = test_tensor(device, test_spec(DIMS(64, 64), TTGRID_BFLOAT16), NULL);
    ASSERT_OK(ttgrid_call_run(device, matmul_of(unwritten, unwritten), OPTIONS("skip_math", "true"), NULL, NULL));
}

Test(operations, the_shorthands_chain)
{
    struct ttgrid_device *device = test_device(NULL, "2x2");
    struct ttgrid_tensor *a = square(device), *product, *normalized;
    ASSERT_OK(ttgrid_matmul(device, a, a, NULL, &product));
    ASSERT_OK(ttgrid_layernorm(device, product, NULL, NULL, 1e-5, &normalized));
    const float *row = test_read(normalized);
    double squares = 0;
    for (size_t i = 0; i < 64; i++)
        squares += row[i] * row[i];
    cr_assert_float_eq(squares / 64, 1, 0.02);
    ttgrid_tensor_free(product);
    ttgrid_tensor_free(normalized);
}
