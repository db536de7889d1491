/* A bad job gets status 2 and a message with the file, the place and the cause, and nothing runs. */
#include "client/job/maxima.h"
#include "tests/cli/fixtures.h"

#include <unistd.h>

static void assert_refused(const char *job, const char *message)
{
    test_daemon_start(NULL, "2x2");
    write_matrix("a.npy", 32, 64, 1);
    test_write_file("k.c", "void kernel_main(void) {}\n");
    const char *error = json_string_value(json_at(result_of(assert_exits(run_job(job), 2, "job.json")), "error"));
    assert_contains(double_quoted(error), double_quoted(message));
    cr_assert_eq(json_integer_value(json_at(result_of(SUBMIT("status", "--json")), "daemon/jobs_done")), 0);
}

#define REFUSES(name, job, message)                                                                                    \
    Test(job_refuses, name) { assert_refused(job, message); }

#define TENSOR(keys) "{'tensors': {'x': {" keys "}}}"
#define STEPS(steps) "{'tensors': {'a': {'file': 'a.npy'}, 'c': {}}, 'steps': [" steps "]}"
#define MATMUL(keys) "{'op': 'matmul', 'inputs': {'a': 'a', 'b': 'a'}, 'output': 'c'" keys "}"
#define GOOD_MATMUL MATMUL(", 'params': {'transpose_b': true}")
#define PROGRAM(keys) STEPS(GOOD_MATMUL ", {'program': {" keys "}}")
#define KERNEL_ON(cores, keys) PROGRAM("'kernels': [{'kernel_source': 'k.c', 'core_ranges': " cores ", " keys "}]")
#define READER "'config': {'type': 'reader'}"
#define KERNEL(keys) KERNEL_ON("[[0, 0, 0, 0]]", keys)
#define ARGUMENT(text) KERNEL(READER ", 'common_runtime_args': [" text "]")

REFUSES(an_empty_file, " // nothing\n", "job.json: the job file is empty")
REFUSES(an_empty_job, "{}", "no 'tensors' and no 'steps'")
REFUSES(a_list, "[]", "job.json:1:1: expected an object, not a list")
REFUSES(a_missing_comma, "{\n'version': 1\n'steps': []}",
        "job.json:3:7: '}' expected near ''steps''; is a comma missing?")
REFUSES(a_cut_file, "{'steps': [", "not closed")
REFUSES(a_second_job, "{'steps': []}\n{}", "job.json:2:1: end of file expected")
REFUSES(an_open_comment, "{\n/* oops", "job.json:2: this comment is never closed")
REFUSES(curly_quotes, "{\u201cversion\u201d: 1}", "straight double quotes")
REFUSES(latin_1, TENSOR("'file': 'caf\xe9.npy'"), "save the file as UTF-8")
REFUSES(a_lone_backslash, TENSOR("'file': 'data\\a.npy'"), "write a path with /")
REFUSES(a_duplicate_key, "{'version': 1,\n 'version': 1}", "job.json:2:10: duplicate object key")
REFUSES(another_version, "{'version': 2, 'novelty': 1}", "this is version 2")
REFUSES(a_misspelt_key, "{\n  /* c,\n */ 'version': 1,\r\n  'tesnors': {}}",
        "job.json:4:3: tesnors: unknown key 'tesnors'; did you mean 'tensors'?")
REFUSES(a_key_in_capitals, TENSOR("'Shape': [1]"), "did you mean 'shape'?")
REFUSES(an_unknown_key_that_is_null, TENSOR("'colour': null"), "unknown key 'colour'; expected file, padded, tile")
REFUSES(an_unknown_arch, "{'arch': 'grayskull', 'steps': []}", "wormhole or blackhole")

REFUSES(an_unknown_dtype, TENSOR("'dtype': 'float13'"), "job.json:1:20: tensors.x.dtype: ")
REFUSES(a_tensor_without_a_shape, TENSOR("'save': 'x.npy'"), "tensors.x: it has no file and no shape")
REFUSES(a_negative_extent, TENSOR("'shape': [32, -1]"), "tensors.x.shape[1]: -1 is outside the range")
REFUSES(a_fractional_extent, TENSOR("'shape': [1.5]"), "expected an integer, not 1.5")
REFUSES(a_shape_unlike_the_files, TENSOR("'file': 'a.npy', 'shape': [64, 32]"), "[64, 32], but a.npy holds [32, 64]")
REFUSES(a_shard_without_cores, TENSOR("'shard': {'shape': [32, 32]}"), "tensors.x.shard: 'cores' is missing")
REFUSES(a_tensor_larger_than_the_chip, TENSOR("'shape': [1000000, 1000000]"), "tensors.x")
REFUSES(a_save_into_nowhere, TENSOR("'shape': [1], 'save': 'no/x.npy'"), "its folder does not exist")
REFUSES(a_save_onto_a_folder, TENSOR("'shape': [1], 'save': '.'"), "Is a directory")
REFUSES(two_saves_to_one_file, TENSOR("'shape': [1], 'save': 'x.npy'}, 'y': {'shape': [1], 'save': './x.npy'"),
        "is where tensor 'x' is saved")
REFUSES(a_pad_past_float32, TENSOR("'shape': [1], 'pad': 1e39"), "tensors.x.pad: float32 cannot hold the padding")
REFUSES(a_pad_past_bfloat16, TENSOR("'file': 'a.npy', 'pad': 3.4e38"), "would become infinite")
REFUSES(a_fractional_pad, TENSOR("'shape': [1], 'dtype': 'int32', 'pad': 0.5"), "round it")
REFUSES(a_pad_that_float32_rounds, TENSOR("'shape': [1], 'dtype': 'int32', 'pad': 16777217"), "become 16777216")
REFUSES(a_padded_file_of_another_shape, TENSOR("'file': 'a.npy', 'padded': true, 'shape': [33, 60]"),
        "the padded shape is [64, 64], but a.npy holds [32, 64]")
REFUSES(a_padded_file_without_a_shape, TENSOR("'file': 'a.npy', 'padded': true"), "it needs a file and a shape")
REFUSES(saving_what_nothing_wrote, TENSOR("'shape': [1], 'save': 'x.npy'"), "x.save: nothing has written tensor 'x'")
REFUSES(expecting_what_nothing_wrote, TENSOR("'shape': [32, 64], 'expect': {'file': 'a.npy'}"), "nothing has written")
REFUSES(an_input_that_nothing_wrote, "{'tensors': {'a': {'shape': [32, 32]}, 'c': {}}, 'steps': [" GOOD_MATMUL "]}",
        "steps[0].inputs.a: nothing has written tensor 'a'")
REFUSES(a_release_that_lost_a_digit, "{'release': 0.80, 'steps': []}", "release: expected text in quotes, not 0.8")
REFUSES(an_expectation_without_a_file, TENSOR("'shape': [1], 'expect': {'pcc': 0.9}"), "'file' is missing")
REFUSES(a_pcc_in_percent, TENSOR("'file': 'a.npy', 'expect': {'file': 'a.npy', 'pcc': 99}"), "99 is outside")
REFUSES(a_negative_tolerance, TENSOR("'file': 'a.npy', 'expect': {'file': 'a.npy', 'atol': -1}"), "0 or more")
REFUSES(an_expectation_of_another_shape,
        "{'tensors': {'a': {'file': 'a.npy'}, 'c': {'expect': {'file': 'a.npy'}}}, 'steps': [" GOOD_MATMUL "]}",
        "shape is [32, 32], but a.npy holds [32, 64]")

REFUSES(an_empty_step, STEPS("{}"), "steps[0]: a step needs 'op' or 'program'")
REFUSES(a_step_of_both_kinds, STEPS(MATMUL(", 'program': {}")), "belongs to an operation step")
REFUSES(a_misspelt_operation, STEPS("{'op': 'matmull'}"), "did you mean 'matmul'?")
REFUSES(a_missing_input, STEPS("{'op': 'matmul', 'inputs': {'a': 'a'}}"), "steps[0].inputs: 'b' is missing")
REFUSES(an_unknown_role, STEPS("{'op': 'matmul', 'inputs': {'bais': 'a'}}"), "did you mean 'bias'?")
REFUSES(an_unknown_tensor, STEPS("{'op': 'matmul', 'inputs': {'a': 'A'}}"), "has no 'A'; did you mean 'a'?")
REFUSES(an_input_made_later, STEPS("{'op': 'matmul', 'inputs': {'a': 'c'}}"), "not the output of an earlier")
REFUSES(a_misspelt_field, STEPS(MATMUL(", 'program_config': {'per_core_m': 1}")), "did you mean 'per_core_M'?")
REFUSES(a_bad_fidelity, STEPS(MATMUL(", 'compute': {'math_fidelity': 'HiFi5'}")), "steps[0].compute.math_fidelity: ")
REFUSES(a_list_for_one_value, STEPS(MATMUL(", 'compute': {'packer_l1_acc': [1]}")), "expected one value, not a list")
REFUSES(a_broken_rule_in_a_later_step, STEPS(GOOD_MATMUL ", " MATMUL("")), "steps[1]: matmul")

REFUSES(a_missing_kernel, PROGRAM("'kernels': [{'kernel_source': 'no.cpp', 'core_ranges': [0, 0], " READER "}]"),
        "cannot read no.cpp")
REFUSES(a_core_off_the_grid, KERNEL_ON("[[0, 0, 2, 1]]", READER), "core (2, 1) is outside the 2x2 grid")
REFUSES(a_core_off_every_grid, KERNEL_ON("[[0, 0, 4000000000, 1]]", READER), "outside the grid of every chip")
REFUSES(a_backward_range, KERNEL_ON("[[1, 0, 0, 0]]", READER), "ends before it starts")
REFUSES(a_range_of_three, KERNEL_ON("[[0, 0, 1]]", READER), "expected a range [x0, y0, x1, y1]")
REFUSES(a_kernel_without_a_type, KERNEL("'config': {}"), "config: 'type' is missing")
REFUSES(a_compute_key_on_a_reader, KERNEL("'config': {'type': 'reader', 'math_fidelity': 'LoFi'}"), "unknown key")
REFUSES(a_define_that_is_a_list, KERNEL(READER ", 'defines': {'A': []}"), "defines.A: expected a string")
REFUSES(runtime_args_without_cores, KERNEL(READER ", 'runtime_args': [1, 2]"), "common_runtime_args")
REFUSES(a_float_argument, ARGUMENT("0.5"), "write {'f32': 0.5}")
REFUSES(an_argument_of_33_bits, ARGUMENT("1, '0x100000000'"), "common_runtime_args[1]: 4294967296 is outside")
REFUSES(an_argument_of_two_forms, ARGUMENT("{'noc_x': 0, 'noc_y': 0}"), "exactly one of")
REFUSES(a_misspelt_argument, ARGUMENT("{'adress': 'a'}"), "did you mean 'address'?")
REFUSES(a_column_off_the_grid, ARGUMENT("{'noc_x': 2}"), "2 is outside the range 0 to 1")
REFUSES(a_float_past_float32, ARGUMENT("{'f32': 1e39}"), "too large for a float32")
REFUSES(a_cb_without_a_size, PROGRAM("'cbs': [{'core_ranges': [[0, 0, 0, 0]]}]"), "cbs[0]: 'total_size' is missing")
REFUSES(two_readers_on_a_core, KERNEL(READER "}, {'kernel_source': 'k.c', 'core_ranges': [0, 0], " READER), "steps[1]")

static char *repeated(const char *format, size_t count)
{
    char *text = test_alloc(count * (strlen(format) + 8) + 1), *end = text;
    for (size_t i = 0; i < count; i++)
        end += sprintf(end, format, i);
    return text;
}

Test(job_limit, nesting) { assert_refused(repeated("[", 100000), "deeper than the limit of 32"); }

Test(job_limit, tensors)
{
    assert_refused(test_format("{'tensors': {%s}}", repeated("'t%zu': {},", TTG_MAX_JOB_TENSORS + 1)),
                   "4097 tensors are more than the limit of 4096");
}

Test(job_limit, steps)
{
    assert_refused(test_format("{'steps': [%s]}", repeated("{},", TTG_MAX_JOB_STEPS + 1)), "the limit of 4096");
}

Test(job_limit, compile_time_arguments)
{
    assert_refused(test_format(KERNEL(READER ", 'compile_time_args': [%s]"), repeated("%zu,", 2049)), "2048");
}

Test(job_limit, file_size)
{
    cr_assert_eq(truncate(test_write_file("job.json", "{}"), (off_t)TTG_MAX_JOB_BYTES + 1), 0);
    assert_exits(SUBMIT("run", "job.json"), 2, "larger than the limit of 64 MiB");
}

Test(job_refuses, a_file_that_is_not_text)
{
    write_matrix("a.npy", 1, 1, 1);
    assert_exits(SUBMIT("run", "a.npy"), 2, "a.npy: not a job file");
}

Test(job_refuses, single_quotes)
{
    test_write_file("job.json", "{'version': 1}");
    assert_exits(SUBMIT("run", "job.json"), 2, "job.json:1: JSON needs straight double quotes");
}
