/* What no recording covers, against the figures and formulas of Tenstorrent's ISA documents. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "tests/vector_unit/rig.h"

#define RUNS(rig, ...) cr_assert_str_empty(RUN(rig, __VA_ARGS__))

static struct rig *wormhole(void) { return rig_open(TTG_ISA_AUTO, TTG_MAD_WORMHOLE, TTG_DST_BFLOAT16); }
static struct rig *blackhole(void) { return rig_open(TTG_ISA_AUTO, TTG_MAD_BLACKHOLE, TTG_DST_FLOAT32); }

static void set(struct rig *rig, uint32_t reg, uint32_t word)
{
    for (size_t lane = 0; lane < TTG_VU_LANES; lane++)
        lanes_of(rig, reg)[lane] = word;
}

static uint32_t result_of(struct rig *rig, uint32_t word, uint32_t input)
{
    set(rig, 0, input);
    RUNS(rig, word);
    return lanes_of(rig, 1)[0];
}

Test(instructions, what_is_not_modelled_is_named)
{
    cr_assert_str_eq(RUN(wormhole(), MOVE(SFPLOADMACRO, 0, 0, 0)), "SFPLOADMACRO");
    cr_assert_str_eq(RUN(wormhole(), OP(SFPGT, 0, 1, 2, 1)), "SFPGT on Wormhole");
    cr_assert_str_eq(RUN(wormhole(), OP(SFPSHFT2, 0, 1, 2, 4)), "SFPSHFT2 in mode 4");
    cr_assert_str_eq(RUN(wormhole(), OP(SFPPOPC, 0, 0, 0, 0)), "SFPPOPC on an empty stack of flags");
    RUNS(blackhole(), OP(SFPGT, 0, 1, 2, 1), OP(SFPSHFT2, 0, 1, 2, 4));
}

Test(instructions, flags_and_their_stack_last_from_one_program_to_the_next)
{
    struct rig *rig = wormhole();
    RUNS(rig, OP(SFPIADD, -32U, 15, 0, 1), OP(SFPPUSHC, 0, 0, 0, 0), OP(SFPIADD, -16U, 15, 0, 1));
    RUNS(rig, MOVE(SFPLOADI, 1, 2, 1), OP(SFPCOMPC, 0, 0, 0, 0));
    RUNS(rig, MOVE(SFPLOADI, 1, 2, 2), OP(SFPPOPC, 0, 0, 0, 0), OP(SFPCOMPC, 0, 0, 0, 0), MOVE(SFPLOADI, 1, 2, 3));
    for (uint32_t lane = 0; lane < TTG_VU_LANES; lane++)
        cr_assert_eq(lanes_of(rig, 1)[lane], lane < 8 ? 1U : lane < 16 ? 2U : 3U, "lane %u", lane);
}

Test(instructions, an_address_mode_steps_saves_and_clears_the_counter)
{
    struct rig *rig = wormhole();
    const uint32_t option = (uint32_t)TTG_OP_SETC16 << 24, load = MOVE(SFPLOAD, 0, 0, 0);
    RUNS(rig, option | 23 << 16 | 6, option | 24 << 16 | 1 << 10 | 16, option | 27 << 16 | 1 << 11, load, load);
    cr_assert_eq(rig->state.addressing.counter, 12);
    RUNS(rig, load | 1 << 14, load, load | 1 << 14);
    cr_assert_eq(rig->state.addressing.counter, 32);
    RUNS(rig, option | 2 << 16 | 1, load);
    cr_assert_eq(rig->state.addressing.counter, 0);
}

Test(instructions, a_word_of_a_narrow_dst_is_two_cells_eight_rows_apart)
{
    struct rig *rig = wormhole();
    set(rig, 0, 0x3FC01234);
    RUNS(rig, MOVE(SFPSTORE, 0, 4, 10), MOVE(SFPLOAD, 1, 2, 18), MOVE(SFPLOAD, 2, 6, 26), MOVE(SFPLOAD, 3, 4, 10));
    cr_assert_eq(rig->dst[0].bits[16 * 16 + 1], 0x3FC00000);
    cr_assert_eq(lanes_of(rig, 1)[31], 0x3FC00000);
    cr_assert_eq(lanes_of(rig, 2)[31], 0x1234);
    cr_assert_eq(lanes_of(rig, 3)[31], 0x3FC01234);
}

Test(instructions, narrow_formats_keep_what_fits)
{
    static const uint32_t cases[][3] = {
        {1, 0xBFC03FFF, 0xBFC02000}, {1, 0x7F000000, 0x47FFE000}, {1, 0xB8000000, 0x80000000},
        {5, 0x80000065, 0x80000065}, {8, 0x80017FFF, 0x80007FFF}, {13, -300U, -300U},
    };
    struct rig *rig = wormhole();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        set(rig, 0, cases[i][1]);
        RUNS(rig, MOVE(SFPSTORE, 0, cases[i][0], 0));
        cr_assert_eq(result_of(rig, MOVE(SFPLOAD, 1, cases[i][0], 0), 0), cases[i][2], "case %zu", i);
    }
}

Test(instructions, blackholes_tables_have_the_documented_entries)
{
    static const uint32_t powers[][2] = {
        {0x00000000, 0x3F800000}, {0x3C7F1234, 0x3F811234}, {0x3C800000, 0x3F820000}, {0x3CBD0000, 0x3F820000},
        {0x3CBE0000, 0x3F830000}, {0x3F310000, 0x3FFF0000}, {0x3F320000, 0x40000000}, {0xBF800000, 0xC02D0000},
        {0x3FFF0001, 0x40EA0001}, {0x40000000, 0x40800000},
    };
    struct rig *rig = blackhole();
    for (size_t i = 0; i < sizeof powers / sizeof *powers; i++)
        cr_assert_eq(result_of(rig, OP(SFPARECIP, 0, 0, 1, 2), powers[i][0]), powers[i][1], "case %zu", i);
    cr_assert_eq(result_of(rig, OP(SFPARECIP, 0, 0, 1, 1), 0xBF800000), 0x3F7F0000);
    cr_assert_eq(result_of(rig, OP(SFPARECIP, 0, 0, 1, 1), 0x3F800000), 0x3F800000);
}

Test(instructions, a_table_of_six_lines_cuts_at_three_or_four_and_may_keep_the_sign)
{
    struct rig *rig = wormhole();
    set(rig, 2, 0x3C007C00); /* slopes 0 and 1 */
    set(rig, 6, 0x40003800); /* intercepts 0.5 and 2 */
    set(rig, 3, ttg_float_bits(-3.5F));
    cr_assert_eq(result_of(rig, OP(SFPLUTFP32, 0, 0, 1, 2), 0), ttg_float_bits(5.5F));
    cr_assert_eq(result_of(rig, OP(SFPLUTFP32, 0, 0, 1, 7), 0), ttg_float_bits(-0.5F));
}

Test(instructions, integers_are_scaled_down_rounded_and_capped)
{
    struct rig *rig = wormhole();
    cr_assert_eq(result_of(rig, OP(SFP_STOCH_RND, 0x20, 0, 1, 13), TTG_SIGN | 10), TTG_SIGN | 3);
    cr_assert_eq(result_of(rig, OP(SFP_STOCH_RND, 0x20, 0, 1, 13), TTG_SIGN | 1), 0);
    cr_assert_eq(result_of(rig, OP(SFP_STOCH_RND, 0x20, 0, 1, 12), 4000), 255);
}

Test(instructions, every_rounding_steps_the_random_numbers_of_its_lanes)
{
    struct rig *rig = wormhole();
    ttg_vu_seed(&rig->machine, 7);
    const struct ttg_vu_vector seeded = rig->machine.cells[TTG_VU_RANDOM];
    const uint32_t round = OP(SFP_STOCH_RND, 0, 10, 1, 1);
    RUNS(rig, round, OP(SFPIADD, -16U, 15, 0, 1), round, OP(SFPENCC, 0, 0, 0, 0), round, OP(SFPMOV, 0, 9, 2, 8));
    for (uint32_t lane = 0; lane < TTG_VU_LANES; lane++) {
        uint32_t state = seeded.lanes[lane];
        for (uint32_t step = 0; step < (lane < 8 ? 3U : 2U); step++)
            state = (uint32_t)!__builtin_parity(state & 0x80200003) << 31 | state >> 1;
        cr_assert_eq(lanes_of(rig, 2)[lane], state, "lane %u", lane);
    }
}

Test(instructions, stochastic_rounding_is_right_on_average)
{
    struct rig *rig = wormhole();
    ttg_vu_seed(&rig->machine, 7);
    double ups = 0;
    for (int round = 0; round < 2000; round++)
        ups += result_of(rig, OP(SFP_STOCH_RND, 0x200, 0, 1, 1), 0x3F804000) == 0x3F810000;
    cr_assert_float_eq(ups / 2000, 0.25, 0.05);
}

Test(instructions, each_lane_may_name_its_own_factor_and_destination)
{
    struct rig *rig = wormhole();
    for (uint32_t reg = 0; reg < 3; reg++)
        set(rig, reg, ttg_float_bits((float)reg + 1));
    for (uint32_t lane = 0; lane < TTG_VU_LANES; lane++)
        lanes_of(rig, 7)[lane] = lane % 2;
    RUNS(rig, OP(SFPMAD, 0x02, 10, 5, 12));
    const float wanted[2][2] = {{4, 1}, {2, 7}};
    for (uint32_t i = 0; i < 4; i++)
        cr_assert_eq(lanes_of(rig, i / 2)[i % 2], ttg_float_bits(wanted[i / 2][i % 2]));
}

Test(instructions, only_wormhole_reads_a_result_too_early)
{
    const uint32_t mad = OP(SFPMAD, 0x01, 2, 3, 0), use = OP(SFPABS, 0, 3, 4, 1);
    struct rig *rig = wormhole();
    RUNS(rig, mad, OP(SFPNOP, 0, 0, 0, 0), use, mad, OP(SFPABS, 0, 2, 3, 1));
    cr_assert_eq(rig->builder.summary.early_reader, 0);
    RUNS(rig, mad, use);
    cr_assert_eq(rig->builder.summary.early_reader, use);
    RUNS(blackhole(), mad, use);
    cr_assert_eq(rig->builder.summary.early_reader, 0);
}

Test(instructions, marks_follow_their_lanes_and_end_at_a_mask_or_a_zero)
{
    struct rig *rig = blackhole();
    rig->marked = true;
    rig->dst_marks[0].bits[2 * 3] = rig->dst_marks[0].bits[2 * 20] = 9;
    RUNS(rig, MOVE(SFPLOAD, 0, 4, 0), OP(SFPSHFT2, 0, 0, 1, 3), MOVE(SFPSTORE, 1, 4, 64), OP(SFPMUL, 0x09, 9, 2, 0),
         MOVE(SFPSTORE, 2, 4, 128), OP(SFPIADD, -16U, 15, 3, 1), MOVE(SFPSTORE, 9, 4, 0));
    for (size_t i = 0; i < TTG_TILE_VALUES; i++) {
        cr_assert_eq(rig->dst_marks[0].bits[i], i == 2 * 20 ? 9U : 0U);
        cr_assert_eq(rig->dst_marks[1].bits[i], i == 2 * 4 || i == 2 * 21 ? 9U : 0U);
        cr_assert_eq(rig->dst_marks[2].bits[i], 0);
    }
}
