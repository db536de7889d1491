/* Whether a tensor holds anything, and what it costs the host. */
#include <glob.h>
#include <sys/stat.h>

#include "tests/support/support.h"

static struct ttgrid_device *device;

static void set_up(void) { device = test_device(NULL, "1x1"); }
TestSuite(written, .init = set_up);

static struct ttgrid_tensor *tile_in(enum ttgrid_memory memory)
{
    struct ttgrid_spec *spec = test_spec(DIMS(32, 32), TTGRID_BFLOAT16);
    ttgrid_spec_set_memory(spec, memory);
    return test_tensor(device, spec, NULL);
}

/* The body has `from` and `to`, the NoC addresses of two tiles, and `spare`, a page of L1. */
static void run_with(const struct ttgrid_tensor *from, const struct ttgrid_tensor *to, bool check, const char *body)
{
    struct ttgrid_program *program = test_program();
    struct ttgrid_kernel *kernel =
        test_kernel(program, "k.c", TTGRID_WRITER, CORES(0, 0, 0, 0),
                    test_format("#include \"ttgrid/dataflow.h\"\nvoid kernel_main(void) {\n"
                                "const struct TensorAccessor a = TensorAccessor(0, get_common_arg_val(0), 2048),\n"
                                "b = TensorAccessor(1, get_common_arg_val(1), 2048);\n"
                                "const uint64_t from = get_page_noc_addr(0, &a), to = get_page_noc_addr(0, &b);\n"
                                "const uint32_t spare = get_write_ptr(0); (void)from, (void)to, (void)spare;\n%s\n}",
                                body));
    ttgrid_kernel_add_accessor_args(kernel, from);
    ttgrid_kernel_add_accessor_args(kernel, to);
    ttgrid_kernel_add_common_args(kernel, ARGS(ttgrid_tensor_address(from), ttgrid_tensor_address(to)));
    ttgrid_program_add_cb(program, CORES(0, 0, 0, 0), 2048, NULL);
    ttgrid_program_add_cb_format(program, 0, TTGRID_BFLOAT16, 2048);
    ASSERT_OK(ttgrid_program_run(device, program, OPTIONS("check", check ? "true" : "false"), NULL));
}

static const char copy[] = "noc_async_read(from, spare, 2048); noc_async_read_barrier();\n"
                           "noc_async_write(spare, to, 2048); noc_async_write_barrier();";

static uint64_t revision_of(const struct ttgrid_tensor *tensor)
{
    uint64_t revision;
    ASSERT_OK(ttgrid_tensor_revision(tensor, &revision));
    return revision;
}

Test(written, by_the_host_or_a_kernel_even_with_zeros_but_not_by_a_program_that_passes_it_by)
{
    for (uint32_t round = 0; round < 4; round++) {
        const enum ttgrid_memory memory = round & 1 ? TTGRID_L1 : TTGRID_DRAM;
        struct ttgrid_tensor *from = tile_in(memory), *to = tile_in(memory), *bystander = tile_in(memory);
        cr_assert_not(ttgrid_tensor_is_written(from));
        ASSERT_OK(ttgrid_tensor_write(from, test_alloc(1024 * sizeof(float)), 1024));
        const uint64_t before = revision_of(to);
        run_with(from, to, round & 2, copy);
        cr_assert(ttgrid_tensor_is_written(from) && ttgrid_tensor_is_written(to), "round %u", round);
        cr_assert_gt(revision_of(to), before);
        cr_assert_not(ttgrid_tensor_is_written(bystander), "round %u", round);
    }
}

Test(written, not_by_a_kernel_that_only_has_its_address_or_copies_nothing_into_it)
{
    for (uint32_t in_l1 = 0; in_l1 < 2; in_l1++) {
        const struct ttgrid_tensor *from = tile_in(TTGRID_DRAM), *to = tile_in(in_l1 ? TTGRID_L1 : TTGRID_DRAM);
        run_with(from, to, true, "");
        cr_assert_not(ttgrid_tensor_is_written(to));
        run_with(from, to, true, copy);
        cr_assert_not(ttgrid_tensor_is_written(to));
    }
}

Test(written, in_part_has_a_gap_until_the_rest_is)
{
    struct ttgrid_tensor *from = tile_in(TTGRID_DRAM),
                         *to = test_tensor(device, test_spec(DIMS(64, 32), TTGRID_BFLOAT16), NULL);
    uint32_t page;
    cr_assert(ttgrid_tensor_has_gap(to, &page) && page == 0);
    ASSERT_OK(ttgrid_tensor_write(from, test_alloc(1024 * sizeof(float)), 1024));
    run_with(from, to, true, copy);
    cr_assert(ttgrid_tensor_is_written(to) && ttgrid_tensor_has_gap(to, &page) && page == 1);
    run_with(from, to, true,
             "noc_async_read(from, spare, 2048); noc_async_read_barrier();\n"
             "noc_async_write_page(1, &b, spare); noc_async_write_barrier();");
    cr_assert_not(ttgrid_tensor_has_gap(to, &page));
}

static size_t shared_kib(void)
{
    glob_t files;
    cr_assert_eq(glob(test_format("/proc/%d/fd/*", (int)ttgrid_device_get(device, TTGRID_DAEMON_PID)), 0, NULL, &files),
                 0);
    size_t kib = 0;
    struct stat info;
    for (size_t i = 0; i < files.gl_pathc; i++)
        if (stat(files.gl_pathv[i], &info) == 0 && S_ISREG(info.st_mode) && info.st_nlink == 0)
            kib += (size_t)info.st_blocks / 2;
    globfree(&files);
    return kib;
}

Test(written, a_small_tensor_takes_little_memory_and_gives_it_back_without_harm_to_its_neighbours)
{
    enum { COUNT = 300 };
    static struct ttgrid_tensor *tensors[COUNT];
    const float *values = test_values(&(struct test_rng){3}, 32 * 32, 1, 2);
    const size_t before = shared_kib();
    for (uint32_t i = 0; i < COUNT; i++) {
        struct ttgrid_spec *spec = test_spec(DIMS(1, 1 + i * 7 % 1024), TTGRID_BFLOAT16);
        ttgrid_spec_set_layout(spec, TTGRID_ROW_MAJOR);
        ASSERT_OK(ttgrid_tensor_new(device, spec, &tensors[i]));
        ASSERT_OK(ttgrid_tensor_write(tensors[i], values, ttgrid_spec_volume(spec)));
    }
    cr_assert(shared_kib() > before && shared_kib() <= before + 4 * COUNT, "%zu KiB", shared_kib() - before);
    for (uint32_t i = 0; i < COUNT; i++) {
        struct ttgrid_tensor *tensor = tensors[i * 7 % COUNT];
        cr_assert_arr_eq(test_read(tensor), values, ttgrid_spec_volume(ttgrid_tensor_spec(tensor)) * sizeof(float));
        ttgrid_tensor_free(tensor);
    }
    cr_assert_eq(shared_kib(), before);
}
