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
} // namespace ckernel

#endif
