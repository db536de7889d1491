/* Each criterion of "expect", on both sides of its boundary. */
#include "tests/cli/fixtures.h"

#include <math.h>

#define FOUR(...)                                                                                                      \
    (const double[4]) { __VA_ARGS__ }

static struct test_process *expect(const double *got, const double *want, const char *dtype, const char *criteria)
{
    write_npy("got.npy", "<f8", "(2, 2)", got, 4 * sizeof *got);
    write_npy("want.npy", "<f8", "(1, 2, 2)", want, 4 * sizeof *want);
    return run_job(test_format("{'tensors': {'x': {'file': 'got.npy', 'dtype': '%s', "
                               "'expect': {'file': 'want.npy', %s}}}}",
                               dtype, criteria));
}

static void start_daemon(void) { test_daemon_start(NULL, "1x1"); }
TestSuite(expect, .init = start_daemon);

Test(expect, exact_names_the_first_wrong_element)
{
    assert_succeeds(expect(FOUR(1, 2, 3, 4), FOUR(1, 2, 3, 4), "float32", "'exact': true"));
    assert_exits(expect(FOUR(1, 2, 3.5, 4), FOUR(1, 2, 3, 4), "float32", "'exact': true"), 1,
                 "1 of 4 values are not exact; the first, at [0, 1, 0], is 3.5 instead of 3");
}

Test(expect, rtol_and_atol_add_up)
{
    assert_succeeds(expect(FOUR(1, 2, 3, 5.5), FOUR(1, 2, 3, 4), "float32", "'rtol': 0.25, 'atol': 0.5"));
    assert_exits(expect(FOUR(1, 2, 3, 5.5), FOUR(1, 2, 3, 4), "float32", "'rtol': 0.25"), 1, "outside rtol and atol");
    assert_exits(expect(FOUR(1, 2, 3, 5.5), FOUR(1, 2, 3, 4), "float32", "'atol': 1.25"), 1, "outside rtol and atol");
}

Test(expect, frobenius_is_relative_to_the_expected_norm)
{
    json_t *result =
        result_of(assert_succeeds(expect(FOUR(3, 4, 0, 1), FOUR(3, 4, 0, 0), "float32", "'frobenius': 0.21")));
    cr_assert_float_eq(json_number_value(json_at(result, "expectations/x/relative_error")), 0.2, 1e-12);
    assert_exits(expect(FOUR(3, 4, 0, 1), FOUR(3, 4, 0, 0), "float32", "'frobenius': 0.19"), 1, "is 0.2, above 0.19");
}

Test(expect, pcc_is_pearsons)
{
    assert_succeeds(expect(FOUR(1, 3, 2, 4), FOUR(1, 2, 3, 4), "float32", "'pcc': 0.79"));
    assert_exits(expect(FOUR(1, 3, 2, 4), FOUR(1, 2, 3, 4), "float32", "'pcc': 0.81"), 1, "the PCC is 0.8, below 0.81");
    assert_exits(expect(FOUR(0, 0, 0, 0), FOUR(1, 2, 3, 4), "float32", "'pcc': 0.5"), 1, "the PCC is 0");
}

Test(expect, pcc_with_a_constant_compares_values)
{
    assert_succeeds(expect(FOUR(2, 2, 2, 2), FOUR(2, 2, 2, 2), "float32", "'pcc': 0.99"));
    assert_exits(expect(FOUR(3, 3, 3, 3), FOUR(2, 2, 2, 2), "float32", "'pcc': 0.99"), 1, "relative error");
}

Test(expect, special_values_must_match)
{
    assert_succeeds(expect(FOUR(NAN, INFINITY, 3, 4), FOUR(NAN, INFINITY, 3, 4), "float32", "'exact': true"));
    assert_exits(expect(FOUR(NAN, 2, 3, 4), FOUR(1, 2, 3, 4), "float32", "'pcc': 0.1"), 1, "NaN or infinite");
    assert_exits(expect(FOUR(-INFINITY, 2, 3, 4), FOUR(INFINITY, 2, 3, 4), "float32", "'rtol': 9"), 1,
                 "NaN or infinite");
}

Test(expect, a_value_that_no_tensor_can_hold_is_refused)
{
    assert_exits(expect(FOUR(1, 2, 3, 4), FOUR(1, 2, 3, 1e300), "float32", ""), 2, "want.npy: float32 cannot hold");
}

Test(expect, with_no_criterion_a_wrong_scale_or_integer_fails)
{
    assert_succeeds(expect(FOUR(1.001, 2, 3, 4), FOUR(1, 2, 3, 4), "float32", ""));
    assert_exits(expect(FOUR(2, 4, 6, 8), FOUR(1, 2, 3, 4), "float32", ""), 1, "relative error");
    assert_exits(expect(FOUR(1, 2, 3, 1e9 + 1), FOUR(1, 2, 3, 1e9), "int32", ""), 1, "not exact");
}

Test(expect, a_page_that_nothing_wrote_misses_even_if_zeros_are_expected)
{
    write_npy("want.npy", "<f4", "(32, 64)", test_alloc(sizeof(float) * 32 * 64), sizeof(float) * 32 * 64);
    test_write_file(
        "k.cpp", "#include \"api/dataflow/dataflow_api.h\"\nvoid kernel_main() {\n"
                 "const auto y = TensorAccessor(TensorAccessorArgs<0>(), get_common_arg_val<uint32_t>(0), 2048);\n"
                 "for (uint32_t page = 0; page < PAGES; page++) for (uint32_t at = 0; at < 2048; at += 512)\n"
                 "noc_async_write(MEM_ZEROS_BASE, y.get_noc_addr(page) + at, 512);\nnoc_async_write_barrier();\n}\n");
#define JOB(pages)                                                                                                     \
    "{'tensors': {'y': {'shape': [32, 64], 'expect': {'file': 'want.npy'}}}, 'steps': [{'program': {'kernels': ["      \
    "{'kernel_source': 'k.cpp', 'core_ranges': [0, 0], 'config': {'type': 'writer'}, 'defines': {'PAGES': " #pages     \
    "},"                                                                                                               \
    "'compile_time_args': [{'accessor': 'y'}], 'common_runtime_args': [{'address': 'y'}]}]}}]}"
    assert_succeeds(run_job(JOB(2)));
    assert_exits(run_job(JOB(1)), 1, "nothing has written page 1");
}
