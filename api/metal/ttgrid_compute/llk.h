/* The calls of tt-metal's low-level kernel library that kernels make directly. Each sets up one unit. */
#pragma once
#include "ttgrid_compute/packing.h"
#include "ttgrid_compute/products.h"
#include "ttgrid_compute/sfpu.h"

namespace ckernel
{

enum class p_dim_stride_target : uint8_t { IGNORE, FACE_ROW_MAJOR };

template <BroadcastType Dim = NONE>
TTK_INLINE void llk_unpack_AB_init(uint32_t /*cb_a*/, uint32_t /*cb_b*/, Transpose transpose)
{
    TTK_ON(TTK_UNPACK, ttk_init(TTK_INIT_BINARY, 0, Dim,
                                ttgrid_detail::transpose_flags(int(transpose) & int(Transpose::InterFace),
                                                               int(transpose) & int(Transpose::IntraFace))));
}
template <BroadcastType Dim = NONE>
TTK_INLINE void llk_unpack_AB_init(uint32_t cb_a, uint32_t cb_b, uint32_t transpose = 0)
{
    llk_unpack_AB_init<Dim>(cb_a, cb_b, transpose ? Transpose::Both : Transpose::None);
}
template <EltwiseBinaryType Op, BroadcastType Dim, auto... Options>
TTK_INLINE void llk_math_eltwise_binary_init(uint32_t acc_to_dest = 0)
{
    static_assert(!ttgrid_detail::has_option<EltwiseBinaryReuseDestType::DEST_TO_SRCA, Options...> &&
                      !ttgrid_detail::has_option<EltwiseBinaryReuseDestType::DEST_TO_SRCB, Options...>,
                  "use binary_dest_reuse_tiles_init");
    TTK_ON(TTK_MATH, ttk_init(TTK_INIT_BINARY, ttgrid_detail::binary_op<Op>(), Dim, acc_to_dest ? TTK_ACC_TO_DEST : 0));
}
template <EltwiseBinaryType Op, BroadcastType Dim, auto... Options>
TTK_INLINE void llk_math_eltwise_binary_init(uint32_t /*cb_a*/, uint32_t /*cb_b*/, uint32_t acc_to_dest = 0)
{
    llk_math_eltwise_binary_init<Op, Dim, Options...>(acc_to_dest);
}

template <BroadcastType Dim = NONE, bool AccToDest = false, auto...>
TTK_INLINE void llk_unpack_A_init(uint32_t transpose = 0, uint32_t transpose_within_faces = 0, uint32_t /*cb*/ = 0)
{
    static_assert(Dim == NONE && !AccToDest, "use unary_bcast_init or binary_dest_reuse_tiles_init");
    TTK_ON(TTK_UNPACK,
           ttk_init(TTK_INIT_COPY, 0, 0, ttgrid_detail::transpose_flags(transpose, transpose_within_faces)));
}
template <DataCopyType Source, bool Fp32, BroadcastType Dim = NONE, auto...>
TTK_INLINE void llk_math_eltwise_unary_datacopy_init(uint32_t /*cb*/ = 0)
{
    static_assert(Source == A2D && Dim == NONE, "use unary_bcast_init");
    TTK_ON(TTK_MATH, ttk_init(TTK_INIT_COPY, 0, 0, 0));
}

template <PoolType Pool, ReduceDim Dim, auto...>
TTK_INLINE void llk_unpack_AB_reduce_init(uint32_t /*cb*/, uint32_t /*cb_scaler*/)
{
    TTK_ON(TTK_UNPACK,
           ttk_init(TTK_INIT_REDUCE, ttgrid_detail::pool<Pool>(), Dim, ttgrid_detail::reduce_flags(Pool, Dim, false)));
}
template <PoolType Pool, ReduceDim Dim, auto...>
TTK_INLINE void llk_math_reduce_init(uint32_t /*cb*/ = 0, uint32_t /*cb_scaler*/ = 0)
{
    TTK_ON(TTK_MATH,
           ttk_init(TTK_INIT_REDUCE, ttgrid_detail::pool<Pool>(), Dim, ttgrid_detail::reduce_flags(Pool, Dim, false)));
}
template <ReduceDim Dim, PackMode Mode = PackMode::Default>
TTK_INLINE void llk_pack_reduce_mask_config(uint32_t /*cb_out*/ = 0)
{
    TTK_ON(TTK_PACK, ttk_init(TTK_INIT_REDUCE, 0, Dim, 0));
}
TTK_INLINE void llk_pack_reduce_mask_clear() { reduce_uninit(); }

/* Each acts on the processor that calls it. */
TTGRID_RECONFIG(llk_unpack_reconfig_data_format_srca, TTK_SRCA)
TTGRID_RECONFIG(llk_unpack_reconfig_data_format_srcb, TTK_SRCB)
TTGRID_RECONFIG_BOTH(llk_unpack_reconfig_data_format)
TTGRID_RECONFIG(llk_math_reconfig_data_format_srca, TTK_SRCA)
TTGRID_RECONFIG(llk_math_reconfig_data_format_srcb, TTK_SRCB)
TTGRID_RECONFIG_BOTH(llk_math_reconfig_data_format)
TTGRID_RECONFIG(llk_pack_reconfig_data_format, TTK_PACKER)

template <auto...>
TTK_INLINE void llk_pack_untilize_init(uint32_t /*cb_out*/, uint32_t /*face_r_dim*/ = 16, uint32_t /*num_faces*/ = 4)
{
    ttk_init(TTK_INIT_PACK_UNTILIZE, 0, 0, 0);
}
TTK_INLINE void llk_pack_reconfig_l1_acc(uint32_t enable) { pack_reconfig_l1_acc(enable); }
TTK_INLINE void llk_pack_relu_config(uint32_t config) { ttk_pack_relu(config); }
TTK_INLINE void llk_pack_relu_config(const ReluConfig &config) { pack_relu_config(config); }
template <auto...>
TTK_INLINE void llk_pack_hw_configure(uint32_t cb_out)
{
    ttk_pack_l1_acc(false);
    ttk_pack_relu(0);
    llk_pack_reduce_mask_clear();
    llk_pack_reconfig_data_format(cb_out);
}
/* Blackhole's rearrangement of DST rows, which no result shows. */
TTK_INLINE void llk_math_reconfig_remap(bool /*enable*/) {}

namespace sfpu
{
/* Undoes the modes that inits such as top-k's turn on. Here each call brings its own. */
TTK_INLINE void _init_sfpu_config_reg() { ttgrid_detail::sfpu_init(TTK_SFPU_abs_tile); }
} // namespace sfpu

} // namespace ckernel
