// The unpacker's calls of the LLK's experimental families, which are quicker ways to run the plain ones.
#pragma once
#include <ttgrid_llk/unpack.h>

// The maximum of each row of a block of tiles

namespace ttgrid::llk
{
inline uint32_t max_row_tiles;

TTK_INLINE void unpack_max_row(uint32_t cb, uint32_t cb_scaler, uint32_t first, uint32_t end)
{
    for (uint32_t tile = first; tile < end; tile++)
        llk_unpack_AB_reduce<PoolType::MAX, ReduceDim::REDUCE_ROW>(cb, cb_scaler, tile, 0);
}

// With a trigger, the packer is still writing the block, and posts a semaphore once the second half is there.
TTK_INLINE void unpack_max_row_block(uint32_t cb, uint32_t cb_scaler, uint32_t first, uint32_t tiles, bool trigger)
{
    const uint32_t half = tiles / 2;
    unpack_max_row(cb, cb_scaler, first, first + (trigger ? half : tiles));
    if (trigger) {
        ttk_trisc_semaphore(TTK_SEM_WAIT_WHILE_ZERO, semaphore::FPU_SFPU);
        unpack_max_row(cb, cb_scaler, first + half, first + 2 * half);
    }
}
} // namespace ttgrid::llk

template <bool = false>
TTK_INLINE void llk_unpack_AB_reduce_block_max_row_init_runtime(uint32_t tiles, bool /*trigger*/, const TensorShape &)
{
    ttgrid::llk::max_row_tiles = tiles;
    llk_unpack_AB_reduce_init<PoolType::MAX, ReduceDim::REDUCE_ROW>(0, 0);
}
TTK_INLINE void llk_unpack_AB_reduce_block_max_row_runtime(uint32_t cb, uint32_t cb_scaler, uint32_t first,
                                                           bool trigger = false, bool early_half = false)
{
    if (trigger)
        ttk_trisc_semaphore(TTK_SEM_WAIT_WHILE_ZERO, early_half ? semaphore::UNPACK_MATH_DONE : semaphore::FPU_SFPU);
    ttgrid::llk::unpack_max_row_block(cb, cb_scaler, first, ttgrid::llk::max_row_tiles, trigger);
}
TTK_INLINE void llk_unpack_AB_reduce_block_max_row_uninit_runtime(bool trigger = false, bool early_half = false)
{
    if (trigger)
        semaphore_get(semaphore::FPU_SFPU);
    if (trigger && early_half)
        semaphore_get(semaphore::UNPACK_MATH_DONE);
}

template <uint32_t Tiles, bool = false, bool Trigger = false>
TTK_INLINE void llk_unpack_AB_reduce_block_max_row_init(const TensorShape &shape)
{
    llk_unpack_AB_reduce_block_max_row_init_runtime(Tiles, Trigger, shape);
}
template <uint32_t, bool Trigger = false>
TTK_INLINE void llk_unpack_AB_reduce_block_max_row(uint32_t cb, uint32_t cb_scaler, uint32_t first)
{
    ttgrid::llk::unpack_max_row_block(cb, cb_scaler, first, ttgrid::llk::max_row_tiles, Trigger);
}
template <bool Trigger = false>
TTK_INLINE void llk_unpack_AB_reduce_block_max_row_uninit()
{
    llk_unpack_AB_reduce_block_max_row_uninit_runtime(Trigger);
}

// One column spread over a row of tiles

TTK_INLINE void llk_unpack_AB_sub_bcast_col_init_custom(uint32_t cb_a, uint32_t cb_b = 0)
{
    llk_unpack_AB_init<BroadcastType::COL>(cb_a, cb_b);
}
TTK_INLINE void llk_unpack_AB_sub_bcast_col_custom(uint32_t cb_a, uint32_t cb_b, uint32_t first_a, uint32_t tile_b,
                                                   uint32_t count = 1)
{
    for (uint32_t i = 0; i < count; i++)
        llk_unpack_AB<BroadcastType::COL>(cb_a, cb_b, first_a + i, tile_b);
}

#ifdef ARCH_BLACKHOLE
TTK_INLINE void llk_unpack_A_custom(uint32_t cb, uint32_t tile) { llk_unpack_A(cb, tile); }

// The start of a tile, for top-k

TTK_INLINE void llk_unpack_topk_xl_copy_init(uint32_t /*cb*/) { llk_unpack_A_init(); }
TTK_INLINE void llk_unpack_topk_xl_copy_one_tile_unpack(uint32_t cb, uint32_t tile, uint32_t values)
{
    if (values > 0)
        llk_unpack_A(cb, tile);
}

// Fast untilize

template <auto...>
TTK_INLINE void llk_unpack_fast_untilize_init(uint32_t /*cb*/, uint32_t /*unit*/)
{
    llk_unpack_A_init();
}
template <auto...>
TTK_INLINE void llk_unpack_fast_untilize_block(uint32_t cb, uint32_t first, uint32_t count, uint32_t /*last_unit*/ = 0)
{
    llk_unpack_A_block(cb, first, count);
}
template <auto...>
TTK_INLINE void llk_unpack_fast_untilize_restore_unit_dim(uint32_t /*cb*/, uint32_t /*unit*/, uint32_t /*last_unit*/)
{
}
TTK_INLINE void llk_unpack_fast_untilize_uninit() {}
#endif
