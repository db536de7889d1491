#include "tests/compute/rig.h"

static void check(struct rig rig, const char *scenario, enum ttgrid_level level, const char *code, const char *words)
{
    rig.kernel = "faults.c";
    rig_expect_finding(rig, scenario, level, code, words);
}

#define EXPECT(level, name, code, words) check((struct rig){.scenario = SCENARIO(name)}, #name, level, code, words)
#define EXPECT_ERROR(...) EXPECT(TTGRID_ERROR, __VA_ARGS__)

Test(faults, the_capacity_of_dst_depends_on_its_width_and_sync)
{
    const char *const messages[2][2] = {{"slot 8. ", "slot 16. "}, {"slots are 0 to 3", "slots are 0 to 7"}};
    for (int wide = 0; wide < 2; wide++)
        for (int full = 0; full < 2; full++)
            check((struct rig){.scenario = SCENARIO(slot_beyond_capacity), .fp32_dst = wide, .full_sync = full},
                  "slot_beyond_capacity", TTGRID_ERROR, "dst-out-of-range", messages[wide][full]);
    EXPECT_ERROR(block_beyond_capacity, "dst-out-of-range", "writes DST slot 8");
    EXPECT_ERROR(mask_beyond_capacity, "dst-out-of-range", "reads DST slot 8");
}

Test(faults, each_missing_step_of_the_handshake_is_named)
{
    EXPECT_ERROR(no_commit, "dst-handshake", "went on without tile_regs_commit");
    EXPECT_ERROR(no_commit_before_own_page, "cb-starved", "for a tile_regs_commit");
    EXPECT_ERROR(no_release, "dst-handshake", "Call tile_regs_release");
    EXPECT_ERROR(no_wait, "dst-handshake", "outside tile_regs_wait");
    EXPECT_ERROR(no_acquire, "dst-handshake", "no tile_regs_acquire");
    EXPECT_ERROR(surplus_release, "dst-handshake", "surplus tile_regs_release");
}

Test(faults, an_operation_needs_its_own_init)
{
    EXPECT_ERROR(init_replaced_by_copy, "init-mismatch", "for copy_tile. Call reduce_init");
    EXPECT_ERROR(init_of_another_operation, "init-mismatch", "for add_tiles. Call mul_tiles_init");
    EXPECT_ERROR(init_of_another_dimension, "init-mismatch", "Call mul_bcast_cols_init_short");
    EXPECT_ERROR(no_startup, "init-mismatch", "compute_kernel_hw_startup");
}

Test(faults, a_mode_that_is_left_on_is_named)
{
    EXPECT_ERROR(tilize_left_on, "init-mismatch", "Call tilize_uninit");
    EXPECT_ERROR(untilize_left_on, "init-mismatch", "Call pack_untilize_uninit");
    EXPECT_ERROR(reduce_mask_left_on, "init-mismatch", "Call reduce_uninit");
}

Test(faults, a_unit_must_have_the_format_of_its_buffer)
{
    EXPECT_ERROR(packer_in_old_format, "format-mismatch", "(Float32) through the packer");
    EXPECT_ERROR(reconfig_from_wrong_buffer, "format-mismatch", "SrcA, which has been set for Bfp8_b");
    EXPECT_ERROR(matmul_formats_swapped, "format-mismatch", "in0 through SrcB");
}

Test(faults, accumulation_needs_a_sum_in_its_own_format)
{
    EXPECT_ERROR(accumulate_first_block, "l1-acc-misuse", "has not been written");
    EXPECT_ERROR(accumulate_block_floats, "l1-acc-misuse", "no adder for Bfp8_b");
    EXPECT_ERROR(accumulate_in_two_formats, "l1-acc-misuse", "last wrote as Float16_b");
    EXPECT(TTGRID_WARNING, overwrite_partial_sum, "l1-acc-misuse", "terms are lost");
}

#define EXPECT_CLEAN(name, ...) rig_run_clean((struct rig){"faults.c", SCENARIO(name), .a_tiles = 2, __VA_ARGS__})

Test(faults, an_init_must_have_sizes_that_fit_the_call)
{
    EXPECT_ERROR(tilize_of_another_width, "init-mismatch", "rows of 2 tiles");
    EXPECT_CLEAN(tilize_of_its_width, .b_tiles = 0);
    EXPECT_ERROR(untilize_of_another_width, "init-mismatch", "for 1 and 1");
    EXPECT_CLEAN(untilize_of_its_width, .b_tiles = 0);
    EXPECT_ERROR(block_of_another_order, "init-mismatch", "in another order");
    EXPECT_CLEAN(block_of_the_same_order, .b_tiles = 2);
    EXPECT_ERROR(block_of_another_depth, "init-mismatch", "by the 4 of the init");
    EXPECT_CLEAN(block_whose_depth_is_the_calls, .b_tiles = 2);
}

Test(faults, a_term_is_lost_only_in_a_kernel_that_sums)
{
    EXPECT(TTGRID_WARNING, term_overwritten, "l1-acc-misuse", "neither pushed nor read");
    EXPECT(TTGRID_WARNING, term_overwritten_early, "l1-acc-misuse", "neither pushed nor read");
    EXPECT(TTGRID_WARNING, product_overwritten, "l1-acc-misuse", "neither pushed nor read");
    EXPECT_CLEAN(term_read_first, .b_tiles = 0);
    EXPECT_CLEAN(page_overwritten, .b_tiles = 0);
}

Test(faults, a_result_in_one_slot_must_not_be_taken_from_another)
{
    EXPECT(TTGRID_WARNING, function_of_another_slot, "wrong-index", "has put in slot 1");
    EXPECT(TTGRID_WARNING, pack_of_another_slot, "wrong-index", "takes DST slot 1");
    EXPECT(TTGRID_WARNING, pack_beside_a_function, "wrong-index", "has put in slot 0");
    EXPECT_CLEAN(zeros_beside_a_result, .b_tiles = 0);
    EXPECT_CLEAN(result_dropped, .b_tiles = 0);
}

Test(faults, float32_that_goes_straight_to_dst_is_no_operand)
{
    check(
        (struct rig){
            .scenario = SCENARIO(add_of_both_inputs), .float32 = true, .fp32_dst = true, .unpack_to_dest = true},
        "add_of_both_inputs", TTGRID_ERROR, "format-mismatch", "straight to DST");
    EXPECT_CLEAN(add_of_both_inputs, .b_tiles = 1, .float32 = true, .fp32_dst = true);
    EXPECT_CLEAN(add_of_both_inputs, .b_tiles = 1, .fp32_dst = true, .unpack_to_dest = true);
}

Test(faults, tiles_must_lie_inside_a_suitable_buffer)
{
    EXPECT_ERROR(undeclared_buffer, "cb-bad-config", "not declared");
    EXPECT_ERROR(pages_shorter_than_tiles, "cb-bad-config", "1024 bytes");
    EXPECT_ERROR(pack_across_the_end, "cb-wrap-straddle", "starts at page 2");
    EXPECT_ERROR(pack_beyond_the_buffer, "buffer-overrun", "It has 3 pages");
}

Test(faults, tiles_must_lie_inside_the_wait_or_reserve)
{
    EXPECT_ERROR(read_beyond_the_wait, "cb-outside-window", "covers only 3 pages");
    EXPECT_ERROR(read_with_no_wait, "cb-outside-window", "Call cb_wait_front");
    EXPECT(TTGRID_WARNING, pack_with_no_reserve, "cb-outside-window", "no cb_reserve_back covers");
}

/* Here the other thread does fill or drain those pages, so the outcome depends on timing and the finding must not. */
Test(faults, an_access_outside_the_window_is_an_error_however_the_race_goes)
{
    for (int run = 0; run < 10; run++) {
        check((struct rig){.scenario = SCENARIO(read_beyond_the_wait), .a_tiles = 4}, "read_beyond_the_wait",
              TTGRID_ERROR, "cb-outside-window", "CB 0");
        check((struct rig){.scenario = SCENARIO(pack_with_no_reserve), .out_tiles = 9}, "pack_with_no_reserve",
              TTGRID_ERROR, "cb-outside-window", "CB 16");
    }
}

Test(faults, the_liberties_of_upstream_kernels_excuse_no_real_fault)
{
    check((struct rig){.scenario = SCENARIO(pop_across_the_end), .a_tiles = 9}, "pop_across_the_end", TTGRID_ERROR,
          "cb-wrap-straddle", "pops 3 pages at page 6");
    EXPECT_ERROR(pop_of_the_wrong_buffer, "cb-outside-window", "pops 1 page of CB 21");
    EXPECT_ERROR(read_after_an_idle_pop, "cb-outside-window", "reads page 0 of CB 21");
}

Test(faults, what_is_not_modelled_is_refused)
{
    EXPECT_ERROR(integers_in_the_matrix_unit, "unsupported", "holds Int32");
    EXPECT_ERROR(rows_beyond_the_tile, "unsupported", "number of rows");
}
