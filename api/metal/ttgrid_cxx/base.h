// Attributes, the chip's constants, and what code written for 32-bit RISC-V needs on the host.
#pragma once
#include <ttgrid_cxx/standard.h>
#include <ttk/common.h>

#define TTGRID_INLINE TTK_NO_FRAME
#define FORCE_INLINE inline __attribute__((always_inline))
#define tt_l1_ptr
#define tt_reg_ptr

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

#if defined(__x86_64__)
asm(".macro fence sets:vararg\nmfence\n.endm");
#elif defined(__aarch64__)
asm(".macro fence sets:vararg\ndmb ish\n.endm");
#endif

#define MEM_L1_BASE 0
#define MEM_ZEROS_BASE (+::TTK_ZEROS_BASE)
#define MEM_ZEROS_SIZE 512
static_assert(MEM_ZEROS_SIZE == TTK_ZEROS_SIZE);
#define RISCV_DEBUG_REG_WALL_CLOCK_L (+::TTK_WALL_CLOCK)
#define RISCV_DEBUG_REG_WALL_CLOCK_H (::TTK_WALL_CLOCK + 8)

#define L1_ALIGNMENT 16
#define LOG_BASE_2_OF_L1_ALIGNMENT 4
#define LOG_BASE_2_OF_DRAM_ALIGNMENT (DRAM_ALIGNMENT == 64 ? 6 : 5)
static_assert(1 << LOG_BASE_2_OF_DRAM_ALIGNMENT == DRAM_ALIGNMENT);
#define NOC_L1_READ_ALIGNMENT_BYTES 16
#define NOC_L1_WRITE_ALIGNMENT_BYTES 16
#define NOC_DRAM_READ_ALIGNMENT_BYTES DRAM_ALIGNMENT
#define NOC_DRAM_WRITE_ALIGNMENT_BYTES 16
#define NUM_NOCS 2

#define NOC_ADDR_LOCAL_BITS 36
#define NOC_ADDR_NODE_ID_BITS 6
#define NOC_NODE_ID_MASK ((uint64_t)63)
#define NOC_LOCAL_ADDR_MASK ((1ULL << NOC_ADDR_LOCAL_BITS) - 1)
#define NOC_LOCAL_ADDR_OFFSET(address) (NOC_LOCAL_ADDR_MASK & (address))
#define NOC_LOCAL_ADDR(address) NOC_LOCAL_ADDR_OFFSET(address)
#define NOC_UNICAST_ADDR_X(address) ((address) >> 36 & NOC_NODE_ID_MASK)
#define NOC_UNICAST_ADDR_Y(address) ((address) >> 42 & NOC_NODE_ID_MASK)
#define NOC_XY_ADDR(x, y, address) ((uint64_t)(y) << 42 | (uint64_t)(x) << 36 | (uint64_t)(address))
#define NOC_MULTICAST_ADDR(x0, y0, x1, y1, address)                                                                    \
    ((uint64_t)(y0) << 54 | (uint64_t)(x0) << 48 | NOC_XY_ADDR(x1, y1, address))

// Virtual coordinates are the same on both NoCs.
#define NOC_X(x) (x)
#define NOC_Y(y) (y)
#define DYNAMIC_NOC_X(noc, x) (x)
#define DYNAMIC_NOC_Y(noc, y) (y)
inline uint8_t my_x[NUM_NOCS], my_y[NUM_NOCS];

enum class ProgrammableCoreType { TENSIX, ACTIVE_ETH, IDLE_ETH };

TTGRID_INLINE uint8_t get_absolute_logical_x() { return ttk_this_core()->logical_x; }
TTGRID_INLINE uint8_t get_absolute_logical_y() { return ttk_this_core()->logical_y; }
TTGRID_INLINE uint8_t get_relative_logical_x() { return ttk_this_core()->relative_x; }
TTGRID_INLINE uint8_t get_relative_logical_y() { return ttk_this_core()->relative_y; }

// Wormhole and Blackhole run each kernel on one thread.
TTGRID_INLINE uint32_t get_num_threads() { return 1; }
TTGRID_INLINE uint32_t get_my_thread_id() { return 0; }
TTGRID_INLINE void sync_threads() {}

TTGRID_INLINE void invalidate_l1_cache() { ttk_yield(); }

// Blackhole's data cache is not modelled: a load always sees L1 itself.
template <bool enable>
TTGRID_INLINE void set_l1_data_cache()
{
}

TTGRID_INLINE void clobber_all_memory() { asm volatile("" ::: "memory"); }

// A delay orders nothing, so it only lets other threads run.
TTGRID_INLINE void riscv_wait(uint32_t) { ttk_yield(); }
