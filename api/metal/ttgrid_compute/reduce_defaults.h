/* REDUCE_OP and REDUCE_DIM as default template arguments. A kernel may define them at any point before it includes
 * reduce.h, which can be after other headers, so this is tried each time. */
#if defined(REDUCE_OP) && defined(REDUCE_DIM) && !defined(TTGRID_REDUCE_DEFAULTS)
#define TTGRID_REDUCE_DEFAULTS

namespace ckernel
{
template <PoolType Pool = REDUCE_OP>
TTK_INLINE void reduce_init(uint32_t cb, uint32_t cb_scaler, uint32_t cb_out)
{
    reduce_init<Pool, REDUCE_DIM>(cb, cb_scaler, cb_out);
}
template <PoolType Pool = REDUCE_OP>
TTK_INLINE void reduce_tile(uint32_t cb, uint32_t cb_scaler, uint32_t tile, uint32_t scaler_tile, uint32_t dst)
{
    reduce_tile<Pool, REDUCE_DIM>(cb, cb_scaler, tile, scaler_tile, dst);
}
template <PoolType Pool = REDUCE_OP>
TTK_INLINE void reduce_tile_math(uint32_t dst, uint32_t faces = 4)
{
    reduce_tile_math<Pool, REDUCE_DIM>(dst, faces);
}

/* With an output, as before 0.76, it is a full init. */
template <auto...>
TTK_INLINE void tilizeA_B_reduce_init(uint32_t cb, uint32_t cb_scaler, uint32_t tiles)
{
    llk_unpack_tilizeA_B_init(cb, cb_scaler, tiles);
    llk_math_reduce_init<REDUCE_OP, REDUCE_DIM>();
}
template <auto...>
TTK_INLINE void tilizeA_B_reduce_init(uint32_t cb, uint32_t cb_scaler, uint32_t tiles, uint32_t cb_out,
                                      uint32_t /*faces*/ = 4, uint32_t /*face_rows*/ = 16)
{
    ttk_configure(cb, cb_scaler, cb_out);
    tilizeA_B_reduce_init(cb, cb_scaler, tiles);
}
} // namespace ckernel

#endif
