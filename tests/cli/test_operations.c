/* Built-in operations as subcommands. */
#include "tests/cli/fixtures.h"

#include <stdlib.h>

enum { M = 70, K = 64, N = 40 };

static double *product;

static void write_inputs(void)
{
    const float *a = write_matrix("a.npy", M, K, 1), *b = write_matrix("b.npy", K, N, 2);
    product = test_alloc(sizeof(double) * M * N);
    for (size_t i = 0; i < (size_t)M * N; i++)
        for (size_t k = 0; k < K; k++)
            product[i] += (double)a[i / N * K + k] * b[k * N + i % N];
}

static void set_up(void)
{
    test_daemon_start(NULL, "2x2");
    write_inputs();
}
TestSuite(operations, .init = set_up);

static double error_of(const char *name)
{
    cr_assert_eq(read_npy(name)->count, M * N);
    return test_relative_error(read_npy(name)->data, product, (size_t)M * N);
}

#define MATMUL "matmul", "a.npy", "b.npy", "-o", "c.npy"

Test(operations, the_summary_shows_accuracy_time_and_traffic)
{
    const char *summary = assert_succeeds(SUBMIT(MATMUL, "--verify"))->out;
    cr_assert_lt(error_of("c.npy"), 0.02);
    assert_contains(summary, " ms\n  verified  relative error 0.0");
    assert_contains(summary, "DRAM      20 KiB read, 12 KiB written");
    assert_contains(summary, "wrote c.npy");
    cr_assert_str_empty(assert_succeeds(SUBMIT(MATMUL, "-q"))->out);
}

Test(operations, the_result_has_the_documented_figures)
{
    json_t *result = result_of(assert_succeeds(SUBMIT(MATMUL, "--json", "--grid", "1x2")));
    const char *const figures[] = {"run_ms",     "compile_ms",     "noc/reads",
                                   "noc/writes", "noc/multicasts", "noc/semaphore_ops"};
    for (size_t i = 0; i < sizeof figures / sizeof figures[0]; i++)
        cr_assert(json_is_number(json_at(json_at(result, "steps/0"), figures[i])), "no %s", figures[i]);
    cr_assert_eq(json_integer_value(json_at(result, "steps/0/cores")), 2);
    cr_assert_eq(json_integer_value(json_at(result, "steps/0/noc/dram_read_bytes")), 10 * 2048);
}

Test(operations, fields_and_dtypes_are_followed)
{
    assert_succeeds(SUBMIT(MATMUL, "--dtype=float32", "--math-fidelity", "HiFi4", "--fp32-dest-acc-en"));
    cr_assert_lt(error_of("c.npy"), 5e-4);
    assert_succeeds(SUBMIT(MATMUL, "--dtype=float32", "--math_fidelity", "lofi", "--fp32-dest-acc-en", "false"));
    cr_assert_gt(error_of("c.npy"), 5e-3);
    assert_succeeds(SUBMIT(MATMUL, "--out-dtype", "bfloat4_b"));
    cr_assert_gt(error_of("c.npy"), 0.05);
}

Test(operations, placement_is_followed)
{
    json_t *result = result_of(assert_succeeds(SUBMIT(MATMUL, "--json", "--mem", "L1", "--out-mem", "L1")));
    cr_assert_eq(json_integer_value(json_at(result, "steps/0/noc/dram_read_bytes")), 4 * 2048);
    cr_assert_eq(json_integer_value(json_at(result, "steps/0/noc/dram_write_bytes")), 0);
}

Test(operations, a_norm_is_sharded_unless_told_otherwise)
{
    write_matrix("x.npy", 64, 128, 3);
    json_t *result = result_of(assert_succeeds(SUBMIT("layernorm", "x.npy", "--verify", "--json")));
    cr_assert_eq(json_integer_value(json_at(result, "steps/0/noc/dram_read_bytes")), 0);
    result = result_of(assert_succeeds(SUBMIT("layernorm", "x.npy", "--verify", "--json", "--mem", "DRAM")));
    cr_assert_gt(json_integer_value(json_at(result, "steps/0/noc/dram_read_bytes")), 0);
    result = result_of(assert_succeeds(SUBMIT("layernorm", "x.npy", "--verify", "--json", "--mem", "WIDTH_SHARDED",
                                              "--shard-cores", "0,0,1,0", "--shard-shape", "64,64")));
    cr_assert_eq(json_integer_value(json_at(result, "steps/0/cores")), 2);
}

Test(operations, optional_inputs_are_used)
{
    const float *bias = write_matrix("bias.npy", 1, N, 3);
    for (size_t i = 0; i < (size_t)M * N; i++)
        product[i] += bias[i % N];
    assert_succeeds(SUBMIT(MATMUL, "--bias", "bias.npy"));
    cr_assert_lt(error_of("c.npy"), 0.02);
}

Test(operations, a_broken_rule_is_status_2)
{
    result_of(assert_exits(SUBMIT("matmul", "a.npy", "a.npy", "-o", "c.npy", "--json"), 2, "matmul: "));
    assert_exits(SUBMIT(MATMUL, "--grid", "3x1"), 2, "3x1");
    cr_assert_not(file_exists("c.npy"));
}

Test(operations, a_later_step_may_overwrite_a_tensor)
{
    float twice[N][N] = {{0}};
    for (size_t i = 0; i < N; i++)
        twice[i][i] = 2;
    for (size_t i = 0; i < (size_t)M * N; i++)
        product[i] *= 2;
    write_npy("twice.npy", "<f4", "(40, 40)", twice, sizeof twice);
    assert_succeeds(run_job("{"
                            "'tensors': {'a': {'file': 'a.npy'}, 'b': {'file': 'b.npy'}, 't': {'file': 'twice.npy'}, "
                            "'c': {'save': 'c.npy'}},"
                            "'steps': [{'op': 'matmul', 'inputs': {'a': 'a', 'b': 'b'}, 'output': 'c'},"
                            "{'op': 'matmul', 'inputs': {'a': 'c', 'b': 't'}, 'output': 'c'}]}"));
    cr_assert_lt(error_of("c.npy"), 0.03);
}

/* The default socket lies in $XDG_RUNTIME_DIR, which is this test's folder, so no daemon answers there. */
Test(private_daemon, runs_the_job_on_the_arch_that_is_asked_for, .init = write_inputs)
{
    unsetenv("TTGRID_SOCKET");
    setenv("XDG_RUNTIME_DIR", test_path(""), 1);
    assert_succeeds(SUBMIT(MATMUL, "--device-grid", "2x2"));
    cr_assert_lt(error_of("c.npy"), 0.02);

    write_job("{'arch': 'Blackhole', 'tensors': {'x': {'shape': [32, 32], 'mem': 'HEIGHT_SHARDED',"
              "'shard': {'cores': [[12, 0, 12, 0]], 'shape': [32, 32]}}}}");
    assert_succeeds(SUBMIT("run", "job.json", "--device-grid", "13x1"));
    assert_exits(SUBMIT("run", "job.json", "--arch", "wormhole", "--device-grid", "1x1"), 2, "1x1");
}

Test(verify, says_when_there_is_nothing_to_verify)
{
    test_daemon_start(NULL, "1x1");
    write_matrix("a.npy", 32, 32, 1);
    write_job("{'tensors': {'a': {'file': 'a.npy'}}, 'steps': [{'program': {}}]}");
    struct test_process *process = SUBMIT("run", "job.json", "--verify", "--json");
    assert_exits(process, 0, "nothing was verified, since the job has no built-in operation");
    cr_assert(json_is_string(json_at(result_of(process), "not_verified")));
    assert_exits(SUBMIT("softmax", "a.npy", "--verify", "--skip-math", "-q"), 2, "nothing to verify");
    cr_assert_str_empty(assert_succeeds(SUBMIT("softmax", "a.npy", "--verify"))->err);
}
