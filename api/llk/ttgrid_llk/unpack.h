// The unpack processor's llk_* calls. Throughout the layer, `auto...` takes the template arguments that only tune
// tt-metal's own implementation.
#pragma once
#include <api/debug/waypoint.h>
#include <llk_io.h>
#include <llk_operands.h>
#include <ttgrid_llk/terms.h>
#include <ttgrid_llk/wide_dst.h>

enum class p_dim_stride_target { IGNORE, FACE_ROW_MAJOR };

namespace ckernel::unpacker
{
}

namespace ttgrid::llk
{
// What an init leaves for the calls after it.
inline uint32_t in1_step = 1, tilize_width;
} // namespace ttgrid::llk

// Circular buffers

TTK_INLINE void llk_wait_tiles(int cb, int32_t pages) { ttk_unpack_wait(cb, pages); }
TTK_INLINE void llk_wait_blocks(int cb, int32_t pages) { ttk_unpack_wait(cb, pages); }
TTK_INLINE void llk_pop_tiles(int32_t cb, int32_t pages, int32_t /*block_c_dim*/ = 0) { ttk_unpack_pop(cb, pages); }

// Formats

template <bool>
TTK_INLINE void llk_unpack_hw_configure(uint32_t cb_a, uint32_t cb_b)
{
    ttk_configure_unit(cb_a, cb_b, TTK_NO_CB);
}
template <bool>
TTK_INLINE void llk_unpack_hw_configure(uint32_t cb)
{
    ttk_configure_unit(cb, cb, TTK_NO_CB);
}

TTK_INLINE bool should_reconfigure_cbs(uint32_t old_cb, uint32_t cb)
{
    return unpack_src_format[old_cb] != unpack_src_format[cb] || unpack_dst_format[old_cb] != unpack_dst_format[cb];
}

// A change of the tiles' shape sets the format too, whatever the old buffer's was.
#define TTGRID_RECONFIG(source, unit)                                                                                  \
    template <bool, p_dim_stride_target, bool = false>                                                                 \
    TTK_INLINE void llk_unpack_reconfig_data_format_##source(uint32_t cb)                                              \
    {                                                                                                                  \
        ttk_reconfig(unit, TTK_NO_CB, cb);                                                                             \
    }                                                                                                                  \
    template <bool, p_dim_stride_target Strides, bool = false>                                                         \
    TTK_INLINE void llk_unpack_reconfig_data_format_##source(uint32_t old_cb, uint32_t cb)                             \
    {                                                                                                                  \
        const bool reshapes = Strides != p_dim_stride_target::IGNORE ||                                                \
                              get_operand_face_r_dim(old_cb) != get_operand_face_r_dim(cb) ||                          \
                              get_operand_num_faces(old_cb) != get_operand_num_faces(cb);                              \
        ttk_reconfig(unit, reshapes ? uint32_t{TTK_NO_CB} : old_cb, cb);                                               \
    }                                                                                                                  \
    TTK_INLINE void llk_unpack_reconfig_tile_shape_##source(uint32_t /*cb*/) {}                                        \
    TTK_INLINE void llk_unpack_reconfig_tile_shape_##source(uint32_t /*old_cb*/, uint32_t /*cb*/) {}
TTGRID_RECONFIG(srca, TTK_SRCA)
TTGRID_RECONFIG(srcb, TTK_SRCB)
#undef TTGRID_RECONFIG

template <bool Wide, p_dim_stride_target Strides, bool = false>
TTK_INLINE void llk_unpack_reconfig_data_format(uint32_t cb_a, uint32_t cb_b)
{
    llk_unpack_reconfig_data_format_srca<Wide, Strides>(cb_a);
    llk_unpack_reconfig_data_format_srcb<Wide, Strides>(cb_b);
}
template <bool Wide, p_dim_stride_target Strides, bool = false>
TTK_INLINE void llk_unpack_reconfig_data_format(uint32_t old_a, uint32_t cb_a, uint32_t old_b, uint32_t cb_b)
{
    llk_unpack_reconfig_data_format_srca<Wide, Strides>(old_a, cb_a);
    llk_unpack_reconfig_data_format_srcb<Wide, Strides>(old_b, cb_b);
}

TTK_INLINE void llk_unpack_wait_fp32_dest_acc() { ttgrid::llk::wait_for_dst_width(); }

// These keep the chip's source registers, or a later chip's DST, in step.
TTK_INLINE void llk_unpack_set_srcb_dummy_valid() {}
TTK_INLINE void llk_unpack_dummy(uint32_t /*cb*/) {}
TTK_INLINE void llk_unpack_wait_for_dest_available() {}
template <bool>
TTK_INLINE void llk_unpack_dest_section_done()
{
}

// One operand

namespace ttgrid::llk
{
constexpr ttk_init_kind unary_kind(BroadcastType broadcast, EltwiseBinaryReuseDestType side)
{
    return term(side) ? TTK_INIT_DEST_REUSE : term(broadcast) ? TTK_INIT_UNARY_BCAST : TTK_INIT_COPY;
}
constexpr uint32_t unary_variant(BroadcastType broadcast, EltwiseBinaryReuseDestType side)
{
    return term(side) ? uint32_t{term(side)} : uint32_t{term(broadcast)};
}
} // namespace ttgrid::llk

template <BroadcastType Broadcast = BroadcastType::NONE, bool AccToDest = false,
          EltwiseBinaryReuseDestType Side = EltwiseBinaryReuseDestType::NONE, bool = false>
TTK_INLINE void llk_unpack_A_init(uint32_t transpose_faces = 0, uint32_t transpose_within_faces = 0,
                                  uint32_t /*cb*/ = 0)
{
    if constexpr (Broadcast != BroadcastType::NONE && Side != EltwiseBinaryReuseDestType::NONE)
        ttk_unsupported("llk_unpack_A_init with both a broadcast and a reuse of DST");
    ttk_init(ttgrid::llk::unary_kind(Broadcast, Side), 0, ttgrid::llk::unary_variant(Broadcast, Side),
             ttgrid::llk::transpose_flags(transpose_faces, transpose_within_faces) | (AccToDest ? TTK_ACC_TO_DEST : 0));
}
template <BroadcastType Broadcast = BroadcastType::NONE, bool = false,
          EltwiseBinaryReuseDestType Side = EltwiseBinaryReuseDestType::NONE, bool ToDest = false>
TTK_INLINE void llk_unpack_A(uint32_t cb, uint32_t tile, uint32_t /*dst*/ = 0)
{
#ifdef TTK_CHECKED
    if constexpr (ToDest)
        ttk_unpack_expect_copy();
#endif
    ttk_unpack_a(ttgrid::llk::unary_kind(Broadcast, Side), ttgrid::llk::unary_variant(Broadcast, Side), cb, tile);
}
template <BroadcastType Broadcast = BroadcastType::NONE, bool = false,
          EltwiseBinaryReuseDestType Side = EltwiseBinaryReuseDestType::NONE, bool ToDest = false>
TTK_INLINE void llk_unpack_A_block(uint32_t cb, uint32_t first, uint32_t count, uint32_t /*dst*/ = 0)
{
    for (uint32_t i = 0; i < count; i++)
        llk_unpack_A<Broadcast, false, Side, ToDest>(cb, first + i);
}
template <BroadcastType = BroadcastType::NONE>
TTK_INLINE void llk_unpack_A_uninit(uint32_t /*cb*/ = 0)
{
}

// Two operands

template <BroadcastType Broadcast = BroadcastType::NONE>
TTK_INLINE void llk_unpack_AB_init(uint32_t /*cb_a*/, uint32_t /*cb_b*/, Transpose transpose = Transpose::None)
{
    ttk_init(TTK_INIT_BINARY, 0, ttgrid::llk::term(Broadcast),
             ttgrid::llk::transpose_flags(transpose == Transpose::InterFace || transpose == Transpose::Both,
                                          transpose == Transpose::IntraFace || transpose == Transpose::Both));
}
template <BroadcastType Broadcast = BroadcastType::NONE>
TTK_INLINE void llk_unpack_AB(uint32_t cb_a, uint32_t cb_b, uint32_t tile_a, uint32_t tile_b, uint32_t row = 0)
{
    ttk_unpack_ab(ttgrid::llk::term(Broadcast), cb_a, cb_b, tile_a, tile_b, row);
}

TTK_INLINE void llk_unpack_AB_matmul_init(uint32_t /*cb_in0*/, uint32_t /*cb_in1*/, uint32_t transpose = 0,
                                          uint32_t columns = 1, uint32_t rows = 1, uint32_t depth = 1)
{
    ttk_init(TTK_INIT_MATMUL, columns, rows, depth * TTK_KT_DIM | (transpose ? TTK_TRANSPOSE_IN1 : 0));
}
TTK_INLINE void llk_unpack_AB_matmul_set_in1_column_stride(uint32_t /*cb_in1*/, uint32_t tiles)
{
    ttgrid::llk::in1_step = tiles;
}
TTK_INLINE void llk_unpack_AB_matmul(uint32_t cb_in0, uint32_t cb_in1, uint32_t tile0, uint32_t tile1,
                                     uint32_t columns = 1, uint32_t rows = 1, uint32_t depth = 1)
{
    const ttk_factor in0 = {cb_in0, tile0, rows, depth}, in1 = {cb_in1, tile1, columns, ttgrid::llk::in1_step};
    ttk_unpack_matmul(&in0, &in1);
}

template <PoolType Pool, ReduceDim Dim>
TTK_INLINE void llk_unpack_AB_reduce_init(uint32_t /*cb*/, uint32_t /*cb_scaler*/)
{
    ttk_init(TTK_INIT_REDUCE, ttgrid::llk::pool<Pool>, ttgrid::llk::term(Dim), ttgrid::llk::reduce_flags(Pool, Dim));
}
template <PoolType Pool, ReduceDim Dim>
TTK_INLINE void llk_unpack_AB_reduce(uint32_t cb, uint32_t cb_scaler, uint32_t tile, uint32_t scaler_tile)
{
    ttk_unpack_reduce(ttgrid::llk::pool<Pool>, ttgrid::llk::term(Dim), cb, cb_scaler, tile, scaler_tile);
}

// Rows to tiles

TTK_INLINE void llk_unpack_tilize_init(uint32_t /*cb*/, uint32_t width)
{
    ttgrid::llk::tilize_width = width;
    ttk_init(TTK_INIT_TILIZE, width, 0, 0);
}
TTK_INLINE void llk_unpack_tilize_uninit(uint32_t /*cb*/) { ttk_init(TTK_UNINIT_TILIZE, 0, 0, 0); }
TTK_INLINE void llk_unpack_tilize(uint32_t cb, uint32_t first, uint32_t width = ttgrid::llk::tilize_width)
{
    ttk_unpack_tilize(cb, width, first, 1);
}
// `tile` counts tiles, row of tiles after row.
TTK_INLINE void llk_unpack_tilize_block(uint32_t cb, uint32_t width, uint32_t tile = 0)
{
    if (width > 0)
        ttk_unpack_tilize(cb, width, tile % width + (tile - tile % width) * get_operand_tile_r_dim(cb), width);
}

TTK_INLINE void llk_unpack_fast_tilize_init(uint32_t /*cb*/, uint32_t width, uint32_t /*unit*/ = 0)
{
    ttgrid::llk::tilize_width = width;
    ttk_init(TTK_INIT_TILIZE, width, 0, TTK_FAST_TILIZE);
}
template <bool>
TTK_INLINE void llk_unpack_fast_tilize_uninit()
{
    ttk_init(TTK_UNINIT_TILIZE, 0, 0, 0);
}
#ifdef ARCH_BLACKHOLE
TTK_INLINE void llk_unpack_fast_tilize_reinit_xdim(uint32_t /*unit*/) {}
TTK_INLINE void llk_unpack_fast_tilize_block(uint32_t cb, uint32_t first, uint32_t count, uint32_t column = 0)
{
    ttk_unpack_tilize(cb, ttgrid::llk::tilize_width, first + column, count);
    for (; count < ttgrid::llk::fast_tilize_slots; count++)
        ttk_unpack_tilize(cb, ttgrid::llk::tilize_width, first + column, 1);
}
#else
TTK_INLINE void llk_unpack_fast_tilize_block(uint32_t cb, uint32_t first, uint32_t unit, uint32_t units, uint32_t width)
{
    ttk_unpack_tilize(cb, width, first, unit * units);
}
#endif

// Windows of rows, for pooling

template <auto...>
TTK_INLINE void llk_unpack_tilizeA_B_init(uint32_t /*cb*/, uint32_t /*cb_scaler*/, uint32_t /*tiles*/)
{
    ttk_init(TTK_INIT_WINDOW, 0, 0, 0);
}
template <bool MinusInfinity = false, uint32_t RepeatScaler = false, bool DotProduct = false, bool Zeros = false>
TTK_INLINE void llk_unpack_tilizeA_B_block(uint32_t cb, uint32_t cb_scaler, uint32_t tiles, uint32_t scaler_tile)
{
    if constexpr (!RepeatScaler || DotProduct)
        ttk_unsupported("llk_unpack_tilizeA_B_block for anything but a reduction");
    const ttk_window window = {tiles, get_operand_num_faces(cb), get_operand_face_r_dim(cb),
                               MinusInfinity ? TTK_PAD_MINUS_INFINITY
                               : Zeros       ? TTK_PAD_ZEROS
                                             : TTK_PAD_NONE};
    ttk_unpack_window(cb, cb_scaler, scaler_tile, &window);
}
TTK_INLINE void llk_unpack_tilizeA_B_uninit(uint32_t /*cb*/) { ttk_init(TTK_UNINIT_TILIZE, 0, 0, 0); }

// Tiles to rows

TTK_INLINE void llk_unpack_untilize_init(uint32_t /*cb*/ = 0) { ttk_init(TTK_INIT_UNTILIZE, 0, 0, 0); }
TTK_INLINE void llk_unpack_untilize(uint32_t cb, uint32_t tiles) { ttk_unpack_untilize(cb, tiles); }
TTK_INLINE void llk_unpack_untilize_uninit(uint32_t /*cb*/ = 0, uint32_t /*face_rows*/ = 16)
{
    ttk_init(TTK_UNINIT_UNTILIZE, 0, 0, 0);
}
