/* Which release's API a kernel gets. The expected values were worked out from each release's own headers. */
#include <stdlib.h>

#include "tests/kernels/helpers.h"

static const char in_66[] = "copy 2.00 power 8.00 iterative 8.00 cbrt 2.00 hardmish 0.76 relu 5 shift f8000000 \n";
static const char in_february[] =
    "copy 1.00 power 1.00 iterative 1.00 cbrt 2.00 hardmish 0.76 relu 5 shift f8000000 \n";
static const char from_67[] = "copy 1.00 power 1.00 iterative 8.00 cbrt -2.00 hardmish 0.76 relu 5 shift f8000000 \n";
static const char from_69[] = "copy 1.00 power 1.00 iterative 8.00 cbrt -2.00 hardmish 1.00 relu 5 shift f8000000 \n";
static const char from_75[] = "copy 1.00 power 1.00 iterative 8.00 cbrt -2.00 hardmish 1.00 relu 9 shift f8000000 \n";
static const char from_79[] = "copy 1.00 power 1.00 iterative 8.00 cbrt -2.00 hardmish 1.00 relu 9 shift 8000000 \n";

static const char older[] = "<compute_kernel_api/common.h>", newer[] = "<api/compute/common.h>",
                  helper[] = "<ttnn/cpp/ttnn/kernel_lib/reduce_helpers.hpp>";

static void add_cb(struct ttgrid_program *program, uint32_t index, enum ttgrid_dtype dtype)
{
    ASSERT_OK(ttgrid_program_add_cb(program, CORES(0, 0, 0, 0), ttgrid_tile_bytes(dtype), NULL));
    ASSERT_OK(ttgrid_program_add_cb_format(program, index, dtype, ttgrid_tile_bytes(dtype)));
}

static const char *behaviour(struct ttgrid_device *device, const char *release, const char *first, const char *second)
{
    struct ttgrid_program *program = test_program();
    struct ttgrid_kernel *kernel = add_source(program, "release.cpp", TTGRID_COMPUTE, CORES(0, 0, 0, 0));
    ASSERT_OK(ttgrid_set(ttgrid_kernel_config(kernel), "fp32_dest_acc_en", "true"));
    ASSERT_OK(ttgrid_kernel_add_define(kernel, "FIRST_HEADER", first));
    ASSERT_OK(ttgrid_kernel_add_define(kernel, "SECOND_HEADER", second));
    add_cb(program, 16, TTGRID_FLOAT32);
    add_cb(program, 17, TTGRID_INT32);
    return prints_in(test_run(device, program, release ? OPTIONS("release", release) : NULL));
}

static void use_tree_with(const char *header)
{
    cr_assert_eq(RUN("install", "-D", "/dev/null", test_format("tree/tt_metal/%s", header))->status, 0);
    setenv("TT_METAL_HOME", test_path("tree"), 1);
}

Test(release, that_is_named_gives_each_call_its_meaning_of_that_time)
{
    unsetenv("TT_METAL_HOME");
    struct ttgrid_device *device = test_device(NULL, "1x1");
    const char *const cases[][2] = {{"0.66.0", in_66}, {"0.67", from_67}, {"0.68.0rc2", from_67}, {"v0.69", from_69},
                                    {"0.74", from_69}, {"0.75", from_75}, {"0.78", from_75},      {"0.79", from_79}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        cr_expect_str_eq(behaviour(device, cases[i][0], newer, newer), cases[i][1], "in %s", cases[i][0]);
    cr_expect_str_eq(behaviour(device, "1.0", older, older), from_79);
}

Test(release, that_is_not_named_follows_the_headers_folder_in_any_order)
{
    unsetenv("TT_METAL_HOME");
    struct ttgrid_device *device = test_device(NULL, "1x1");
    cr_expect_str_eq(behaviour(device, NULL, "<ckernel_sfpu_copy_dest_values.h>", older), in_february);
    cr_expect_str_eq(behaviour(device, NULL, helper, helper), in_february);
    cr_expect_str_eq(behaviour(device, NULL, helper, newer), from_79);
    cr_expect_str_eq(behaviour(device, NULL, "<ckernel_sfpu.h>", newer), from_79);
    cr_expect_str_eq(behaviour(device, NULL, older, newer), from_79);
    cr_expect_str_eq(behaviour(device, NULL, newer, older), from_79);
}

Test(release, of_a_tree_overrides_the_jobs)
{
    struct ttgrid_device *device = test_device(NULL, "1x1");
    use_tree_with("no_landmark.h");
    cr_expect_str_eq(behaviour(device, "0.75", newer, newer), from_75);
    use_tree_with("include/compute_kernel_api.h");
    cr_expect_str_eq(behaviour(device, "0.75", newer, newer), in_66);
    use_tree_with("include/compute_kernel_api/fmod_int32.h");
    cr_expect_str_eq(behaviour(device, "0.75", newer, newer), in_february);
    use_tree_with("hw/inc/api/compute/atan2.h");
    cr_expect_str_eq(behaviour(device, NULL, newer, newer), from_69);
}

Test(release, decides_which_unpacker_takes_the_data_of_a_row_sum)
{
    unsetenv("TT_METAL_HOME");
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct ttgrid_program *program = test_program();
    test_kernel(
        program, "sum.cpp", TTGRID_COMPUTE, CORES(0, 0, 0, 0),
        "#include \"api/compute/reduce.h\"\n"
        "void kernel_main() {\n"
        "    compute_kernel_hw_startup(0, 1, 0);\n"
        "    for (uint32_t cb = 0; cb < 2; cb++) {\n"
        "        tile_regs_acquire(), fill_tile_init(), fill_tile(0, 1), tile_regs_commit(), tile_regs_wait();\n"
        "        pack_reconfig_data_format(cb), cb_reserve_back(cb, 1), pack_tile(0, cb);\n"
        "        cb_push_back(cb, 1), tile_regs_release(), cb_wait_front(cb, 1);\n"
        "    }\n"
        "    reduce_init<SUM, REDUCE_ROW>(0, 1, 1);\n"
        "    acquire_dst(), reduce_tile<SUM, REDUCE_ROW>(0, 1, 0, 0, 0), release_dst();\n"
        "    reduce_uninit(), cb_pop_front(0, 1), cb_pop_front(1, 1);\n"
        "}\n");
    add_cb(program, 0, TTGRID_FLOAT32);
    add_cb(program, 1, TTGRID_BFLOAT16);
    test_assert_clean(test_run(device, program, OPTIONS("release", "0.73.1")));
    test_finding(test_run(device, program, OPTIONS("release", "0.74")), "format-mismatch");
}

Test(release, that_is_malformed_is_refused_even_beside_a_tree)
{
    use_tree_with("include/compute_kernel_api.h");
    struct ttgrid_device *device = test_device(NULL, "1x1");
    struct ttgrid_program *program = lone_text("k.c", "void kernel_main(void) {}").program;
    const char *const names[] = {"81", "latest", "0,81", "0.81.", "0.81 ", "-0.81", "0.81.1.2", "0.99999999999"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        ASSERT_FAILS(ttgrid_program_run(device, program, OPTIONS("release", names[i]), NULL), TTGRID_INVALID,
                     test_format("\"%s\" is not a version of ttnn", names[i]));
    ASSERT_FAILS(ttgrid_program_run(device, program, OPTIONS("release", "0.8"), NULL), TTGRID_INVALID,
                 "older than 0.60");
}
