/* Compute kernels between a reader and a writer. Faults that lie in compute alone are tested with the engine. */
#include "ttgrid/compute.h"

#include "scenario.h"

static void begin(void) { unary_op_init_common(CB_A, CB_OUT); }

static void load(uint32_t cb)
{
    tile_regs_acquire();
    copy_tile(cb, 0, 0);
    tile_regs_commit();
}

static void emit(uint32_t cb)
{
    cb_reserve_back(cb, 1);
    tile_regs_wait();
    pack_tile(0, cb);
    tile_regs_release();
    cb_push_back(cb, 1);
}

static void relay(uint32_t from, uint32_t to, uint32_t pages)
{
    for (uint32_t page = 0; page < pages; page++) {
        cb_wait_front(from, 1);
        load(from);
        cb_pop_front(from, 1);
        emit(to);
    }
}

SCENARIO(remainder_lost, "error cb-starved a=7 out=8", "and has returned")
{
    begin();
    for (uint32_t block = 0; block < 4; block++) {
        cb_wait_front(CB_A, 2); /* blame */
        relay(CB_A, CB_OUT, 2);
    }
}

SCENARIO(second_page_never_sent, "error cb-starved a=12 b=1 out=12 ordering", "is now blocked at")
{
    cb_wait_front(CB_A, 1);
    cb_wait_front(CB_B, 2); /* blame */
}

SCENARIO(push_forgotten, "error cb-starved a=4 out=4", "Call cb_push_back")
{
    begin();
    for (uint32_t page = 0; page < 4; page++) {
        cb_wait_front(CB_A, 1);
        load(CB_A);
        cb_pop_front(CB_A, 1);
        cb_reserve_back(CB_OUT, 1); /* party */
        tile_regs_wait();
        pack_tile(0, CB_OUT); /* party */
        tile_regs_release();
    }
}

SCENARIO(resent_operand_waited_for_once, "error cb-never-freed a=8 b=8 out=8 ordering", "never popped it")
{
    begin();
    cb_wait_front(CB_B, 1); /* party */
    relay(CB_A, CB_OUT, 8);
}

SCENARIO(resent_operand_waited_for_each_time, "error cb-never-freed a=8 b=8 out=8 ordering", "CB 1")
{
    begin();
    for (uint32_t page = 0; page < 8; page++) {
        cb_wait_front(CB_B, 1); /* party */
        relay(CB_A, CB_OUT, 1);
    }
}

SCENARIO(input_that_nobody_takes, "error cb-never-freed a=8 out=8 extra=1 ordering",
         "No kernel on the core has waited on or popped it")
{
    begin();
    relay(CB_A, CB_OUT, 8);
}

SCENARIO(writer_stops_short, "error cb-never-freed a=12 out=2", "Its consumer last popped")
{
    begin();
    relay(CB_A, CB_OUT, 12);
}

SCENARIO(own_buffer_never_popped, "error cb-never-freed a=4 out=4", "is this same kernel")
{
    begin();
    for (uint32_t page = 0; page < 4; page++) {
        relay(CB_A, CB_SCRATCH, 1);
        cb_wait_front(CB_SCRATCH, 1); /* party */
        load(CB_SCRATCH);
        emit(CB_OUT);
    }
}

SCENARIO(resident_constant_and_own_pages, "silent a=8 b=1 out=8 ordering", "")
{
    begin();
    cb_wait_front(CB_B, 1);
    for (uint32_t page = 0; page < 8; page++) {
        relay(CB_A, CB_SCRATCH, 1);
        relay(CB_SCRATCH, CB_OUT, 1);
    }
}

SCENARIO(tile_beyond_the_wait, "error cb-outside-window a=4 b=2 ordering", "reads page 3 of CB 0, but the wait at")
{
    begin();
    cb_wait_front(CB_B, 1);
    cb_wait_front(CB_A, 2); /* party */
    tile_regs_acquire();
    copy_tile(CB_A, 3, 0); /* blame */
}

SCENARIO(wait_forgotten, "error cb-outside-window a=2 b=2 ordering", "which no cb_wait_front covers")
{
    begin();
    cb_wait_front(CB_B, 1);
    tile_regs_acquire();
    copy_tile(CB_A, 0, 0); /* blame */
    cb_pop_front(CB_A, 1);
}

SCENARIO(tile_after_the_pop, "error cb-outside-window a=4 ordering", "since the pop at")
{
    begin();
    cb_wait_front(CB_A, 1);
    cb_pop_front(CB_A, 1); /* party */
    tile_regs_acquire();
    copy_tile(CB_A, 0, 0); /* blame */
}

SCENARIO(reserve_forgotten, "error cb-outside-window a=4 out=4 ordering", "may still be using that space")
{
    begin();
    for (uint32_t page = 0; page < 4; page++) {
        cb_wait_front(CB_A, 1);
        load(CB_A);
        cb_pop_front(CB_A, 1);
        tile_regs_wait();
        pack_tile(0, CB_OUT); /* blame */
        tile_regs_release();
        cb_push_back(CB_OUT, 1);
    }
}

SCENARIO(wait_implied_by_a_later_push, "clean a=1 b=1 out=1 ordering", "")
{
    begin();
    cb_wait_front(CB_A, 1);
    load(CB_B);
    emit(CB_OUT);
    cb_pop_front(CB_B, 1);
}

SCENARIO(pack_after_the_push, "error cb-outside-window a=1 out=3 ordering", "since the push at")
{
    begin();
    cb_wait_front(CB_A, 1);
    for (uint32_t page = 0; page < 3; page++) {
        load(CB_A);
        cb_reserve_back(CB_OUT, 1);
        cb_push_back(CB_OUT, 1); /* party */
        tile_regs_wait();
        pack_tile(0, CB_OUT); /* blame */
        tile_regs_release();
    }
}

SCENARIO(accumulation_off_for_a_later_block, "error l1-acc-misuse a=1 out=1", "Its terms are lost")
{
    begin();
    cb_wait_front(CB_A, 1);
    load(CB_A);
    cb_reserve_back(CB_OUT, 1);
    tile_regs_wait();
    for (uint32_t block = 0; block < 3; block++) {
        pack_reconfig_l1_acc(block == 1);
        pack_tile_at(0, CB_OUT, 0); /* blame */
    }
    tile_regs_release();
    cb_push_back(CB_OUT, 1);
}

SCENARIO(accumulation_left_on_for_the_next_buffer, "error l1-acc-misuse a=2 out=1", "has not been written")
{
    begin();
    relay(CB_A, CB_SCRATCH, 1);
    pack_reconfig_l1_acc(true); /* party */
    relay(CB_A, CB_OUT, 1);
}

SCENARIO(accumulation_left_on_at_the_end, "warning l1-acc-misuse", "can outlive the program")
{
    begin();
    pack_reconfig_l1_acc(true); /* blame */
}

SCENARIO(format_of_the_last_buffer, "error format-mismatch a=1", "Call pack_reconfig_data_format")
{
    unary_op_init_common(CB_A, CB_OUT); /* party */
    relay(CB_A, CB_FLOATS, 1);
}

SCENARIO(second_acquire_under_strict, "note dst-handshake strict", "again before committing it")
{
    begin();
    tile_regs_acquire();
    tile_regs_acquire(); /* blame */
    tile_regs_commit();
    tile_regs_wait();
    tile_regs_release();
}

SCENARIO(textbook_order_under_strict, "silent strict a=4 out=4", "")
{
    begin();
    relay(CB_A, CB_OUT, 4);
}
