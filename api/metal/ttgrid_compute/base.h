/* Circular buffers, the DST handshake and data formats.
 *
 * Throughout these headers, a template's `auto...` takes the parameters that only tune tt-metal's own implementation.
 */
#pragma once
#include "llk_defs.h"
#include "ttk/compute.h"

namespace ckernel
{

enum class SrcOrder : uint8_t { Regular, Reverse };

namespace ttgrid_detail
{
template <typename T>
constexpr bool same(T a, T b)
{
    return a == b;
}
template <typename T, typename Other>
constexpr bool same(T, Other)
{
    return false;
}
template <auto Wanted, auto... Options>
constexpr bool has_option = (same(Wanted, Options) || ...);
} // namespace ttgrid_detail

TTK_INLINE void cb_wait_front(uint32_t cb, uint32_t pages) { ttk_compute_cb_wait_front(cb, pages); }
TTK_INLINE void cb_pop_front(uint32_t cb, uint32_t pages) { ttk_compute_cb_pop_front(cb, pages); }
TTK_INLINE void cb_reserve_back(uint32_t cb, uint32_t pages) { ttk_compute_cb_reserve_back(cb, pages); }
TTK_INLINE void cb_push_back(uint32_t cb, uint32_t pages) { ttk_compute_cb_push_back(cb, pages); }
TTK_INLINE uint32_t get_tile_address(uint32_t cb, uint32_t tile) { return ttk_compute_tile_address(cb, tile); }
TTK_INLINE uint32_t get_operand_id(uint32_t cb) { return cb; }
TTK_INLINE uint32_t read_tile_value(uint32_t cb, uint32_t tile, uint32_t word)
{
    return ttk_compute_tile_value(cb, tile, word);
}

TTK_INLINE void tile_regs_acquire() { ttk_dst_acquire(); }
TTK_INLINE void tile_regs_wait() { ttk_dst_wait(); }
template <auto...>
TTK_INLINE void tile_regs_commit()
{
    ttk_dst_commit();
}
template <auto...>
TTK_INLINE void tile_regs_release()
{
    ttk_dst_release();
}
TTK_INLINE void acquire_dst()
{
    ttk_dst_acquire();
    ttk_dst_wait();
}
template <auto...>
TTK_INLINE void release_dst()
{
    ttk_dst_commit();
    ttk_dst_release();
}

template <SrcOrder Order = SrcOrder::Regular>
TTK_INLINE void compute_kernel_hw_startup(uint32_t cb0, uint32_t cb1, uint32_t cb_out)
{
    constexpr bool reverse = Order == SrcOrder::Reverse;
    ttk_configure(reverse ? cb1 : cb0, reverse ? cb0 : cb1, cb_out);
}
TTK_INLINE void compute_kernel_hw_startup(uint32_t cb, uint32_t cb_out) { ttk_configure(cb, cb, cb_out); }

#define TTGRID_RECONFIG(name, unit)                                                                                    \
    template <auto...>                                                                                                 \
    TTK_INLINE void name(uint32_t old_cb, uint32_t cb)                                                                 \
    {                                                                                                                  \
        ttk_reconfig(unit, old_cb, cb);                                                                                \
    }                                                                                                                  \
    template <auto...>                                                                                                 \
    TTK_INLINE void name(uint32_t cb)                                                                                  \
    {                                                                                                                  \
        ttk_reconfig(unit, TTK_NO_CB, cb);                                                                             \
    }
#define TTGRID_RECONFIG_BOTH(name)                                                                                     \
    template <auto... Options>                                                                                         \
    TTK_INLINE void name(uint32_t old0, uint32_t cb0, uint32_t old1, uint32_t cb1)                                     \
    {                                                                                                                  \
        constexpr bool reverse = ttgrid_detail::has_option<SrcOrder::Reverse, Options...>;                             \
        ttk_reconfig(reverse ? TTK_SRCB : TTK_SRCA, old0, cb0);                                                        \
        ttk_reconfig(reverse ? TTK_SRCA : TTK_SRCB, old1, cb1);                                                        \
    }                                                                                                                  \
    template <auto... Options>                                                                                         \
    TTK_INLINE void name(uint32_t cb0, uint32_t cb1)                                                                   \
    {                                                                                                                  \
        name<Options...>(TTK_NO_CB, cb0, TTK_NO_CB, cb1);                                                              \
    }

TTGRID_RECONFIG(reconfig_data_format_srca, TTK_SRCA)
TTGRID_RECONFIG(reconfig_data_format_srcb, TTK_SRCB)
TTGRID_RECONFIG(pack_reconfig_data_format, TTK_PACKER)
TTGRID_RECONFIG_BOTH(reconfig_data_format)

} // namespace ckernel
