/* Bitonic top-k, and the maximum of each column with its index. */
#pragma once
#include "ttgrid_compute/routines.h"

namespace ckernel
{

enum class TopkTieOrder : uint8_t { Unset, Ascending, Descending };

namespace ttgrid_detail
{
template <bool Stable, bool Fused, TopkTieOrder Ties>
constexpr uint32_t sort_order(bool ascending)
{
    static_assert(!Stable || Ties != TopkTieOrder::Unset, "ttgrid models a stable sort only with a TopkTieOrder");
    const uint32_t ties = Ties == TopkTieOrder::Ascending ? TTK_TIES_ASCENDING : TTK_TIES_DESCENDING;
    return (ascending ? TTK_SORT_ASCENDING : 0) | (Stable ? ties : 0) | (Fused ? TTK_KEYS_ONLY : 0);
}

constexpr uint32_t tag_mask(uint32_t bits) { return (1U << bits) - 1; }
} // namespace ttgrid_detail

/* clang-format off */
TTGRID_SFPU_INIT(topk_tile_init, topk)
TTGRID_SFPU_INIT(max_reduce_with_indices_init, max_with_index)
/* clang-format on */

template <bool Stable = false, bool Fp32 = false, bool Fused = false, bool Stamped = false,
          TopkTieOrder Ties = TopkTieOrder::Unset>
TTK_INLINE void topk_local_sort(uint32_t dst, int ascending, int last_phase, int first_phase = 0, int end_step = 0,
                                int first_step = 0)
{
    using namespace ttgrid_detail;
    checked_routine(TTK_SFPU_topk, TTK_TOPK_SORT, dst, sort_order<Stable, Fused, Ties>(ascending), last_phase,
                    first_phase, end_step, first_step);
}
template <bool Ascending = false, bool Stable = false, bool Fp32 = false, bool Fused = false, bool Stamped = false,
          TopkTieOrder Ties = TopkTieOrder::Unset, uint32_t TagBits = 16>
TTK_INLINE void topk_merge(uint32_t dst, int round, int k)
{
    using namespace ttgrid_detail;
    checked_routine(TTK_SFPU_topk, TTK_TOPK_MERGE, dst, sort_order<Stable, Fused, Ties>(Ascending), round, k,
                    Stamped ? tag_mask(TagBits) : 0);
}
template <bool Stable = false, bool Fp32 = false, bool Fused = false, bool Stamped = false,
          TopkTieOrder Ties = TopkTieOrder::Unset>
TTK_INLINE void topk_rebuild(uint32_t dst, bool ascending, int round, int /*k*/, int log_k, int skip_second)
{
    using namespace ttgrid_detail;
    checked_routine(TTK_SFPU_topk, TTK_TOPK_REBUILD, dst, sort_order<Stable, Fused, Ties>(ascending), round, log_k,
                    skip_second);
}

/* As on the chip, it looks at 9 rows or at 32, and only the second form accumulates. */
template <int Rows = 9, DataLayout Layout = DataLayout::TILE, auto Accumulate = false, auto...>
TTK_INLINE void max_reduce_with_indices(uint32_t dst, uint32_t dst_indices, uint32_t chunk = 0)
{
    static_assert(Rows <= 9 || (Rows <= 32 && Layout == DataLayout::ROW_MAJOR), "9 rows of a tile, or 32 plain rows");
    ttgrid_detail::checked_routine(TTK_SFPU_max_with_index, TTK_MAX_WITH_INDEX, dst, dst_indices, Rows <= 9 ? 9 : 32,
                                   Layout == DataLayout::ROW_MAJOR, Rows > 9 && ttgrid_detail::same(Accumulate, true),
                                   chunk);
}

constexpr TopkTieOrder topk_tie_order_from_global_direction(bool descending)
{
    return descending ? TopkTieOrder::Descending : TopkTieOrder::Ascending;
}

/* Makes -0 equal to +0 in the two tiles of values. */
template <auto...>
TTK_INLINE void topk_canonicalize_negzero_values(uint32_t dst)
{
    add_unary_tile(dst, 0);
    add_unary_tile(dst + 1, 0);
}

/* The other two ways to a stable sort put the index, or the place in the run, into the low bits of each value. */
template <bool Largest>
TTK_INLINE void topk_fuse_tile(uint32_t dst)
{
    ttgrid_detail::routine(TTK_TOPK_FUSE, dst, Largest);
}
template <bool Largest>
TTK_INLINE void topk_defuse_tile(uint32_t dst, uint32_t tiles)
{
    for (uint32_t i = 0; i < tiles; i++)
        ttgrid_detail::routine(TTK_TOPK_DEFUSE, dst + i, Largest);
}
template <bool Largest, uint32_t TagBits = 16>
TTK_INLINE void topk_stamp_tile_rank_range(uint32_t dst, uint32_t tile, uint32_t first_rank)
{
    ttgrid_detail::routine(TTK_TOPK_STAMP, dst + tile, Largest, ttgrid_detail::tag_mask(TagBits), first_rank);
}
template <bool Largest, uint32_t TagBits = 16>
TTK_INLINE void topk_stamp_local_positions(uint32_t dst)
{
    for (uint32_t tile = 0; tile < 2; tile++)
        topk_stamp_tile_rank_range<Largest, TagBits>(dst, tile, tile * TILE_HEIGHT);
}
template <uint32_t TagBits = 16, auto...>
TTK_INLINE void topk_strip_rank_tags(uint32_t dst)
{
    bitwise_and_tile(dst, ~ttgrid_detail::tag_mask(TagBits));
}

/* The chip keeps 16-bit integers in either half of a 32-bit word. Here they are always where the packer looks. */
TTK_INLINE void topk_uint16_prepare_value_tile_for_pack(uint32_t /*dst*/) {}
template <auto...>
TTK_INLINE void topk_uint16_move_dest_tile_to_pack_half(uint32_t /*dst*/)
{
}
template <auto...>
TTK_INLINE void topk_finalize_uint16_indices(uint32_t /*dst*/)
{
}

} // namespace ckernel
