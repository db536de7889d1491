/* Jobs that say where their memory lies, as those of ttgrid-run --save-failed do. */
#include "tests/cli/fixtures.h"

TestSuite(placed, .timeout = 120);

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
