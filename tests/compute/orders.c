#include "tests/compute/rig.h"

enum expectation { SAME, NEGATED, SUMMED };

/* A one-page output keeps the pack side blocked most of the time. */
static void check(uint32_t scenario, enum expectation expectation, bool in_full_sync_too)
{
    for (int full_sync = 0; full_sync <= in_full_sync_too; full_sync++) {
        const uint32_t out_tiles = expectation == SUMMED ? 1 : ROUNDS;
        const struct outcome run = rig_run_clean((struct rig){
            "orders.c", scenario, .a_tiles = ROUNDS, .out_tiles = out_tiles, .out_pages = 1, .full_sync = full_sync});
        float *sum = filled(1, 0);
        for (uint32_t i = 0; i < ROUNDS * TTG_TILE_VALUES; i++)
            sum[i % TTG_TILE_VALUES] += run.a[i];
        for (uint32_t tile = 0; tile < out_tiles; tile++)
            EXPECT_TILE(run, tile,
                        expectation == SUMMED    ? at(sum, 0, r, c)
                        : expectation == NEGATED ? -A(tile)
                                                 : A(tile));
    }
}

Test(orders, a_reserve_or_a_pack_may_precede_the_pop_that_makes_room)
{
    check(SCENARIO(reserve_before_pop), SUMMED, true);
    check(SCENARIO(pack_before_pop), SUMMED, true);
    check(SCENARIO(recycle_without_pack), SAME, true);
}

Test(orders, a_pack_before_the_commit_takes_dst_as_it_is_at_the_commit)
{
    check(SCENARIO(pack_before_commit), NEGATED, true);
}

Test(orders, a_wait_for_the_kernels_own_page_holds_up_neither_commit_nor_push)
{
    check(SCENARIO(wait_for_own_page_before_commit), SAME, true);
    check(SCENARIO(wait_for_own_page_before_push), SAME, true);
}

Test(orders, math_and_pack_are_in_different_halves)
{
    check(SCENARIO(math_after_commit), SAME, false);
    check(SCENARIO(math_two_sections_ahead), SAME, false);
}

Test(orders, surplus_handshakes_and_inits_are_harmless)
{
    check(SCENARIO(surplus_calls), SAME, true);
    check(SCENARIO(loose_inits), SAME, true);
}

Test(orders, a_kernel_may_take_liberties_with_its_own_buffers)
{
    check(SCENARIO(pack_before_reserve), SAME, true);
    check(SCENARIO(read_without_wait), SAME, true);
    check(SCENARIO(accumulate_round_the_buffer), SUMMED, true);
    check(SCENARIO(move_own_read_pointer), SAME, true);
    check(SCENARIO(turn_own_buffer), SAME, false);
    check(SCENARIO(pop_of_an_unused_buffer), SAME, false);
}

Test(orders, strict_mode_notes_a_departure_from_the_textbook_order)
{
    const struct outcome run = rig_run_clean(
        (struct rig){"orders.c", SCENARIO(surplus_calls), .a_tiles = ROUNDS, .out_tiles = ROUNDS, .option = "strict"});
    cr_assert_eq(ttgrid_finding_level(test_finding(run.result, "dst-handshake")), TTGRID_NOTE);
}

/* The reader answers each page that compute pushes with one of its own. */
Test(orders, a_wait_for_an_answer_holds_up_neither_commit_nor_push)
{
    const struct ttgrid_range core = {0, 0, 0, 0};
    struct ttgrid_program *program = test_program();
    for (uint32_t cb = 0; cb < 2; cb++) {
        ASSERT_OK(ttgrid_program_add_cb(program, &core, 1, 2048, NULL));
        ASSERT_OK(ttgrid_program_add_cb_format(program, cb, TTGRID_BFLOAT16, 2048));
    }
    ttgrid_program_add_kernel(program, test_source_path("tests/compute/kernels/answer.c"), TTGRID_READER, &core, 1);
    ttgrid_program_add_kernel(program, test_source_path("tests/compute/kernels/ask.c"), TTGRID_COMPUTE, &core, 1);
    test_assert_clean(test_run(test_device(NULL, "1x1"), program, NULL));
}
