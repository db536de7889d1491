/* The steps of a compute kernel, each shared out among the three processors. ttgrid/compute.h and the standalone C++
 * headers give them tt-metal's names. */
#pragma once
#include "ttk/functions.h"
#include "ttk/math.h"
#include "ttk/pack.h"
#include "ttk/unpack.h"

#ifdef COMPILE_FOR_TRISC
#define TTK_TRISC (TTK_UNPACK + COMPILE_FOR_TRISC)
#else
#define TTK_TRISC TTK_RISCV_0
#endif

#ifdef TRISC_UNPACK
#define TTK_IN_UNPACK(...) __VA_ARGS__
#else
#define TTK_IN_UNPACK(...)
#endif
#ifdef TRISC_MATH
#define TTK_IN_MATH(...) __VA_ARGS__
#else
#define TTK_IN_MATH(...)
#endif
#ifdef TRISC_PACK
#define TTK_IN_PACK(...) __VA_ARGS__
#else
#define TTK_IN_PACK(...)
#endif
/* The same for an expression, which all three compile. */
#define TTK_ON(processor, call) (TTK_TRISC == (int)(processor) ? (call) : (void)0)
#define TTK_UNLESS_ON(processor, call) (TTK_TRISC != (int)(processor) ? (call) : (void)0)

TTK_INLINE void ttk_compute_cb_wait_front(uint32_t cb, uint32_t pages)
{
    TTK_ON(TTK_UNPACK, ttk_unpack_wait(cb, pages));
}
TTK_INLINE void ttk_compute_cb_pop_front(uint32_t cb, uint32_t pages) { TTK_ON(TTK_UNPACK, ttk_unpack_pop(cb, pages)); }
TTK_INLINE void ttk_compute_cb_reserve_back(uint32_t cb, uint32_t pages)
{
    TTK_ON(TTK_PACK, ttk_pack_reserve(cb, pages));
}
TTK_INLINE void ttk_compute_cb_push_back(uint32_t cb, uint32_t pages) { TTK_ON(TTK_PACK, ttk_pack_push(cb, pages)); }

/* Gives all three the unpacker's word. */
TTK_INLINE uint32_t ttk_share_word(uint32_t word)
{
    if (TTK_TRISC != (int)TTK_UNPACK)
        return ttk_mail_receive(TTK_UNPACK);
    ttk_mail_send(TTK_MATH, word);
    ttk_mail_send(TTK_PACK, word);
    return word;
}
TTK_INLINE uint32_t ttk_unpacker_tile_address(uint32_t cb, uint32_t tile)
{
    const struct ttk_cb_interface *fifo = ttk_cb_pointers(cb);
    return (fifo->fifo_rd_ptr + tile * fifo->fifo_page_size) << 4;
}
TTK_INLINE uint32_t ttk_compute_tile_address(uint32_t cb, uint32_t tile)
{
    return ttk_share_word(TTK_TRISC == (int)TTK_UNPACK ? ttk_unpacker_tile_address(cb, tile) : 0);
}
TTK_INLINE uint32_t ttk_compute_tile_value(uint32_t cb, uint32_t tile, uint32_t word)
{
    if (TTK_TRISC != (int)TTK_UNPACK)
        return ttk_share_word(0);
    return ttk_share_word(((const volatile uint32_t *)(uintptr_t)ttk_unpacker_tile_address(cb, tile))[word]);
}

TTK_INLINE void ttk_dst_acquire(void) { TTK_ON(TTK_MATH, ttk_math_acquire()); }
TTK_INLINE void ttk_dst_commit(void) { TTK_ON(TTK_MATH, ttk_math_commit()); }
TTK_INLINE void ttk_dst_wait(void) { TTK_ON(TTK_PACK, ttk_pack_wait()); }
TTK_INLINE void ttk_dst_release(void) { TTK_ON(TTK_PACK, ttk_pack_release()); }
TTK_INLINE void ttk_dst_print(uint32_t dst) { TTK_ON(TTK_MATH, ttk_math_print(dst)); }

/* The part that all full inits share. */
TTK_INLINE void ttk_configure(uint32_t cb_srca, uint32_t cb_srcb, uint32_t cb_out)
{
    ttk_configure_unit(cb_srca, cb_srcb, cb_out);
    ttk_dst_restart();
}

/* The matrix unit */

TTK_INLINE void ttk_copy(uint32_t cb, uint32_t tile, uint32_t dst, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        TTK_ON(TTK_UNPACK, ttk_unpack_a(TTK_INIT_COPY, 0, cb, tile + i));
        TTK_ON(TTK_MATH, ttk_math_copy(TTK_BCAST_NONE, dst + i));
    }
}
TTK_INLINE void ttk_transpose(uint32_t cb, uint32_t tile, uint32_t dst)
{
    TTK_ON(TTK_UNPACK, ttk_unpack_a(TTK_INIT_TRANSPOSE, 0, cb, tile));
    TTK_ON(TTK_MATH, ttk_math_copy(TTK_BCAST_NONE, dst));
}
TTK_INLINE void ttk_transpose_dest(uint32_t dst) { TTK_ON(TTK_MATH, ttk_math_transpose_dest(dst)); }
TTK_INLINE void ttk_unary_bcast(enum ttk_broadcast broadcast, uint32_t cb, uint32_t tile, uint32_t dst)
{
    TTK_ON(TTK_UNPACK, ttk_unpack_a(TTK_INIT_UNARY_BCAST, broadcast, cb, tile));
    TTK_ON(TTK_MATH, ttk_math_copy(broadcast, dst));
}
TTK_INLINE void ttk_binary(enum ttk_binary_op op, enum ttk_broadcast broadcast, uint32_t cb_a, uint32_t cb_b,
                           uint32_t tile_a, uint32_t tile_b, uint32_t dst, uint32_t broadcast_row)
{
    TTK_ON(TTK_UNPACK, ttk_unpack_ab(broadcast, cb_a, cb_b, tile_a, tile_b, broadcast_row));
    TTK_ON(TTK_MATH, ttk_math_binary(op, broadcast, dst));
}
TTK_INLINE void ttk_binary_dest_reuse(enum ttk_binary_op op, enum ttk_reuse side, uint32_t cb, uint32_t tile,
                                      uint32_t dst)
{
    TTK_ON(TTK_UNPACK, ttk_unpack_a(TTK_INIT_DEST_REUSE, side, cb, tile));
    TTK_ON(TTK_MATH, ttk_math_dest_reuse(op, side, dst));
}
/* DST[dst + r * columns + c] += in0[tile0 + r * in0_stride] x in1[tile1 + c] */
TTK_INLINE void ttk_matmul(uint32_t cb_in0, uint32_t cb_in1, uint32_t tile0, uint32_t tile1, uint32_t dst,
                           uint32_t columns, uint32_t rows, uint32_t in0_stride)
{
    const struct ttk_factor in0 = {cb_in0, tile0, rows, in0_stride}, in1 = {cb_in1, tile1, columns, 1};
    TTK_ON(TTK_UNPACK, ttk_unpack_matmul(&in0, &in1));
    TTK_ON(TTK_MATH, ttk_math_matmul(dst, columns, rows));
}
TTK_INLINE void ttk_reduce(enum ttk_pool pool, enum ttk_reduce_dim dim, uint32_t cb, uint32_t cb_scaler, uint32_t tile,
                           uint32_t scaler_tile, uint32_t dst)
{
    TTK_ON(TTK_UNPACK, ttk_unpack_reduce(pool, dim, cb, cb_scaler, tile, scaler_tile));
    TTK_ON(TTK_MATH, ttk_math_reduce(pool, dim, 4, dst));
}

/* The packer */

TTK_INLINE void ttk_pack(uint32_t dst, uint32_t cb, uint32_t count)
{
    TTK_ON(TTK_PACK, ttk_pack_tiles(dst, cb, count));
}
TTK_INLINE void ttk_pack_at(uint32_t dst, uint32_t cb, uint32_t page)
{
    TTK_ON(TTK_PACK, ttk_pack_tile_at(dst, cb, page));
}
TTK_INLINE void ttk_pack_l1_acc(bool enable) { TTK_ON(TTK_PACK, ttk_pack_set_l1_acc(enable)); }
TTK_INLINE void ttk_pack_relu(uint32_t config) { TTK_ON(TTK_PACK, ttk_pack_set_relu(config)); }
TTK_INLINE void ttk_pack_untilize_dest(uint32_t cb, const struct ttk_untilize_block *block)
{
    TTK_ON(TTK_PACK, ttk_pack_as_rows(cb, block));
}

/* Changes of layout from buffer to buffer. Each tile or block goes through a DST cycle of its own. */

TTK_INLINE void ttk_copy_to_packer(uint32_t tiles)
{
    ttk_dst_acquire();
    for (uint32_t i = 0; i < tiles; i++)
        TTK_ON(TTK_MATH, ttk_math_copy(TTK_BCAST_NONE, i));
    ttk_dst_commit();
    ttk_dst_wait();
}
/* `first_in` counts tiles, row of tiles after row. */
TTK_INLINE void ttk_tilize(uint32_t cb_in, uint32_t tiles, uint32_t cb_out, uint32_t first_in, uint32_t first_out)
{
    const uint32_t above = tiles > 0 ? first_in - first_in % tiles : 0;
    if (tiles > 0)
        TTK_ON(
            TTK_UNPACK,
            ttk_unpack_tilize(cb_in, tiles, first_in - above + (above ? above * ttk_cb_tile_height(cb_in) : 0), tiles));
    for (uint32_t i = 0; i < tiles; i++) {
        ttk_copy_to_packer(1);
        ttk_pack_at(0, cb_out, first_out + i);
        ttk_dst_release();
    }
}
TTK_INLINE void ttk_untilize(uint32_t cb_in, uint32_t tiles, uint32_t cb_out)
{
    TTK_ON(TTK_UNPACK, ttk_unpack_untilize(cb_in, tiles));
    for (uint32_t i = 0; i < tiles; i++) {
        ttk_copy_to_packer(1);
        TTK_ON(TTK_PACK, ttk_pack_untilized(0, cb_out));
        ttk_dst_release();
    }
}
TTK_INLINE void ttk_pack_untilize(uint32_t cb_in, uint32_t cb_out, const struct ttk_untilize_block *block)
{
    struct ttk_untilize_block one_row = *block;
    one_row.block_rows = 1;
    /* As on the chip, neither side advances between the rounds. */
    for (uint32_t round = 0; round < block->block_rows; round++) {
        for (uint32_t i = 0; i < block->block_columns; i++)
            TTK_ON(TTK_UNPACK, ttk_unpack_a(TTK_INIT_COPY, 0, cb_in, i));
        ttk_copy_to_packer(block->block_columns);
        ttk_pack_untilize_dest(cb_out, &one_row);
        ttk_dst_release();
    }
}

/* The vector unit */

/* Added to the faces: the packer runs the function, on its own section. */
enum { TTK_ON_PACKER = 16 };

TTK_INLINE void ttk_sfpu(enum ttk_sfpu_function function, uint32_t mode, uint32_t dst_out, uint32_t dst_x,
                         uint32_t dst_y, uint32_t dst_z, uint32_t a, uint32_t b, uint32_t c)
{
    TTK_ON(mode & TTK_ON_PACKER ? TTK_PACK : TTK_MATH,
           ttk_sfpu_apply(function, mode & ~(uint32_t)TTK_ON_PACKER, dst_out, dst_x, dst_y, dst_z, a, b, c));
}
TTK_INLINE void ttk_sfpu_routine(enum ttk_routine routine, uint32_t dst, const uint32_t *arguments)
{
    TTK_ON(TTK_MATH, ttk_math_routine(routine, dst, arguments));
}
