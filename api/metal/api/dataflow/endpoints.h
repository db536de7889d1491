// The far ends of transfers that are named by coordinates or by bank.
#pragma once
#include <api/dataflow/noc.h>

struct UnicastEndpoint {
    TTGRID_INLINE uint64_t get_noc_unicast_addr(uint32_t x, uint32_t y, uint32_t address, uint8_t noc) const
    {
        return get_noc_addr(x, y, address, noc);
    }
};

struct PrecomposedUnicastEndpoint {
};

struct MulticastEndpoint {
    TTGRID_INLINE uint64_t get_noc_multicast_addr(uint32_t x_start, uint32_t y_start, uint32_t x_end, uint32_t y_end,
                                                  uint32_t address, uint8_t noc) const
    {
        return ::get_noc_multicast_addr(x_start, y_start, x_end, y_end, address, noc);
    }
};

enum class AllocatorBankType { L1, DRAM };

template <AllocatorBankType type>
struct AllocatorBank {
    TTGRID_INLINE uint64_t get_noc_addr_from_bank_id(uint32_t bank, uint32_t address, uint8_t noc) const
    {
        return ::get_noc_addr_from_bank_id<type == AllocatorBankType::DRAM>(bank, address, noc);
    }
};

namespace ttgrid
{
struct UnicastArgs {
    uint32_t noc_x = 0, noc_y = 0, addr = 0;
};

struct PrecomposedArgs {
    uint64_t noc_addr = 0;
};

struct BankArgs {
    uint32_t bank_id = 0, addr = 0;
};
} // namespace ttgrid

template <>
struct noc_traits_t<UnicastEndpoint> : ttgrid::EitherEnd<noc_traits_t<UnicastEndpoint>, ttgrid::UnicastArgs> {
    TTGRID_INLINE static uint64_t address(UnicastEndpoint, ttgrid::UnicastArgs at, uint8_t noc)
    {
        return get_noc_addr(at.noc_x, at.noc_y, at.addr, noc);
    }
};

template <>
struct noc_traits_t<PrecomposedUnicastEndpoint>
    : ttgrid::EitherEnd<noc_traits_t<PrecomposedUnicastEndpoint>, ttgrid::PrecomposedArgs> {
    static constexpr uint64_t address(PrecomposedUnicastEndpoint, ttgrid::PrecomposedArgs at, uint8_t)
    {
        return at.noc_addr;
    }
};

template <AllocatorBankType type>
struct noc_traits_t<AllocatorBank<type>> : ttgrid::EitherEnd<noc_traits_t<AllocatorBank<type>>, ttgrid::BankArgs> {
    TTGRID_INLINE static uint64_t address(AllocatorBank<type> banks, ttgrid::BankArgs at, uint8_t noc)
    {
        return banks.get_noc_addr_from_bank_id(at.bank_id, at.addr, noc);
    }
};

template <>
struct noc_traits_t<MulticastEndpoint> {
    struct dst_args_mcast_type {
        uint32_t noc_x_start = 0, noc_y_start = 0, noc_x_end = 0, noc_y_end = 0, addr = 0;
    };

    template <Noc::AddressType>
    TTGRID_INLINE static uint64_t dst_addr_mcast(MulticastEndpoint, const Noc &, const dst_args_mcast_type &to)
    {
        return get_noc_multicast_addr(to.noc_x_start, to.noc_y_start, to.noc_x_end, to.noc_y_end, to.addr);
    }
};
