/* The names that only api/compute/ has. Kernels that include compute_kernel_api/ define functions of
 * their own called copy_block and the like. */
#pragma once
#include "ttgrid_compute/packing.h"
#include "ttgrid_compute/products.h"
#include "ttgrid_compute/routines.h"

namespace ckernel
{

/* The worker takes a tile's shape from its buffer, so these only set formats. */
TTGRID_RECONFIG(reconfig_full_operand_srca, TTK_SRCA)
TTGRID_RECONFIG(reconfig_full_operand_srcb, TTK_SRCB)
TTGRID_RECONFIG_BOTH(reconfig_full_operand)
TTGRID_RECONFIG(reconfig_data_format_srca_skip_int8, TTK_SRCA)
TTGRID_RECONFIG(reconfig_data_format_srcb_skip_int8, TTK_SRCB)
TTGRID_RECONFIG_BOTH(reconfig_data_format_skip_int8)

/* With this pair, Blackhole clears a section at its acquire and not at its release. Either way math finds it clear. */
template <auto...>
TTK_INLINE void tile_regs_acquire_math_clear()
{
    tile_regs_acquire();
}
TTK_INLINE void tile_regs_release_math_clear() { tile_regs_release(); }

template <auto...>
TTK_INLINE void copy_init(uint32_t cb, uint32_t transpose = 0, uint32_t transpose_within_faces = 0,
                          uint32_t /*line*/ = 0)
{
    copy_tile_to_dst_init_short(cb, transpose, transpose_within_faces);
}
template <auto...>
TTK_INLINE void copy_block(uint32_t cb, uint32_t tile, uint32_t dst, uint32_t count)
{
    ttk_copy(cb, tile, dst, count);
}
template <auto...>
TTK_INLINE void transpose_init(uint32_t cb)
{
    transpose_wh_init_short(cb);
}
template <auto...>
TTK_INLINE void transpose_tile(uint32_t cb, uint32_t tile, uint32_t dst)
{
    ttk_transpose(cb, tile, dst);
}
template <auto...>
TTK_INLINE void transpose_block(uint32_t cb, uint32_t tile, uint32_t dst, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        ttk_transpose(cb, tile + i, dst + i);
}
template <bool Wide = false, bool MoveFaces = true>
TTK_INLINE void transpose_dest_init(uint32_t /*cb*/ = 0)
{
    ttk_init(TTK_INIT_TRANSPOSE_DEST, 0, 0, MoveFaces ? 0 : TTK_KEEP_FACES);
}
template <auto...>
TTK_INLINE void transpose_dest(uint32_t dst)
{
    ttk_transpose_dest(dst);
}

#define TTGRID_NEWER_BINARY(verb, op)                                                                                  \
    TTGRID_BINARY_INIT(verb##_init, op)                                                                                \
    TTGRID_BCAST_INIT(verb##_bcast_rows_init, op, ROW)                                                                 \
    TTGRID_BCAST_INIT(verb##_bcast_cols_init, op, COL)                                                                 \
    TTGRID_BCAST_INIT(verb##_bcast_scalar_init, op, SCALAR)                                                            \
    template <EltwiseBinaryReuseDestType Side>                                                                         \
    TTK_INLINE void verb##_reuse_dest_init(uint32_t cb)                                                                \
    {                                                                                                                  \
        binary_dest_reuse_tiles_init<op, Side>(cb);                                                                    \
    }                                                                                                                  \
    template <EltwiseBinaryReuseDestType Side, auto...>                                                                \
    TTK_INLINE void verb##_reuse_dest_tiles(uint32_t cb, uint32_t tile, uint32_t dst)                                  \
    {                                                                                                                  \
        binary_dest_reuse_tiles<op, Side>(cb, tile, dst);                                                              \
    }                                                                                                                  \
    template <auto...>                                                                                                 \
    TTK_INLINE void verb##_block(uint32_t cb_a, uint32_t cb_b, uint32_t tile_a, uint32_t tile_b, uint32_t dst,         \
                                 uint32_t count)                                                                       \
    {                                                                                                                  \
        for (uint32_t i = 0; i < count; i++)                                                                           \
            verb##_tiles(cb_a, cb_b, tile_a + i, tile_b + i, dst + i);                                                 \
    }
TTGRID_NEWER_BINARY(add, ELWADD)
TTGRID_NEWER_BINARY(sub, ELWSUB)
TTGRID_NEWER_BINARY(mul, ELWMUL)

template <EltwiseBinaryType Op, BroadcastType Dim>
TTK_INLINE void bcast_init(uint32_t /*cb_a*/, uint32_t /*cb_b*/)
{
    ttk_init(TTK_INIT_BINARY, ttgrid_detail::binary_op<Op>(), Dim, 0);
}
TTK_INLINE void sub_bcast_cols_compensated_init(uint32_t /*cb*/, uint32_t /*cb_split_mean*/)
{
    ttk_init(TTK_INIT_BINARY, TTK_SUB, TTK_BCAST_COL, TTK_COMPENSATED);
}
TTK_INLINE void sub_bcast_cols_compensated(uint32_t cb, uint32_t cb_split_mean, uint32_t tile, uint32_t dst,
                                           uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        sub_tiles_bcast_cols(cb, cb_split_mean, tile + i, 0, dst + i);
}

TTK_INLINE void matmul_init(uint32_t cb_in0, uint32_t cb_in1, uint32_t transpose = 0)
{
    mm_init_short(cb_in0, cb_in1, transpose);
}
TTK_INLINE void matmul_block_init(uint32_t cb_in0, uint32_t cb_in1, uint32_t transpose = 0, uint32_t ct_dim = 1,
                                  uint32_t rt_dim = 1, uint32_t kt_dim = 1)
{
    mm_block_init_short(cb_in0, cb_in1, transpose, ct_dim, rt_dim, kt_dim);
}
template <PoolType Pool, ReduceDim Dim, auto...>
TTK_INLINE void reduce_block(uint32_t cb, uint32_t cb_scaler, uint32_t tile, uint32_t scaler_tile, uint32_t dst,
                             uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        reduce_tile<Pool, Dim>(cb, cb_scaler, tile + i, scaler_tile, dst + i);
}

/* On Wormhole and Blackhole these have no effect. */
TTK_INLINE void mm_uninit(uint32_t /*cb_in0*/, uint32_t /*cb_in1*/) {}
TTK_INLINE void dummy_unpack(uint32_t /*cb*/) {}
TTK_INLINE void dummy_pack(uint32_t /*cb*/) {}

TTK_INLINE void pack_init(uint32_t /*cb_out*/) { ttk_init(TTK_UNINIT_PACK_UNTILIZE, 0, 0, 0); }
template <auto...>
TTK_INLINE void pack_block(uint32_t dst, uint32_t cb, uint32_t count)
{
    ttk_pack(dst, cb, count);
}
template <auto...>
TTK_INLINE void fast_tilize_init_skip_remap(uint32_t cb, uint32_t tiles, uint32_t cb_out)
{
    fast_tilize_init(cb, tiles, cb_out);
}
template <auto...>
TTK_INLINE void fast_tilize_init_with_dt_skip_remap(uint32_t cb, uint32_t tiles, uint32_t cb_out)
{
    fast_tilize_init_with_dt(cb, tiles, cb_out);
}
template <uint32_t Columns = 8, uint32_t FullColumns = Columns, auto...>
TTK_INLINE void pack_untilize_init_skip_remap(uint32_t cb, uint32_t cb_out)
{
    pack_untilize_init<Columns, FullColumns>(cb, cb_out);
}
template <auto...>
TTK_INLINE void fast_untilize_init(uint32_t cb, uint32_t cb_out)
{
    pack_untilize_init<0>(cb, cb_out);
}
template <auto...>
TTK_INLINE void fast_untilize_init_skip_remap(uint32_t cb, uint32_t cb_out)
{
    pack_untilize_init<0>(cb, cb_out);
}
template <auto...>
TTK_INLINE void fast_untilize_uninit(uint32_t cb_out)
{
    pack_untilize_uninit(cb_out);
}

/* A row of any width, one tile at a time. */
template <uint32_t Columns, auto...>
TTK_INLINE void fast_untilize_block(uint32_t cb, uint32_t cb_out, uint32_t first_in = 0, uint32_t first_out = 0)
{
    if (first_out != 0)
        ttk_unsupported("fast_untilize_block with an output offset");
    for (uint32_t i = 0; i < Columns; i++) {
        tile_regs_acquire();
        copy_tile(cb, first_in + i, 0);
        tile_regs_commit();
        tile_regs_wait();
        pack_untilize_dest<1, Columns>(cb_out, 1, i);
        tile_regs_release();
    }
}

namespace ttgrid_detail
{
constexpr uint32_t broadcast_footprint(BroadcastType dim)
{
    return dim == COL ? TTK_SFPU_broadcast_column : TTK_SFPU_broadcast_row;
}
} // namespace ttgrid_detail

/* Arithmetic between DST slots, with a row, a column or one value of the second spread over the tile. */
template <BroadcastType Dim>
TTK_INLINE void sfpu_bcast_init()
{
    ttgrid_detail::sfpu_init(ttgrid_detail::broadcast_footprint(Dim));
}
template <BroadcastType Dim, EltwiseBinaryType Op, auto...>
TTK_INLINE void sfpu_bcast(uint32_t dst, uint32_t other)
{
    constexpr ttk_sfpu_function functions[] = {TTK_SFPU_add_binary_tile, TTK_SFPU_sub_binary_tile,
                                               TTK_SFPU_mul_binary_tile};
    ttgrid_detail::stand_in(TTK_VECTOR_FUNCTION, ttgrid_detail::broadcast_footprint(Dim));
    ttk_sfpu(functions[ttgrid_detail::binary_op<Op>()], TTK_ALL_FACES | Dim * TTK_BROADCAST_Y, dst, dst, other, 0, 0, 0,
             0);
}

#define TTGRID_SFPU_BCAST(name, dim, op)                                                                               \
    TTK_INLINE void name##_init() { sfpu_bcast_init<dim>(); }                                                          \
    template <auto...>                                                                                                 \
    TTK_INLINE void name(uint32_t dst, uint32_t other)                                                                 \
    {                                                                                                                  \
        sfpu_bcast<dim, op>(dst, other);                                                                               \
    }
TTGRID_SFPU_BCAST(sfpu_add_bcast_col, COL, ELWADD)
TTGRID_SFPU_BCAST(sfpu_sub_bcast_col, COL, ELWSUB)
TTGRID_SFPU_BCAST(sfpu_mul_bcast_col, COL, ELWMUL)
TTGRID_SFPU_BCAST(sfpu_add_bcast_row, ROW, ELWADD)
TTGRID_SFPU_BCAST(sfpu_sub_bcast_row, ROW, ELWSUB)
TTGRID_SFPU_BCAST(sfpu_mul_bcast_row, ROW, ELWMUL)
TTK_INLINE void sfpu_bcast_col_init() { sfpu_bcast_init<COL>(); }
TTK_INLINE void sfpu_bcast_row_init() { sfpu_bcast_init<ROW>(); }
TTK_INLINE void sfpu_normalize_bcast_scalar_init() { sfpu_bcast_init<SCALAR>(); }
TTK_INLINE void sfpu_normalize_bcast_scalar(uint32_t dst, uint32_t mean, uint32_t inverse_deviation)
{
    sfpu_bcast<SCALAR, ELWSUB>(dst, mean);
    sfpu_bcast<SCALAR, ELWMUL>(dst, inverse_deviation);
}
TTK_INLINE void sfpu_normalize_bcast_col(uint32_t dst, uint32_t mean, uint32_t inverse_deviation)
{
    sfpu_sub_bcast_col(dst, mean);
    sfpu_mul_bcast_col(dst, inverse_deviation);
}
TTK_INLINE void sfpu_normalize_bcast_col_two_tiles(uint32_t first, uint32_t second, uint32_t mean,
                                                   uint32_t inverse_deviation)
{
    sfpu_normalize_bcast_col(first, mean, inverse_deviation);
    sfpu_normalize_bcast_col(second, mean, inverse_deviation);
}
TTK_INLINE void sfpu_residual_normalize_bcast_col(uint32_t dst, uint32_t residual, uint32_t mean,
                                                  uint32_t inverse_deviation)
{
    add_binary_tile(dst, residual, dst);
    sfpu_normalize_bcast_col(dst, mean, inverse_deviation);
}

/* clang-format off */
TTGRID_SFPU_INIT(triangle_solve_tile_init, copy_dest_values)
/* clang-format on */
template <DataFormat Format = DataFormat::Float32, bool Negated = false, auto...>
TTK_INLINE void triangle_solve_tile(uint32_t cb, uint32_t tile, uint32_t dst_in, uint32_t dst_out)
{
    static_assert(Format == DataFormat::Float32 || Format == DataFormat::Float16_b, "L is Float32 or Float16_b");
    ttgrid_detail::routine(TTK_SOLVE_TRIANGLE, dst_out, dst_in, get_tile_address(cb, tile), uint32_t(Format), Negated);
}

/* Mean and variance in two passes, in Welford's registers. The first sums differences from an anchor. */
enum class TwoPassAccumulation : uint8_t { ShiftedSum, CentredM2 };
enum class TwoPassAnchor : uint8_t { Reuse, Initialise };

template <auto...>
TTK_INLINE void welford_reinit(uint32_t cb)
{
    copy_init(cb);
}
TTK_INLINE void two_pass_stats_init_shifted() { add_binary_tile_init(); }
TTK_INLINE void two_pass_stats_clear() { welford_clear(); }
template <auto...>
TTK_INLINE void two_pass_stats_update_rows(uint32_t dst, uint32_t first_row, uint32_t rows)
{
    ttgrid_detail::routine(TTK_SUM_SQUARES, dst, first_row, rows);
}
template <TwoPassAccumulation Pass, TwoPassAnchor Anchor = TwoPassAnchor::Reuse, auto...>
TTK_INLINE void two_pass_stats_update_shifted_rows(uint32_t dst, uint32_t first_row, uint32_t rows)
{
    ttgrid_detail::routine(Pass == TwoPassAccumulation::CentredM2 ? TTK_SUM_SQUARES : TTK_SUM_SHIFTED, dst, first_row,
                           rows, Anchor == TwoPassAnchor::Initialise);
}
template <auto...>
TTK_INLINE void two_pass_stats_finish_shifted_mean(uint32_t reciprocal)
{
    ttgrid_detail::routine(TTK_FINISH_MEAN, 0, reciprocal);
}
template <auto...>
TTK_INLINE void two_pass_stats_save_state(uint32_t dst)
{
    welford_save_state(dst);
}
template <auto...>
TTK_INLINE void two_pass_stats_switch_group(uint32_t dst, uint32_t from_group, uint32_t to_group)
{
    welford_save_state(dst, from_group);
    welford_restore_state(dst, to_group);
}
TTK_INLINE void two_pass_stats_save_anchor(uint32_t dst) { ttgrid_detail::routine(TTK_SAVE_ANCHOR, dst, 0); }
TTK_INLINE void two_pass_stats_restore_anchor(uint32_t dst) { ttgrid_detail::routine(TTK_RESTORE_ANCHOR, dst, 0); }
TTK_INLINE void two_pass_stats_save_anchor_to_state(uint32_t dst) { ttgrid_detail::routine(TTK_SAVE_ANCHOR, dst, 1); }
TTK_INLINE void two_pass_stats_restore_anchor_from_state(uint32_t dst)
{
    ttgrid_detail::routine(TTK_RESTORE_ANCHOR, dst, 1);
}
template <auto...>
TTK_INLINE void two_pass_stats_combine_block(uint32_t dst, uint32_t total_reciprocal, uint32_t block_count)
{
    ttgrid_detail::routine(TTK_COMBINE_BLOCK, dst, total_reciprocal, block_count);
}
template <auto...>
TTK_INLINE void two_pass_stats_finalize_split_mean_to_row(uint32_t dst, uint32_t reciprocal)
{
    ttgrid_detail::routine(TTK_SPLIT_MEAN_TO_ROW, dst);
    ttgrid_detail::routine(TTK_VARIANCE_TO_ROW, dst + 1, reciprocal);
}
template <bool Dual = true, bool StoreMean = true>
TTK_INLINE void two_pass_stats_finalize_to_row(uint32_t dst, uint32_t reciprocal)
{
    if (StoreMean)
        TTK_ON(TTK_MATH, ttk_math_welford_finalize(true, dst, 0, 0, &reciprocal, 1));
    else
        ttgrid_detail::routine(TTK_VARIANCE_TO_ROW, dst + 1, reciprocal);
}
template <auto...>
TTK_INLINE void two_pass_stats_finalize_to_face(uint32_t dst, uint32_t group, uint32_t reciprocal)
{
    TTK_ON(TTK_MATH, ttk_math_welford_finalize(false, dst, group, 0, &reciprocal, 1));
}
template <bool Dual = true, bool Average = true>
TTK_INLINE void two_pass_stats_finalize_and_combine_to_face(uint32_t dst, uint32_t group, uint32_t reciprocal)
{
    ttgrid_detail::routine(TTK_COMBINE_LANES, dst, group, reciprocal, Average);
}

} // namespace ckernel
