/* Orders of calls that work on the chip only because its three compute processors run side by side, or that merely
 * look wrong. None may hang or be reported. Each passes ROUNDS tiles of CB_A on, changed as its test says. */
#include "ttgrid/compute.h"

#include "steps.h"

static void add_front_tiles(uint32_t cb_a, uint32_t cb_b)
{
    add_tiles_init(cb_a, cb_b);
    cb_wait_front(cb_a, 1);
    cb_wait_front(cb_b, 1);
    add_tiles(cb_a, cb_b, 0, 0, 0);
}

static void running_sum(bool pop_last)
{
    relay(CB_A, CB_ONE_PAGE);
    for (uint32_t round = 1; round < ROUNDS; round++) {
        cb_reserve_back(CB_ONE_PAGE, 1);
        tile_regs_acquire();
        add_front_tiles(CB_ONE_PAGE, CB_A);
        tile_regs_commit();
        if (!pop_last)
            cb_pop_front(CB_ONE_PAGE, 1);
        tile_regs_wait();
        pack_tile(0, CB_ONE_PAGE);
        tile_regs_release();
        cb_push_back(CB_ONE_PAGE, 1);
        if (pop_last)
            cb_pop_front(CB_ONE_PAGE, 1);
        cb_pop_front(CB_A, 1);
    }
    relay(CB_ONE_PAGE, CB_OUT);
}

static void reserve_before_pop(void) { running_sum(false); }
static void pack_before_pop(void) { running_sum(true); }

static void recycle_without_pack(void)
{
    for (uint32_t round = 0; round < ROUNDS; round++) {
        relay(CB_A, CB_ONE_PAGE);
        cb_wait_front(CB_ONE_PAGE, 1);
        cb_reserve_back(CB_ONE_PAGE, 1);
        cb_pop_front(CB_ONE_PAGE, 1);
        cb_push_back(CB_ONE_PAGE, 1);
        relay(CB_ONE_PAGE, CB_OUT);
    }
}

/* The packer takes DST as it is at the commit, so the negation after the pack counts. */
static void pack_before_commit(void)
{
    for (uint32_t round = 0; round < ROUNDS; round++) {
        load_slots(1);
        tile_regs_wait();
        cb_reserve_back(CB_OUT, 1);
        pack_tile(0, CB_OUT);
        cb_push_back(CB_OUT, 1);
        negative_tile(0);
        cb_pop_front(CB_A, 1);
        tile_regs_commit();
        tile_regs_release();
    }
}

static void wait_for_own_page_before_commit(void)
{
    for (uint32_t round = 0; round < ROUNDS; round++) {
        cb_wait_front(CB_A, 1);
        cb_reserve_back(CB_ONE_PAGE, 1);
        acquire_dst();
        copy_tile(CB_A, 0, 0);
        cb_pop_front(CB_A, 1);
        pack_tile(0, CB_ONE_PAGE);
        cb_push_back(CB_ONE_PAGE, 1);
        cb_wait_front(CB_ONE_PAGE, 1);
        release_dst();
        relay(CB_ONE_PAGE, CB_OUT);
    }
}

static void wait_for_own_page_before_push(void)
{
    for (uint32_t round = 0; round < ROUNDS; round++) {
        cb_reserve_back(CB_ONE_PAGE, 1);
        load_slots(1);
        cb_pop_front(CB_A, 1);
        cb_wait_front(CB_ONE_PAGE, 1);
        push_slots(CB_ONE_PAGE, 1);
        relay(CB_ONE_PAGE, CB_OUT);
    }
}

/* With two halves, the fill lands in the other one and the next copy replaces it. */
static void math_after_commit(void)
{
    for (uint32_t round = 0; round < ROUNDS; round++) {
        load_slots(1);
        cb_pop_front(CB_A, 1);
        tile_regs_commit();
        fill_tile(0, 99);
        tile_regs_wait();
        cb_reserve_back(CB_OUT, 1);
        pack_tile(0, CB_OUT);
        cb_push_back(CB_OUT, 1);
        tile_regs_release();
    }
}

static void math_two_sections_ahead(void)
{
    for (uint32_t round = 0; round < ROUNDS; round += 2) {
        for (uint32_t half = 0; half < 2; half++) {
            load_slots(1);
            cb_pop_front(CB_A, 1);
            tile_regs_commit();
        }
        for (uint32_t half = 0; half < 2; half++) {
            tile_regs_wait();
            cb_reserve_back(CB_OUT, 1);
            pack_tile(0, CB_OUT);
            cb_push_back(CB_OUT, 1);
            tile_regs_release();
        }
    }
}

static void surplus_calls(void)
{
    for (uint32_t round = 0; round < ROUNDS; round++) {
        tile_regs_acquire();
        unary_op_init_common(CB_A, CB_OUT);
        relay(CB_A, CB_OUT);
        release_dst();
        release_dst();
    }
}

static void pack_before_reserve(void)
{
    for (uint32_t round = 0; round < ROUNDS; round++) {
        load_slots(1);
        cb_pop_front(CB_A, 1);
        tile_regs_commit();
        tile_regs_wait();
        pack_tile(0, CB_THREE_PAGES);
        cb_reserve_back(CB_THREE_PAGES, 1);
        cb_push_back(CB_THREE_PAGES, 1);
        tile_regs_release();

        relay(CB_THREE_PAGES, CB_OUT);
    }
}

/* The wait for the second buffer orders the read of the first. */
static void read_without_wait(void)
{
    for (uint32_t round = 0; round < ROUNDS; round++) {
        relay(CB_A, CB_THREE_PAGES);
        cb_reserve_back(CB_ONE_PAGE, 1);
        cb_push_back(CB_ONE_PAGE, 1);
        cb_wait_front(CB_ONE_PAGE, 1);
        cb_pop_front(CB_ONE_PAGE, 1);
        tile_regs_acquire();
        copy_tile(CB_THREE_PAGES, 0, 0);
        cb_pop_front(CB_THREE_PAGES, 1);
        push_slots(CB_OUT, 1);
    }
}

/* As in the stock matmul, the page is pushed, popped unread and added to when it comes round. */
static void accumulate_round_the_buffer(void)
{
    for (uint32_t round = 0; round < ROUNDS; round++) {
        pack_reconfig_l1_acc(round > 0);
        relay(CB_A, CB_ONE_PAGE);
        if (round + 1 < ROUNDS) {
            cb_wait_front(CB_ONE_PAGE, 1);
            cb_pop_front(CB_ONE_PAGE, 1);
        }
    }
    pack_reconfig_l1_acc(false);
    relay(CB_ONE_PAGE, CB_OUT);
}

/* Inits may name any buffer, and formats are compared, not indices. */
static void loose_inits(void)
{
    for (uint32_t round = 0; round < ROUNDS; round++) {
        mm_init(CB_B, CB_THREE_PAGES, CB_ONE_PAGE, false);
        reduce_init(POOL_SUM, REDUCE_ROW, false, CB_UNDECLARED, CB_B, CB_OUT);
        reduce_uninit();
        reconfig_data_format_srcb(CB_BFP8);
        load_slots(1);
        exp_tile_init();
        copy_tile(CB_A, 0, 0);
        cb_pop_front(CB_A, 1);
        push_slots(CB_OUT, 1);
    }
}

static void move_own_read_pointer(void)
{
    for (uint32_t round = 0; round < ROUNDS; round++) {
        struct ttk_cb_interface *pointers = get_local_cb_interface(CB_THREE_PAGES);
        const uint32_t start = pointers->fifo_rd_ptr;
        relay(CB_A, CB_THREE_PAGES);
        relay(CB_THREE_PAGES, CB_OUT);
        pointers->fifo_rd_ptr = pointers->fifo_wr_ptr = start;
    }
}

/* Two pages at a time go round a buffer of three, and only the first of them is used. */
static void turn_own_buffer(void)
{
    for (uint32_t round = 0; round < ROUNDS; round++) {
        relay(CB_A, CB_THREE_PAGES);
        cb_reserve_back(CB_THREE_PAGES, 1);
        cb_push_back(CB_THREE_PAGES, 1);
        cb_wait_front(CB_THREE_PAGES, 2);
        tile_regs_acquire();
        copy_tile(CB_THREE_PAGES, 0, 0);
        cb_pop_front(CB_THREE_PAGES, 2);
        push_slots(CB_OUT, 1);
    }
}

static void pop_of_an_unused_buffer(void)
{
    for (uint32_t round = 0; round < ROUNDS; round++)
        relay(CB_A, CB_OUT);
    cb_pop_front(CB_ONE_PAGE, 1);
}

void kernel_main(void)
{
    unary_op_init_common(CB_A, CB_OUT);
    RUN_SCENARIO(ORDERS)
}
