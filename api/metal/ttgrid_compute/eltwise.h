/* Copies, transposes and the elementwise operations of the matrix unit. */
#pragma once
#include "ttgrid_compute/base.h"

namespace ckernel
{

namespace ttgrid_detail
{
template <EltwiseBinaryType Op>
constexpr ttk_binary_op binary_op()
{
    static_assert(Op == ELWADD || Op == ELWSUB || Op == ELWMUL, "the matrix unit can only add, subtract and multiply");
    return Op == ELWADD ? TTK_ADD : Op == ELWSUB ? TTK_SUB : TTK_MUL;
}

TTK_INLINE uint32_t transpose_flags(bool faces, bool within_faces)
{
    return (faces ? TTK_TRANSPOSE_FACES : 0) | (within_faces ? TTK_TRANSPOSE_WITHIN_FACES : 0);
}
} // namespace ttgrid_detail

template <auto...>
TTK_INLINE void copy_tile_to_dst_init_short(uint32_t /*cb*/, uint32_t transpose = 0,
                                            uint32_t transpose_within_faces = 0)
{
    const uint32_t zeros = ttgrid_detail::since_ttnn(78) ? TTK_KEEP_DENORMALS : 0;
    ttk_init(TTK_INIT_COPY, 0, 0, ttgrid_detail::transpose_flags(transpose, transpose_within_faces) | zeros);
}
template <auto...>
TTK_INLINE void copy_tile_init(uint32_t cb)
{
    copy_tile_to_dst_init_short(cb);
}
template <auto...>
TTK_INLINE void copy_tile_to_dst_init_short_with_dt(uint32_t old_cb, uint32_t cb, uint32_t transpose = 0)
{
    reconfig_data_format_srca(old_cb, cb);
    copy_tile_to_dst_init_short(cb, transpose);
}
template <auto...>
TTK_INLINE void unary_op_init_common(uint32_t cb, uint32_t cb_out)
{
    ttk_configure(cb, cb, cb_out);
    copy_tile_init(cb);
}
template <auto...>
TTK_INLINE void init_sfpu(uint32_t cb, uint32_t cb_out)
{
    unary_op_init_common(cb, cb_out);
}
template <auto...>
TTK_INLINE void copy_tile(uint32_t cb, uint32_t tile, uint32_t dst)
{
    ttk_copy(cb, tile, dst, 1);
}
TTK_INLINE void copy_block_matmul_partials(uint32_t cb, uint32_t tile, uint32_t dst, uint32_t count)
{
    ttk_copy(cb, tile, dst, count);
}

TTK_INLINE void transpose_wh_init_short(uint32_t /*cb*/) { ttk_init(TTK_INIT_TRANSPOSE, 0, 0, 0); }
TTK_INLINE void transpose_wh_init(uint32_t cb, uint32_t cb_out)
{
    ttk_configure(cb, cb, cb_out);
    transpose_wh_init_short(cb);
}
TTK_INLINE void transpose_wh_tile(uint32_t cb, uint32_t tile, uint32_t dst) { ttk_transpose(cb, tile, dst); }
template <auto...>
TTK_INLINE void transpose_wh_dest_init_short()
{
    ttk_init(TTK_INIT_TRANSPOSE_DEST, 0, 0, 0);
}
template <auto...>
TTK_INLINE void transpose_wh_dest(uint32_t dst)
{
    ttk_transpose_dest(dst);
}

template <BroadcastType Dim, auto...>
TTK_INLINE void unary_bcast_init(uint32_t /*cb*/)
{
    ttk_init(TTK_INIT_UNARY_BCAST, 0, Dim, 0);
}
template <BroadcastType Dim>
TTK_INLINE void unary_bcast_init(uint32_t cb, uint32_t cb_out)
{
    ttk_configure(cb, cb, cb_out);
    unary_bcast_init<Dim>(cb);
}
template <BroadcastType Dim, auto...>
TTK_INLINE void unary_bcast(uint32_t cb, uint32_t tile, uint32_t dst)
{
    ttk_unary_bcast(ttk_broadcast(Dim), cb, tile, dst);
}
/* It undoes nothing that the next init does not set. */
template <BroadcastType>
TTK_INLINE void unary_bcast_uninit(uint32_t /*cb*/)
{
}
template <BroadcastType OldDim, BroadcastType Dim>
TTK_INLINE void reconfigure_unary_bcast(uint32_t old_cb, uint32_t cb, uint32_t old_out, uint32_t cb_out)
{
    reconfig_data_format(old_cb, cb, old_cb, cb);
    pack_reconfig_data_format(old_out, cb_out);
    unary_bcast_init<Dim>(cb);
}

TTK_INLINE void binary_op_init_common(uint32_t cb_a, uint32_t cb_b, uint32_t cb_out)
{
    ttk_configure(cb_a, cb_b, cb_out);
    TTK_ON(TTK_UNPACK, ttk_init(TTK_INIT_BINARY, 0, TTK_BCAST_NONE, 0));
}
template <bool Full, EltwiseBinaryType Op>
TTK_INLINE void binary_tiles_init(uint32_t /*cb_a*/, uint32_t /*cb_b*/, bool acc_to_dest = false)
{
    if (Full || TTK_TRISC == int(TTK_MATH))
        ttk_init(TTK_INIT_BINARY, ttgrid_detail::binary_op<Op>(), TTK_BCAST_NONE, acc_to_dest ? TTK_ACC_TO_DEST : 0);
}
template <EltwiseBinaryType Op, BroadcastType Dim>
TTK_INLINE void init_bcast(uint32_t cb_a, uint32_t cb_b, uint32_t cb_out)
{
    ttk_configure(cb_a, cb_b, cb_out);
    ttk_init(TTK_INIT_BINARY, ttgrid_detail::binary_op<Op>(), Dim, 0);
}
template <EltwiseBinaryType Op, BroadcastType Dim, auto...>
TTK_INLINE void any_tiles_bcast(uint32_t cb_a, uint32_t cb_b, uint32_t tile_a, uint32_t tile_b, uint32_t dst,
                                uint32_t row = 0)
{
    ttk_binary(ttgrid_detail::binary_op<Op>(), ttk_broadcast(Dim), cb_a, cb_b, tile_a, tile_b, dst, row);
}

#define TTGRID_BINARY_INIT(name, op)                                                                                   \
    TTK_INLINE void name(uint32_t /*cb_a*/, uint32_t /*cb_b*/, bool acc_to_dest = false, uint32_t /*line*/ = 0)        \
    {                                                                                                                  \
        ttk_init(TTK_INIT_BINARY, ttgrid_detail::binary_op<op>(), NONE, acc_to_dest ? TTK_ACC_TO_DEST : 0);            \
    }
/* Kernels keep pointers to these, of either type, so a default argument will not do. */
#define TTGRID_BCAST_INIT(name, op, dim)                                                                               \
    TTK_INLINE void name(uint32_t /*cb_a*/, uint32_t /*cb_b*/)                                                         \
    {                                                                                                                  \
        ttk_init(TTK_INIT_BINARY, ttgrid_detail::binary_op<op>(), dim, 0);                                             \
    }                                                                                                                  \
    TTK_INLINE void name(uint32_t cb_a, uint32_t cb_b, uint32_t /*line*/) { name(cb_a, cb_b); }
#define TTGRID_BINARY_CALL(name, op, dim)                                                                              \
    TTK_INLINE void name(uint32_t cb_a, uint32_t cb_b, uint32_t tile_a, uint32_t tile_b, uint32_t dst,                 \
                         uint32_t row = 0)                                                                             \
    {                                                                                                                  \
        any_tiles_bcast<op, dim>(cb_a, cb_b, tile_a, tile_b, dst, row);                                                \
    }
#define TTGRID_BINARY(verb, op)                                                                                        \
    TTGRID_BINARY_INIT(verb##_tiles_init, op)                                                                          \
    TTGRID_BCAST_INIT(verb##_bcast_cols_init_short, op, COL)                                                           \
    template <auto...>                                                                                                 \
    TTGRID_BINARY_CALL(verb##_tiles, op, NONE)                                                                         \
    template <auto...>                                                                                                 \
    TTGRID_BINARY_CALL(verb##_tiles_bcast_cols, op, COL)                                                               \
    template <auto...>                                                                                                 \
    TTGRID_BINARY_CALL(verb##_tiles_bcast_rows, op, ROW)                                                               \
    template <auto...>                                                                                                 \
    TTGRID_BINARY_CALL(verb##_tiles_bcast_scalar, op, SCALAR)                                                          \
    template <BroadcastType Dim, auto...>                                                                              \
    TTGRID_BINARY_CALL(verb##_tiles_bcast, op, Dim)

TTGRID_BINARY(add, ELWADD)
TTGRID_BINARY(sub, ELWSUB)
TTGRID_BINARY(mul, ELWMUL)
TTGRID_BCAST_INIT(add_bcast_rows_init_short, ELWADD, ROW)
TTGRID_BCAST_INIT(mul_bcast_rows_init_short, ELWMUL, ROW)
TTGRID_BCAST_INIT(add_bcast_scalar_init_short, ELWADD, SCALAR)
TTGRID_BCAST_INIT(sub_tiles_bcast_scalar_init_short, ELWSUB, SCALAR)
TTGRID_BCAST_INIT(mul_tiles_bcast_scalar_init_short, ELWMUL, SCALAR)

template <EltwiseBinaryType Op = ELWADD, EltwiseBinaryReuseDestType Side = EltwiseBinaryReuseDestType::NONE>
TTK_INLINE void binary_dest_reuse_tiles_init(uint32_t /*cb*/)
{
    ttk_init(TTK_INIT_DEST_REUSE, ttgrid_detail::binary_op<Op>(), uint32_t(Side), 0);
}
template <EltwiseBinaryType Op = ELWADD, EltwiseBinaryReuseDestType Side = EltwiseBinaryReuseDestType::NONE, auto...>
TTK_INLINE void binary_dest_reuse_tiles(uint32_t cb, uint32_t tile, uint32_t dst)
{
    ttk_binary_dest_reuse(ttgrid_detail::binary_op<Op>(), ttk_reuse(Side), cb, tile, dst);
}

} // namespace ckernel
