/* One fault a scenario. A comment with the scenario's name marks the line that its finding must blame. */
#include "ttgrid/compute.h"

#include "steps.h"

static void slot_beyond_capacity(void)
{
    load_slots(1);
    copy_tile(CB_A, 0, get_dst_capacity() - 1);
    copy_tile(CB_A, 0, get_dst_capacity()); /* slot_beyond_capacity */
}

static void block_beyond_capacity(void)
{
    mm_block_init(CB_A, CB_B, CB_OUT, false, 3, 3, 1);
    wait_for_inputs(3, 3);
    tile_regs_acquire();
    matmul_block(CB_A, CB_B, 0, 0, 0, false, 3, 3, 1); /* block_beyond_capacity */
}

static void mask_beyond_capacity(void)
{
    load_slots(1);
    mask_tile(7, 0); /* mask_beyond_capacity */
}

static void no_commit(void)
{
    load_slots(1);
    tile_regs_wait(); /* no_commit */
    pack_tile(0, CB_OUT);
    tile_regs_release();
}

static void no_commit_before_own_page(void)
{
    load_slots(1);
    tile_regs_wait();
    cb_reserve_back(CB_ONE_PAGE, 1);
    pack_tile(0, CB_ONE_PAGE);
    cb_push_back(CB_ONE_PAGE, 1);
    cb_wait_front(CB_ONE_PAGE, 1); /* no_commit_before_own_page */
    copy_tile(CB_ONE_PAGE, 0, 1);
}

static void no_release(void)
{
    for (uint32_t round = 0; round < 3; round++) {
        load_slots(1);
        tile_regs_commit();
        tile_regs_wait(); /* no_release */
        pack_tile(0, CB_OUT);
    }
}

static void no_wait(void)
{
    load_slots(1);
    tile_regs_commit();
    pack_tile(0, CB_OUT); /* no_wait */
    tile_regs_release();
}

static void no_acquire(void)
{
    cb_wait_front(CB_A, 1);
    for (uint32_t round = 0; round < 3; round++) {
        copy_tile(CB_A, 0, 0); /* no_acquire */
        push_slots(CB_OUT, 1);
    }
}

static void surplus_release(void)
{
    relay(CB_A, CB_OUT);
    tile_regs_release(); /* surplus_release */
    relay(CB_A, CB_OUT);
}

static void init_replaced_by_copy(void)
{
    wait_for_inputs(1, 1);
    reduce_init(POOL_SUM, REDUCE_ROW, false, CB_A, CB_B, CB_OUT);
    load_slots(1);
    reduce_tile(POOL_SUM, REDUCE_ROW, CB_A, CB_B, 0, 0, 0); /* init_replaced_by_copy */
}

static void init_of_another_operation(void)
{
    wait_for_inputs(1, 1);
    add_tiles_init(CB_A, CB_B);
    tile_regs_acquire();
    mul_tiles(CB_A, CB_B, 0, 0, 0); /* init_of_another_operation */
}

static void init_of_another_dimension(void)
{
    wait_for_inputs(1, 1);
    mul_bcast_rows_init_short(CB_A, CB_B);
    tile_regs_acquire();
    mul_tiles_bcast_cols(CB_A, CB_B, 0, 0, 0); /* init_of_another_dimension */
}

static void no_startup(void)
{
    copy_tile_init(CB_A);
    cb_wait_front(CB_A, 1);
    tile_regs_acquire();
    copy_tile(CB_A, 0, 0); /* no_startup */
}

static void tilize_left_on(void)
{
    load_slots(1);
    tilize_init(CB_A, 1, CB_OUT);
    copy_tile_init(CB_A);
    copy_tile(CB_A, 0, 0); /* tilize_left_on */
}

static void begin_packing(void)
{
    load_slots(1);
    tile_regs_commit();
    tile_regs_wait();
}

static void untilize_left_on(void)
{
    pack_untilize_dest_init(1, 1, CB_OUT);
    begin_packing();
    pack_tile(0, CB_OUT); /* untilize_left_on */
}

static void reduce_mask_left_on(void)
{
    reduce_init(POOL_SUM, REDUCE_COL, false, CB_A, CB_B, CB_OUT);
    begin_packing();
    pack_tile(0, CB_OUT); /* reduce_mask_left_on */
}

static void packer_in_old_format(void)
{
    begin_packing();
    pack_tile(0, CB_FLOAT32); /* packer_in_old_format */
}

static void reconfig_from_wrong_buffer(void)
{
    load_slots(1);
    reconfig_data_format_srca(CB_BFP8);
    reconfig_data_format_srca_from(CB_B, CB_A);
    copy_tile(CB_A, 0, 0); /* reconfig_from_wrong_buffer */
}

static void matmul_formats_swapped(void)
{
    pack_reconfig_data_format(CB_BFP8);
    relay(CB_B, CB_BFP8);
    cb_wait_front(CB_A, 1);
    cb_wait_front(CB_BFP8, 1);
    reconfig_data_format(CB_A, CB_BFP8);
    mm_init_short(CB_A, CB_BFP8, false);
    tile_regs_acquire();
    matmul_tiles(CB_A, CB_BFP8, 0, 0, 0); /* matmul_formats_swapped */
}

static void accumulate_first_block(void)
{
    begin_packing();
    cb_reserve_back(CB_OUT, 1);
    pack_reconfig_l1_acc(true);
    pack_tile(0, CB_OUT); /* accumulate_first_block */
}

static void accumulate_block_floats(void)
{
    begin_packing();
    pack_reconfig_data_format(CB_BFP8);
    pack_tile_at(0, CB_BFP8, 0);
    pack_reconfig_l1_acc(true);
    pack_tile_at(0, CB_BFP8, 0); /* accumulate_block_floats */
}

static void accumulate_in_two_formats(void)
{
    begin_packing();
    pack_tile(0, CB_FLOAT32_AS_BFLOAT16);
    pack_reconfig_data_format(CB_FLOAT32);
    pack_reconfig_l1_acc(true);
    pack_tile(0, CB_FLOAT32); /* accumulate_in_two_formats */
}

static void overwrite_partial_sum(void)
{
    begin_packing();
    for (uint32_t block = 0; block < 3; block++) {
        pack_reconfig_l1_acc(block == 1);
        cb_reserve_back(CB_ONE_PAGE, 1);
        pack_tile(0, CB_ONE_PAGE); /* overwrite_partial_sum */
        cb_push_back(CB_ONE_PAGE, 1);
        cb_wait_front(CB_ONE_PAGE, 1);
        cb_pop_front(CB_ONE_PAGE, 1);
    }
    tile_regs_release();
}

static void undeclared_buffer(void)
{
    load_slots(1);
    copy_tile(CB_UNDECLARED, 0, 0); /* undeclared_buffer */
}

static void pages_shorter_than_tiles(void)
{
    begin_packing();
    pack_tile(0, CB_SHORT_PAGES); /* pages_shorter_than_tiles */
}

static void pack_across_the_end(void)
{
    begin_packing();
    for (uint32_t round = 0; round < 2; round++) {
        cb_reserve_back(CB_THREE_PAGES, 2);
        pack_tile_block(0, CB_THREE_PAGES, 2); /* pack_across_the_end */
        cb_push_back(CB_THREE_PAGES, 2);
        cb_wait_front(CB_THREE_PAGES, 2);
        cb_pop_front(CB_THREE_PAGES, 2);
    }
}

static void pack_beyond_the_buffer(void)
{
    begin_packing();
    pack_tile_at(0, CB_THREE_PAGES, 3); /* pack_beyond_the_buffer */
}

static void read_beyond_the_wait(void)
{
    load_slots(3);
    copy_tile(CB_A, 3, 0); /* read_beyond_the_wait */
}

static void read_with_no_wait(void)
{
    tile_regs_acquire();
    copy_tile(CB_THREE_PAGES, 0, 0); /* read_with_no_wait */
    cb_pop_front(CB_THREE_PAGES, 1);
}

static void pack_with_no_reserve(void)
{
    begin_packing();
    for (uint32_t round = 0; round < 9; round++) {
        pack_tile(0, CB_OUT); /* pack_with_no_reserve */
        cb_push_back(CB_OUT, 1);
    }
    tile_regs_release();
}

static void integers_in_the_matrix_unit(void)
{
    binary_op_init_common(CB_INT32, CB_INT32, CB_OUT);
    add_tiles_init(CB_INT32, CB_INT32);
    tile_regs_acquire();
    add_tiles(CB_INT32, CB_INT32, 0, 0, 0); /* integers_in_the_matrix_unit */
}

static void rows_beyond_the_tile(void)
{
    load_slots(1);
    welford_update_rows(0, 0, 0, 30, 3, 0); /* rows_beyond_the_tile */
}

static void pop_across_the_end(void)
{
    for (uint32_t round = 0; round < 3; round++) {
        cb_wait_front(CB_A, 3);
        cb_pop_front(CB_A, 3); /* pop_across_the_end */
    }
}

static void pop_of_the_wrong_buffer(void)
{
    cb_wait_front(CB_A, 2);
    for (uint32_t round = 0; round < 2; round++) {
        cb_wait_front(CB_A, 1);
        cb_pop_front(CB_THREE_PAGES, 1); /* pop_of_the_wrong_buffer */
    }
}

static void read_after_an_idle_pop(void)
{
    cb_pop_front(CB_THREE_PAGES, 1);
    tile_regs_acquire();
    copy_tile(CB_THREE_PAGES, 0, 0); /* read_after_an_idle_pop */
}

static void tilize_two(uint32_t width_of_init)
{
    cb_wait_front(CB_A, 2);
    cb_reserve_back(CB_THREE_PAGES, 2);
    tilize_init(CB_A, width_of_init, CB_THREE_PAGES);
    tilize_block(CB_A, 2, CB_THREE_PAGES); /* tilize_of_another_width */
}
static void tilize_of_another_width(void) { tilize_two(1); }
static void tilize_of_its_width(void) { tilize_two(2); }

static void untilize_two(uint32_t width_of_init)
{
    cb_wait_front(CB_A, 2);
    cb_reserve_back(CB_THREE_PAGES, 2);
    pack_untilize_init(width_of_init, width_of_init, CB_A, CB_THREE_PAGES);
    pack_untilize_block(2, 2, CB_A, 1, CB_THREE_PAGES, 0); /* untilize_of_another_width */
}
static void untilize_of_another_width(void) { untilize_two(1); }
static void untilize_of_its_width(void) { untilize_two(2); }

static void multiply_a_row_of_two(uint32_t columns_of_init, uint32_t rows_of_init)
{
    mm_block_init_short(CB_A, CB_B, false, columns_of_init, rows_of_init, 1);
    wait_for_inputs(1, 2);
    tile_regs_acquire();
    matmul_block(CB_A, CB_B, 0, 0, 0, false, 2, 1, 1); /* block_of_another_order */
    push_slots(CB_THREE_PAGES, 2);
}
static void block_of_another_order(void) { multiply_a_row_of_two(1, 2); }
static void block_of_the_same_order(void) { multiply_a_row_of_two(3, 1); }

static void multiply_a_column_of_two(uint32_t depth_of_init, uint32_t columns)
{
    mm_block_init_short(CB_A, CB_B, false, columns, 2, depth_of_init);
    wait_for_inputs(2, columns);
    tile_regs_acquire();
    matmul_block(CB_A, CB_B, 0, 0, 0, false, columns, 2, 1); /* block_of_another_depth */
    push_slots(CB_THREE_PAGES, 2);
}
static void block_of_another_depth(void) { multiply_a_column_of_two(4, 1); }
static void block_whose_depth_is_the_calls(void) { multiply_a_column_of_two(4, 2); }

static void product_overwritten(void)
{
    mm_init_short(CB_A, CB_B, false);
    wait_for_inputs(2, 1);
    cb_reserve_back(CB_ONE_PAGE, 1);
    for (uint32_t k = 0; k < get_arg_val(0); k++) {
        tile_regs_acquire();
        matmul_tiles(CB_A, CB_B, k % 2, 0, 0);
        tile_regs_commit();
        tile_regs_wait();
        pack_tile_at(0, CB_ONE_PAGE, 0); /* product_overwritten */
        tile_regs_release();
    }
}

static void pack_twice(void)
{
    begin_packing();
    cb_reserve_back(CB_ONE_PAGE, 1);
    for (uint32_t block = 0; block < 2; block++)
        pack_tile_at(0, CB_ONE_PAGE, 0); /* term_overwritten */ /* term_overwritten_early */
    tile_regs_release();
}
static void page_overwritten(void) { pack_twice(); }
static void term_overwritten(void) { pack_reconfig_l1_acc(false), pack_twice(); }
static void term_overwritten_early(void)
{
    pack_twice();
    begin_packing();
    pack_reconfig_l1_acc(true);
    pack_tile_at(0, CB_ONE_PAGE, 0);
    pack_reconfig_l1_acc(false);
    tile_regs_release();
}
static void term_read_first(void)
{
    pack_reconfig_l1_acc(false);
    for (uint32_t block = 0; block < 2; block++)
        relay(CB_A, CB_ONE_PAGE), relay(CB_ONE_PAGE, CB_THREE_PAGES);
}

static void copy_to(uint32_t slot)
{
    copy_tile_init(CB_A);
    cb_wait_front(CB_A, 1);
    tile_regs_acquire();
    copy_tile(CB_A, 0, slot);
}
static void function_of_another_slot(void)
{
    copy_to(1);
    abs_tile_init();
    abs_tile(0); /* function_of_another_slot */
    push_slots(CB_ONE_PAGE, 1);
}
static void pack_of_another_slot(void)
{
    begin_packing();
    cb_reserve_back(CB_ONE_PAGE, 1);
    pack_tile(1, CB_ONE_PAGE); /* pack_of_another_slot */
    tile_regs_release();
}
static void pack_beside_a_function(void)
{
    copy_to(0);
    abs_tile_init();
    abs_tile(0);
    tile_regs_commit(), tile_regs_wait();
    cb_reserve_back(CB_ONE_PAGE, 1);
    pack_tile(1, CB_ONE_PAGE); /* pack_beside_a_function */
    tile_regs_release();
}
static void zeros_beside_a_result(void) { copy_to(1), push_slots(CB_THREE_PAGES, 2); }
static void result_dropped(void) { load_slots(2), push_slots(CB_ONE_PAGE, 1); }

static void add_of_both_inputs(void)
{
    add_tiles_init(CB_A, CB_B);
    wait_for_inputs(1, 1);
    tile_regs_acquire();
    add_tiles(CB_A, CB_B, 0, 0, 0); /* add_of_both_inputs */
    push_slots(CB_ONE_PAGE, 1);
}

void kernel_main(void)
{
    if (get_arg_val(0) != SCENARIO(no_startup))
        unary_op_init_common(CB_A, CB_OUT);
    RUN_SCENARIO(FAULTS)
}
