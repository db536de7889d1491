#include <math.h>
#include <string.h>

#include "tests/compute/rig.h"

#define RUN_OPERATION(name, ...)                                                                                       \
    rig_run_clean((struct rig){.kernel = "operations.c", .scenario = SCENARIO(name), __VA_ARGS__})

Test(operations, add_overwrites_and_multiply_accumulates_and_a_cleared_slot_packs_zeros)
{
    const struct outcome run = RUN_OPERATION(eltwise, .a_tiles = 2, .b_tiles = 1, .out_tiles = 5);
    EXPECT_TILE(run, 0, A(0) + B(0));
    EXPECT_TILE(run, 1, A(0) - B(0));
    EXPECT_TILE(run, 2, (A(0) + A(1)) * B(0));
    EXPECT_TILE(run, 3, A(0) + A(1) + 2 * B(0));
    EXPECT_TILE(run, 4, 0);
}

Test(operations, broadcasts_spread_a_row_a_column_or_one_value)
{
    const struct outcome run = RUN_OPERATION(broadcasts, .a_tiles = 1, .b_tiles = 1, .out_tiles = 5);
    EXPECT_TILE(run, 0, at(run.b, 0, r, 0));
    EXPECT_TILE(run, 1, A(0) + at(run.b, 0, 0, c));
    EXPECT_TILE(run, 2, A(0) + at(run.b, 0, 21, c));
    EXPECT_TILE(run, 3, A(0) - at(run.b, 0, r, 0));
    EXPECT_TILE(run, 4, A(0) * run.b[0]);
}

Test(operations, dest_reuse_takes_either_side_and_overwrites)
{
    const struct outcome run = RUN_OPERATION(dest_reuse, .a_tiles = 3, .b_tiles = 1, .out_tiles = 3);
    EXPECT_TILE(run, 0, A(0) - B(0));
    EXPECT_TILE(run, 1, B(0) - A(1));
    EXPECT_TILE(run, 2, A(2) * B(0));
}

Test(operations, transposes_move_values_or_whole_faces)
{
    const struct outcome run = RUN_OPERATION(transposes, .a_tiles = 1, .out_tiles = 3);
    EXPECT_TILE(run, 0, at(run.a, 0, c, r));
    EXPECT_TILE(run, 1, at(run.a, 0, c, r));
    EXPECT_TILE(run, 2, at(run.a, 0, c / 16 * 16 + r % 16, r / 16 * 16 + c % 16));
}

Test(operations, a_block_matmul_strides_through_in0_and_can_transpose_in1)
{
    const struct outcome run =
        RUN_OPERATION(matmul, .a_tiles = 8, .b_tiles = 4, .out_tiles = 8, .float32 = true, .fp32_dst = true);
    for (uint32_t tile = 0; tile < 8; tile++) {
        const uint32_t row = tile / 2 * 2;
        const uint32_t column = tile % 2;
        EXPECT_TILE(run, tile,
                    product(&run, row, column, tile >= 4, r, c) + product(&run, row + 1, column + 2, tile >= 4, r, c));
    }
}

Test(operations, a_matmul_sees_bytes_that_changed_under_it)
{
    const struct outcome run = RUN_OPERATION(matmul_of_changed_page, .a_tiles = 1, .b_tiles = 1, .out_tiles = 2);
    EXPECT_TILE(run, 0, product(&run, 0, 0, false, r, c));
    EXPECT_TILE(run, 1, -product(&run, 0, 0, false, r, c));
}

Test(operations, reductions_accumulate_and_are_masked_and_a_maximum_starts_below_zero)
{
    float *negative = filled(2, 0);
    for (uint32_t i = 0; i < 2 * TTG_TILE_VALUES; i++)
        negative[i] = -1 - (float)((i * 7 + i / 32) % 3 + i / 32 % 2);
    const struct outcome run =
        RUN_OPERATION(reductions, .a_tiles = 2, .b_tiles = 1, .out_tiles = 4, .a = negative, .b = filled(1, 1));
    EXPECT_TILE(run, 0, c == 0 ? row_sum(run.a, 2, r) : 0);
    EXPECT_TILE(run, 1, r == 0 ? column_sum(run.a, 0, 64, c) : 0);
    EXPECT_TILE(run, 2, c == 0 ? -1.0 - r % 2 : 0);
    EXPECT_TILE(run, 3, r + c == 0 ? -1 : 0);
}

Test(operations, the_packer_places_clips_and_accumulates)
{
    const struct outcome run = RUN_OPERATION(packing, .a_tiles = 3, .out_tiles = 6);
    EXPECT_TILE(run, 0, A(1));
    EXPECT_TILE(run, 1, A(2));
    EXPECT_TILE(run, 2, fmaxf(A(0), 0));
    EXPECT_TILE(run, 3, fminf(fmaxf(A(0), 0), 2));
    EXPECT_TILE(run, 4, A(0) + A(1) + A(2));
    EXPECT_TILE(run, 5, A(0));
}

Test(operations, reconfigs_follow_the_data_through_other_formats)
{
    const struct outcome run = RUN_OPERATION(through_other_formats, .a_tiles = 1, .out_tiles = 1);
    EXPECT_TILE(run, 0, A(0));
}

Test(operations, a_float32_copy_keeps_every_bit_only_with_unpack_to_dest)
{
    const float *value = filled(1, 1 + 0x1p-7F + 0x1p-10F + 0x1p-23F);
    struct rig rig = {"operations.c", SCENARIO(copy_one), .a_tiles = 1, .out_tiles = 1, .a = value, .float32 = true};
    cr_assert_eq(rig_run_clean(rig).out[0], 1 + 0x1p-7F);
    rig.fp32_dst = true;
    cr_assert_eq(rig_run_clean(rig).out[0], 1 + 0x1p-7F + 0x1p-10F);
    rig.unpack_to_dest = true;
    cr_assert_eq(rig_run_clean(rig).out[0], value[0]);
}

Test(operations, tilize_cuts_rows_into_tiles)
{
    for (int wide = 0; wide < 2; wide++) {
        const struct outcome run =
            RUN_OPERATION(tilize, .a_tiles = 6, .out_tiles = 6, .float32 = wide, .fp32_dst = wide);
        for (uint32_t tile = 0; tile < 6; tile++)
            EXPECT_TILE(run, tile, raw_at(run.a, (tile / 3 * 32 + r) * 96 + tile % 3 * 32 + c));
    }
}

Test(operations, each_way_to_untilize_gives_rows)
{
    const struct outcome run = RUN_OPERATION(untilize, .a_tiles = 4, .out_tiles = 12, .out_pages = 4);
    expect_rows(&run, 0, 0, 4);
    expect_rows(&run, 4, 0, 2);
    expect_rows(&run, 6, 2, 2);
    expect_rows(&run, 8, 0, 4);
}

Test(operations, sfpu_calls_use_the_slots_that_they_name_and_a_mask_is_in_the_next)
{
    const struct outcome run = RUN_OPERATION(sfpu, .a_tiles = 3, .out_tiles = 7);
    EXPECT_TILE(run, 0, A(1) == 0 ? 0 : A(0));
    EXPECT_PART(run, 1, 32, 32, 0x1p-8, expf(A(1)));
    EXPECT_TILE(run, 2, fminf(fmaxf(A(2), 1), 3));
    EXPECT_TILE(run, 3, A(0));
    EXPECT_TILE(run, 4, A(0) != 0 ? A(1) : A(2));
    EXPECT_TILE(run, 5, A(1) - A(2));
    EXPECT_TILE(run, 6, 2.5);
}

Test(operations, welford_gives_the_mean_and_variance_of_each_column)
{
    const struct outcome run = RUN_OPERATION(welford, .a_tiles = 2, .out_tiles = 2, .float32 = true, .fp32_dst = true);
    for (uint32_t column = 0; column < 32; column++) {
        const double mean = (column_sum(run.a, 0, 32, column) + column_sum(run.a, 35, 8, column)) / 40;
        const double squares = column_squares(run.a, 0, 32, column, mean) + column_squares(run.a, 35, 8, column, mean);
        expect_value(at(run.out, 0, 0, column), mean, 1e-6, __LINE__, 0, column);
        expect_value(at(run.out, 1, 0, column), squares / 40, 1e-6, __LINE__, 0, column);
    }
}

Test(operations, a_slot_prints_in_rows)
{
    float *values = filled(1, 0);
    values[32 + 30] = -1.5F;
    values[32 + 31] = 7;
    const struct outcome run = RUN_OPERATION(print_slot, .a_tiles = 1, .out_tiles = 1, .a = values);
    const char *prints = ttgrid_result_render(run.result, TTGRID_AS_PRINTS);
    cr_assert(strstr(prints, "(0,0) math: Tile ID = 0\n") && strstr(prints, " 0 -1.5 7\n"), "%s", prints);
}

Test(operations, a_reconfig_that_older_releases_get_wrong_is_noted)
{
    const struct outcome run = RUN_OPERATION(reconfig_while_accumulating, .fp32_dst = true);
    cr_assert(strstr(ttgrid_finding_message(test_finding(run.result, "l1-acc-misuse")), "Set the format first"));
}
