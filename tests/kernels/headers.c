/* tt-metal's C++ spellings. The kernels in sources/ check themselves with ASSERT, and print when they are through. */
#include "tests/kernels/helpers.h"

enum { PAGES = 15, PAGE_WORDS = 1024, PAGE_BYTES = 4096 };

static void add_cb(struct ttgrid_program *program, uint32_t index, enum ttgrid_dtype dtype, uint32_t pages)
{
    ASSERT_OK(ttgrid_program_add_cb(program, CORES(0, 0, 1, 1), pages * ttgrid_tile_bytes(dtype), NULL));
    ASSERT_OK(ttgrid_program_add_cb_format(program, index, dtype, ttgrid_tile_bytes(dtype)));
}

/* 3x5 pages, whose words count up from 0. Its shards of 2x3 pages overhang it both ways. */
static struct ttgrid_tensor *counting_tensor(struct ttgrid_device *device, enum ttgrid_memory memory)
{
    struct ttgrid_spec *spec = test_spec(DIMS(96, 160), TTGRID_UINT32);
    ASSERT_OK(ttgrid_spec_set_memory(spec, memory));
    if (memory == TTGRID_BLOCK_SHARDED)
        ASSERT_OK(ttgrid_spec_set_shard(spec, CORES(0, 0, 1, 1), 64, 96, TTGRID_SHARD_ROW_MAJOR));
    struct ttgrid_tensor *tensor = test_tensor(device, spec, NULL);
    uint32_t *words = test_alloc(PAGES * PAGE_BYTES);
    for (uint32_t i = 0; i < PAGES * PAGE_WORDS; i++)
        words[i] = i;
    ASSERT_OK(ttgrid_tensor_write_pages(tensor, words, PAGES * PAGE_BYTES));
    return tensor;
}

static void bind(struct ttgrid_kernel *kernel, const char *name, uint32_t value)
{
    ASSERT_OK(ttgrid_kernel_add_named_arg(kernel, name, value));
}

/* What sources/fixture.h describes. */
static struct ttgrid_kernel *add_with_fixture(struct ttgrid_device *device, struct ttgrid_program *program,
                                              const char *name)
{
    struct ttgrid_kernel *kernel = add_source(program, name, TTGRID_READER, CORES(0, 0, 1, 1));
    const enum ttgrid_memory memories[] = {TTGRID_DRAM, TTGRID_L1, TTGRID_BLOCK_SHARDED};
    for (size_t i = 0; i < 3; i++) {
        struct ttgrid_tensor *tensor = counting_tensor(device, memories[i]);
        ASSERT_OK(ttgrid_kernel_add_accessor_args(kernel, tensor));
        ASSERT_OK(ttgrid_kernel_add_common_args(kernel, ARGS(ttgrid_tensor_address(tensor))));
        ASSERT_OK(ttgrid_kernel_add_runtime_args(kernel, (struct ttgrid_range){0, 0, 1, 1},
                                                 ARGS(ttgrid_tensor_address(tensor))));
    }
    add_cb(program, 0, TTGRID_UINT32, 8);
    add_cb(program, 1, TTGRID_BFLOAT8_B, 2);
    for (uint32_t id = 0; id < 8; id++)
        ASSERT_OK(ttgrid_program_add_semaphore(program, id, CORES(0, 0, 1, 1), 0));
    return kernel;
}

static const char four_are_through[] = "through\nthrough\nthrough\nthrough\n";

Test(headers, free_functions_move_the_right_bytes)
{
    struct ttgrid_device *device = test_device(NULL, "2x2");
    struct ttgrid_program *program = test_program();
    add_with_fixture(device, program, "transfers.cpp");
    cr_assert_str_eq(prints_of(device, program), four_are_through);
    test_assert_clean(test_run(device, program, OPTIONS("shuffle", "1")));
}

static void check_accessors(const char *arch)
{
    struct ttgrid_device *device = test_device(arch, "2x2");
    struct ttgrid_program *program = test_program();
    struct ttgrid_kernel *kernel = add_with_fixture(device, program, "accessors.cpp");
    /* Plain words, as newer releases lay them out: interleaved DRAM, then shards described wholly at run time. */
    ASSERT_OK(ttgrid_kernel_add_define(kernel, "TTGRID_ACCESSOR_PAGE_WORD", "1"));
    ASSERT_OK(ttgrid_kernel_add_compile_args(kernel, ARGS(2, PAGE_BYTES, 1 | 4 | 8 | 16 | 32 | 64, PAGE_BYTES)));
    size_t count;
    const uint32_t *words = ttgrid_tensor_accessor_args(counting_tensor(device, TTGRID_BLOCK_SHARDED), &count);
    ASSERT_OK(ttgrid_kernel_add_common_args(kernel, words + 1, count - 1));
    cr_assert_str_eq(prints_of(device, program), four_are_through);
}

Test(headers, accessors_find_every_page_on_wormhole) { check_accessors("wormhole"); }
Test(headers, accessors_find_every_page_on_blackhole) { check_accessors("blackhole"); }

Test(headers, accessors_fill_one_bank_after_another_with_contiguous_shards)
{
    const struct lone_kernel lone = lone_text(
        "contiguous.cpp", "void kernel_main() {\n"
                          "    const TensorAccessorArgs<0> args;\n"
                          "    const TensorAccessor tensor(args, 0x1000);\n"
                          "    ASSERT(args.resolve_shard_contiguous() && args.get_num_banks() == 2);\n"
                          "    for (uint32_t page = 0; page < 12; page++) {\n"
                          "        const uint32_t bank = page / 6, place = page % 6;\n"
                          "        const auto found = tensor.get_bank_and_offset(page);\n"
                          "        ASSERT(found.bank_id == bank && found.bank_page_offset == place);\n"
                          "        const uint64_t wanted = get_noc_addr_from_bank_id<true>(3 + bank, 0x1000);\n"
                          "        ASSERT(tensor.get_noc_addr(page) == wanted + 64 * place);\n"
                          "    }\n"
                          "    DPRINT << \"through\" << ENDL();\n"
                          "}\n");
    ASSERT_OK(ttgrid_kernel_add_define(lone.kernel, "TTGRID_ACCESSOR_PAGE_WORD", "1"));
    /* Twelve pages of 64 bytes, in shards of two, in DRAM banks 3 and 4. */
    ASSERT_OK(ttgrid_kernel_add_compile_args(lone.kernel, ARGS(1 | 2, 64, 1, 1U << 31 | 2, 12, 2, 4 << 24 | 3 << 8)));
    cr_assert_str_eq(prints_of(test_device(NULL, "1x1"), lone.program), "through\n");
}

Test(headers, calls_in_c_move_the_right_bytes)
{
    struct ttgrid_device *device = test_device(NULL, "2x2");
    struct ttgrid_program *program = test_program();
    ASSERT_OK(ttgrid_kernel_add_common_args(add_with_fixture(device, program, "in_c.c"), ARGS(18, 18)));
    cr_assert_str_eq(prints_of(device, program), four_are_through);
}

static struct ttgrid_kernel *add_with_bindings(struct ttgrid_device *device, struct ttgrid_program *program,
                                               const char *name)
{
    struct ttgrid_kernel *kernel = add_with_fixture(device, program, name);
    bind(kernel, "tensor::dram", 0);
    bind(kernel, "tensor::l1", 1);
    bind(kernel, "tensor::sharded", 2);
    bind(kernel, "dfb::tiles", 1);
    bind(kernel, "scratch::words", 0);
    bind(kernel, "sem::flag", 1);
    return kernel;
}

Test(headers, objects_and_bindings_move_the_right_bytes)
{
    struct ttgrid_device *device = test_device(NULL, "2x2");
    struct ttgrid_program *program = test_program();
    struct ttgrid_kernel *kernel = add_with_bindings(device, program, "objects.cpp");
    bind(kernel, "tensor::in_l1[1]", 1);
    bind(kernel, "tensor::in_l1[0]", 2);
    bind(kernel, "fixed", 11);
    bind(kernel, "rta::own", 3);
    bind(kernel, "crta::common", 3);
    ASSERT_OK(ttgrid_kernel_add_compile_args(kernel, ARGS(12)));
    ASSERT_OK(ttgrid_kernel_add_runtime_args(kernel, (struct ttgrid_range){0, 0, 1, 1}, ARGS(21, 22)));
    ASSERT_OK(ttgrid_kernel_add_common_args(kernel, ARGS(31, 32)));
    cr_assert_str_eq(prints_of(device, program), four_are_through);
}

Test(headers, an_optional_binding_is_found_or_null)
{
    struct ttgrid_device *device = test_device(NULL, "2x2");
    const char *const faults[] = {NULL, "found the tensor", "found the tensor", "offset <= size()"};
    for (uint32_t fault = 0; fault < 4; fault++) {
        struct ttgrid_program *program = test_program();
        ASSERT_OK(ttgrid_kernel_add_common_args(add_with_bindings(device, program, "optional.cpp"), ARGS(fault)));
        if (!faults[fault])
            cr_assert_str_eq(prints_of(device, program), four_are_through);
        else
            ASSERT_CONTAINS(ttgrid_finding_message(test_finding(test_run(device, program, NULL), "kernel-assert")),
                            faults[fault]);
    }
}

/* As tt-metal's first examples do. Only one of the four cores holds a page of it. */
Test(headers, an_l1_tensor_serves_as_scratch_on_every_core)
{
    struct ttgrid_device *device = test_device(NULL, "2x2");
    struct ttgrid_spec *spec = test_spec(DIMS(32, 32), TTGRID_UINT32);
    ASSERT_OK(ttgrid_spec_set_memory(spec, TTGRID_L1));
    uint32_t scratch = ttgrid_tensor_address(test_tensor(device, spec, NULL));
    for (uint32_t way = 0; way < 3; way++) {
        struct ttgrid_program *program = test_program();
        ASSERT_OK(ttgrid_kernel_add_common_args(add_with_fixture(device, program, "scratch.c"), ARGS(scratch, way)));
        if (way > 0)
            ASSERT_CONTAINS(ttgrid_finding_message(test_finding(test_run(device, program, NULL), "buffer-overrun")),
                            test_format("reads page %u of", way));
        else
            cr_assert_str_eq(prints_of(device, program), four_are_through);
    }
}

Test(headers, code_for_risc_v_runs_and_its_globals_start_afresh)
{
    struct ttgrid_device *device = test_device(NULL, "2x2");
    struct ttgrid_program *program = test_program();
    struct ttgrid_kernel *kernel = add_source(program, "platform.cpp", TTGRID_WRITER, CORES(1, 1, 1, 1));
    add_source(program, "platform_compute.cpp", TTGRID_COMPUTE, CORES(1, 1, 1, 1));
    add_cb(program, 1, TTGRID_BFLOAT8_B, 2);
    add_cb(program, 16, TTGRID_BFLOAT16, 2);
    bind(kernel, "any name", 9);
    ASSERT_OK(ttgrid_kernel_add_define(kernel, "page_bytes", "3")); /* the prelude uses this name too */
    ASSERT_OK(ttgrid_kernel_add_compile_args(kernel, ARGS(5, UINT32_MAX)));
    ASSERT_OK(ttgrid_kernel_add_common_args(kernel, ARGS(0x3FC00000)));
    for (uint32_t launch = 1; launch <= 2; launch++) {
        ASSERT_OK(ttgrid_kernel_add_runtime_args(kernel, (struct ttgrid_range){1, 1, 1, 1}, ARGS(launch)));
        cr_assert_str_eq(prints_of(device, program), "through\n");
    }
    const char *trace = ttgrid_result_render(test_run(device, program, OPTIONS("trace", "true")), TTGRID_AS_TRACE);
    const char *const zones[] = {"whole", "data", "event 1", "if", "main", "child", "sum 1", "sum 2"};
    for (size_t i = 0; i < sizeof zones / sizeof zones[0]; i++)
        ASSERT_CONTAINS(trace, test_format("\"%s\"", zones[i]));
}

static struct ttgrid_tensor *printed_tensor(struct ttgrid_device *device, enum ttgrid_dtype dtype)
{
    float values[1024];
    for (int i = 0; i < 1024; i++)
        values[i] = (float)((i / 32 + i % 32 / 4) % 8 - (dtype == TTGRID_UINT16 ? 0 : 3));
    struct ttgrid_spec *spec = test_spec(DIMS(32, 32), dtype);
    ASSERT_OK(ttgrid_spec_set_memory(spec, TTGRID_HEIGHT_SHARDED));
    ASSERT_OK(ttgrid_spec_set_shard(spec, CORES(0, 0, 0, 0), 32, 32, TTGRID_SHARD_ROW_MAJOR));
    return test_tensor(device, spec, values);
}

static void check_prints(const char *name, enum ttgrid_kernel_type type)
{
    struct ttgrid_device *device = test_device(NULL, "2x2");
    struct ttgrid_program *program = test_program();
    add_source(program, test_format("%s.cpp", name), type, CORES(0, 0, 0, 0));
    const enum ttgrid_dtype dtypes[] = {TTGRID_BFLOAT16,  TTGRID_FLOAT32, TTGRID_BFLOAT8_B,
                                        TTGRID_BFLOAT4_B, TTGRID_INT32,   TTGRID_UINT16};
    for (uint32_t cb = 0; cb < 6; cb++) {
        uint32_t bytes = ttgrid_tile_bytes(dtypes[cb]);
        ASSERT_OK(ttgrid_program_add_cb(program, CORES(0, 0, 0, 0), bytes, printed_tensor(device, dtypes[cb])));
        ASSERT_OK(ttgrid_program_add_cb_format(program, cb, dtypes[cb], bytes));
    }
    add_cb(program, 16, TTGRID_BFLOAT16, 2);
    const char *wanted = test_read_file(test_source_path(test_format("tests/kernels/sources/%s.txt", name)), NULL);
    cr_assert_str_eq(prints_of(device, program), wanted);
}

Test(headers, dprint_shows_values_and_slices) { check_prints("print", TTGRID_READER); }
Test(headers, dprint_in_compute_shows_either_end_of_a_buffer) { check_prints("print_compute", TTGRID_COMPUTE); }
