/* Transfers between cores, on both NoCs and both chips, with one router thread and with several. */
#include <stdlib.h>

#include "tests/support/support.h"

enum { WIDTH = 3, HEIGHT = 2, CORE_COUNT = WIDTH * HEIGHT, WORDS = 32 };

/* Every core has a row of 32 words. The sender fills words 0-7 of the others by multicast and words 8-15 of all by
 * loopback. Each core then writes words 16-19 of the next one, reads its own 20-23 from the sender, and counts itself
 * into the sender's word 24. Inline writes set word 28. */
static const char kernel_text[] =
    "#include \"ttgrid/dataflow.h\"\n"
    "void kernel_main(void) {\n"
    "    uint32_t row = get_common_arg_val(0), me = get_arg_val(0), scratch = get_write_ptr(0), go = "
    "get_semaphore(3);\n"
    "    uint32_t low_x = get_common_arg_val(1), low_y = get_common_arg_val(2);\n"
    "    uint32_t high_x = get_common_arg_val(3), high_y = get_common_arg_val(4);\n"
    "    uint64_t all = get_noc_index() ? get_noc_multicast_addr(high_x, high_y, low_x, low_y, 0)\n"
    "                                   : get_noc_multicast_addr(low_x, low_y, high_x, high_y, 0);\n"
    "    uint32_t *words = l1_pointer(scratch);\n"
    "    for (uint32_t i = 0; i < 32; i++)\n"
    "        words[i] = 100 * (me + 1) + i;\n"
    "    if (me == 0) {\n"
    "        noc_async_write_multicast(scratch, all | row, 32, 5, true);\n"
    "        noc_async_write_multicast_loopback_src(scratch + 32, all | (row + 32), 32, 6, true);\n"
    "        noc_semaphore_set(go, 7);\n"
    "        noc_semaphore_set_multicast(go, all | go, 5, false);\n"
    "    }\n"
    "    noc_semaphore_wait(go, 7);\n"
    "    uint64_t next = get_noc_addr(get_arg_val(1), get_arg_val(2), row);\n"
    "    noc_async_write(scratch + 64, next + 64, 16);\n"
    "    noc_async_read(get_noc_addr(low_x, low_y, scratch + 80), row + 80, 16);\n"
    "    noc_semaphore_inc(get_noc_addr(low_x, low_y, row + 96), me + 1);\n"
    "    noc_inline_dw_write(next + 112, 9000 + me);\n"
    "    noc_async_full_barrier();\n"
    "}\n";

static int64_t expected_word(uint32_t core, uint32_t word)
{
    uint32_t previous = (core + CORE_COUNT - 1) % CORE_COUNT;
    if ((word < 8 && core != 0) || (word >= 8 && word < 16) || (word >= 20 && word < 24))
        return 100 + word;
    if (word >= 16 && word < 20)
        return 100 * (previous + 1) + word;
    if (word == 28)
        return 9000 + previous;
    return word == 24 && core == 0 ? 21 : 0;
}

static struct ttgrid_core noc_core(const struct ttgrid_device *device, uint32_t x0, uint32_t index)
{
    return ttgrid_device_noc_core(device, (struct ttgrid_core){x0 + index % WIDTH, index / WIDTH});
}

static void exchange(struct ttgrid_device *device, uint32_t x0, enum ttgrid_kernel_type type,
                     const struct ttgrid_settings *options)
{
    struct ttgrid_range cores = {x0, 0, x0 + WIDTH - 1, HEIGHT - 1};
    struct ttgrid_spec *spec = test_spec(DIMS(CORE_COUNT, WORDS), TTGRID_UINT32);
    ttgrid_spec_set_layout(spec, TTGRID_ROW_MAJOR);
    ttgrid_spec_set_memory(spec, TTGRID_HEIGHT_SHARDED);
    ttgrid_spec_set_shard(spec, &cores, 1, 1, WORDS, TTGRID_SHARD_ROW_MAJOR);
    struct ttgrid_tensor *rows = test_tensor(device, spec, (const float[CORE_COUNT * WORDS]){0});

    struct ttgrid_program *program = test_program();
    struct ttgrid_kernel *kernel = test_kernel(program, "exchange.c", type, &cores, 1, kernel_text);
    struct ttgrid_core low = noc_core(device, x0, 0), high = noc_core(device, x0, CORE_COUNT - 1);
    ttgrid_kernel_add_common_args(kernel, ARGS(ttgrid_tensor_address(rows), low.x, low.y, high.x, high.y));
    for (uint32_t i = 0; i < CORE_COUNT; i++) {
        struct ttgrid_core next = noc_core(device, x0, (i + 1) % CORE_COUNT);
        ttgrid_kernel_add_runtime_args(kernel,
                                       (struct ttgrid_range){x0 + i % WIDTH, i / WIDTH, x0 + i % WIDTH, i / WIDTH},
                                       ARGS(i, next.x, next.y));
    }
    ttgrid_program_add_cb(program, &cores, 1, 128, NULL);
    ttgrid_program_add_cb_format(program, 0, TTGRID_UINT32, 128);
    ttgrid_program_add_semaphore(program, 3, &cores, 1, 5);
    struct ttgrid_result *result = test_run(device, program, options);
    test_assert_clean(result);

    int64_t words[CORE_COUNT * WORDS];
    ASSERT_OK(ttgrid_tensor_read_ints(rows, words, sizeof words / sizeof words[0]));
    for (uint32_t i = 0; i < CORE_COUNT * WORDS; i++)
        cr_assert_eq(words[i], expected_word(i / WORDS, i % WORDS), "core %u, word %u is %ld", i / WORDS, i % WORDS,
                     words[i]);
    cr_assert_eq(ttgrid_result_get(result, 0, "noc.multicasts"), 2);
    cr_assert_eq(ttgrid_result_get(result, 0, "noc.semaphore_ops"), 1 + CORE_COUNT);
    cr_assert_eq(ttgrid_result_get(result, 0, "noc.reads"), (double)CORE_COUNT);
    cr_assert_eq(ttgrid_result_get(result, 0, "noc.writes"), 2 * CORE_COUNT);
}

Test(noc, every_kind_of_transfer_lands_on_both_nocs)
{
    struct ttgrid_device *device = test_device("wormhole", "4x2");
    exchange(device, 1, TTGRID_READER, NULL);
    exchange(device, 0, TTGRID_WRITER, NULL);
    exchange(device, 1, TTGRID_WRITER, OPTIONS("shuffle", "3"));
}

Test(noc, a_blackhole_rectangle_spans_the_columns_without_workers)
{
    struct ttgrid_device *device = test_device("blackhole", "9x2");
    exchange(device, 6, TTGRID_READER, NULL);
    exchange(device, 5, TTGRID_WRITER, NULL);
}

Test(noc, several_router_threads_share_the_cores)
{
    setenv("TTGRID_ROUTERS", "4", 1);
    struct ttgrid_device *device = test_device("wormhole", "3x2");
    for (int round = 0; round < 20; round++)
        exchange(device, 0, TTGRID_READER, NULL);
}

/* The first core numbers the words of its row, and multicasts them to the same place in every row. */
static const char long_multicast_text[] =
    "#include \"ttgrid/dataflow.h\"\n"
    "void kernel_main(void) {\n"
    "    uint32_t row = get_arg_val(0), words = get_arg_val(1), shift = get_arg_val(2);\n"
    "    for (uint32_t i = 0; i < words; i++)\n"
    "        ((uint32_t *)l1_pointer(row))[i] = i + 1;\n"
    "    uint64_t all = get_noc_multicast_addr(get_arg_val(3), get_arg_val(4), get_arg_val(5), get_arg_val(6), 0);\n"
    "    noc_async_write_multicast_loopback_src(row, all | (row + 4 * shift), 4 * words, 3, false);\n"
    "    noc_async_write_barrier();\n"
    "}\n";

Test(noc, a_long_multicast_lands_whole_and_no_further_even_on_its_own_source)
{
    enum { ROW = 8192, SENT = 3001 };
    static const uint32_t shifts[] = {4096, 0};
    struct ttgrid_device *device = test_device("wormhole", "3x1");
    const struct ttgrid_range cores = {0, 0, 2, 0}, sender = {0, 0, 0, 0};
    const struct ttgrid_core low = noc_core(device, 0, 0), high = noc_core(device, 0, 2);
    struct ttgrid_spec *spec = test_spec(DIMS(3, ROW), TTGRID_UINT32);
    ttgrid_spec_set_layout(spec, TTGRID_ROW_MAJOR);
    ttgrid_spec_set_memory(spec, TTGRID_HEIGHT_SHARDED);
    ttgrid_spec_set_shard(spec, &cores, 1, 1, ROW, TTGRID_SHARD_ROW_MAJOR);
    for (size_t round = 0; round < 2; round++) {
        static const float zeros[3 * ROW];
        static int64_t words[3 * ROW];
        const uint32_t shift = shifts[round];
        struct ttgrid_tensor *rows = test_tensor(device, spec, zeros);
        struct ttgrid_program *program = test_program();
        ttgrid_kernel_add_runtime_args(test_kernel(program, "long.c", TTGRID_READER, &sender, 1, long_multicast_text),
                                       sender,
                                       ARGS(ttgrid_tensor_address(rows), SENT, shift, low.x, low.y, high.x, high.y));
        test_assert_clean(test_run(device, program, OPTIONS("check", "false")));
        ASSERT_OK(ttgrid_tensor_read_ints(rows, words, sizeof words / sizeof words[0]));
        for (uint32_t i = 0; i < 3 * ROW; i++) {
            const uint32_t at = i % ROW, own = i < SENT ? at + 1 : 0;
            if (words[i] != (at - shift < SENT ? at - shift + 1 : own))
                cr_assert_fail("shift %u: core %u, word %u is %ld", shift, i / ROW, at, words[i]);
        }
    }
}
