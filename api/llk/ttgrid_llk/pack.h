// The pack processor's llk_* calls.
#pragma once
#include <llk_io.h>
#include <llk_outputs.h>
#include <ttgrid_llk/terms.h>
#include <ttgrid_llk/wide_dst.h>

namespace ttgrid::llk
{
// What an init leaves for the calls after it.
inline uint32_t tiles_per_pack = 1, rows_per_pack, next_tilized_page;

TTK_INLINE void pack_at(uint32_t dst, uint32_t cb, uint32_t page, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        ttk_pack_tile_at(dst + i, cb, page + i);
}

TTK_INLINE void pack_rows(uint32_t cb, uint32_t dst, uint32_t columns, uint32_t rows, uint32_t full_columns,
                          uint32_t block_index, uint32_t row_values)
{
    const ttk_untilize_block block = {
        dst, columns, rows, full_columns, block_index, get_output_face_r_dim(cb), get_output_num_faces(cb), row_values};
    ttk_pack_as_rows(cb, &block);
}
} // namespace ttgrid::llk

namespace ckernel::packer
{
TTK_INLINE uint32_t get_packer_dest_offset() { return get_dest_buffer_base(); }
} // namespace ckernel::packer
using namespace ckernel::packer;

// Circular buffers

template <bool = false, bool = false, bool = false>
TTK_INLINE void llk_wait_for_free_tiles(int32_t cb, int32_t pages)
{
    ttk_pack_reserve(cb, pages);
}
template <bool = false, bool = false>
TTK_INLINE void llk_push_tiles(int32_t cb, int32_t pages)
{
    ttk_pack_push(cb, pages);
}
TTK_INLINE void llk_wait_for_free_blocks(int32_t cb, int32_t pages) { ttk_pack_reserve(cb, pages); }
TTK_INLINE void llk_push_blocks(int32_t cb, int32_t pages) { ttk_pack_push(cb, pages); }

// The DST handshake

template <auto...>
TTK_INLINE void _llk_pack_dest_init_()
{
    ttk_dst_restart();
}
template <auto...>
TTK_INLINE void llk_pack_dest_init(uint32_t /*cb*/ = 16)
{
    ttk_dst_restart();
}
TTK_INLINE void llk_packer_wait_for_math_done() { ttk_pack_wait(); }
template <auto...>
TTK_INLINE void _llk_pack_dest_section_done_()
{
    ttk_pack_release();
}
template <bool>
TTK_INLINE void llk_pack_dest_section_done()
{
    ttk_pack_release();
}

// Each pack finds its own rows of DST.
template <auto...>
TTK_INLINE void _llk_init_packer_dest_offset_registers_()
{
}
template <auto...>
TTK_INLINE void llk_init_packer_dest_offset_registers(uint32_t /*cb*/ = 16)
{
}

// Formats and modes

template <bool>
TTK_INLINE void llk_pack_hw_configure(uint32_t cb)
{
    ttk_configure_unit(TTK_NO_CB, TTK_NO_CB, cb);
}
template <bool>
TTK_INLINE void llk_pack_reconfig_data_format(uint32_t cb)
{
    ttk_reconfig(TTK_PACKER, TTK_NO_CB, cb);
}
template <bool>
TTK_INLINE void llk_pack_reconfig_data_format(uint32_t old_cb, uint32_t cb)
{
    constexpr auto undeclared = static_cast<unsigned char>(DataFormat::Invalid);
    if (get_output_dst_format(old_cb) != undeclared && get_output_dst_format(cb) != undeclared)
        ttk_reconfig(TTK_PACKER, old_cb, cb);
}
TTK_INLINE void llk_pack_wait_fp32_dest_acc() { ttgrid::llk::wait_for_dst_width(); }
TTK_INLINE void llk_pack_set_fp32_dest_acc(bool /*wide*/) {}

TTK_INLINE void llk_pack_reconfig_l1_acc(uint32_t enable) { ttk_pack_set_l1_acc(enable); }
TTK_INLINE void llk_pack_relu_config(const ReluConfig &config)
{
    ttk_pack_set_relu(static_cast<uint32_t>(config.get_mode()) | config.get_threshold() << 16);
}
template <ReduceDim Dim, PackMode = PackMode::Default>
TTK_INLINE void llk_pack_reduce_mask_config(uint32_t /*cb*/)
{
    ttk_init(TTK_INIT_REDUCE, 0, ttgrid::llk::term(Dim), 0);
}
TTK_INLINE void llk_pack_reduce_mask_clear() { ttk_init(TTK_UNINIT_REDUCE, 0, 0, 0); }

// Tiles

template <PackMode Mode = PackMode::Default, bool Zeros = false, auto...>
TTK_INLINE void llk_pack_init(uint32_t /*cb*/ = 16, uint32_t tiles = 1, uint32_t /*cb_in*/ = 0)
{
    if constexpr (Zeros || Mode == PackMode::Untilize)
        ttk_unsupported(Zeros ? "llk_pack_init with zero_output" : "llk_pack_init<PackMode::Untilize>");
    ttgrid::llk::tiles_per_pack = tiles;
    ttk_init(TTK_UNINIT_PACK_UNTILIZE, 0, 0, 0);
}
// However many tiles the init asked for, a pack in order moves on by one page.
template <bool, bool AtPage = false, PackMode = PackMode::Default>
TTK_INLINE void llk_pack(uint32_t dst, uint32_t cb, uint32_t page = 0)
{
    using namespace ttgrid::llk;
    if constexpr (AtPage) {
        pack_at(dst, cb, page, tiles_per_pack);
    } else {
        ttk_pack_tiles(dst, cb, 1);
        if (tiles_per_pack > 1) {
            const LocalCBInterface &fifo = get_local_cb_interface(cb);
            pack_at(dst + 1, cb, fifo.fifo_wr_tile_ptr / fifo.fifo_page_size, tiles_per_pack - 1);
        }
    }
}
template <bool, bool AtPage = false, PackMode = PackMode::Default>
TTK_INLINE void llk_matmul_pack(uint32_t dst, uint32_t cb, uint32_t count, uint32_t page = 0)
{
    if constexpr (AtPage)
        for (uint32_t i = 0; i < count; i++)
            ttk_pack_tile_at(dst + i, cb, page);
    else
        ttk_pack_tiles(dst, cb, count);
}
TTK_INLINE void llk_pack_dummy(uint32_t /*cb*/) {}

template <auto...>
TTK_INLINE void llk_pack_fast_tilize_init(uint32_t /*cb_in*/, uint32_t cb, uint32_t /*unit*/)
{
    llk_pack_init(cb);
}
template <bool>
TTK_INLINE void llk_pack_fast_tilize_uninit(uint32_t cb)
{
    llk_pack_init(cb);
}
TTK_INLINE void llk_pack_fast_tilize_block(uint32_t dst, uint32_t cb, uint32_t page, uint32_t unit, uint32_t units = 1)
{
    ttgrid::llk::pack_at(dst, cb, page, unit * units);
}
#ifdef ARCH_BLACKHOLE
TTK_INLINE void llk_pack_fast_tilize_reinit_unit_dim(uint32_t /*cb*/, uint32_t /*unit*/) {}
TTK_INLINE void llk_pack_fast_tilize_row_begin(uint32_t /*cb*/, uint32_t page)
{
    ttgrid::llk::next_tilized_page = page;
}
TTK_INLINE void llk_pack_fast_tilize_row_chunk(uint32_t dst, uint32_t cb, uint32_t count)
{
    ttgrid::llk::pack_at(dst, cb, ttgrid::llk::next_tilized_page, count);
    ttgrid::llk::next_tilized_page += count;
}
TTK_INLINE void llk_pack_fast_tilize_row_end() {}
#endif

// Rows

template <uint32_t Columns = 0, uint32_t FullColumns = Columns, auto...>
TTK_INLINE void llk_pack_untilize_init(uint32_t /*cb*/)
{
    ttk_init(TTK_INIT_PACK_UNTILIZE, Columns, FullColumns, 0);
}
template <uint32_t Columns = 8, uint32_t FullColumns = Columns, bool Diagonal = false, bool NarrowRow = false,
          uint32_t RowValues = TILE_C_DIM, uint32_t FirstDst = 0, bool Dense = false>
TTK_INLINE void llk_pack_untilize(uint32_t rows, uint32_t cb, uint32_t block_index = 0, uint32_t dst = 0)
{
    if constexpr (Diagonal || Dense)
        ttk_unsupported(Dense ? "a dense llk_pack_untilize" : "a diagonal llk_pack_untilize");
    ttgrid::llk::pack_rows(cb, FirstDst + dst, Columns, rows, FullColumns, block_index,
                           NarrowRow ? RowValues : TILE_C_DIM);
}
TTK_INLINE void llk_pack_untilize_uninit(uint32_t /*cb*/) { ttk_init(TTK_UNINIT_PACK_UNTILIZE, 0, 0, 0); }

TTK_INLINE void llk_pack_rows_init(uint32_t rows) { ttgrid::llk::rows_per_pack = rows; }
TTK_INLINE void llk_pack_rows(uint32_t dst, uint32_t cb, uint32_t page = 0)
{
    ttk_pack_face_rows(dst, cb, page, ttgrid::llk::rows_per_pack);
}
TTK_INLINE void llk_pack_rows_uninit() {}
