/* The packer, tilize and untilize. */
#pragma once
#include "ttgrid_compute/eltwise.h"

namespace ckernel
{

template <bool OutOfOrder = false, auto...>
TTK_INLINE void pack_tile(uint32_t dst, uint32_t cb, uint32_t page = 0)
{
    if (OutOfOrder)
        ttk_pack_at(dst, cb, page);
    else
        ttk_pack(dst, cb, 1);
}
TTK_INLINE void pack_tile_block(uint32_t dst, uint32_t cb, uint32_t count) { ttk_pack(dst, cb, count); }
TTK_INLINE void pack_reconfig_l1_acc(uint32_t enable) { ttk_pack_l1_acc(enable); }
TTK_INLINE void pack_relu_config(const ReluConfig &config)
{
    ttk_pack_relu(config.get_mode() | config.get_threshold() << 16);
}

template <auto...>
TTK_INLINE void tilize_init(uint32_t /*cb*/, uint32_t tiles, uint32_t /*cb_out*/)
{
    ttk_init(TTK_INIT_TILIZE, tiles, 0, 0);
}
template <auto...>
TTK_INLINE void tilize_init_short_with_dt(uint32_t old_cb, uint32_t cb, uint32_t tiles, uint32_t cb_out)
{
    reconfig_data_format_srca(old_cb, cb);
    tilize_init(cb, tiles, cb_out);
}
template <auto...>
TTK_INLINE void tilize_block(uint32_t cb, uint32_t tiles, uint32_t cb_out, uint32_t first_in = 0,
                             uint32_t first_out = 0)
{
    ttk_tilize(cb, tiles, cb_out, first_in, first_out);
}
TTK_INLINE void tilize_uninit(uint32_t /*cb*/, uint32_t /*cb_out*/) { ttk_init(TTK_UNINIT_TILIZE, 0, 0, 0); }
TTK_INLINE void tilize_uninit_with_dt(uint32_t old_cb, uint32_t cb, uint32_t cb_out)
{
    tilize_uninit(old_cb, cb_out);
    reconfig_data_format_srca(old_cb, cb);
}

template <auto...>
TTK_INLINE void fast_tilize_init(uint32_t /*cb*/, uint32_t tiles, uint32_t /*cb_out*/)
{
#ifdef ARCH_BLACKHOLE
    const bool fast = ttgrid_detail::since_ttnn(71) && tiles > 1;
#else
    const bool fast = true;
#endif
    ttk_init(TTK_INIT_TILIZE, tiles, 0, fast ? TTK_FAST_TILIZE : 0);
}
template <auto...>
TTK_INLINE void fast_tilize_init_with_dt(uint32_t cb, uint32_t tiles, uint32_t cb_out)
{
    reconfig_data_format(cb, cb);
    fast_tilize_init(cb, tiles, cb_out);
}
template <auto...>
TTK_INLINE void fast_tilize_block(uint32_t cb, uint32_t tiles, uint32_t cb_out, uint32_t first_in = 0,
                                  uint32_t first_out = 0)
{
    tilize_block(cb, tiles, cb_out, first_in, first_out);
}
template <auto...>
TTK_INLINE void fast_tilize_uninit(uint32_t cb, uint32_t cb_out, uint32_t /*tiles*/ = 0)
{
    tilize_uninit(cb, cb_out);
}

template <auto...>
TTK_INLINE void untilize_init(uint32_t /*cb*/)
{
    ttk_init(TTK_INIT_UNTILIZE, 0, 0, 0);
}
template <auto...>
TTK_INLINE void untilize_block(uint32_t cb, uint32_t tiles, uint32_t cb_out)
{
    ttk_untilize(cb, tiles, cb_out);
}
TTK_INLINE void untilize_uninit(uint32_t /*cb*/) { ttk_init(TTK_UNINIT_UNTILIZE, 0, 0, 0); }

template <uint32_t Columns = 8, uint32_t FullColumns = Columns, auto...>
TTK_INLINE void pack_untilize_dest_init(uint32_t cb_out, uint32_t /*face_r_dim*/ = 16, uint32_t /*num_faces*/ = 4)
{
    pack_reconfig_data_format(cb_out);
    ttk_init(TTK_INIT_PACK_UNTILIZE, Columns, FullColumns, 0);
}
template <uint32_t Columns = 8, uint32_t FullColumns = Columns, auto...>
TTK_INLINE void pack_untilize_init(uint32_t cb, uint32_t cb_out)
{
    pack_untilize_dest_init<Columns, FullColumns>(cb_out);
    copy_tile_init(cb);
}
template <auto...>
TTK_INLINE void pack_untilize_uninit(uint32_t cb_out)
{
    if (ttgrid_detail::since_ttnn(67))
        pack_reconfig_data_format(cb_out);
    ttk_init(TTK_UNINIT_PACK_UNTILIZE, 0, 0, 0);
}
template <uint32_t Columns = 8, uint32_t FullColumns = Columns, auto...>
TTK_INLINE void pack_untilize_block(uint32_t cb, uint32_t block_rt_dim, uint32_t cb_out, uint32_t block_c_index = 0)
{
    const ttgrid::FaceGeometry geometry = ttgrid::face_geometry(cb_out);
    const ttk_untilize_block block = {
        0, Columns, block_rt_dim, FullColumns, block_c_index, geometry.rows, geometry.faces, 32};
    ttk_pack_untilize(cb, cb_out, &block);
}

/* With four arguments, the last is face_r_dim before 0.73, and from then on the first DST slot. */
template <uint32_t Columns = 8, uint32_t FullColumns = Columns, bool Diagonal = false, bool NarrowRow = false,
          uint32_t RowValues = 32, uint32_t DstOffset = 0, bool Dense = false>
TTK_INLINE void pack_untilize_dest(uint32_t cb_out, uint32_t block_rt_dim = 1, uint32_t block_c_index = 0,
                                   uint32_t fourth = ttgrid_detail::since_ttnn(73) ? 0 : 16, uint32_t num_faces = 0,
                                   uint32_t first_dst = 0)
{
    static_assert(!Diagonal && !Dense, "ttgrid does not model diagonal or dense untilizing");
    const ttgrid::FaceGeometry geometry = ttgrid::face_geometry(cb_out);
    const bool fourth_is_slot = ttgrid_detail::since_ttnn(73) && num_faces == 0;
    const ttk_untilize_block block = {DstOffset + (fourth_is_slot ? fourth : first_dst),
                                      Columns,
                                      block_rt_dim,
                                      FullColumns,
                                      block_c_index,
                                      fourth_is_slot ? geometry.rows : fourth,
                                      num_faces ? num_faces : geometry.faces,
                                      NarrowRow ? RowValues : 32};
    ttk_pack_untilize_dest(cb_out, &block);
}

} // namespace ckernel
