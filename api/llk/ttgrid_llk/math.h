// The math processor's llk_* calls of the matrix unit. Those of the vector unit are the tree's.
#pragma once
#include <api/debug/waypoint.h>
#include <llk_math_common.h>
#include <ttgrid_llk/terms.h>
#include <ttgrid_llk/wide_dst.h>

// The packer gets here through the SFPU's headers, and has none of the unpacker's tables.
#ifndef TRISC_PACK
#include <llk_operands.h>
#endif

#define EPS 1.19209e-07

// Blackhole's matmul reads this word of L1, where the power management asks it to slow down. Here nothing does.
namespace ttgrid::llk
{
inline uint32_t throttle_request;
}
#undef MEM_L1_ARC_FW_SCRATCH
#define MEM_L1_ARC_FW_SCRATCH (&ttgrid::llk::throttle_request)

// The DST handshake

template <bool>
TTK_INLINE void llk_math_pack_sync_init()
{
    ttk_dst_restart();
}
TTK_INLINE void llk_math_wait_for_dest_available() { ttk_math_acquire(); }
template <bool>
TTK_INLINE void llk_math_dest_section_done()
{
    ttk_math_commit();
}

// Formats

template <bool>
TTK_INLINE void llk_math_hw_configure(uint32_t cb_a, uint32_t cb_b)
{
    ttk_configure_unit(cb_a, cb_b, TTK_NO_CB);
}
TTK_INLINE void llk_math_set_fp32_dest_acc(bool wide) { ttgrid::llk::set_dst_width(wide); }
// Blackhole's rearrangement of DST's rows, which no result shows.
TTK_INLINE void llk_math_reconfig_remap(bool /*enable*/) {}

#define TTGRID_RECONFIG(source, unit)                                                                                  \
    template <bool, bool = false>                                                                                      \
    TTK_INLINE void llk_math_reconfig_data_format_##source(uint32_t old_cb, uint32_t cb)                               \
    {                                                                                                                  \
        ttk_reconfig(unit, old_cb, cb);                                                                                \
    }                                                                                                                  \
    template <bool, bool = false>                                                                                      \
    TTK_INLINE void llk_math_reconfig_data_format_##source(uint32_t cb)                                                \
    {                                                                                                                  \
        ttk_reconfig(unit, TTK_NO_CB, cb);                                                                             \
    }
TTGRID_RECONFIG(srca, TTK_SRCA)
TTGRID_RECONFIG(srcb, TTK_SRCB)
#undef TTGRID_RECONFIG

template <bool, bool = false>
TTK_INLINE void llk_math_reconfig_data_format(uint32_t old_a, uint32_t cb_a, uint32_t old_b, uint32_t cb_b)
{
    ttk_reconfig(TTK_SRCA, old_a, cb_a);
    ttk_reconfig(TTK_SRCB, old_b, cb_b);
}
template <bool Wide, bool = false>
TTK_INLINE void llk_math_reconfig_data_format(uint32_t cb_a, uint32_t cb_b)
{
    llk_math_reconfig_data_format<Wide>(TTK_NO_CB, cb_a, TTK_NO_CB, cb_b);
}

// Copies

template <DataCopyType, bool, BroadcastType Broadcast = BroadcastType::NONE, bool = false,
          PackMode Mode = PackMode::Default>
TTK_INLINE void llk_math_eltwise_unary_datacopy_init(uint32_t /*cb*/ = 0)
{
    ttk_init(Broadcast != BroadcastType::NONE ? TTK_INIT_UNARY_BCAST
             : Mode == PackMode::Tilize       ? TTK_INIT_TILIZE
                                              : TTK_INIT_COPY,
             0, ttgrid::llk::term(Broadcast), 0);
}
template <DataCopyType, bool, BroadcastType Broadcast = BroadcastType::NONE, bool = false>
TTK_INLINE void llk_math_eltwise_unary_datacopy(uint32_t dst, uint32_t /*cb*/ = 0)
{
    ttk_math_copy(ttgrid::llk::term(Broadcast), dst);
}
template <DataCopyType, bool, BroadcastType Broadcast = BroadcastType::NONE, bool = false>
TTK_INLINE void llk_math_eltwise_unary_datacopy_block(uint32_t dst, uint32_t count, uint32_t /*cb*/ = 0)
{
    for (uint32_t i = 0; i < count; i++)
        ttk_math_copy(ttgrid::llk::term(Broadcast), dst + i);
}
template <auto...>
TTK_INLINE void llk_math_eltwise_unary_datacopy_uninit()
{
}

template <bool SwapFaces = true, bool = false>
TTK_INLINE void llk_math_transpose_dest_init()
{
    ttk_init(TTK_INIT_TRANSPOSE_DEST, 0, 0, SwapFaces ? 0 : TTK_KEEP_FACES);
}
template <bool = true, bool = false>
TTK_INLINE void llk_math_transpose_dest(uint32_t dst)
{
    ttk_math_transpose_dest(dst);
}

template <auto...>
TTK_INLINE void llk_math_fast_tilize_init(uint32_t /*cb*/, uint32_t /*unit*/ = 0)
{
    ttk_init(TTK_INIT_TILIZE, 0, 0, TTK_FAST_TILIZE);
}
template <auto...>
TTK_INLINE void llk_math_fast_tilize_init_skip_remap(uint32_t cb)
{
    llk_math_fast_tilize_init(cb);
}
template <bool>
TTK_INLINE void llk_math_fast_tilize_uninit(uint32_t /*cb*/)
{
}
#ifdef ARCH_BLACKHOLE
template <auto...>
TTK_INLINE void llk_math_fast_tilize_block_(uint32_t dst, uint32_t /*cb*/, uint32_t /*unit*/)
{
    llk_math_eltwise_unary_datacopy_block<DataCopyType::A2D, false>(dst, ttgrid::llk::fast_tilize_slots);
}
#else
TTK_INLINE void llk_math_fast_tilize_block_(uint32_t dst, uint32_t /*cb*/, uint32_t unit, uint32_t units)
{
    llk_math_eltwise_unary_datacopy_block<DataCopyType::A2D, false>(dst, unit * units);
}
#endif

// Elementwise arithmetic

template <EltwiseBinaryType Op, MathFidelity Fidelity>
constexpr MathFidelity get_effective_math_fidelity()
{
    return Op == EltwiseBinaryType::ELWMUL ? Fidelity : MathFidelity::LoFi;
}

template <EltwiseBinaryType Op, BroadcastType Broadcast, MathFidelity Fidelity,
          EltwiseBinaryReuseDestType Side = EltwiseBinaryReuseDestType::NONE>
TTK_INLINE void llk_math_eltwise_binary_init(uint32_t /*cb_a*/, uint32_t /*cb_b*/, uint32_t acc_to_dest = 0)
{
    using namespace ttgrid::llk;
    const uint32_t flags = phases_flag(Fidelity) | (acc_to_dest ? TTK_ACC_TO_DEST : 0);
    if constexpr (Side == EltwiseBinaryReuseDestType::NONE)
        ttk_init(TTK_INIT_BINARY, binary_op<Op>, term(Broadcast), flags);
    else
        ttk_init(TTK_INIT_DEST_REUSE, binary_op<Op>, term(Side), flags);
}
template <EltwiseBinaryType Op, BroadcastType Broadcast, bool, MathFidelity,
          EltwiseBinaryReuseDestType Side = EltwiseBinaryReuseDestType::NONE>
TTK_INLINE void llk_math_eltwise_binary(uint32_t dst, bool /*clear_fp32_dst_acc*/ = true)
{
    using namespace ttgrid::llk;
    if constexpr (Side == EltwiseBinaryReuseDestType::NONE)
        ttk_math_binary(binary_op<Op>, term(Broadcast), dst);
    else
        ttk_math_dest_reuse(binary_op<Op>, term(Side), dst);
}
template <EltwiseBinaryType Op, BroadcastType Broadcast, bool Wide, MathFidelity Fidelity,
          EltwiseBinaryReuseDestType Side = EltwiseBinaryReuseDestType::NONE>
TTK_INLINE void llk_math_eltwise_binary(uint32_t /*cb_a*/, uint32_t /*cb_b*/, uint32_t dst, bool clear = true)
{
    llk_math_eltwise_binary<Op, Broadcast, Wide, Fidelity, Side>(dst, clear);
}

// Products and reductions

template <MathFidelity Fidelity, int = 0>
TTK_INLINE void llk_math_matmul_init(uint32_t /*cb_in0*/, uint32_t /*cb_in1*/, uint32_t transpose = 0,
                                     uint32_t columns = 1, uint32_t rows = 1)
{
    ttk_init(TTK_INIT_MATMUL, columns, rows, ttgrid::llk::phases_flag(Fidelity) | (transpose ? TTK_TRANSPOSE_IN1 : 0));
}
template <MathFidelity, auto...>
TTK_INLINE void llk_math_matmul(uint32_t dst, uint32_t columns = 1, uint32_t rows = 1)
{
    ttk_math_matmul(dst, columns, rows);
}

template <PoolType Pool, ReduceDim Dim, bool, MathFidelity Fidelity>
TTK_INLINE void llk_math_reduce_init(uint32_t /*cb*/, uint32_t /*cb_scaler*/)
{
    using namespace ttgrid::llk;
    ttk_init(TTK_INIT_REDUCE, pool<Pool>, term(Dim), phases_flag(Fidelity) | reduce_flags(Pool, Dim));
}
template <PoolType Pool, ReduceDim Dim, auto...>
TTK_INLINE void llk_math_reduce(uint32_t dst, const TensorShape &shape)
{
    ttk_math_reduce(ttgrid::llk::pool<Pool>, ttgrid::llk::term(Dim), shape.total_num_faces(), dst);
}
#ifndef TRISC_PACK
template <PoolType Pool, ReduceDim Dim, auto...>
TTK_INLINE void llk_math_reduce(uint32_t cb, uint32_t /*cb_scaler*/, uint32_t dst)
{
    ttk_math_reduce(ttgrid::llk::pool<Pool>, ttgrid::llk::term(Dim), get_operand_num_faces(cb), dst);
}
#endif
TTK_INLINE void llk_math_reduce_uninit(uint32_t /*cb*/ = 0) { ttk_init(TTK_UNINIT_REDUCE, 0, 0, 0); }
