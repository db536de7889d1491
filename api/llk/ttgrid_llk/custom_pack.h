// The packer's calls of Blackhole's experimental families, which are quicker ways to run the plain ones.
#pragma once
#include <ttgrid_llk/pack.h>

template <bool Zeros = false>
TTK_INLINE void llk_pack_block_contiguous_mop_config(uint32_t cb)
{
    llk_pack_init<PackMode::Default, Zeros>(cb);
}
template <bool>
TTK_INLINE void llk_pack_block_contiguous(uint32_t dst, uint32_t cb, uint32_t count)
{
    ttk_pack_tiles(dst, cb, count);
}

template <bool Zeros = false, auto...>
TTK_INLINE void llk_pack_init_mutex_ADC(uint32_t cb = 16, uint32_t tiles = 1, uint32_t /*cb_in*/ = 0)
{
    llk_pack_init<PackMode::Default, Zeros>(cb, tiles);
}
template <bool Wide, bool AtPage = false>
TTK_INLINE void llk_pack_mutex_ADC(uint32_t dst, uint32_t cb, uint32_t page = 0)
{
    llk_pack<Wide, AtPage>(dst, cb, page);
}

// Fast untilize

namespace ttgrid::llk
{
// The slots become columns of tiles from `column` on, in rows that begin `page` pages after the write pointer.
TTK_INLINE void pack_columns(uint32_t cb, uint32_t page, uint32_t column, uint32_t count, uint32_t full_columns)
{
    LocalCBInterface &fifo = get_local_cb_interface(cb);
    fifo.fifo_wr_ptr += page * fifo.fifo_page_size;
    for (uint32_t i = 0; i < count; i++)
        pack_rows(cb, i, 1, 1, full_columns, column + i, TILE_C_DIM);
    get_local_cb_interface(cb).fifo_wr_ptr -= page * fifo.fifo_page_size;
}
} // namespace ttgrid::llk

template <auto...>
TTK_INLINE void llk_pack_fast_untilize_init(uint32_t cb)
{
    llk_pack_untilize_init(cb);
}
template <uint32_t, uint32_t FullColumns>
TTK_INLINE void llk_pack_fast_untilize_block_strided(uint32_t cb, uint32_t page, uint32_t column, uint32_t count,
                                                     uint32_t /*last_unit*/)
{
    ttgrid::llk::pack_columns(cb, page, column, count, FullColumns);
}
template <uint32_t>
TTK_INLINE void llk_pack_fast_untilize_block(uint32_t cb, uint32_t page, uint32_t count)
{
    ttgrid::llk::pack_columns(cb, page, 0, count, count);
}
template <auto...>
TTK_INLINE void llk_pack_fast_untilize_uninit(uint32_t cb)
{
    llk_pack_untilize_uninit(cb);
}
