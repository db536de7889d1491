/* Settings, names and specs: the parts that need no daemon. */
#include <math.h>

#include "tests/support/support.h"

Test(settings, take_values_as_people_write_them)
{
    static const char *const good[][2] = {
        {"check", "true"},         {"check", "OFF"},      {"math", "Fast"},        {"arch", "Arch.BLACKHOLE"},
        {"shuffle", "0x10"},       {"shuffle", "0"},      {"timeout", "1e-2"},     {"device_grid", "8x8"},
        {"device_grid", "[2, 3]"}, {"debug_core", "0x0"}, {"debug_core", "(1,2)"}, {"suppress", ""},
    };
    for (size_t i = 0; i < sizeof good / sizeof *good; i++)
        cr_assert_eq(ttgrid_set(OPTIONS(NULL), good[i][0], good[i][1]), TTGRID_OK, "%s", ttgrid_error());
}

Test(settings, refuse_a_bad_value_with_its_rule)
{
    static const char *const bad[][3] = {
        {"check", "maybe", "true or false"},  {"math", "slow", "exact or fast"},
        {"shuffle", "-1", "at least 0"},      {"shuffle", "12abc", "an integer"},
        {"shuffle", "", "an integer"},        {"shuffle", "99999999999999999999", "an integer"},
        {"timeout", "nan", "finite"},         {"timeout", "0", "at least 0.001"},
        {"device_grid", "8", "two integers"}, {"device_grid", "8x8x8", "two integers"},
        {"device_grid", "0x4", "at least 1"}, {"device_grid", "2.5,3", "two integers"},
        {"debug_core", "-1,0", "at least 0"}, {"shufle", "1", "did you mean \"shuffle\"?"},
    };
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        ASSERT_FAILS(ttgrid_set(OPTIONS(NULL), bad[i][0], bad[i][1]), TTGRID_INVALID, bad[i][2]);
    ASSERT_FAILS(ttgrid_set_float(OPTIONS(NULL), "shuffle", 1.5), TTGRID_INVALID, "an integer");
    ASSERT_FAILS(ttgrid_set_bool(OPTIONS(NULL), "timeout", true), TTGRID_INVALID, "a number");
}

Test(settings, fail_their_user_with_the_first_error)
{
    struct ttgrid_settings *options = OPTIONS(NULL);
    ttgrid_set(options, "math", "slow");
    ttgrid_set(options, "check", "maybe");
    struct ttgrid_device *device = NULL;
    ASSERT_FAILS(ttgrid_device_open(options, &device), TTGRID_INVALID, "exact or fast");
    cr_assert_null(device);
}

Test(builders, accept_the_null_of_a_failed_constructor)
{
    struct ttgrid_kernel *kernel = ttgrid_program_add_kernel(NULL, "a.c", TTGRID_READER, CORES(0, 0, 0, 0));
    ASSERT_FAILS(ttgrid_kernel_add_compile_args(kernel, ARGS(1)), TTGRID_UNAVAILABLE, "out of memory");
    ASSERT_FAILS(ttgrid_set_int(ttgrid_kernel_config(kernel), "noc", 1), TTGRID_UNAVAILABLE, "out of memory");
    ASSERT_FAILS(ttgrid_spec_set_shape(NULL, DIMS(1)), TTGRID_UNAVAILABLE, "out of memory");
    ASSERT_FAILS(ttgrid_call_set_input(NULL, "a", NULL), TTGRID_UNAVAILABLE, "out of memory");
}

Test(names, ignore_dashes_in_words_but_not_in_numbers)
{
    struct ttgrid_program *program = test_program();
    struct ttgrid_kernel *compute = ttgrid_program_add_kernel(program, "a.c", TTGRID_COMPUTE, CORES(0, 0, 0, 0));
    struct ttgrid_kernel *mover = ttgrid_program_add_kernel(program, "b.c", TTGRID_DATA_MOVEMENT, CORES(0, 0, 0, 0));
    ASSERT_OK(ttgrid_set(ttgrid_kernel_config(compute), "math_fidelity", "Hi-Fi2"));
    ASSERT_OK(ttgrid_set(ttgrid_kernel_config(mover), "noc", "1"));
    ASSERT_FAILS(ttgrid_set(ttgrid_kernel_config(mover), "noc", "-1"), TTGRID_INVALID, "noc must be");
    ASSERT_FAILS(ttgrid_set(ttgrid_kernel_config(mover), "noc", "1.0"), TTGRID_INVALID, "noc must be");
}

Test(names, match_in_the_spellings_of_ttnn_and_metal)
{
    enum ttgrid_dtype dtype;
    ASSERT_OK(ttgrid_dtype_parse("tt::DataFormat::Float16_b", &dtype));
    cr_assert_eq(dtype, TTGRID_BFLOAT16);
    ASSERT_OK(ttgrid_dtype_parse("DataType.BFLOAT8_B", &dtype));
    cr_assert_eq(dtype, TTGRID_BFLOAT8_B);
    ASSERT_FAILS(ttgrid_dtype_parse("float64", &dtype), TTGRID_INVALID, "bfloat16");
    enum ttgrid_layout layout;
    ASSERT_OK(ttgrid_layout_parse("ttnn.ROW_MAJOR_LAYOUT", &layout));
    cr_assert_eq(layout, TTGRID_ROW_MAJOR);
    enum ttgrid_memory memory;
    ASSERT_OK(ttgrid_memory_parse("block_sharded", &memory));
    cr_assert_eq(memory, TTGRID_BLOCK_SHARDED);
}

Test(spec, a_copy_outlives_its_original)
{
    struct ttgrid_spec *spec = ttgrid_spec_new();
    ttgrid_spec_set_shard(spec, CORES(1, 2, 3, 4), 32, 64, TTGRID_SHARD_COL_MAJOR);
    struct ttgrid_spec *copy = ttgrid_spec_copy(spec);
    ttgrid_spec_free(spec);
    size_t count;
    cr_assert(ttgrid_spec_shard_ranges(copy, &count)->y1 == 4 && count == 1);
    cr_assert(ttgrid_spec_has(copy, TTGRID_SHARD) && !ttgrid_spec_has(copy, TTGRID_DTYPE));
    ttgrid_spec_free(copy);
}

Test(spec, rounds_to_the_nearest_even_bfloat16)
{
    float values[] = {1 + 0x1p-8F, 1 + 0x3p-8F, 1 + 0x1.1p-8F};
    ASSERT_OK(ttgrid_spec_round(test_spec(DIMS(3), TTGRID_BFLOAT16), values, 3));
    cr_assert(values[0] == 1 && values[1] == 1 + 0x1p-6F && values[2] == 1 + 0x1p-7F);
}

Test(result, keeps_the_first_failure_and_renders_any_bytes_as_json)
{
    struct ttgrid_result *result = test_result();
    cr_assert_str_eq(ttgrid_result_render(result, TTGRID_AS_JSON), "{\"ok\": true, \"steps\": [], \"findings\": []}\n");
    ttgrid_result_fail(result, TTGRID_INVALID, "caf\xC3\xA9 \xFF\xC3");
    ttgrid_result_fail(result, TTGRID_FAULT, "later");
    cr_assert_eq(ttgrid_result_status(result), TTGRID_INVALID);
    cr_assert_str_eq(ttgrid_result_render(result, TTGRID_AS_JSON),
                     "{\"ok\": false, \"steps\": [], \"findings\": [], \"error\": \"caf\xC3\xA9 ??\"}\n");
    cr_assert(isnan(ttgrid_result_get(result, 0, "run_ms")));
}
