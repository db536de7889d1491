// Math's calls of the LLK's experimental families, which are quicker ways to run the plain ones.
#pragma once
#include <ttgrid_llk/math.h>

// Products

template <MathFidelity Fidelity, int = 0>
TTK_INLINE void llk_math_matmul_init_no_mop(uint32_t cb_in0, uint32_t cb_in1, bool transpose = false,
                                            uint32_t columns = 1, uint32_t rows = 1)
{
    llk_math_matmul_init<Fidelity>(cb_in0, cb_in1, transpose, columns, rows);
}
template <MathFidelity Fidelity, int = 0>
TTK_INLINE void llk_math_matmul_reinit_no_mop(uint32_t cb_in0, uint32_t cb_in1, bool transpose = false,
                                              uint32_t columns = 1, uint32_t rows = 1)
{
    llk_math_matmul_init<Fidelity>(cb_in0, cb_in1, transpose, columns, rows);
}
template <MathFidelity, int = 0>
TTK_INLINE void llk_math_matmul_no_mop(uint32_t /*cb_in0*/, uint32_t /*cb_in1*/, uint32_t dst, uint32_t columns = 1,
                                       uint32_t rows = 1)
{
    ttk_math_matmul(dst, columns, rows);
}

// The maximum of each row of a block of tiles

namespace ttgrid::llk
{
inline uint32_t max_row_tiles;

TTK_INLINE void start_max_row(uint32_t tiles)
{
    max_row_tiles = tiles;
    ttk_init(TTK_INIT_REDUCE, TTK_POOL_MAX, TTK_REDUCE_ROW, TTK_FP32_ACCUMULATION);
}
} // namespace ttgrid::llk

#define TTGRID_MAX_ROW_INIT(name, runtime_name)                                                                        \
    template <uint32_t Tiles, bool = false>                                                                            \
    TTK_INLINE void name(const TensorShape &)                                                                          \
    {                                                                                                                  \
        ttgrid::llk::start_max_row(Tiles);                                                                             \
    }                                                                                                                  \
    template <bool = false>                                                                                            \
    TTK_INLINE void runtime_name(uint32_t tiles, const TensorShape &)                                                  \
    {                                                                                                                  \
        ttgrid::llk::start_max_row(tiles);                                                                             \
    }
TTGRID_MAX_ROW_INIT(llk_math_reduce_block_max_row_init, llk_math_reduce_block_max_row_init_runtime)
TTGRID_MAX_ROW_INIT(llk_math_reduce_block_max_row_mop_config, llk_math_reduce_block_max_row_mop_config_runtime)
TTGRID_MAX_ROW_INIT(llk_math_reduce_block_max_row_reinit_with_mop, llk_math_reduce_block_max_row_reinit_short_runtime)
#undef TTGRID_MAX_ROW_INIT

// The other custom calls leave the block's program in place, so these bring it back.
TTK_INLINE void llk_math_reduce_block_max_row_reinit_runtime()
{
    ttgrid::llk::start_max_row(ttgrid::llk::max_row_tiles);
}
TTK_INLINE void llk_math_reduce_block_max_row_reinit_minimal() { llk_math_reduce_block_max_row_reinit_runtime(); }
TTK_INLINE void llk_math_reduce_block_max_row_reinit_minimal_runtime()
{
    llk_math_reduce_block_max_row_reinit_runtime();
}

template <bool = false>
TTK_INLINE void llk_math_reduce_block_max_row_runtime(uint32_t dst, const TensorShape &shape)
{
    for (uint32_t i = 0; i < ttgrid::llk::max_row_tiles; i++)
        llk_math_reduce<PoolType::MAX, ReduceDim::REDUCE_ROW>(dst, shape);
}
template <uint32_t, bool = false>
TTK_INLINE void llk_math_reduce_block_max_row(uint32_t dst, const TensorShape &shape)
{
    llk_math_reduce_block_max_row_runtime(dst, shape);
}

// One column spread over a row of tiles

namespace ttgrid::llk
{
TTK_INLINE void spread_column(ttk_binary_op op, uint32_t dst, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        ttk_math_binary(op, TTK_BCAST_COL, dst + i);
}
} // namespace ttgrid::llk

template <MathFidelity>
TTK_INLINE void llk_math_eltwise_binary_sub_bcast_cols_init_custom(uint32_t /*cb_a*/, uint32_t /*cb_b*/)
{
    ttk_init(TTK_INIT_BINARY, TTK_SUB, TTK_BCAST_COL, 0);
}
template <bool = false>
TTK_INLINE void llk_math_eltwise_binary_sub_bcast_cols_custom(uint32_t /*cb_a*/, uint32_t dst, uint32_t count = 1)
{
    ttgrid::llk::spread_column(TTK_SUB, dst, count);
}

TTK_INLINE void llk_math_sub_bcast_cols_compensated_init()
{
    ttk_init(TTK_INIT_BINARY, TTK_SUB, TTK_BCAST_COL, TTK_COMPENSATED);
}
TTK_INLINE void llk_math_sub_bcast_cols_compensated(uint32_t /*cb_a*/, uint32_t dst, uint32_t count)
{
    ttgrid::llk::spread_column(TTK_SUB, dst, count);
}

#ifdef ARCH_BLACKHOLE
// It runs one phase, whatever the kernel's fidelity.
TTK_INLINE void llk_math_eltwise_binary_mul_bcast_cols_init_custom(uint32_t /*cb_a*/, uint32_t /*cb_b*/)
{
    ttk_init(TTK_INIT_BINARY, TTK_MUL, TTK_BCAST_COL, ttgrid::llk::phases_flag(MathFidelity::LoFi));
}
TTK_INLINE void llk_math_eltwise_binary_mul_bcast_cols_custom(uint32_t dst, uint32_t count = 1)
{
    ttgrid::llk::spread_column(TTK_MUL, dst, count);
}

TTK_INLINE void llk_math_eltwise_unary_datacopy_custom(uint32_t dst) { ttk_math_copy(TTK_BCAST_NONE, dst); }

// The start of a tile, filled up with minus infinity, for top-k

TTK_INLINE void llk_math_topk_xl_copy_init(uint32_t /*cb*/ = 0) { ttk_init(TTK_INIT_COPY, 0, 0, 0); }
TTK_INLINE void llk_math_topk_xl_copy_one_tile_math(uint32_t /*cb*/, uint32_t dst, uint32_t values)
{
    if (values > 0)
        ttk_math_copy(TTK_BCAST_NONE, dst);
    ttk_math_fill_from(dst, values, 0xFF800000);
}

// Fast untilize

TTK_INLINE void llk_math_fast_untilize_init() { ttk_init(TTK_INIT_COPY, 0, 0, 0); }
TTK_INLINE void llk_math_fast_untilize_init_skip_remap() { llk_math_fast_untilize_init(); }
template <auto...>
TTK_INLINE void llk_math_fast_untilize_block(uint32_t dst, uint32_t count)
{
    llk_math_eltwise_unary_datacopy_block<DataCopyType::A2D, false>(dst, count);
}
TTK_INLINE void llk_math_fast_untilize_uninit() {}
#endif
