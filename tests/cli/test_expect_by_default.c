/* With no criterion, "expect" finds a fault in a small part of a large tensor, and passes what is only rounded. */
#include "tests/cli/fixtures.h"

#include <math.h>

enum { SIDE = 768, COUNT = SIDE * SIDE };

static float *got, *want;

static void set_up(void)
{
    test_daemon_start(NULL, "2x2");
    want = write_matrix("want.npy", SIDE, SIDE, 1);
    got = test_alloc(COUNT * sizeof *got);
    memcpy(got, want, COUNT * sizeof *got);
}
TestSuite(expect_by_default, .init = set_up);

static struct test_process *judge_as(const char *shape, const char *dtype, const char *criteria)
{
    write_npy("got.npy", "<f4", shape, got, COUNT * sizeof *got);
    write_npy("want.npy", "<f4", shape, want, COUNT * sizeof *want);
    return run_job(test_format(
        "{'tensors': {'x': {'file': 'got.npy', 'dtype': '%s', 'expect': {'file': 'want.npy', %s}}}}", dtype, criteria));
}

static struct test_process *judge(const char *dtype) { return judge_as("(768, 768)", dtype, ""); }

static void scale(float *values, size_t row, size_t column, size_t rows, size_t columns, float factor)
{
    for (size_t i = 0; i < rows * columns; i++)
        values[(row + i / columns) * SIDE + column + i % columns] *= factor;
}

static const char *const dtypes[] = {"float32", "bfloat16", "bfloat8_b", "bfloat4_b"};
#define FOR_EACH_CASE(dtype) for (const char *const *(dtype) = dtypes; (dtype) < dtypes + 4; (dtype)++)

Test(expect_by_default, a_zeroed_row_fails_in_every_format)
{
    scale(got, 700, 0, 1, SIDE, 0);
    FOR_EACH_CASE (dtype)
        assert_exits(judge(*dtype), 1, "the row that starts at [700, 0] is all zero");
    assert_succeeds(judge_as("(768, 768)", "float32", "'pcc': 0.999, 'frobenius': 0.05"));
}

Test(expect_by_default, a_zeroed_column_fails_in_every_format)
{
    scale(got, 0, 5, SIDE, 1, 0);
    FOR_EACH_CASE (dtype)
        assert_exits(judge(*dtype), 1, "the column that starts at [0, 5]");
}

Test(expect_by_default, a_tile_of_the_wrong_scale_fails_and_is_named)
{
    scale(got, 32, 64, 32, 32, 0.875f);
    assert_exits(judge("bfloat16"), 1, "the tile that starts at [32, 64]");
}

Test(expect_by_default, one_wild_value_fails_whatever_the_shape)
{
    got[1000] += 0.5f;
    assert_exits(judge("bfloat16"), 1, "the value at [1, 232]");
    assert_exits(judge_as("(589824,)", "bfloat16", ""), 1, "the value at [1000]");
    assert_exits(judge_as("(589824, 1)", "bfloat16", ""), 1, "the value at [1000, 0]");
    assert_exits(judge_as("(96, 3, 2048)", "bfloat16", ""), 1, "the value at [0, 0, 1000]");
}

Test(expect_by_default, a_small_row_is_not_hidden_by_large_ones)
{
    scale(want, 3, 0, 1, SIDE, 0x1p-12f);
    scale(got, 3, 0, 1, SIDE, 0);
    assert_exits(judge("bfloat16"), 1, "the row that starts at [3, 0]");
}

Test(expect_by_default, noise_passes_where_the_expected_values_vanish)
{
    scale(want, 0, 0, 32, 32, 0);
    scale(want, 100, 0, 1, SIDE, 0);
    const float *noise = test_values(&(struct test_rng){2}, COUNT, -0.02f, 0.02f);
    for (size_t i = 0; i < COUNT; i++)
        got[i] = want[i] + noise[i];
    FOR_EACH_CASE (dtype)
        assert_succeeds(judge(*dtype));
}

Test(expect_by_default, the_errors_of_a_very_large_row_are_not_held_against_the_columns)
{
    scale(want, 7, 0, 1, SIDE, 512);
    scale(got, 7, 0, 1, SIDE, 512);
    want[7 * SIDE] = 0;
    got[7 * SIDE] = 8;
    assert_succeeds(judge("float32"));
}

Test(expect_by_default, zeros_never_pass)
{
    scale(got, 0, 0, SIDE, SIDE, 0);
    FOR_EACH_CASE (dtype)
        assert_exits(judge(*dtype), 1, "does not meet");
}

Test(expect_by_default, a_product_passes_as_the_packer_rounds_it)
{
    enum { N = 128 };
    const float *a = write_matrix("a.npy", N, N, 3);
    double *product = test_alloc(sizeof *product * N * N);
    for (size_t i = 0; i < (size_t)N * N; i++)
        for (size_t k = 0; k < N; k++)
            product[i] += (double)a[i / N * N + k] * a[k * N + i % N];
    write_npy("want.npy", "<f8", "(128, 128)", product, sizeof *product * N * N);
    FOR_EACH_CASE (dtype)
        assert_succeeds(run_job(
            test_format("{'tensors': {'a': {'file': 'a.npy'}, 'c': {'dtype': '%s', 'expect': {'file': 'want.npy'}}},"
                        "'steps': [{'op': 'matmul', 'inputs': {'a': 'a', 'b': 'a'}, 'output': 'c'}]}",
                        *dtype)));
}
