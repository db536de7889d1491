// Leaves buffer 16 with a tile from buffer 0 at its front, and the double of that at its back.
#include "api/compute/eltwise_binary.h"
#include "api/compute/tile_move_copy.h"
#include "api/debug/dprint_pages.h"
#include "api/debug/dprint_tensix.h"

static void pack_from_dst()
{
    tile_regs_commit();
    cb_reserve_back(16, 1);
    tile_regs_wait();
    pack_tile(0, 16);
    tile_regs_release();
}

// Unpack prints after math's DST, then math, and the packer last.
static void take_turn()
{
    MATH(mailbox_write(UnpackThreadId, 0), mailbox_read(UnpackThreadId));
    UNPACK(mailbox_read(MathThreadId));
    PACK(mailbox_read(MathThreadId));
}

void kernel_main()
{
    cb_push_back(0, 1);
    cb_wait_front(0, 1);
    binary_op_init_common(0, 0, 16);
    copy_tile_init(0);
    tile_regs_acquire();
    copy_tile(0, 0, 0);
    pack_from_dst();
    cb_push_back(16, 1);
    add_tiles_init(0, 0);
    tile_regs_acquire();
    add_tiles(0, 0, 0, 0, 0);
    dprint_tensix_dest_reg(0);
    pack_from_dst();

    cb_wait_front(16, 1);
    take_turn();
    constexpr SliceRange corner{0, 1, 1, 0, 12, 4};
    DPRINT_UNPACK(DPRINT << TSLICE(16, 0, corner));
    DPRINT_PACK("{}", TSLICE(16, 0, corner));
    DPRINT << TSLICE(16, 0, corner);
    DPRINT_MATH("once\n");
    DEVICE_PRINT_PACK("{} ", CB_WR_PTR(16) - CB_RD_PTR(16));
    DEVICE_PRINT_PACK("pack\n");
    DEVICE_PRINT_DATA0("another processor\n");
    DPRINT_DATA0("another processor\n");
    UNPACK(tt::compute::common::print_tile_rows(0, 0, true, 2, 3, 3, 5));
    UNPACK(tt::compute::common::print_full_tile(0, 0, true));
    cb_push_back(16, 1);
    UNPACK(mailbox_write(MathThreadId, 0));
    MATH(mailbox_write(PackThreadId, 0));
}
