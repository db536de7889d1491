/* Matmul and reduce. */
#pragma once
#include "ttgrid_compute/base.h"

namespace ckernel
{

TTK_INLINE void mm_init_short(uint32_t /*cb_in0*/, uint32_t /*cb_in1*/, uint32_t transpose = 0)
{
    ttk_init(TTK_INIT_MATMUL, 1, 1, transpose ? TTK_TRANSPOSE_IN1 : 0);
}
TTK_INLINE void mm_init(uint32_t cb_in0, uint32_t cb_in1, uint32_t cb_out, uint32_t transpose = 0)
{
    ttk_configure(cb_in1, cb_in0, cb_out);
    mm_init_short(cb_in0, cb_in1, transpose);
}
TTK_INLINE void mm_init_short_with_dt(uint32_t cb_in0, uint32_t cb_in1, uint32_t old_srca, uint32_t transpose = 0)
{
    reconfig_data_format_srca(old_srca, cb_in1);
    mm_init_short(cb_in0, cb_in1, transpose);
}
TTK_INLINE void matmul_tiles(uint32_t cb_in0, uint32_t cb_in1, uint32_t tile0, uint32_t tile1, uint32_t dst)
{
    ttk_matmul(cb_in0, cb_in1, tile0, tile1, dst, 1, 1, 1);
}
/* Releases before 2026 take the transpose flag here too. The init decides. */
TTK_INLINE void matmul_tiles(uint32_t cb_in0, uint32_t cb_in1, uint32_t tile0, uint32_t tile1, uint32_t dst,
                             uint32_t /*transpose*/)
{
    matmul_tiles(cb_in0, cb_in1, tile0, tile1, dst);
}

TTK_INLINE void mm_block_init_short(uint32_t /*cb_in0*/, uint32_t /*cb_in1*/, uint32_t transpose = 0,
                                    uint32_t ct_dim = 1, uint32_t rt_dim = 1, uint32_t kt_dim = 1)
{
    ttk_init(TTK_INIT_MATMUL, ct_dim, rt_dim, kt_dim * TTK_KT_DIM | (transpose ? TTK_TRANSPOSE_IN1 : 0));
}
TTK_INLINE void mm_block_init(uint32_t cb_in0, uint32_t cb_in1, uint32_t cb_out, uint32_t transpose = 0,
                              uint32_t ct_dim = 1, uint32_t rt_dim = 1, uint32_t kt_dim = 1)
{
    ttk_configure(cb_in1, cb_in0, cb_out);
    mm_block_init_short(cb_in0, cb_in1, transpose, ct_dim, rt_dim, kt_dim);
}
TTK_INLINE void mm_block_init_short_with_dt(uint32_t cb_in0, uint32_t cb_in1, uint32_t old_in1, uint32_t transpose = 0,
                                            uint32_t ct_dim = 1, uint32_t rt_dim = 1, uint32_t kt_dim = 1)
{
    reconfig_data_format_srca(old_in1, cb_in1);
    mm_block_init_short(cb_in0, cb_in1, transpose, ct_dim, rt_dim, kt_dim);
}
TTK_INLINE void mm_block_init_short_with_both_dt(uint32_t cb_in0, uint32_t cb_in1, uint32_t old_in0, uint32_t old_in1,
                                                 uint32_t transpose = 0, uint32_t ct_dim = 1, uint32_t rt_dim = 1,
                                                 uint32_t kt_dim = 1)
{
    reconfig_data_format(old_in1, cb_in1, old_in0, cb_in0);
    mm_block_init_short(cb_in0, cb_in1, transpose, ct_dim, rt_dim, kt_dim);
}
TTK_INLINE void matmul_block(uint32_t cb_in0, uint32_t cb_in1, uint32_t tile0, uint32_t tile1, uint32_t dst,
                             uint32_t /*transpose*/, uint32_t ct_dim, uint32_t rt_dim, uint32_t kt_dim)
{
    ttk_matmul(cb_in0, cb_in1, tile0, tile1, dst, ct_dim, rt_dim, kt_dim);
}

namespace ttgrid_detail
{
template <PoolType Pool>
constexpr ttk_pool pool()
{
    static_assert(Pool != MIN, "the matrix unit has no minimum: use sfpu_reduce");
    return ttk_pool(Pool);
}

/* From 0.74, row sums are matmuls and nothing enforces 32-bit accumulation. */
TTK_INLINE uint32_t reduce_flags(PoolType pool, ReduceDim dim, bool fp32)
{
    if (since_ttnn(74))
        return dim == REDUCE_ROW && pool != MAX ? TTK_SWAP_SOURCES : 0;
    return fp32 ? TTK_FP32_ACCUMULATION : 0;
}
} // namespace ttgrid_detail

template <PoolType Pool, ReduceDim Dim, bool Fp32 = false>
TTK_INLINE void reduce_init(uint32_t /*cb*/, uint32_t /*cb_scaler*/, uint32_t /*cb_out*/)
{
    ttk_init(TTK_INIT_REDUCE, ttgrid_detail::pool<Pool>(), Dim, ttgrid_detail::reduce_flags(Pool, Dim, Fp32));
}
template <PoolType Pool, ReduceDim Dim, bool Fp32 = false>
TTK_INLINE void reduce_tile(uint32_t cb, uint32_t cb_scaler, uint32_t tile, uint32_t scaler_tile, uint32_t dst)
{
    ttk_reduce(ttgrid_detail::pool<Pool>(), ttk_reduce_dim(Dim), cb, cb_scaler, tile, scaler_tile, dst);
}
template <auto...>
TTK_INLINE void reduce_uninit(uint32_t /*cb*/ = 0)
{
    ttk_init(TTK_UNINIT_REDUCE, 0, 0, 0);
}

template <uint32_t Columns, auto...>
TTK_INLINE void reduce_block_max_row_init(uint32_t /*cb_out*/ = 0)
{
    ttk_init(TTK_INIT_REDUCE, TTK_POOL_MAX, TTK_REDUCE_ROW, 0);
}
template <uint32_t Columns, auto...>
TTK_INLINE void reduce_block_max_row(uint32_t cb, uint32_t cb_scaler, uint32_t first_tile, uint32_t dst)
{
    for (uint32_t i = 0; i < Columns; i++)
        reduce_tile<MAX, REDUCE_ROW>(cb, cb_scaler, first_tile + i, 0, dst);
}
template <auto...>
TTK_INLINE void reduce_block_max_row_uninit(uint32_t /*cb*/ = 0)
{
    reduce_uninit();
}

} // namespace ckernel
