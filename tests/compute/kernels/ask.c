/* Waits for each answer of answer.c before the source has finished asking. */
#include "ttgrid/compute.h"

static void ask(void)
{
    cb_reserve_back(0, 1);
    pack_tile(0, 0);
    cb_push_back(0, 1);
}

void kernel_main(void)
{
    init_sfpu(1, 0);

    acquire_dst();
    ask();
    cb_wait_front(1, 1);
    release_dst();
    ASSERT(read_tile_value(1, 0, 0) == 1);
    cb_pop_front(1, 1);

    tile_regs_acquire();
    tile_regs_commit();
    cb_wait_front(1, 1);
    tile_regs_wait();
    ask();
    tile_regs_release();
    UNPACK(ASSERT(*(const uint32_t *)l1_pointer(get_local_cb_interface(1)->fifo_rd_ptr << 4) == 2));
    cb_pop_front(1, 1);
}
