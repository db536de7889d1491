/* What a job says when it misses an expectation: the first wrong tile, its writer, and precision-loss. */
#include <string.h>

#include "tests/cli/fixtures.h"
#include "tests/definedness/trial.h"

enum { SIDE = 32, VALUES = SIDE * SIDE };

static void start_daemon(void) { test_daemon_start(NULL, "2x1"); }
TestSuite(missed, .init = start_daemon);

static const char *kernel_json(const char *name, const char *rest)
{
    return test_format("{'kernel_source': '%s/%s', %s}", test_source_path("tests/definedness/kernels"), name, rest);
}

static const char *cb_json(uint32_t index, const char *dtype)
{
    return test_format("{'total_size': %u, 'core_ranges': [[0, 0, 1, 0]], "
                       "'format_descriptors': [{'buffer_index': %u, 'data_format': '%s'}]}",
                       strcmp(dtype, "float32") == 0 ? 4096 : 2048, index, dtype);
}

/* The work on two copies of x.npy must give want.npy in float32. */
static struct test_process *run_tile_job(const char *dtype, enum work work, const char *config, const char *criteria)
{
    const char *core = "'core_ranges': [[0, 0, 0, 0]]";
    const char *mover = "%s, 'config': {'type': '%s'}, 'compile_time_args': [{'accessor': '%s'}], "
                        "'runtime_args': [{%s, 'args': [{'address': '%s'}, %u, %u]}]";
    char reader[300], writer[300];
    snprintf(reader, sizeof reader, mover, core, "reader", "x", core, "x", X, X);
    snprintf(writer, sizeof writer, mover, core, "writer", "out", core, "out", CB_OUT, 0);
    const char *compute = test_format("%s, 'config': {'type': 'compute', %s}, 'runtime_args': [{%s, 'args': [%u]}]",
                                      core, config, core, work);
    test_write_file("out.npy", "old");
    return run_job(test_format(
        "{'tensors': {'x': {'file': 'x.npy', 'dtype': '%s'}, 'out': {'shape': [32, 32], 'dtype': 'float32', "
        "'save': 'out.npy', 'expect': {'file': 'want.npy', %s}}}, "
        "'steps': [{'program': {'kernels': [%s, %s, %s], 'cbs': [%s, %s, %s, %s]}}]}",
        dtype, criteria, kernel_json("reader.c", reader), kernel_json("compute.c", compute),
        kernel_json("writer.c", writer), cb_json(CB_A, dtype), cb_json(CB_B, dtype), cb_json(CB_SPARE, dtype),
        cb_json(CB_OUT, "float32")));
}

static void write_square(const char *name, const float *values)
{
    write_npy(name, "<f4", "(32, 32)", values, VALUES * sizeof *values);
}

static void assert_precision_loss(struct test_process *process, const char *tag, const char *phrase, const char *fix)
{
    json_t *result = result_of(assert_exits(process, 1, "so this is precision-loss"));
    cr_assert_eq(json_array_size(json_at(result, "steps")), 1, "the further runs are no steps of the job");
    cr_assert(json_is_false(json_at(result, "expectations/out/ok")));
    cr_assert_str_eq(json_string_value(json_at(result, "findings/0/code")), "precision-loss");
    cr_assert_str_eq(json_string_value(json_at(result, "findings/0/level")), "note");
    assert_contains(json_string_value(json_at(result, "findings/0/message")), phrase);
    assert_contains(json_string_value(json_at(result, "findings/0/message")), fix);
    cr_assert_eq(json_integer_value(json_at(result, "findings/0/sites/0/line")),
                 tagged_line(json_string_value(json_at(result, "findings/0/sites/0/file")), tag));
    cr_assert_str_eq(test_read_file(test_path("out.npy"), NULL), "old");
}

Test(missed, precision_loss_names_the_stage_and_its_line)
{
    float *x = test_values(&(struct test_rng){3}, VALUES, 1, 2), want[VALUES] = {0};
    write_square("x.npy", x);
    for (uint32_t i = 0; i < VALUES; i++)
        for (uint32_t k = 0; k < SIDE; k++)
            want[i] += x[i / SIDE * SIDE + k] * x[k * SIDE + i % SIDE];
    write_square("want.npy", want);
    const char *close = "'frobenius': 0.0005";
    assert_precision_loss(run_tile_job("bfloat16", MATMUL, "'math_fidelity': 'LoFi', 'fp32_dest_acc_en': true", close),
                          "matmul", "at full fidelity", "multiplies at LoFi. Raise math_fidelity.");
    assert_precision_loss(run_tile_job("bfloat16", MATMUL, "'math_fidelity': 'HiFi4'", close), "matmul",
                          "with a 32-bit DST", "Turn on fp32_dest_acc_en");
    assert_precision_loss(run_tile_job("bfloat16", MATMUL, "'math_fidelity': 'HiFi2'", close), "matmul",
                          "in unrounded arithmetic", "multiplies at HiFi2 into a 16-bit DST");
    /* A trade that the expectation allows. */
    json_t *result =
        result_of(assert_succeeds(run_tile_job("bfloat16", MATMUL, "'math_fidelity': 'LoFi'", "'rtol': 0.1")));
    cr_assert_eq(json_array_size(json_at(result, "findings")), 0);

    /* Other arithmetic altogether, which no precision mends. */
    struct test_process *wrong = run_tile_job("bfloat16", MULTIPLY, "'math_fidelity': 'LoFi'", close);
    cr_assert_eq(json_array_size(json_at(result_of(assert_exits(wrong, 1, "relative error")), "findings")), 0);
    cr_assert_null(strstr(wrong->err, "precision-loss"));

    for (uint32_t i = 0; i < VALUES; i++) {
        x[i] += 0x1p-16F * (float)(i % 7);
        want[i] = x[i] + x[i];
    }
    write_square("x.npy", x);
    write_square("want.npy", want);
    assert_precision_loss(run_tile_job("float32", ADD, "'fp32_dest_acc_en': true", "'exact': true"), "add",
                          "in unrounded arithmetic", "(Float32) through a source register");
}

Test(missed, names_the_first_wrong_tile_and_its_writer)
{
    static float ones[2 * SIDE][4 * SIDE];
    for (uint32_t i = 0; i < 8 * VALUES; i++)
        ones[i / (4 * SIDE)][i % (4 * SIDE)] = 1;
    write_npy("want.npy", "<f4", "(64, 128)", ones, sizeof ones);
    /* The second core writes twos. */
    const char *scatter =
        kernel_json("scatter.c", "'core_ranges': [[0, 0, 1, 0]], 'config': {'type': 'writer'}, "
                                 "'compile_time_args': [{'accessor': 'out'}], 'runtime_args': ["
                                 "{'core_ranges': [[0, 0, 0, 0]], 'args': [{'address': 'out'}, 0, 5, 16256, 0]}, "
                                 "{'core_ranges': [[1, 0, 1, 0]], 'args': [{'address': 'out'}, 5, 3, 16384, 0]}]");
    const uint32_t line = tagged_line(test_source_path("tests/definedness/kernels/scatter.c"), "scatter");
    const char *criteria[] = {"'exact': true", "'frobenius': 0.01"};
    for (size_t i = 0; i < 2; i++)
        assert_exits(
            run_job(test_format("{'tensors': {'out': {'shape': [64, 128], 'expect': {'file': 'want.npy', %s}}},"
                                "'steps': [{'program': {'kernels': [%s], 'cbs': [%s]}}]}",
                                criteria[i], scatter, cb_json(CB_A, "bfloat16"))),
            1,
            test_format("3 of 8 tiles are wrong, and the first is tile 5, which core (1,0) wrote at "
                        "scatter.c:%u\n",
                        line));
    assert_exits(SUBMIT("run", "job.json", "--no-check"), 1, "tile 5, which no program wrote under --check");
}
