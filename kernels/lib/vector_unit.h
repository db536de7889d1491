/* Steps of a compute kernel that keep all 24 bits of a float32, where the matrix unit would keep 11. They need a 32-bit
 * DST, and their float32 buffers in unpack_to_dest_mode. */
#pragma once
#include "ttgrid/compute.h"

/* Copies a tile to DST, spreading its first row, column or value if asked. */
static inline void load_tile(enum ttk_broadcast broadcast, uint32_t cb, uint32_t tile, uint32_t dst)
{
    if (broadcast == BCAST_NONE) {
        reconfig_data_format_srca(cb);
        copy_tile_init(cb);
        copy_tile(cb, tile, dst);
    } else {
        reconfig_data_format(cb, cb);
        TTK_UNLESS_ON(TTK_PACK, ttk_init(TTK_INIT_UNARY_BCAST, 0, broadcast, 0));
        unary_bcast(broadcast, cb, tile, dst);
    }
}

/* Copies the tile at the front of a buffer to DST, and pops it. */
static inline void take_tile(enum ttk_broadcast broadcast, uint32_t cb, uint32_t dst)
{
    cb_wait_front(cb, 1);
    load_tile(broadcast, cb, 0, dst);
    cb_pop_front(cb, 1);
}

/* DST[dst] = DST[dst] op DST[operand] */
static inline void combine_slots(enum ttk_binary_op op, uint32_t dst, uint32_t operand)
{
    if (op == ELWADD) {
        MATH(add_binary_tile_init());
        add_binary_tile(dst, operand, dst);
    } else if (op == ELWSUB) {
        MATH(sub_binary_tile_init());
        sub_binary_tile(dst, operand, dst);
    } else {
        MATH(mul_binary_tile_init());
        mul_binary_tile(dst, operand, dst);
    }
}

/* Overwrites DST[dst], whatever it holds, with zeros wherever the first tile of cb has them. Uses DST[dst + 1]. */
static inline void mask_slot(uint32_t dst, uint32_t cb)
{
    load_tile(BCAST_NONE, cb, 0, dst + 1);
    mask_tile_init();
    mask_tile(dst, dst + 1);
}

/* Reduces each row of a slot into column 0, or each column into row 0. The rest of the slot is junk. */
static inline void reduce_slot(enum ttk_pool pool, enum ttk_reduce_dim dim, uint32_t dst)
{
    enum { FORMAT_FLOAT32 = 0, SLOTS = 1 };
    const uint32_t arguments[TTK_ROUTINE_ARGUMENTS] = {pool, FORMAT_FLOAT32, SLOTS};
    add_binary_tile_init();
    ttk_sfpu_routine(dim == REDUCE_ROW ? TTK_POOL_ROWS : TTK_POOL_COLUMNS, dst, arguments);
}
