// NoC addresses, and the address generators that came before TensorAccessor.
#pragma once
#include <api/alignment.h>
#include <tensix_types.h>
#include <ttgrid_cxx/base.h>
#include <ttk/dataflow.h>

#ifdef TTGRID_COMPUTE
#error "a compute kernel cannot use the data-movement API; is this kernel's type right?"
#define NOC_INDEX 0
#define NOC_MODE 0
#endif

constexpr uint8_t noc_index = NOC_INDEX, noc_mode = NOC_MODE;

// Coordinates packed as the hardware's registers hold them.
#ifdef ARCH_WORMHOLE
constexpr uint32_t NOC_ADDR_COORD_SHIFT = 32;
#else
constexpr uint32_t NOC_ADDR_COORD_SHIFT = 36;
#endif

TTGRID_INLINE uint64_t get_noc_addr(uint32_t x, uint32_t y, uint32_t address, uint8_t = noc_index)
{
    return NOC_XY_ADDR(x, y, address);
}

TTGRID_INLINE uint64_t get_noc_addr(uint32_t address, uint8_t noc = noc_index)
{
    return NOC_XY_ADDR(my_x[noc & 1], my_y[noc & 1], address);
}

TTGRID_INLINE uint64_t get_noc_addr_helper(uint32_t packed_xy, uint32_t address)
{
    return uint64_t{packed_xy} << NOC_ADDR_COORD_SHIFT | address;
}

TTGRID_INLINE uint64_t get_noc_multicast_addr(uint32_t x_start, uint32_t y_start, uint32_t x_end, uint32_t y_end,
                                              uint32_t address, uint8_t = noc_index)
{
    return NOC_MULTICAST_ADDR(x_start, y_start, x_end, y_end, address);
}

template <bool dram>
TTGRID_INLINE uint64_t get_noc_addr_from_bank_id(uint32_t bank, uint32_t address, uint8_t noc = noc_index)
{
    return ttk_bank_address(dram, bank, noc) + address;
}

namespace noc_address_backend
{
constexpr uint32_t extract_local_address(uint64_t noc_address) { return noc_address; }

TTGRID_INLINE uint64_t worker_address(uint32_t x, uint32_t y, uint32_t address, uint8_t noc)
{
    return get_noc_addr(x, y, address, noc);
}

// The address counts from the start of the node's memory, which a bank need not.
template <bool dram>
TTGRID_INLINE uint64_t bank_address(uint32_t bank, uint32_t address, uint8_t noc)
{
    return ttk_bank_address(dram, bank, noc) >> 32 << 32 | address;
}

TTGRID_INLINE bool is_local_coordinate(uint32_t x, uint32_t y, uint8_t noc)
{
    return x == my_x[noc & 1] && y == my_y[noc & 1];
}

TTGRID_INLINE bool is_local(uint64_t noc_address, uint8_t noc)
{
    return is_local_coordinate(NOC_UNICAST_ADDR_X(noc_address), NOC_UNICAST_ADDR_Y(noc_address), noc);
}
} // namespace noc_address_backend

namespace ttgrid
{
// The prelude defines this, so that precompiled headers serve every grid.
template <bool dram>
constexpr uint32_t bank_count();

template <bool dram>
struct BankCoordinates {
    struct OnNoc {
        uint32_t noc;
        TTGRID_INLINE uint16_t operator[](uint32_t bank) const
        {
            return ttk_bank_address(dram, bank, noc) >> 32 << 32 >> NOC_ADDR_COORD_SHIFT;
        }
    };
    constexpr OnNoc operator[](uint32_t noc) const { return {noc}; }
};

template <bool dram>
struct BankOffsets {
    TTGRID_INLINE int32_t operator[](uint32_t bank) const { return ttk_bank_address(dram, bank, noc_index); }
};

template <bool dram>
constexpr uint32_t page_stride(uint32_t page_bytes)
{
    return align_power_of_2(page_bytes, dram ? DRAM_ALIGNMENT : L1_ALIGNMENT);
}

// An offset wraps within the 32 bits of the local address, so it may be negative.
TTGRID_INLINE uint64_t interleaved_address(bool dram, uint32_t base, uint32_t stride, uint32_t page, uint32_t offset,
                                           uint8_t noc)
{
    const uint64_t start = ttk_interleaved_page(dram, base, stride, page, noc);
    return start >> 32 << 32 | uint32_t(start + offset);
}

// Block formats add an exponent for every 16 values, in whole units of L1's alignment.
constexpr uint32_t tile_stride(DataFormat format, uint32_t values)
{
    const uint32_t exponents = align_power_of_2(values / 16, L1_ALIGNMENT);
    switch (format) {
    case DataFormat::Float32:
    case DataFormat::Int32:
    case DataFormat::UInt32:
        return 4 * values;
    case DataFormat::Float16:
    case DataFormat::Float16_b:
    case DataFormat::UInt16:
        return 2 * values;
    case DataFormat::UInt8:
    case DataFormat::Int8:
    case DataFormat::Lf8:
        return values;
    case DataFormat::Bfp4:
    case DataFormat::Bfp4_b:
        return values / 2 + exponents;
    case DataFormat::Bfp2:
    case DataFormat::Bfp2_b:
        return values / 4 + exponents;
    default:
        return values + exponents;
    }
}
} // namespace ttgrid

constexpr ttgrid::BankCoordinates<true> dram_bank_to_noc_xy;
constexpr ttgrid::BankCoordinates<false> l1_bank_to_noc_xy;
constexpr ttgrid::BankOffsets<true> bank_to_dram_offset;
constexpr ttgrid::BankOffsets<false> bank_to_l1_offset;

// The steps from an interleaved page to its bank.
namespace interleaved_addr_gen
{
template <bool dram>
constexpr uint32_t get_bank_offset_index(uint32_t page)
{
    return page / ttgrid::bank_count<dram>();
}

template <bool dram>
constexpr uint32_t get_bank_index(uint32_t page, uint32_t round)
{
    return page - round * ttgrid::bank_count<dram>();
}

template <bool dram>
constexpr uint32_t get_allocator_alignment()
{
    return ttgrid::page_stride<dram>(1);
}

template <bool dram>
TTGRID_INLINE uint32_t get_bank_offset(uint32_t bank)
{
    return ttgrid::BankOffsets<dram>()[bank];
}

template <bool dram>
TTGRID_INLINE uint32_t get_noc_xy(uint32_t bank, uint8_t noc = noc_index)
{
    return ttgrid::BankCoordinates<dram>()[noc][bank];
}
} // namespace interleaved_addr_gen

template <uint32_t tile_hw = 1024>
constexpr uint32_t MUL_WITH_TILE_SIZE(uint32_t format, uint32_t tiles)
{
    return tiles * ttgrid::tile_stride(DataFormat(format & 0x1F), tile_hw);
}

TTGRID_INLINE uint64_t get_dram_noc_addr(uint32_t page, uint32_t page_size, uint32_t base, uint32_t offset = 0,
                                         uint8_t noc = noc_index)
{
    return ttgrid::interleaved_address(true, base, ttgrid::page_stride<true>(page_size), page, offset, noc);
}

TTGRID_INLINE uint64_t get_l1_noc_addr(uint32_t page, uint32_t page_size, uint32_t base, uint32_t offset = 0,
                                       uint8_t noc = noc_index)
{
    return ttgrid::interleaved_address(false, base, ttgrid::page_stride<false>(page_size), page, offset, noc);
}

// Kernels fill these with designated initialisers, so the order of their fields is fixed.

template <bool dram>
struct InterleavedAddrGen {
    static constexpr bool is_dram = dram;
    uint32_t bank_base_address;
    uint32_t page_size;
    uint32_t aligned_page_size = ttgrid::page_stride<dram>(page_size);

    TTGRID_INLINE uint64_t get_noc_addr(uint32_t page, uint32_t offset = 0, uint8_t noc = noc_index) const
    {
        return ttgrid::interleaved_address(dram, bank_base_address, aligned_page_size, page, offset, noc);
    }
};

template <bool dram, uint32_t tile_hw = 1024>
struct InterleavedAddrGenFast {
    static constexpr bool is_dram = dram;
    uint32_t bank_base_address;
    uint32_t page_size;
    DataFormat data_format;

    TTGRID_INLINE uint64_t get_noc_addr(uint32_t page, uint32_t offset = 0, uint8_t noc = noc_index) const
    {
        return ttgrid::interleaved_address(dram, bank_base_address, ttgrid::tile_stride(data_format, tile_hw), page,
                                           offset, noc);
    }
};

namespace ttgrid
{
// Kernels overload on the two generators that this gives, so they must be different types.
template <bool dram, bool fast>
struct Pow2AddrGen {
    static constexpr bool is_dram = dram;
    uint32_t bank_base_address;
    uint32_t log_base_2_of_page_size;

    TTGRID_INLINE uint64_t get_noc_addr(uint32_t page, uint32_t offset = 0, uint8_t noc = noc_index) const
    {
        uint32_t stride = page_stride<dram>(1U << log_base_2_of_page_size);
        return interleaved_address(dram, bank_base_address, stride, page, offset, noc);
    }
};
} // namespace ttgrid

template <bool dram>
using InterleavedPow2AddrGen = ttgrid::Pow2AddrGen<dram, false>;
template <bool dram>
using InterleavedPow2AddrGenFast = ttgrid::Pow2AddrGen<dram, true>;

template <class Generator, class = decltype(std::declval<const Generator &>().get_noc_addr(0U, 0U, uint8_t{}))>
TTGRID_INLINE uint64_t get_noc_addr(uint32_t page, const Generator &generator, uint32_t offset = 0,
                                    uint8_t noc = noc_index)
{
    return generator.get_noc_addr(page, offset, noc);
}

template <bool dram, bool is_power_of_two>
TTGRID_INLINE auto get_interleaved_addr_gen(uint32_t base, uint32_t page_size, uint32_t log2_page_size)
{
    if constexpr (is_power_of_two)
        return InterleavedPow2AddrGen<dram>{base, log2_page_size};
    else
        return InterleavedAddrGen<dram>{base, page_size};
}

template <bool dram, bool is_power_of_two>
TTGRID_INLINE auto get_interleaved_addr_gen(uint32_t base, uint32_t size_or_its_log2)
{
    return get_interleaved_addr_gen<dram, is_power_of_two>(base, size_or_its_log2, size_or_its_log2);
}

template <bool dram, uint32_t page_size>
TTGRID_INLINE auto get_interleaved_addr_gen(uint32_t base)
{
    return InterleavedAddrGen<dram>{base, page_size};
}
