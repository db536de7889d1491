/* Jobs that say where their memory lies, as those of ttgrid-run --save-failed do. */
#include "tests/cli/fixtures.h"

/* Prints the first word of page 1 of a buffer of two pages, and where its circular buffer lies. */
static const char KERNEL[] = "#include \"ttgrid/dataflow.h\"\n"
                             "void kernel_main(void) {\n"
                             "    const uint32_t to = get_write_ptr(0);\n"
                             "    noc_async_read(get_noc_addr_from_bank_id(true, 1, 0x200000), to, get_arg_val(0));\n"
                             "    noc_async_read_barrier();\n"
                             "    DPRINTF(\"%u at %#x\\n\", *(volatile uint32_t *)(uintptr_t)to, to);\n"
                             "}\n";

static struct test_process *run_placed(const char *buffer_keys, uint32_t bytes_to_read)
{
    uint32_t banks[12][16] = {{10}, {11}};
    write_bytes("x.bin", banks, sizeof banks);
    write_bytes("short.bin", banks, sizeof banks[0]);
    test_write_file("k.c", KERNEL);
    return run_job(
        test_format("{'device_grid': [1, 1], 'buffers': [{'name': 'x', 'address': 2097152, 'page_size': 64, %s}],"
                    "'steps': [{'program': {'kernels': [{'kernel_source': 'k.c', 'core_ranges': [[0, 0, 0, 0]],"
                    "'runtime_args': [{'core_ranges': [[0, 0, 0, 0]], 'args': [%u]}],"
                    "'config': {'type': 'reader'}}], 'cbs': [{'total_size': 2048, 'address': 262144,"
                    "'core_ranges': [[0, 0, 0, 0]], 'format_descriptors': [{'buffer_index': 0}]}]}}]}",
                    buffer_keys, bytes_to_read));
}

Test(placed, buffers_lie_where_the_job_says)
{
    assert_exits(run_placed("'pages': [1, 2], 'file': 'x.bin'", 64), 0, "11 at 0x40000");
}

Test(placed, a_read_past_a_buffer_is_found)
{
    assert_exits(run_placed("'pages': [1, 2], 'file': 'x.bin'", 128), 0,
                 "k.c:4 reads 128 bytes that run past the end of tensor x");
}

Test(placed, a_description_that_cannot_be_is_refused)
{
    assert_exits(run_placed("'pages': [1, 2], 'file': 'short.bin'", 64), 2, "has 64 bytes");
    assert_exits(run_placed("'pages': [1, 2], 'mem': 'L1_SHARDED'", 64), 2, "needs \"banks\"");
    assert_exits(run_placed("'pages': [4294967295, 4294967295]", 64), 2, "buffers[0]");
    assert_exits(run_placed("'file': 'x.bin'", 64), 2, "pages");
}

static struct test_process *signal_late_kernel(bool stock)
{
    test_write_file("early.c",
                    "#include \"ttgrid/dataflow.h\"\n"
                    "void kernel_main(void) {\n"
                    "    noc_semaphore_inc(get_noc_addr(get_arg_val(0), get_arg_val(1), get_semaphore(0)), 1);\n"
                    "    noc_async_atomic_barrier();\n"
                    "}\n");
    write_job(test_format(
        "{'device_grid': [2, 1], 'steps': [{'program': {'kernels': ["
        "{'kernel_source': 'late.c', 'core_ranges': [[1, 0, 1, 0]], 'config': {'type': 'reader'}, 'stock': %s},"
        "{'kernel_source': 'early.c', 'core_ranges': [[0, 0, 0, 0]], 'config': {'type': 'reader'}, 'stock': true,"
        " 'runtime_args': [{'core_ranges': [[0, 0, 0, 0]], 'args': [{'noc_x': 1}, {'noc_y': 0}]}]}],"
        "'semaphores': [{'id': 0, 'core_ranges': [[0, 0, 1, 0]]}]}}]}",
        stock ? "true" : "false"));
    return SUBMIT("run", "job.json", "--no-check", "--json");
}

Test(placed, a_stock_kernel_may_clear_its_semaphore_before_its_first_wait)
{
    test_write_file("late.c", "#include \"ttgrid/dataflow.h\"\n"
                              "#include <unistd.h>\n"
                              "void kernel_main(void) {\n"
                              "    usleep(300000);\n"
                              "    noc_semaphore_set(get_semaphore(0), 0);\n"
                              "    noc_semaphore_wait(get_semaphore(0), 1);\n"
                              "    DPRINTF(\"the signal has come\\n\");\n"
                              "}\n");
    assert_exits(signal_late_kernel(true), 0, "the signal has come");
}

Test(placed, a_stock_kernel_signals_no_core_that_has_yet_to_start)
{
    test_write_file("late.c", "#include \"ttgrid/dataflow.h\"\n"
                              "#include <unistd.h>\n"
                              "static uint32_t before;\n"
                              "__attribute__((constructor)) static void load_slowly(void) {\n"
                              "    usleep(300000);\n"
                              "    before = *(volatile uint32_t *)(uintptr_t)get_semaphore(0);\n"
                              "}\n"
                              "void kernel_main(void) {\n"
                              "    noc_semaphore_wait(get_semaphore(0), 1);\n"
                              "    DPRINTF(\"%u before the start\\n\", before);\n"
                              "}\n");
    assert_exits(signal_late_kernel(false), 0, "0 before the start");
}
