/* The habits of core/compute/habits.h, each beside the fault that resembles it. */
#include "ttgrid/compute.h"

#include "steps.h"

static void fill_short_pages(uint32_t pages)
{
    for (uint32_t page = 0; page < pages; page++) {
        cb_reserve_back(CB_SHORT_PAGES, 1);
        cb_push_back(CB_SHORT_PAGES, 1);
    }
    cb_wait_front(CB_SHORT_PAGES, pages);
}

static void tilize(uint32_t cb, uint32_t tiles)
{
    cb_reserve_back(CB_THREE_PAGES, 3);
    tilize_init(cb, tiles, CB_THREE_PAGES);
    tilize_block(cb, tiles, CB_THREE_PAGES);
}

static void read_on_past_the_end(void) { fill_short_pages(4), tilize(CB_SHORT_PAGES, 3); }
static void read_from_past_the_end(void)
{
    relay(CB_A, CB_ONE_PAGE);
    cb_wait_front(CB_ONE_PAGE, 1);
    tile_regs_acquire();
    copy_tile(CB_ONE_PAGE, 1, 0);
}

static void pack_into_half_a_row(uint32_t rows)
{
    load_slots(1);
    tile_regs_commit();
    tile_regs_wait();
    cb_reserve_back(CB_HALF_ROW, 1);
    pack_untilize_dest_init(1, 1, CB_HALF_ROW);
    pack_untilize_dest(1, 1, CB_HALF_ROW, 1, 0, rows, 2);
    tile_regs_release();
}
static void pack_a_row_into_half_a_row(void) { pack_into_half_a_row(1); }
static void pack_two_rows_into_half_a_row(void) { pack_into_half_a_row(2); }

static void wait_for_some_rows(void) { fill_short_pages(1), tilize(CB_SHORT_PAGES, 2); }
static void wait_for_some_tiles(void) { cb_wait_front(CB_A, 1), tilize(CB_A, 2); }

static void init_absent_buffer(void)
{
    binary_op_init_common(CB_A, CB_UNDECLARED, CB_OUT);
    reconfig_data_format_srcb(99);
    relay(CB_A, CB_ONE_PAGE);
}
static void read_absent_buffer(void) { tile_regs_acquire(), copy_tile(CB_UNDECLARED, 0, 0); }

static void pack_floats_as(uint32_t cb) { pack_reconfig_data_format(cb), relay(CB_A, CB_FLOAT32); }
static void pack_floats_as_integers(void) { pack_floats_as(CB_INT32); }
static void pack_floats_as_bfloat16(void) { pack_floats_as(CB_OUT); }

static void exp_under_the_mask(uint32_t slot)
{
    load_slots(1);
    cb_wait_front(CB_B, 1);
    reduce_init(POOL_SUM, REDUCE_ROW, false, CB_A, CB_B, CB_ONE_PAGE);
    reduce_tile(POOL_SUM, REDUCE_ROW, CB_A, CB_B, 0, 0, 1);
    copy_dest_values(slot, 0);
    exp_tile(0);
    push_slots(CB_ONE_PAGE, 1);
}
static void exp_of_a_reduction(void) { exp_under_the_mask(1); }
static void exp_of_a_copy(void) { exp_under_the_mask(0); }

static void fill_without_acquire(uint32_t sections)
{
    for (uint32_t section = 0; section < sections; section++)
        fill_tile(0, 1), push_slots(CB_THREE_PAGES, 1);
}
static void first_sections_unacquired(void) { fill_without_acquire(2); }
static void third_section_unacquired(void)
{
    relay(CB_A, CB_THREE_PAGES);
    relay(CB_A, CB_THREE_PAGES);
    fill_without_acquire(1);
}

static void accumulate_into(uint32_t cb)
{
    load_slots(1);
    pack_reconfig_l1_acc(true);
    tile_regs_commit(), tile_regs_wait();
    pack_tile(0, cb);
    tile_regs_release();
    pack_reconfig_l1_acc(false);
}
static void accumulate_onto_an_input(void) { cb_wait_front(CB_B, 1), accumulate_into(CB_B); }
static void accumulate_onto_nothing(void) { cb_reserve_back(CB_ONE_PAGE, 1), accumulate_into(CB_ONE_PAGE); }

/* The buffer has one page. */
static void pack_over_a_pushed_sum(uint32_t cb)
{
    cb_reserve_back(cb, 1);
    load_slots(1);
    tile_regs_commit(), tile_regs_wait();
    pack_tile_at(0, cb, 0);
    pack_reconfig_l1_acc(true);
    pack_tile_at(0, cb, 0);
    pack_reconfig_l1_acc(false);
    tile_regs_release();
    cb_push_back(cb, 1);
    if (cb != CB_OUT)
        cb_wait_front(cb, 1), cb_pop_front(cb, 1);
    relay(CB_A, cb);
}
static void sum_for_the_writer(void) { pack_over_a_pushed_sum(CB_OUT); }
static void sum_for_nobody(void) { pack_over_a_pushed_sum(CB_ONE_PAGE); }

/* Adds a number to a page that nothing has written. */
static void mask_with(float addend)
{
    cb_reserve_back(CB_ONE_PAGE, 1);
    cb_push_back(CB_ONE_PAGE, 1);
    cb_wait_front(CB_ONE_PAGE, 1);
    tile_regs_acquire();
    copy_tile(CB_ONE_PAGE, 0, 0);
    fill_tile(1, addend);
    add_binary_tile(0, 1, 0);
    push_slots(CB_OUT, 1);
}
static void mask_with_minus_10000(void) { mask_with(-10000); }
static void mask_with_minus_100(void) { mask_with(-100); }

/* Accumulates a number into a page that nothing has written. */
static void stamp(float addend)
{
    pack_reconfig_l1_acc(1);
    tile_regs_acquire();
    fill_tile(0, addend);
    push_slots(CB_ONE_PAGE, 1);
    pack_reconfig_l1_acc(0);
}
static void stamp_minus_10000(void) { stamp(-10000); }
static void stamp_minus_100(void) { stamp(-100); }

static void stamp_and_drop(void)
{
    stamp(-10000);
    cb_wait_front(CB_ONE_PAGE, 1), cb_pop_front(CB_ONE_PAGE, 1);
    relay(CB_A, CB_ONE_PAGE);
}

static void broadcast_from_a_small_page(enum ttk_broadcast broadcast)
{
    fill_short_pages(1);
    cb_wait_front(CB_A, 1);
    ttk_init(TTK_INIT_BINARY, ELWADD, broadcast, 0);
    tile_regs_acquire();
    add_tiles_bcast(broadcast, CB_A, CB_SHORT_PAGES, 0, 0, 0);
    push_slots(CB_ONE_PAGE, 1);
}
static void scalar_in_a_small_page(void) { broadcast_from_a_small_page(BCAST_SCALAR); }
static void row_in_a_small_page(void) { broadcast_from_a_small_page(BCAST_ROW); }

static void multiply_by_uint16(void)
{
    wait_for_inputs(1, 1);
    reconfig_data_format(CB_A, CB_UINT16);
    mul_tiles_init(CB_A, CB_UINT16);
    tile_regs_acquire();
    mul_tiles(CB_A, CB_UINT16, 0, 0, 0);
    push_slots(CB_ONE_PAGE, 1);
}
static void multiply_by_own_uint16(void)
{
    pack_reconfig_data_format(CB_UINT16);
    relay(CB_A, CB_UINT16);
    pack_reconfig_data_format(CB_ONE_PAGE);
    cb_wait_front(CB_UINT16, 1);
    multiply_by_uint16();
}
static void multiply_by_given_uint16(void) { multiply_by_uint16(); }

void kernel_main(void)
{
    unary_op_init_common(CB_A, CB_OUT);
    RUN_SCENARIO(HABITS)
}
