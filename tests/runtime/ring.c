/* The rings of requests and circular buffers, under seeded streams of blocks of every size. */
#include "tests/support/support.h"

/* Each batch is one barrier's worth of small reads, up to three times what the ring of requests holds. */
static const char reader[] = "#include \"ttgrid/dataflow.h\"\n"
                             "void kernel_main(void) {\n"
                             "    struct TensorAccessor in = TensorAccessor(0, get_arg_val(0), 32);\n"
                             "    for (uint32_t page = 0, batch = 2; page < get_arg_val(1); batch++) {\n"
                             "        uint32_t count = get_arg_val(batch);\n"
                             "        cb_reserve_back(0, count);\n"
                             "        for (uint32_t i = 0; i < count; i++)\n"
                             "            noc_async_read_page(page++, &in, get_write_ptr(0) + 32 * i);\n"
                             "        noc_async_read_barrier();\n"
                             "        cb_push_back(0, count);\n"
                             "    }\n"
                             "}\n";

static const char writer[] = "#include \"ttgrid/dataflow.h\"\n"
                             "void kernel_main(void) {\n"
                             "    struct TensorAccessor out = TensorAccessor(0, get_arg_val(0), 32);\n"
                             "    for (uint32_t page = 0, batch = 2; page < get_arg_val(1); batch++) {\n"
                             "        uint32_t count = get_arg_val(batch);\n"
                             "        cb_wait_front(0, count);\n"
                             "        for (uint32_t i = 0; i < count; i++)\n"
                             "            noc_async_write_page(page++, &out, get_read_ptr(0) + 32 * i);\n"
                             "        noc_async_writes_flushed();\n"
                             "        cb_pop_front(0, count);\n"
                             "    }\n"
                             "    noc_async_write_barrier();\n"
                             "}\n";

enum { CB_PAGES = 1600, LAPS = 5, PAGES = CB_PAGES * LAPS, HALF = CB_PAGES / 2 };

/* Blocks end at each half of the buffer, so they never straddle its end and the two sides cannot deadlock. */
static void add_stream(struct ttgrid_program *program, enum ttgrid_kernel_type type, const struct ttgrid_tensor *tensor,
                       struct test_rng *rng)
{
    struct ttgrid_range core = {0, 0, 0, 0};
    struct ttgrid_kernel *kernel =
        test_kernel(program, "stream.c", type, &core, 1, type == TTGRID_READER ? reader : writer);
    ttgrid_kernel_add_accessor_args(kernel, tensor);
    ttgrid_kernel_add_runtime_args(kernel, core, ARGS(ttgrid_tensor_address(tensor), PAGES));
    for (uint32_t page = 0; page < PAGES;) {
        uint32_t count = test_between(rng, 1, HALF - page % HALF);
        ttgrid_kernel_add_runtime_args(kernel, core, &count, 1);
        page += count;
    }
}

Test(rings, carry_every_page_in_order_whatever_the_block_sizes)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct ttgrid_spec *spec = test_spec(DIMS(PAGES, 8), TTGRID_FLOAT32);
    ttgrid_spec_set_layout(spec, TTGRID_ROW_MAJOR);
    for (uint32_t seed = 0; seed < 9; seed++) {
        struct test_rng rng = {seed};
        float *values = test_values(&rng, 8UL * PAGES, -100, 100);
        struct ttgrid_tensor *out = test_tensor(device, spec, NULL);
        struct ttgrid_program *program = test_program();
        add_stream(program, TTGRID_READER, test_tensor(device, spec, values), &rng);
        add_stream(program, TTGRID_WRITER, out, &rng);
        ttgrid_program_add_cb(program, CORES(0, 0, 0, 0), 32 * CB_PAGES, NULL);
        ttgrid_program_add_cb_format(program, 0, TTGRID_FLOAT32, 32);
        struct ttgrid_result *result =
            test_run(device, program, seed % 3 ? OPTIONS(NULL) : OPTIONS("shuffle", test_format("%u", seed)));
        test_assert_clean(result);
        cr_assert_arr_eq(test_read(out), values, sizeof(float) * 8 * PAGES, "seed %u", seed);
        cr_assert_eq(ttgrid_result_get(result, 0, "noc.reads"), (double)PAGES);
        cr_assert_eq(ttgrid_result_get(result, 0, "noc.dram_write_bytes"), 32 * PAGES);
    }
}
