/* Reductions over a window of rows, which the unpacker tilizes on the way. */
#pragma once
#include "ttgrid_compute/llk.h"

namespace ckernel
{

template <auto...>
TTK_INLINE void llk_unpack_tilizeA_B_init(uint32_t /*cb*/, uint32_t /*cb_scaler*/, uint32_t /*tiles*/,
                                          uint32_t /*faces*/ = 4, uint32_t /*face_rows*/ = 16,
                                          uint32_t /*scaler_rows*/ = 16)
{
    ttk_init(TTK_INIT_WINDOW, 0, 0, 0);
}
template <bool MinusInfinity = true, uint32_t RepeatScaler = true, bool DotProduct = false, bool Zeros = false>
TTK_INLINE void unpack_tilizeA_B_block(uint32_t cb, uint32_t cb_scaler, uint32_t tiles, uint32_t scaler_tile,
                                       uint32_t faces, uint32_t face_rows = 16)
{
    static_assert(RepeatScaler && !DotProduct, "ttgrid models unpack_tilizeA_B_block only for reductions");
    const ttk_window window = {tiles, faces, face_rows,
                               MinusInfinity ? TTK_PAD_MINUS_INFINITY
                               : Zeros       ? TTK_PAD_ZEROS
                                             : TTK_PAD_NONE};
    TTK_ON(TTK_UNPACK, ttk_unpack_window(cb, cb_scaler, scaler_tile, &window));
}
template <auto... Options>
TTK_INLINE void unpack_tilizeA_B_block(uint32_t cb, uint32_t cb_scaler, uint32_t tiles, uint32_t scaler_tile)
{
    const ttgrid::FaceGeometry geometry = ttgrid::face_geometry(cb);
    unpack_tilizeA_B_block<Options...>(cb, cb_scaler, tiles, scaler_tile, geometry.faces, geometry.rows);
}
TTK_INLINE void unpack_tilizeA_B_uninit(uint32_t /*cb*/) { ttk_init(TTK_UNINIT_TILIZE, 0, 0, 0); }

template <PoolType Pool, ReduceDim Dim, auto...>
TTK_INLINE void reduce_tile_math(uint32_t dst, uint32_t faces = 4)
{
    TTK_ON(TTK_MATH, ttk_math_reduce(ttgrid_detail::pool<Pool>(), ttk_reduce_dim(Dim), faces, dst));
}

} // namespace ckernel
