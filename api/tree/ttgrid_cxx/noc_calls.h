// The calls below dataflow_api.h that the tree's Noc and its kin make.
#pragma once
#include <ttgrid_cxx/transfers.h>

// From 0.81, the free functions only add a note for the host to these.
#define noc_async_read_impl noc_async_read
#define noc_async_write_impl noc_async_write
#define noc_async_write_multicast_impl noc_async_write_multicast
#define noc_async_write_multicast_loopback_src_impl noc_async_write_multicast_loopback_src

template <uint8_t = DM_DEDICATED_NOC, bool one_packet = false, bool = false>
TTGRID_INLINE void ncrisc_noc_read_set_state(uint8_t noc, uint8_t /* command buffer */, uint64_t source,
                                             uint32_t bytes = 0, uint32_t vc = 0)
{
    if (one_packet)
        noc_async_read_one_packet_set_state(source, bytes, vc, noc);
    else
        noc_async_read_set_state(source, noc);
}

template <bool posted = false, bool one_packet = false>
TTGRID_INLINE void ncrisc_noc_write_set_state(uint8_t noc, uint8_t /* command buffer */, uint64_t destination,
                                              uint32_t bytes = 0, uint8_t vc = 0)
{
    if (one_packet)
        noc_async_write_one_packet_set_state<posted>(destination, bytes, noc, vc);
    else
        noc_async_write_set_state<posted>(destination, noc, vc);
}

template <uint8_t = DM_DEDICATED_NOC, bool posted = false, bool = true>
TTGRID_INLINE void ncrisc_noc_write_any_len_with_state(uint8_t noc, uint8_t /* command buffer */, uint32_t source,
                                                       uint32_t destination, uint32_t bytes)
{
    noc_async_write_with_state<posted>(source, destination, bytes, noc);
}

template <uint8_t = DM_DEDICATED_NOC, InlineWriteDst = InlineWriteDst::DEFAULT, bool = true>
TTGRID_INLINE void noc_fast_write_dw_inline(uint8_t noc, uint8_t /* command buffer */, uint32_t value,
                                            uint64_t destination, uint8_t byte_enables, uint8_t vc, bool multicast,
                                            bool posted = false, uint32_t = 0)
{
    const uint8_t flags = ttgrid::flag_if(multicast, TTK_MULTICAST) | ttgrid::flag_if(posted, TTK_POSTED);
    ttk_noc_write_word(destination, value, byte_enables, {noc, vc, flags, 0, multicast});
}

// The worker never runs out.
constexpr uint32_t noc_available_transactions(uint32_t /* noc */, uint32_t /* id */)
{
    return NOC_MAX_TRANSACTION_ID_COUNT;
}

// The profiler's record of NoC events, which --trace gives instead.
#define RECORD_NOC_EVENT(...)
#define RECORD_NOC_EVENT_WITH_ADDR(...)
#define RECORD_NOC_EVENT_WITH_ID(...)
#define NOC_TRACE_QUICK_PUSH_IF_LINKED(...)

#include <internal/debug/sanitize.h>
