#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/kernels/helpers.h"

static const char faulty[] = "static uint32_t divide(uint32_t by)\n"
                             "{\n"
                             "    return 12 / by;\n"
                             "}\n"
                             "void kernel_main()\n"
                             "{\n"
                             "    uint32_t fault = get_common_arg_val<uint32_t>(0) * get_absolute_logical_x();\n"
                             "    ASSERT(fault != 1);\n"
                             "    if (fault == 2) *reinterpret_cast<volatile uint32_t *>(MEM_L1_SIZE + 8192) = 1;\n"
                             "    if (fault == 3) DPRINT(\"{} {}\\n\", fault);\n"
                             "    if (fault == 4) noc_async_read_set_trid(16);\n"
                             "    if (fault == 5) get_named_compile_time_arg_val(\"absent\");\n"
                             "    if (fault == 6) DPRINT << divide(fault - get_common_arg_val<uint32_t>(0));\n"
                             "    if (fault == 7) NOC_CMD_BUF_WRITE_REG(0, write_cmd_buf, NOC_CTRL, 0);\n"
                             "}\n";

static struct ttgrid_result *run_fault(struct ttgrid_device *device, uint32_t fault, const char *asserts)
{
    struct ttgrid_program *program = test_program();
    struct ttgrid_kernel *kernel = test_kernel(program, "faulty.cpp", TTGRID_READER, CORES(0, 0, 1, 0), faulty);
    ASSERT_OK(ttgrid_kernel_add_common_args(kernel, &fault, 1));
    ASSERT_OK(ttgrid_kernel_add_define(kernel, "TTGRID_ASSERTS", asserts));
    return test_run(device, program, NULL);
}

static void assert_fault(struct ttgrid_device *device, uint32_t fault, const char *code, uint32_t wanted_line)
{
    const struct ttgrid_finding *finding = test_finding(run_fault(device, fault, "1"), code);
    struct ttgrid_core core;
    const char *file;
    uint32_t line;
    cr_assert(ttgrid_finding_core_at(finding, 0, &core) && ttgrid_finding_site_at(finding, 0, &file, &line, NULL));
    cr_assert(core.x == 1 && core.y == 0);
    ASSERT_CONTAINS(file, "/faulty.cpp");
    cr_assert_eq(line, wanted_line, "fault %u is reported at line %u", fault, line);
}

static void use_gxx(void) { setenv("TTGRID_CXX", "g++", 1); }

static void check_lines(void)
{
    struct ttgrid_device *device = test_device(NULL, "2x1");
    assert_fault(device, 1, "kernel-assert", 8);
    assert_fault(device, 2, "kernel-crash", 9);
    assert_fault(device, 3, "kernel-assert", 10);
    assert_fault(device, 4, "kernel-assert", 11);
    assert_fault(device, 5, "kernel-assert", 12);
#ifdef __x86_64__
    assert_fault(device, 6, "division-by-zero", 3);
#endif
    assert_fault(device, 7, "unsupported", 14);
    test_assert_clean(run_fault(device, 0, "1"));
    test_assert_clean(run_fault(device, 1, "0"));
}

Test(debugging, asserts_and_crashes_name_the_core_and_the_line) { check_lines(); }
Test(debugging, asserts_and_crashes_name_the_line_under_gxx)
{
    use_gxx();
    check_lines();
}

static uint32_t line_blamed(struct ttgrid_device *device, uint32_t line, const char *code)
{
    struct ttgrid_program *program = test_program();
    struct ttgrid_kernel *kernel = add_source(program, "lookalikes.cpp", TTGRID_READER, CORES(0, 0, 0, 0));
    ASSERT_OK(ttgrid_kernel_add_common_args(kernel, ARGS(line, 8)));
    ASSERT_OK(ttgrid_program_add_cb(program, CORES(0, 0, 0, 0), 4096, NULL));
    ASSERT_OK(ttgrid_program_add_cb_format(program, 0, TTGRID_BFLOAT16, 2048));
    const char *file;
    uint32_t blamed;
    cr_assert(ttgrid_finding_site_at(test_finding(test_run(device, program, NULL), code), 0, &file, &blamed, NULL));
    ASSERT_CONTAINS(file, "/lookalikes.cpp");
    return blamed;
}

static void check_lookalikes(void)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    for (uint32_t line = 19; line <= 32; line++)
        cr_expect_eq(line_blamed(device, line, line <= 23 ? "kernel-assert" : "noc-read-early"), line, "line %u", line);
    for (uint32_t line = 42; line <= 44; line += 2)
        cr_expect_eq(line_blamed(device, line, "noc-read-early"), line, "line %u", line);

    /* These are not volatile, and clang keeps only the statement that they are in. */
    static const struct {
        uint32_t line, first, last;
    } moved[] = {{36, 34, 38}, {38, 34, 38}, {48, 46, 48}};
    for (size_t i = 0; i < sizeof moved / sizeof *moved; i++) {
        uint32_t blamed = line_blamed(device, moved[i].line, "noc-read-early");
        cr_expect(blamed >= moved[i].first && blamed <= moved[i].last, "%u for line %u", blamed, moved[i].line);
    }
}

Test(debugging, the_optimiser_leaves_each_call_and_access_on_its_line) { check_lookalikes(); }
Test(debugging, the_optimiser_of_gxx_does_too)
{
    use_gxx();
    check_lookalikes();
}

Test(debugging, the_large_frames_of_a_build_for_the_debugger_are_no_finding_on_the_other_cores)
{
    struct ttgrid_program *program = test_program();
    test_kernel(program, "roomy.cpp", TTGRID_READER, CORES(0, 0, 0, 0),
                "void kernel_main() { [[maybe_unused]] uint32_t spare[4096] = {}; noc_async_read_barrier(); }\n");
    test_assert_clean(test_run(test_device(NULL, "2x1"), program, OPTIONS("debug_core", "1,0")));
}

static const char *await_debugger_request(const struct test_process *client)
{
    for (double deadline = test_now() + 60; test_now() < deadline; usleep(10000)) {
        char *request =
            access(client->out_path, F_OK) ? NULL : strstr(test_read_file(client->out_path, NULL), "gdb -p ");
        if (request && strchr(request, '\n'))
            return test_format("%ld", strtol(request + strlen("gdb -p "), NULL, 10));
    }
    cr_assert_fail("the core never asked for a debugger");
    return NULL;
}

/* Returns what gdb prints for two commands at the first hit of a breakpoint. */
static const char *debug(const char *breakpoint, const char *first, const char *second)
{
    cr_assert_eq(RUN("sh", "-c", "command -v gdb")->status, 0, "install gdb, as scripts/setup test does");
    struct test_process *client = test_spawn((const char *const[]){
        test_build_path("ttgrid-submit"), "run", test_source_path("examples/tutorial/2_cores/job.json"),
        "--device-grid", "2x2", "--debug-core", "1,1", NULL});
    struct test_process *gdb =
        RUN("gdb", "-nx", "-batch", "-iex", "set debuginfod enabled off", "-p", await_debugger_request(client), "-ex",
            breakpoint, "-ex", "continue", "-ex", first, "-ex", second, "-ex", "detach");
    if (strstr(gdb->err, "ptrace: Operation not permitted"))
        cr_skip_test("this host lets no debugger attach");
    cr_assert_eq(test_wait(client, 60)->status, 0, "%s", client->err);
    return gdb->out;
}

static void check_gdb(void)
{
    const char *shown = debug("break reader.cpp:18 if tile == 50", "info locals", "echo");
    ASSERT_CONTAINS(shown, "noc_async_read_barrier();");
    ASSERT_CONTAINS(shown, "tile = 50");
    ASSERT_CONTAINS(shown, "first = 48");
}

Test(debugging, gdb_tells_the_compute_processors_apart)
{
    setenv("TTGRID_CXX", CLANGXX, 1);
    const char *shown = debug("break ttk_pack_tiles", "backtrace", "info line *ttgrid_paused_at[1]");
    ASSERT_CONTAINS(shown, "run_pack");
    ASSERT_CONTAINS(shown, "Line 16 of"); /* where math has committed */
}

Test(debugging, gdb_stops_one_core_and_shows_its_locals) { check_gdb(); }
Test(debugging, gdb_does_the_same_under_gxx)
{
    use_gxx();
    check_gdb();
}
