/* The user's own kernels, through run and compile. */
#include "tests/cli/fixtures.h"

#include <signal.h>
#include <unistd.h>

static const struct test_daemon *daemon_under_test;

static void start_daemon(void) { daemon_under_test = test_daemon_start(NULL, "2x1"); }
TestSuite(programs, .init = start_daemon);
TestSuite(compile, .init = start_daemon);

Test(programs, the_frozen_job_of_version_1_gives_the_same_values)
{
    assert_succeeds(RUN("cp", "-r", test_source_path("tests/cli/version1/."), "."));
    float identity[32][32] = {{0}};
    for (size_t i = 0; i < 32; i++)
        identity[i][i] = 1;
    write_npy("identity.npy", "<f4", "(32, 32)", identity, sizeof identity);
    const float *a = write_matrix("a.npy", 32, 32, 1);

    json_t *result = result_of(assert_succeeds(SUBMIT("run", "job.json", "--json")));
    cr_assert_eq(json_array_size(json_at(result, "steps")), 3);
    cr_assert_eq(json_integer_value(json_at(result, "steps/1/noc/dram_read_bytes")), 2048);
    cr_assert_eq(json_integer_value(json_at(result, "steps/2/cores")), 2);
    cr_assert_eq(test_relative_error(a, read_values("y.npy", 1024), 1024), 0);

    struct ttgrid_core noc = ttgrid_device_noc_core(test_connect(daemon_under_test), (struct ttgrid_core){1, 0});
    const double *words = read_values("words.npy", 32);
    for (uint32_t core = 0; core < 2; core++) {
        const uint32_t want[] = {7, 42, 3, 5, 98, 55, 0x3fc00000, 0xffffffff, 16, noc.x, noc.y, 1, 100 + core, 9, 1, 0};
        for (uint32_t i = 0; i < 16; i++)
            cr_expect_eq(words[16 * core + i], want[i], "word %u of core %u is %.0f", i, core, words[16 * core + i]);
    }
}

/* Writes job.json, with `steps` programs of one reader whose body starts on line 3. */
static void write_program(const char *body, size_t steps)
{
    const char *step =
        "{'program': {"
        "'kernels': [{'kernel_source': 'k.c', 'core_ranges': [[0, 0, 0, 0]], 'config': {'type': 'reader'}}],"
        "'cbs': [{'total_size': 2048, 'core_ranges': [[0, 0, 0, 0]], 'format_descriptors': [{'buffer_index': 0}]}]}}";
    test_write_file("k.c", test_format("#include \"ttgrid/dataflow.h\"\nvoid kernel_main(void) {\n%s\n}\n", body));
    test_write_file("out.npy", "old");
    write_matrix("in.npy", 1, 1, 1);
    write_job(test_format("{'tensors': {'x': {'file': 'in.npy', 'save': 'out.npy'}}, 'steps': [%s, %s]}", step,
                          steps == 2 ? step : ""));
}

static void assert_output_untouched(void) { cr_assert_str_eq(test_read_file(test_path("out.npy"), NULL), "old"); }

Test(programs, a_hang_is_status_1_with_its_line)
{
    write_program("cb_wait_front(0, 1);", 2);
    json_t *result = result_of(assert_exits(SUBMIT("run", "job.json", "--json"), 1, "k.c:3"));
    cr_assert_str_eq(json_string_value(json_at(result, "findings/0/code")), "cb-starved");
    cr_assert_eq(json_integer_value(json_at(result, "findings/0/sites/0/line")), 3);
    cr_assert_eq(json_array_size(json_at(result, "steps")), 1, "the second step must not run");
    assert_contains(json_string_value(json_at(result, "error")), "steps[0]");
    assert_output_untouched();
}

Test(programs, a_kernel_that_does_not_compile_is_status_1)
{
    write_program("no_such_name;", 1);
    result_of(assert_exits(SUBMIT("run", "job.json", "--json"), 1, "k.c:3:"));
    assert_output_untouched();
}

Test(programs, prints_go_to_standard_output_unless_that_is_json)
{
    write_program("DPRINTF(\"hello %d\\n\", 5);", 1);
    assert_contains(assert_succeeds(SUBMIT("run", "job.json"))->out, "hello 5");
    result_of(assert_exits(SUBMIT("run", "job.json", "--json"), 0, "hello 5"));
}

Test(programs, notes_are_in_the_result_and_printed_on_request_unless_suppressed)
{
    write_program("cb_reserve_back(0, 1); cb_push_back(0, 1);", 1);
    struct test_process *plain = assert_succeeds(SUBMIT("run", "job.json", "--json"));
    cr_assert_str_eq(json_string_value(json_at(result_of(plain), "findings/0/code")), "cb-left-open");
    cr_assert_str_empty(plain->err);
    assert_exits(SUBMIT("run", "job.json", "--notes", "--suppress", "cb-left-open:other.c"), 0, "cb-left-open");
    cr_assert_str_empty(
        assert_succeeds(SUBMIT("run", "job.json", "--notes", "--suppress", "cb-left-open:k.c", "--suppress", "l1-race"))
            ->err);
}

Test(programs, a_timeout_ends_a_spinning_kernel)
{
    write_program("for (;;) {}", 1);
    json_t *result = result_of(assert_exits(SUBMIT("run", "job.json", "--json", "--timeout", "0.1"), 1, ""));
    cr_assert_str_eq(json_string_value(json_at(result, "findings/0/code")), "timeout");
}

Test(programs, an_interrupt_cancels_the_job)
{
    write_program("DPRINTF(\"started\\n\"); for (;;) invalidate_l1_cache();", 1);
    struct test_process *process =
        test_spawn((const char *const[]){test_build_path("ttgrid-submit"), "run", "job.json", "--json", NULL});
    for (double end = test_now() + 60; !strstr(test_read_file(process->err_path, NULL), "started"); usleep(10000))
        cr_assert_lt(test_now(), end, "the kernel never started");
    kill(process->pid, SIGINT);
    result_of(assert_exits(test_wait(process, 30), 130, "cancelled"));
    assert_output_untouched();
    write_program("", 1);
    assert_succeeds(SUBMIT("run", "job.json"));
}

Test(programs, a_long_run_shows_progress_on_a_terminal_only)
{
    write_program("for (;;) usleep(1000);", 1);
    test_write_file("k.c", test_format("int usleep(unsigned);\n%s", test_read_file(test_path("k.c"), NULL)));
    const char *command = test_format("TERM=xterm '%s' run job.json --timeout 1", test_build_path("ttgrid-submit"));
    assert_contains(RUN("script", "--quiet", "--command", command, "/dev/null")->out, "running, 0 of 1 cores done");
    cr_assert_null(strchr(RUN("sh", "-c", command)->err, '\r'));
}

static size_t traced_spans(size_t steps)
{
    write_program("cb_reserve_back(0, 1); cb_push_back(0, 1);", steps);
    json_t *result = result_of(assert_succeeds(SUBMIT("run", "job.json", "--json", "--trace", "trace.json")));
    for (size_t i = 0; i < steps; i++)
        cr_assert_gt(json_integer_value(json_at(result, test_format("steps/%zu/device_cycles", i))), 0);
    json_t *trace = json_load_file(test_path("trace.json"), 0, NULL), *events = json_at(trace, "traceEvents");
    size_t spans = 0;
    for (size_t i = 0; i < json_array_size(events); i++)
        spans += json_at(json_array_get(events, i), "dur") != NULL;
    json_decref(trace);
    return spans;
}

Test(programs, a_trace_implies_time_and_holds_every_step)
{
    size_t one = traced_spans(1);
    cr_assert_gt(one, 0);
    cr_assert_eq(traced_spans(2), 2 * one);
}

Test(programs, a_dry_run_runs_and_writes_nothing)
{
    write_program("cb_wait_front(0, 1);", 1);
    assert_contains(assert_succeeds(SUBMIT("run", "job.json", "--dry-run"))->out, "nothing was run");
    assert_output_untouched();
}

Test(compile, passes_defines_paths_and_arguments_without_a_shell)
{
    assert_succeeds(RUN("mkdir", "my $(dir)"));
    test_write_file("my $(dir)/mine.h", "constexpr int mine = 4;\n");
    test_write_file("it's k.cpp",
                    "#include \"api/dataflow/dataflow_api.h\"\n"
                    "#include \"mine.h\"\n"
                    "static_assert(mine == 4 && FLAG == 1 && sizeof(WORDS) == sizeof \"a; `b` = c\");\n"
                    "static_assert(get_compile_time_arg_val(1) == 16 && get_compile_time_arg_val(2) == 3);\n"
                    "static_assert(get_named_compile_time_arg_val(\"n\") == 8);\n"
                    "void kernel_main() {}\n");
    assert_succeeds(SUBMIT("compile", "it's k.cpp", "--as", "Reader", "-DFLAG", "-D", "WORDS=\"a; `b` = c\"", "-I",
                           "my $(dir)", "--compile-time-args", "1,0x10,3", "--named-compile-time-arg", "n=8"));
}

Test(compile, shows_the_compilers_error)
{
    test_write_file("k.c", "#include \"ttgrid/compute.h\"\nvoid kernel_main(void) { oops }\n");
    result_of(assert_exits(SUBMIT("compile", "k.c", "--as", "compute", "--json"), 1, "k.c:2:"));
}

Test(compile, refuses_bad_input)
{
    test_write_file("k.c", "");
    assert_exits(SUBMIT("compile", "none.c", "--as", "reader"), 2, "cannot read none.c");
    assert_exits(SUBMIT("compile", "k.c", "--as", "raeder"), 2, "did you mean \"reader\"?");
    assert_exits(SUBMIT("compile", "k.c", "--as", "reader", "--compile-time-args", "1,x"), 2, "--compile-time-args: ");
    assert_exits(SUBMIT("compile", test_write_file("k.py", ""), "--as", "reader"), 2, "k.py");
}

Test(programs, a_kernel_gets_all_of_4094_runtime_arguments)
{
    write_program("if (get_arg_val(4093) != 4093) __builtin_trap();", 1);
    char *args = test_alloc(4094 * 8), *end = args;
    for (int i = 0; i < 4094; i++)
        end += sprintf(end, "%d,", i);
    assert_succeeds(run_job(
        test_format("{'steps': [{'program': {'kernels': [{'kernel_source': 'k.c', 'core_ranges': [0, 0],"
                    "'config': {'type': 'reader'}, 'runtime_args': [{'core_ranges': [0, 0], 'args': [%s]}]}]}}]}",
                    args)));
}

Test(programs, the_option_release_goes_before_the_job_files)
{
    write_program("", 1);
    write_job("{'release': 'soon', 'steps': [{'program': {'kernels': [{'kernel_source': 'k.c', 'core_ranges': [0, 0],"
              "'config': {'type': 'reader'}}]}}]}");
    assert_exits(SUBMIT("run", "job.json"), 2, "soon");
    assert_succeeds(SUBMIT("run", "job.json", "--release", "0.81"));
}
