// The core's coordinates, and what code written for 32-bit RISC-V needs on the host.
#pragma once
#include <ttgrid_cxx/standard.h>

#include <ttgrid_cxx/chip.h>
#include <ttk/common.h>

#define TTGRID_INLINE TTK_NO_FRAME

using uint = unsigned int;

// On the device, size_t and unsigned long are as wide as uint32_t, and kernels mix them.
namespace ttgrid
{
template <class A, class B>
using mixed_width_t = std::enable_if_t<std::is_integral_v<A> && std::is_integral_v<B> && sizeof(A) + sizeof(B) == 12 &&
                                           std::is_signed_v<A> == std::is_signed_v<B>,
                                       std::common_type_t<A, B>>;

template <class T>
TTGRID_INLINE T *l1_pointer(uintptr_t address)
{
    return reinterpret_cast<T *>(address);
}

TTGRID_INLINE uint32_t l1_address(const volatile void *pointer) { return reinterpret_cast<uintptr_t>(pointer); }

template <class To, class From>
TTGRID_INLINE constexpr To bits_as(From value)
{
    return __builtin_bit_cast(To, value);
}
} // namespace ttgrid

namespace std
{
template <class A, class B>
constexpr ttgrid::mixed_width_t<A, B> min(A a, B b)
{
    return b < a ? b : a;
}

template <class A, class B>
constexpr ttgrid::mixed_width_t<A, B> max(A a, B b)
{
    return a < b ? b : a;
}
} // namespace std

// Virtual coordinates are the same on both NoCs.
#define NOC_X(x) (x)
#define NOC_Y(y) (y)
#define DYNAMIC_NOC_X(noc, x) (x)
#define DYNAMIC_NOC_Y(noc, y) (y)
inline uint8_t my_x[NUM_NOCS], my_y[NUM_NOCS];

TTGRID_INLINE uint8_t get_absolute_logical_x() { return ttk_this_core()->logical_x; }
TTGRID_INLINE uint8_t get_absolute_logical_y() { return ttk_this_core()->logical_y; }
TTGRID_INLINE uint8_t get_relative_logical_x() { return ttk_this_core()->relative_x; }
TTGRID_INLINE uint8_t get_relative_logical_y() { return ttk_this_core()->relative_y; }

// As a template, it gives way to that of the tree's tensix_functions.h.
template <class = void>
TTGRID_INLINE void clobber_all_memory()
{
    asm volatile("" ::: "memory");
}

TTGRID_INLINE void invalidate_l1_cache() { ttk_yield(); }

// Blackhole's data cache is not modelled: a load always sees L1 itself.
template <bool enable = true>
TTGRID_INLINE void set_l1_data_cache()
{
}

// A delay orders nothing, so it only lets other threads run.
TTGRID_INLINE void riscv_wait(uint32_t) { ttk_yield(); }

TTGRID_INLINE uint32_t get_timestamp_32b() { return *ttgrid::l1_pointer<volatile uint32_t>(TTK_WALL_CLOCK); }

TTGRID_INLINE uint64_t get_timestamp()
{
    const uint32_t low = get_timestamp_32b();
    return uint64_t{*ttgrid::l1_pointer<volatile uint32_t>(RISCV_DEBUG_REG_WALL_CLOCK_H)} << 32 | low;
}
