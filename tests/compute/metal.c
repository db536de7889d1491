/* The C++ layer, in longer scenarios than those of names.c. The engine behind it is tested through the C API. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/compute/rig.h"

#define RUN_FIRST(name, ...)                                                                                           \
    rig_run_clean((struct rig){.kernel = "first_generation.cpp", .scenario = SCENARIO(name), __VA_ARGS__})
#define RUN_SECOND(name, ...)                                                                                          \
    rig_run_clean((struct rig){.kernel = "second_generation.cpp", .scenario = SCENARIO(name), __VA_ARGS__})
/* Each configuration is a build of its own, so the tests keep to few. */
#define WIDE .float32 = true, .fp32_dst = true, .unpack_to_dest = true

static double weighted_column(const struct outcome *run, uint32_t column)
{
    double sum = 0;
    for (uint32_t row = 0; row < 32; row++)
        sum += at(run->a, 0, row, column) * at(run->b, 0, row / 16 * 16, column / 16 * 16 + row % 16);
    return sum;
}

Test(metal, the_first_generation_reaches_the_matrix_unit_and_the_packer)
{
    const struct outcome run = RUN_FIRST(first_spellings, .a_tiles = 2, .b_tiles = 1, .out_tiles = 7);
    EXPECT_TILE(run, 0, A(0) * at(run.b, 0, r, 0));
    EXPECT_TILE(run, 1, A(0) - at(run.b, 0, 0, c));
    EXPECT_TILE(run, 2, at(run.a, 0, c, r));
    EXPECT_TILE(run, 3, B(0) - at(run.a, 1, c, r));
    EXPECT_TILE(run, 4, product(&run, 0, 0, false, r, c));
    EXPECT_PART(run, 5, 1, 32, 0, weighted_column(&run, c));
    EXPECT_TILE(run, 6, fmaxf(at(run.out, 0, r, c), 0) + fmaxf(at(run.out, 1, r, c), 0));
}

Test(metal, layouts_change_in_every_spelling_and_a_narrow_untilize_writes_only_its_rows)
{
    const struct outcome run = RUN_FIRST(layouts, .a_tiles = 2, .out_tiles = 10);
    for (uint32_t tile = 0; tile < 4; tile++)
        EXPECT_TILE(run, tile, raw_at(run.a, r * 64 + tile % 2 * 32 + c));
    expect_rows(&run, 4, 0, 2);
    expect_rows(&run, 6, 0, 2);
    for (uint32_t i = 0; i < 2 * TTG_TILE_VALUES; i++) {
        const float want = i < 24 ? at(run.a, 1, i / 8, i % 8) : raw_at(run.out, 6 * TTG_TILE_VALUES + i);
        expect_value(raw_at(run.out, 8 * TTG_TILE_VALUES + i), want, 0, __LINE__, 0, i);
    }
}

Test(metal, welford_takes_a_table_and_writes_rows_or_lanes)
{
    const struct outcome run = RUN_FIRST(welford_with_a_table, .a_tiles = 2, .out_tiles = 4, WIDE);
    EXPECT_PART(run, 0, 1, 32, 1e-6, column_sum(run.a, 0, 40, c) / 40);
    EXPECT_PART(run, 1, 1, 32, 1e-6, column_squares(run.a, 0, 40, c, column_sum(run.a, 0, 40, c) / 40) / 40);
    for (uint32_t tile = 2; tile < 4; tile++)
        EXPECT_TILE(run, tile,
                    r / 4 == 1 && c < 16 && c % 2 == 0 ? at(run.out, tile - 2, 0, r % 4 / 2 * 16 + c + r % 2) : 0);
}

Test(metal, random_numbers_fill_their_range)
{
    const struct outcome run = RUN_FIRST(random_numbers, .a_tiles = 3, .out_tiles = 3, WIDE);
    double low_draws = 0;
    double dropped = 0;
    double rounded_up = 0;
    for (uint32_t i = 0; i < TTG_TILE_VALUES; i++) {
        const float draw = run.out[i];
        const float kept = run.out[TTG_TILE_VALUES + i];
        const float rounded = run.out[2 * TTG_TILE_VALUES + i];
        if (!(draw >= 1 && draw <= 3) || (kept != 0 && kept != 2) || (rounded != 1 && rounded != 1 + 0x1p-7F))
            cr_assert_fail("value %u: drew %g, kept %g and rounded to %g", i, draw, kept, rounded);
        low_draws += draw < 1.5;
        dropped += kept == 0;
        rounded_up += rounded > 1;
    }
    cr_assert_float_eq(low_draws / TTG_TILE_VALUES, 0.25, 0.05);
    cr_assert_float_eq(dropped / TTG_TILE_VALUES, 0.25, 0.05);
    cr_assert_float_eq(rounded_up / TTG_TILE_VALUES, 0.25, 0.05);
}

Test(metal, topk_finds_the_best_of_each_column_with_their_indices)
{
    float *values = filled(2, 0);
    float *indices = filled(2, 0);
    for (uint32_t row = 0; row < 64; row++) {
        for (uint32_t column = 0; column < 32; column++) {
            values[row * 32 + column] = (float)((row * (2 * column + 1) + 5 * column) % 64) - 32; /* a permutation */
            indices[row * 32 + column] = (float)row;
        }
    }
    const struct outcome run = RUN_FIRST(topk, .a_tiles = 2, .b_tiles = 2, .out_tiles = 16, .a = values, .b = indices);
    for (uint32_t round = 0; round < 4; round++) {
        EXPECT_PART(run, 4 * round, 64U >> round, 32, 0, round == 0 ? r - 32.0 : 31.0 - r);
        EXPECT_PART(run, 4 * round, 64, 32, 0, at(values, 0, (uint32_t)at(run.out, 4 * round + 2, r, c), c));
    }
}

Test(metal, the_reduce_helper_accumulates_and_runs_a_lambda)
{
    const struct outcome run =
        RUN_FIRST(reduce_in_blocks, .a_tiles = 7, .b_tiles = 1, .out_tiles = 2, .b = filled(1, 1));
    EXPECT_TILE(run, 0, c == 0 ? row_sum(run.a, 6, r) / 2 : 0);
    for (uint32_t column = 0; column < 32; column++) {
        float most = -INFINITY;
        for (uint32_t row = 0; row < 32; row++)
            most = fmaxf(most, at(run.a, 6, row, column));
        cr_assert_eq(at(run.out, 1, 0, column), most);
    }
}

Test(metal, the_reduce_helper_follows_its_strides)
{
    const struct outcome run =
        RUN_FIRST(reduce_with_strides, .a_tiles = 7, .b_tiles = 1, .out_tiles = 3, .b = filled(1, 1));
    EXPECT_PART(run, 0, 1, 32, 0,
                column_sum(run.a, 0, 32, c) + column_sum(run.a, 96, 32, c) + column_sum(run.a, 0, 64, c));
    for (uint32_t batch = 0; batch < 2; batch++)
        EXPECT_PART(run, 1 + batch, 1, 32, 0,
                    column_sum(run.a, 128 * batch, 32, c) + column_sum(run.a, 128 * batch + 64, 32, c));
}

Test(metal, the_second_generation_reaches_the_engine_and_activates_on_the_pack_thread)
{
    const struct outcome run = RUN_SECOND(second_spellings, .a_tiles = 2, .b_tiles = 2, .out_tiles = 6);
    EXPECT_TILE(run, 0, fminf(fmaxf(A(0) - B(0), 0), 3));
    EXPECT_TILE(run, 1, (A(1) - B(1)) * B(0));
    EXPECT_TILE(run, 2, at(run.a, 0, c, r));
    EXPECT_TILE(run, 3, at(run.a, 1, c / 16 * 16 + r % 16, r / 16 * 16 + c % 16));
    expect_rows(&run, 4, 0, 2);
}

Test(metal, its_row_sums_swap_the_sources_and_survive_the_mask)
{
    const struct outcome run =
        RUN_SECOND(row_sum_by_matmul, .a_tiles = 2, .b_tiles = 1, .out_tiles = 1, .b = filled(1, 2));
    EXPECT_TILE(run, 0, c == 0 ? 2 * row_sum(run.a, 2, r) : 0);
}

Test(metal, its_two_pass_statistics_merge_blocks_and_lanes)
{
    const struct outcome run =
        RUN_SECOND(two_pass_statistics, .a_tiles = 2, .out_tiles = 4, .float32 = true, .fp32_dst = true);
    EXPECT_PART(run, 0, 32, 32, 0x1p-9, A(0) - column_sum(run.a, 0, 64, r) / 64);
    EXPECT_PART(run, 1, 1, 32, 0x1p-9, column_squares(run.a, 0, 64, c, column_sum(run.a, 0, 64, c) / 64) / 64);
    double mean = 0;
    double variance = 0;
    for (uint32_t column = 0; column < 32; column++)
        mean += column_sum(run.a, 0, 32, column) / 1024;
    for (uint32_t column = 0; column < 32; column++)
        variance += column_squares(run.a, 0, 32, column, mean) / 1024;
    EXPECT_PART(run, 2, 4, 16, 1e-6, mean);
    EXPECT_PART(run, 3, 4, 16, 1e-6, variance);
}

Test(metal, what_is_not_modelled_of_a_call_is_a_finding)
{
    const struct {
        uint32_t scenario;
        const char *code, *words;
    } cases[] = {
        {SCENARIO(window_never_unpacked), "trisc-mismatch", "waits for operands from the unpacker"},
        {SCENARIO(window_of_other_faces), "unsupported", "the 4 faces that were unpacked"},
        {SCENARIO(window_without_padding), "unsupported", "faces of 9 rows"},
        {SCENARIO(window_mode_left_on), "init-mismatch", "Call unpack_tilizeA_B_uninit first"},
        {SCENARIO(exp_beyond_a_face), "unsupported", "a part of the next face"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        const struct rig rig = {
            .kernel = "second_generation.cpp", .scenario = cases[i].scenario, .a_tiles = 2, .b_tiles = 1};
        const char *message = ttgrid_finding_message(test_finding(rig_run(rig).result, cases[i].code));
        cr_expect(strstr(message, cases[i].words), "%s", message);
    }
}

Test(metal, raw_instructions_are_refused_in_words)
{
    const char *source = "#include \"compute_kernel_api.h\"\nvoid kernel_main() { TTI_ZEROACC(0, 0, 0); }\n";
    const struct test_process *compiler = SUBMIT("compile", test_write_file("raw.cpp", source), "--as", "compute");
    cr_assert_eq(compiler->status, 1);
    cr_assert(strstr(compiler->err, "ttgrid needs a tt-metal tree of 0.77") && strstr(compiler->err, "raw.cpp:2"), "%s",
              compiler->err);
}

Test(metal, exp_may_stop_after_some_vectors_of_each_face)
{
    const struct outcome run = rig_run_clean(
        (struct rig){"second_generation.cpp", SCENARIO(exp_on_parts_of_faces), .a_tiles = 3, .out_tiles = 1});
    EXPECT_PART(run, 0, 32, 32, 0.004, c < 16 && (r % 16 < 4 || (r % 16 < 8 && c % 2 == 0)) ? expf(A(0)) : A(0));
}
