/* Programs whose caller lays memory out itself, with no tensor to describe it. */
#include <string.h>

#include "tests/support/support.h"

enum { PAGE = 2048, PAGES = 24, INPUT = 0x100000, OUTPUT = 0x200000, CB = 0x40000, SCRATCH = 0x80000, FLAG = 0x90000 };

static struct ttgrid_device *device;

static void set_up(void) { device = test_device(NULL, "2x1"); }
TestSuite(placed, .init = set_up);

static struct ttgrid_place page_in_dram(uint32_t base, uint32_t page)
{
    const uint32_t banks = (uint32_t)ttgrid_device_get(device, TTGRID_DRAM_BANKS);
    return (struct ttgrid_place){.in_dram = true, .bank = page % banks, .address = base + page / banks * PAGE};
}

static uint32_t l1_word(uint32_t x, uint32_t address)
{
    uint32_t word;
    ASSERT_OK(
        ttgrid_device_read(device, &(struct ttgrid_place){.core = {x, 0}, .address = address}, &word, sizeof word));
    return word;
}

static struct ttgrid_kernel *add_mover(struct ttgrid_program *program, enum ttgrid_kernel_type type, const char *body)
{
    const char *text = test_format("#include \"ttgrid/dataflow.h\"\nvoid kernel_main(void) {\n%s\n}\n", body);
    return test_kernel(program, type == TTGRID_READER ? "reader.c" : "writer.c", type, CORES(0, 0, 0, 0), text);
}

static struct ttgrid_program *copy_program(const char *barrier)
{
    static const char loop[] = "const struct TensorAccessor data = TensorAccessor(0, %d, %d);\n"
                               "for (uint32_t page = 0; page < %d; page++) {\n%s\n}";
    const char *read = test_format("cb_reserve_back(0, 1); noc_async_read_page(page, &data, get_write_ptr(0));\n"
                                   "%s cb_push_back(0, 1);",
                                   barrier);
    const char *write = "cb_wait_front(0, 1); noc_async_write_page(page, &data, get_read_ptr(0));\n"
                        "noc_async_write_barrier(); cb_pop_front(0, 1);";
    const uint32_t in_dram = 2;
    struct ttgrid_program *program = test_program();
    ttgrid_kernel_add_compile_args(add_mover(program, TTGRID_READER, test_format(loop, INPUT, PAGE, PAGES, read)),
                                   &in_dram, 1);
    ttgrid_kernel_add_compile_args(add_mover(program, TTGRID_WRITER, test_format(loop, OUTPUT, PAGE, PAGES, write)),
                                   &in_dram, 1);
    ttgrid_program_add_cb(program, CORES(0, 0, 0, 0), 2 * PAGE, NULL);
    ttgrid_program_add_cb_format(program, 0, TTGRID_BFLOAT16, PAGE);
    ASSERT_OK(ttgrid_program_place_cb(program, CB, false));
    return program;
}

Test(placed, a_program_with_no_tensors_runs_clean_under_the_checks)
{
    const float *values = test_values(&(struct test_rng){1}, PAGES * PAGE / sizeof(float), -1, 1);
    const char *bytes = (const char *)values;
    for (uint32_t page = 0; page < PAGES; page++) {
        const struct ttgrid_place place = page_in_dram(INPUT, page);
        ASSERT_OK(ttgrid_device_write(device, &place, bytes + page * PAGE, PAGE));
    }
    struct ttgrid_program *program = copy_program("noc_async_read_barrier();");
    cr_assert_eq(ttgrid_result_status(test_run(device, program, NULL)), TTGRID_FAULT, "raw memory was not asked for");
    ttgrid_program_use_raw_memory(program);
    test_assert_clean(test_run(device, program, OPTIONS("check", "true")));
    char got[PAGE];
    for (uint32_t page = 0; page < PAGES; page++) {
        const struct ttgrid_place place = page_in_dram(OUTPUT, page);
        ASSERT_OK(ttgrid_device_read(device, &place, got, PAGE));
        cr_assert_arr_eq(got, bytes + page * PAGE, PAGE, "page %u", page);
    }
    cr_assert_arr_eq(&(uint32_t){l1_word(0, CB + PAGE)}, bytes + (PAGES - 1) * PAGE, 4,
                     "the CB lies where it was placed");
}

Test(placed, a_race_is_still_found_without_tensors)
{
    struct ttgrid_program *program = copy_program("");
    ttgrid_program_use_raw_memory(program);
    uint32_t line;
    cr_assert(ttgrid_finding_site_at(
        test_finding(test_run(device, program, OPTIONS("check", "true")), "noc-read-early"), 0, NULL, &line, NULL));
    cr_assert_eq(line, 6);
}

/* Eight cores read a page, and all but one say so before the first overwrites it. Readers go in the order of x. */
Test(placed, a_race_in_dram_is_found_whichever_of_many_readers_has_it)
{
    struct ttgrid_device *wide = test_device(NULL, "8x1");
    for (uint32_t silent = 1; silent <= 8; silent++) {
        struct ttgrid_program *program = test_program();
        struct ttgrid_kernel *kernel =
            test_kernel(program, "k.c", TTGRID_READER, CORES(0, 0, 7, 0),
                        "#include <unistd.h>\n#include \"ttgrid/dataflow.h\"\nvoid kernel_main(void) {\n"
                        "const uint32_t x = get_absolute_logical_x(), silent = get_common_arg_val(0);\n"
                        "const uint64_t page = get_noc_addr_from_bank_id(true, 0, 0x100000);\n"
                        "usleep(2000 * x); noc_async_read(page, 0x80000, 64); noc_async_read_barrier();\n"
                        "if (x != silent) noc_semaphore_inc(get_noc_addr(get_common_arg_val(1), get_common_arg_val(2), "
                        "get_semaphore(0)), 1);\n"
                        "if (x == 0) { noc_semaphore_wait(get_semaphore(0), silent < 8 ? 7 : 8); usleep(20000);\n"
                        "noc_async_write(MEM_ZEROS_BASE, page, 64); }\n"
                        "noc_async_full_barrier(); }");
        const struct ttgrid_core first = ttgrid_device_noc_core(wide, (struct ttgrid_core){0, 0});
        ttgrid_kernel_add_common_args(kernel, ARGS(silent, first.x, first.y));
        ttgrid_program_add_semaphore(program, 0, CORES(0, 0, 7, 0), 0);
        ttgrid_program_use_raw_memory(program);
        struct ttgrid_result *result = test_run(wide, program, NULL);
        if (silent == 8)
            test_assert_clean(result);
        else
            cr_assert_eq(ttgrid_result_status(result), TTGRID_FAULT, "the read of core %u", silent);
    }
}

Test(placed, a_cb_that_holds_data_keeps_it)
{
    ASSERT_OK(ttgrid_device_write(device, &(struct ttgrid_place){.address = CB}, &(uint32_t){41}, 4));
    struct ttgrid_program *program = test_program();
    add_mover(program, TTGRID_READER, "*(volatile uint32_t *)l1_pointer(get_write_ptr(0)) += 1;");
    ttgrid_program_add_cb(program, CORES(0, 0, 0, 0), PAGE, NULL);
    ttgrid_program_add_cb_format(program, 0, TTGRID_BFLOAT16, PAGE);
    ttgrid_program_place_cb(program, CB, true);
    test_assert_clean(test_run(device, program, NULL));
    cr_assert_eq(l1_word(0, CB), 42);
}

Test(placed, a_semaphore_lies_at_its_address)
{
    struct ttgrid_program *program = test_program();
    add_mover(program, TTGRID_READER,
              "noc_semaphore_inc(get_local_noc_addr(get_semaphore(3)), 2); noc_async_atomic_barrier();");
    add_mover(program, TTGRID_WRITER, "noc_semaphore_wait(get_semaphore(3), 7);");
    ttgrid_program_add_semaphore(program, 3, CORES(0, 0, 1, 0), 5);
    ttgrid_program_place_semaphore(program, FLAG);
    test_assert_clean(test_run(device, program, NULL));
    cr_assert(l1_word(0, FLAG) == 7 && l1_word(1, FLAG) == 5);
}

Test(placed, the_table_of_banks_decides_where_pages_lie)
{
    for (uint32_t first = 0; first < 2; first++) {
        struct ttgrid_program *program = test_program();
        add_mover(program, TTGRID_WRITER,
                  test_format("for (uint32_t bank = 0; bank < 2; bank++)\n"
                              "noc_inline_dw_write(get_noc_addr_from_bank_id(false, bank, %d), 100 + bank);\n"
                              "noc_async_write_barrier();",
                              SCRATCH));
        ttgrid_program_add_l1_bank(program, (struct ttgrid_core){first, 0});
        ASSERT_FAILS(ttgrid_program_run(device, program, NULL, NULL), TTGRID_INVALID, "each of the 2 cores");
        ttgrid_program_add_l1_bank(program, (struct ttgrid_core){1 - first, 0});
        test_assert_clean(test_run(device, program, NULL));
        cr_assert(l1_word(first, SCRATCH) == 100 && l1_word(1 - first, SCRATCH) == 101);
    }
}

Test(placed, a_transfer_may_fill_scratch_memory_but_not_pass_its_end)
{
    for (uint32_t size = 256; size >= 240; size -= 16) {
        struct ttgrid_program *program = test_program();
        add_mover(program, TTGRID_READER,
                  test_format("noc_async_read(get_local_noc_addr(MEM_ZEROS_BASE), %d, 256); noc_async_read_barrier();",
                              SCRATCH));
        ttgrid_program_add_scratch(program, CORES(0, 0, 0, 0), SCRATCH, size);
        struct ttgrid_result *result = test_run(device, program, NULL);
        if (size == 256)
            test_assert_clean(result);
        else
            test_finding(result, "buffer-overrun");
    }
}

Test(placed, addresses_that_cannot_be_are_refused)
{
    const uint32_t base = (uint32_t)ttgrid_device_get(device, TTGRID_L1_BASE);
    const uint32_t top = (uint32_t)ttgrid_device_get(device, TTGRID_L1_SIZE);
    const uint32_t addresses[] = {base - 16, base + 4, top - PAGE + 16};
    for (size_t i = 0; i < sizeof addresses / sizeof addresses[0]; i++) {
        struct ttgrid_program *with_cb = test_program(), *with_scratch = test_program();
        ttgrid_program_add_cb(with_cb, CORES(0, 0, 0, 0), PAGE, NULL);
        ttgrid_program_add_cb_format(with_cb, 0, TTGRID_BFLOAT16, PAGE);
        ttgrid_program_place_cb(with_cb, addresses[i], true);
        ASSERT_FAILS(ttgrid_program_run(device, with_cb, NULL, NULL), TTGRID_INVALID, "CB 0 cannot lie");
        ttgrid_program_add_scratch(with_scratch, CORES(0, 0, 0, 0), addresses[i], PAGE);
        ASSERT_FAILS(ttgrid_program_run(device, with_scratch, NULL, NULL), TTGRID_INVALID, "cannot lie");
    }
    struct ttgrid_program *crowded = copy_program("");
    ttgrid_program_add_scratch(crowded, CORES(0, 0, 0, 0), CB + 2 * PAGE - 16, 32);
    ASSERT_FAILS(ttgrid_program_run(device, crowded, NULL, NULL), TTGRID_INVALID, "overlaps");

    char bytes[8] = {0};
    ASSERT_OK(ttgrid_device_write(device, &(struct ttgrid_place){.address = top - 8}, bytes, 8));
    const struct ttgrid_place outside[] = {{.address = top - 7},
                                           {.address = base - 1},
                                           {.core = {2, 0}, .address = base},
                                           {.in_dram = true, .bank = 12},
                                           {.in_dram = true, .address = UINT32_MAX}};
    for (size_t i = 0; i < sizeof outside / sizeof outside[0]; i++)
        cr_assert_eq(ttgrid_device_write(device, &outside[i], bytes, 8), TTGRID_INVALID, "place %zu", i);
}

Test(placed, freeing_a_tensor_leaves_the_raw_bytes_beside_it)
{
    struct ttgrid_tensor *tensor;
    ASSERT_OK(ttgrid_tensor_new(device, test_spec(DIMS(32, 32), TTGRID_BFLOAT16), &tensor));
    const struct ttgrid_place inside = {.in_dram = true, .address = ttgrid_tensor_address(tensor)},
                              beside = {.in_dram = true, .address = inside.address + PAGE};
    ASSERT_OK(ttgrid_device_write(device, &beside, "kept", 5));
    cr_assert_not(ttgrid_tensor_is_written(tensor));
    ASSERT_OK(ttgrid_device_write(device, &inside, &(uint16_t){0x3F80}, 2));
    cr_assert(ttgrid_tensor_is_written(tensor) && test_read(tensor)[0] == 1);
    ttgrid_tensor_free(tensor);
    char got[5];
    ASSERT_OK(ttgrid_device_read(device, &beside, got, sizeof got));
    cr_assert_str_eq(got, "kept");
}
