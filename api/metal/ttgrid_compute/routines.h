/* The SFPU calls that work across the values of a tile: statistics, scans and random numbers. */
#pragma once
#include "ttgrid_compute/sfpu.h"
#include <array>

namespace ckernel
{

namespace ttgrid_detail
{
TTK_INLINE void routine(ttk_routine which, uint32_t dst, uint32_t a = 0, uint32_t b = 0, uint32_t c = 0, uint32_t d = 0,
                        uint32_t e = 0)
{
    const uint32_t arguments[TTK_ROUTINE_ARGUMENTS] = {a, b, c, d, e};
    ttk_sfpu_routine(which, dst, arguments);
}

TTK_INLINE void checked_routine(uint32_t footprint, ttk_routine which, uint32_t dst, auto... arguments)
{
    stand_in(TTK_VECTOR_FUNCTION, footprint);
    routine(which, dst, arguments...);
}

constexpr uint32_t reduce_footprint(PoolType pool, DataFormat format, ReduceDim dim)
{
    if (pool == PoolType::AVG && !is_integer(format) && dim == REDUCE_COL)
        return TTK_SFPU_average_float_columns;
    const uint32_t first = pool == PoolType::MAX   ? TTK_SFPU_max_float_columns
                           : pool == PoolType::MIN ? TTK_SFPU_min_float_columns
                                                   : TTK_SFPU_sum_float_columns;
    return first + 2 * is_integer(format) + (dim == REDUCE_ROW);
}

inline uint32_t ema_alpha, ema_beta;
} // namespace ttgrid_detail

enum class WelfordInitMode : uint8_t { ClearStats, PreserveStats };

TTK_INLINE void welford_clear() { TTK_ON(TTK_MATH, ttk_math_welford_clear()); }
template <WelfordInitMode Mode = WelfordInitMode::ClearStats>
TTK_INLINE void welford_init()
{
    ttgrid_detail::stand_in(TTK_VECTOR_INIT, TTK_SFPU_welford);
    if (Mode == WelfordInitMode::ClearStats)
        welford_clear();
}
template <size_t Size>
TTK_INLINE void welford_update_rows(uint32_t dst, uint32_t first_sample, uint32_t first_row, uint32_t rows,
                                    const std::array<uint32_t, Size> &reciprocals)
{
    ttgrid_detail::stand_in(TTK_VECTOR_FUNCTION, TTK_SFPU_welford);
    TTK_ON(TTK_MATH, ttk_math_welford_update(dst, first_sample, first_row, rows, reciprocals.data(), Size));
}
template <size_t Size>
TTK_INLINE void welford_update(uint32_t dst, uint32_t first_sample, const std::array<uint32_t, Size> &reciprocals)
{
    welford_update_rows<Size>(dst, first_sample, 0, 32, reciprocals);
}
TTK_INLINE void welford_save_state(uint32_t dst, uint32_t group = 0)
{
    TTK_ON(TTK_MATH, ttk_math_welford_save(dst, group));
}
TTK_INLINE void welford_restore_state(uint32_t dst, uint32_t group = 0)
{
    TTK_ON(TTK_MATH, ttk_math_welford_restore(dst, group));
}
template <size_t Size>
TTK_INLINE void welford_finalize_to_row(uint32_t dst, uint32_t last_sample,
                                        const std::array<uint32_t, Size> &reciprocals)
{
    TTK_ON(TTK_MATH, ttk_math_welford_finalize(true, dst, 0, last_sample, reciprocals.data(), Size));
}
template <size_t Size>
TTK_INLINE void welford_finalize_to_face(uint32_t dst, uint32_t group, uint32_t last_sample,
                                         const std::array<uint32_t, Size> &reciprocals)
{
    TTK_ON(TTK_MATH, ttk_math_welford_finalize(false, dst, group, last_sample, reciprocals.data(), Size));
}
template <size_t Size>
TTK_INLINE void welford_finalize_to_face(uint32_t dst, uint32_t last_sample,
                                         const std::array<uint32_t, Size> &reciprocals)
{
    welford_finalize_to_face<Size>(dst, 0, last_sample, reciprocals);
}

/* clang-format off */
TTGRID_SFPU_INIT(reshuffle_rows_tile_init, copy_dest_values)
TTGRID_SFPU_INIT(alt_complex_rotate90_tile_init, copy_dest_values)
TTGRID_SFPU_INIT(sfpu_sum_int_init, add_int_tile)
TTGRID_SFPU_INIT(cumsum_tile_init, cumsum)
TTGRID_SFPU_INIT(sfpu_add_top_row_init, add_top_rows)
TTGRID_SFPU_INIT(tiled_prod_tile_init, mul_binary_tile)
/* clang-format on */

TTK_INLINE void cumsum_tile(uint32_t dst, bool first = true)
{
    ttgrid_detail::checked_routine(TTK_SFPU_cumsum, TTK_CUMSUM, dst, first);
}
TTK_INLINE void ema_init(uint32_t alpha, uint32_t beta)
{
    ttgrid_detail::ema_alpha = alpha;
    ttgrid_detail::ema_beta = beta;
}
TTK_INLINE void ema_clear_previous_output() { ttgrid_detail::routine(TTK_CLEAR_CARRY, 0); }
TTK_INLINE void ema_tile(uint32_t dst)
{
    ttgrid_detail::routine(TTK_EMA, dst, ttgrid_detail::ema_alpha, ttgrid_detail::ema_beta);
}
/* The row numbers lie 16 bytes after the address. */
TTK_INLINE void reshuffle_rows_tile(uint32_t dst, uint32_t address)
{
    ttgrid_detail::routine(TTK_SCATTER_ROWS, dst, address + 16);
}
TTK_INLINE void alt_complex_rotate90_tile(uint32_t dst) { ttgrid_detail::routine(TTK_ROTATE_PAIRS, dst); }

TTK_INLINE void rand_tile_init(uint32_t seed = 0, uint32_t stream = 0)
{
    ttgrid_detail::stand_in(TTK_VECTOR_INIT, TTK_SFPU_random);
    ttgrid_detail::routine(TTK_SEED, 0, seed, stream);
}
TTK_INLINE void dropout_kernel_init(uint32_t seed = 0) { ttgrid_detail::routine(TTK_SEED, 0, seed); }
TTK_INLINE void rand_tile(uint32_t dst, uint32_t from, uint32_t scale)
{
    ttgrid_detail::checked_routine(TTK_SFPU_random, TTK_RANDOM, dst, from, scale);
}
TTK_INLINE void dropout_tile(uint32_t dst, uint32_t probability, uint32_t scale)
{
    ttgrid_detail::routine(TTK_DROPOUT, dst, probability, scale);
}
TTK_INLINE void stochastic_round_tile(uint32_t dst) { ttgrid_detail::routine(TTK_ROUND_STOCHASTICALLY, dst); }

TTK_INLINE void sfpu_sum_int_col(uint32_t dst) { ttgrid_detail::routine(TTK_FOLD_COLUMNS, dst); }
TTK_INLINE void sfpu_sum_int_row(uint32_t dst) { ttgrid_detail::routine(TTK_FOLD_ROWS, dst); }
/* As on the chip, the other operand is DST[dst + 1] whatever the offset says. */
TTK_INLINE void sfpu_add_int(uint32_t dst, uint32_t /*dst_offset*/ = 2, int32_t /*iterations*/ = 8)
{
    add_int_tile(dst, dst + 1, dst);
}

template <PoolType Pool, DataFormat Format, auto...>
TTK_INLINE void sfpu_reduce_init()
{
    ttgrid_detail::sfpu_init(ttgrid_detail::reduce_footprint(Pool, Format, REDUCE_COL));
}
template <PoolType Pool, DataFormat Format, ReduceDim Dim = REDUCE_COL, auto...>
TTK_INLINE void sfpu_reduce(uint32_t dst, uint32_t ct_dim = 1, uint32_t rt_dim = 1)
{
    static_assert(Dim != REDUCE_SCALAR, "the SFPU reduces rows or columns");
    ttgrid_detail::stand_in(TTK_VECTOR_FUNCTION, ttgrid_detail::reduce_footprint(Pool, Format, Dim));
    for (uint32_t row = 0; row < rt_dim; row++)
        ttgrid_detail::routine(Dim == REDUCE_ROW ? TTK_POOL_ROWS : TTK_POOL_COLUMNS, dst + row * ct_dim, Pool,
                               uint32_t(Format), ct_dim);
}

template <DataFormat Format>
TTK_INLINE void sfpu_add_top_row(uint32_t x, uint32_t y, uint32_t out)
{
    ttgrid_detail::checked_routine(TTK_SFPU_add_top_rows, TTK_ADD_TOP_ROWS, out, x, y,
                                   ttgrid_detail::is_integer(Format));
}
TTK_INLINE void tiled_prod_tile(uint32_t dst) { ttgrid_detail::routine(TTK_MULTIPLY_VECTORS, dst); }

} // namespace ckernel
