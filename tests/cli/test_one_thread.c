/* Stock kernels in an unchecked run take turns on one thread, and behave as they would on three. */
#include "tests/cli/fixtures.h"

static void write_kernel(const char *name, const char *header, const char *body)
{
    test_write_file(name, test_format("#include \"ttgrid/%s.h\"\n#include <unistd.h>\n#include <sys/syscall.h>\n"
                                      "#define WORD (*(volatile uint32_t *)0x80000)\n"
                                      "long syscall(long number, ...);\n"
                                      "void kernel_main(void) { %s }\n",
                                      header, body));
}

static struct test_process *run(bool stock, const char *reader, const char *compute, const char *writer)
{
    write_kernel("reader.c", "dataflow", reader);
    write_kernel("compute.c", "compute", compute);
    write_kernel("writer.c", "dataflow", writer);
    write_job(test_format(
        "{'device_grid': [1, 1], 'steps': [{'program': {'kernels': ["
        "{'kernel_source': 'reader.c', 'core_ranges': [[0, 0, 0, 0]], 'config': {'type': 'reader'}, 'stock': true},"
        "{'kernel_source': 'compute.c', 'core_ranges': [[0, 0, 0, 0]], 'config': {'type': 'compute'}, 'stock': true},"
        "{'kernel_source': 'writer.c', 'core_ranges': [[0, 0, 0, 0]], 'config': {'type': 'writer'}, 'stock': %s}],"
        "'cbs': [{'total_size': 2048, 'core_ranges': [[0, 0, 0, 0]], 'format_descriptors': [{'buffer_index': 0}]}]}}]}",
        stock ? "true" : "false"));
    return SUBMIT("run", "job.json", "--no-check", "--json");
}

Test(one_thread, is_only_for_a_core_whose_kernels_are_all_stock)
{
    const char *reader = "WORD = (uint32_t)syscall(SYS_gettid); cb_reserve_back(0, 1); cb_push_back(0, 1);";
    const char *writer = "cb_wait_front(0, 1); cb_pop_front(0, 1);"
                         "DPRINTF(\"%s thread\\n\", WORD == (uint32_t)syscall(SYS_gettid) ? \"same\" : \"other\");";
    assert_exits(run(true, reader, "", writer), 0, "same thread");
    assert_exits(run(false, reader, "", writer), 0, "other thread");
}

Test(one_thread, goes_on_from_each_kernel_that_spins_on_a_pointer)
{
    assert_exits(run(true, "WORD = 1; while (WORD != 3) {} WORD = 4;", "MATH(while (WORD != 2) {} WORD = 3);",
                     "while (WORD != 1) {} WORD = 2; while (WORD != 4) {} DPRINTF(\"all round\\n\");"),
                 0, "all round");
}

Test(one_thread, is_not_handed_over_in_the_middle_of_a_division_by_zero)
{
    const char *divide = "uint32_t all = ~0U; for (uint32_t i = 1; i < 20000; i++) all &= (i + 1) / WORD;"
                         "DPRINTF(\"%#x\\n\", all);";
    assert_exits(run(true, divide, "", divide), 0, "0xffffffff");
}

Test(one_thread, has_its_hang_proved_with_the_line_that_waits)
{
    assert_exits(run(true, "cb_reserve_back(0, 1); cb_push_back(0, 1);", "",
                     "cb_wait_front(0, 1); cb_pop_front(0, 1);\ncb_wait_front(0, 1);"),
                 1, "writer.c:7");
}

Test(one_thread, ends_at_a_fault_while_another_kernel_spins)
{
    assert_exits(run(true, "while (WORD != 1) {}", "cb_wait_front(0, 1);", "cb_wait_front(5, 1);"), 1,
                 "writer.c:6 uses CB 5, which is not declared");
}
