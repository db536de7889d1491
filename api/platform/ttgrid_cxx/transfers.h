// Reads, writes and barriers. Template parameters that only steer the device's tracing or code size are unnamed.
#pragma once
#include <internal/dataflow/dataflow_api_addrgen.h>

#define NOC_UNICAST_WRITE_VC 1
#define NOC_MULTICAST_WRITE_VC 4

constexpr uint8_t write_cmd_buf = 0, read_cmd_buf = 1, write_reg_cmd_buf = 2, write_at_cmd_buf = 3;

namespace ttgrid
{
// What a command buffer's registers hold. As on the device, every request overwrites what a set_state call put there.
struct CommandBuffer {
    uint64_t remote;
    uint32_t bytes;
    uint8_t vc = NOC_UNICAST_WRITE_VC, transaction;

    // The with_state calls supply the low 32 bits.
    constexpr uint64_t remote_at(uint32_t address) const { return remote >> 32 << 32 | address; }
};

inline CommandBuffer read_buffers[NUM_NOCS], write_buffers[NUM_NOCS];
TTGRID_INLINE CommandBuffer &reads(uint8_t noc) { return read_buffers[noc & 1]; }
TTGRID_INLINE CommandBuffer &writes(uint8_t noc) { return write_buffers[noc & 1]; }

constexpr uint8_t flag_if(bool condition, ttk_noc_flag flag) { return condition ? flag : 0; }
constexpr uint8_t packet_flag(uint32_t max_bytes) { return flag_if(max_bytes <= NOC_MAX_BURST_SIZE, TTK_ONE_PACKET); }

TTGRID_INLINE void issue_read(uint64_t source, uint32_t destination, uint32_t bytes, uint8_t noc, uint8_t flags)
{
    CommandBuffer &state = reads(noc);
    state.remote = source;
    state.bytes = bytes;
    ttk_noc_read(source, destination, bytes, {noc, NOC_UNICAST_WRITE_VC, flags, state.transaction, 0});
}

TTGRID_INLINE void issue_write(uint32_t source, uint64_t destination, uint32_t bytes, uint8_t noc, uint8_t vc,
                               uint8_t flags, uint32_t destinations = 0)
{
    CommandBuffer &state = writes(noc);
    state = {destination, bytes, vc, state.transaction};
    ttk_noc_write(source, destination, bytes, {noc, vc, flags, state.transaction, destinations});
}

TTGRID_INLINE uint8_t checked_transaction(uint32_t id)
{
    if (id > NOC_MAX_TRANSACTION_ID)
        ttk_assert_failed("trid <= NOC_MAX_TRANSACTION_ID");
    return id;
}
} // namespace ttgrid

// Reads

template <uint32_t max_bytes = NOC_MAX_BURST_SIZE + 1, bool = true>
TTGRID_INLINE void noc_async_read(uint64_t source, uint32_t destination, uint32_t bytes, uint8_t noc = noc_index,
                                  uint32_t /* vc */ = NOC_UNICAST_WRITE_VC)
{
    ttgrid::issue_read(source, destination, bytes, noc, ttgrid::packet_flag(max_bytes));
}

template <bool = true>
TTGRID_INLINE void noc_async_read_one_packet(uint64_t source, uint32_t destination, uint32_t bytes,
                                             uint8_t noc = noc_index, uint32_t /* vc */ = NOC_UNICAST_WRITE_VC)
{
    ttgrid::issue_read(source, destination, bytes, noc, TTK_ONE_PACKET);
}

TTGRID_INLINE void noc_async_read_set_state(uint64_t source, uint8_t noc = noc_index)
{
    ttgrid::reads(noc).remote = source;
}

template <bool = true, bool = false>
TTGRID_INLINE void noc_async_read_with_state(uint32_t source, uint32_t destination, uint32_t bytes,
                                             uint8_t noc = noc_index)
{
    ttgrid::issue_read(ttgrid::reads(noc).remote_at(source), destination, bytes, noc, 0);
}

template <bool = false>
TTGRID_INLINE void noc_async_read_one_packet_set_state(uint64_t source, uint32_t bytes, uint32_t /* vc */ = 0,
                                                       uint8_t noc = noc_index)
{
    ttgrid::reads(noc).remote = source;
    ttgrid::reads(noc).bytes = bytes;
}

template <bool = true, bool = false>
TTGRID_INLINE void noc_async_read_one_packet_with_state(uint32_t source, uint32_t destination, uint32_t /* vc */ = 0,
                                                        uint8_t noc = noc_index)
{
    const ttgrid::CommandBuffer &state = ttgrid::reads(noc);
    ttgrid::issue_read(state.remote_at(source), destination, state.bytes, noc, TTK_ONE_PACKET);
}

// Kernels that skip the device's count of requests put it right with these. The worker always counts each one.
TTGRID_INLINE void noc_async_read_inc_num_issued(uint32_t, uint8_t = noc_index) {}
TTGRID_INLINE void ncrisc_noc_counters_init() {}
TTGRID_INLINE void dynamic_noc_local_state_init() {}

// Of the NoC's registers, kernels may only put the channel of reads back. That orders nothing, so reads ignore theirs.
constexpr uint32_t NCRISC_RD_CMD_BUF = read_cmd_buf, BRISC_RD_CMD_BUF = read_cmd_buf;

TTGRID_INLINE void NOC_CMD_BUF_WRITE_REG(uint32_t /* noc */, uint32_t buffer, uint32_t address, uint32_t value)
{
    if (buffer != read_cmd_buf || address != NOC_CTRL ||
        (value & ~(NOC_CMD_VC_STATIC | NOC_CMD_STATIC_VC(7))) != NOC_CMD_RESP_MARKED)
        ttk_unsupported("a register of the NoC");
}

TTGRID_INLINE void noc_async_read_set_trid(uint32_t trid = 0, uint8_t noc = noc_index)
{
    ttgrid::reads(noc).transaction = ttgrid::checked_transaction(trid);
}

// The read takes the id of the last noc_async_read_set_trid. On the device, its own only throttles it.
template <bool = false, bool = false>
TTGRID_INLINE void noc_async_read_one_packet_with_state_with_trid(uint32_t source_base, uint32_t source_offset,
                                                                  uint32_t destination, uint32_t /* trid */ = 0,
                                                                  uint8_t noc = noc_index)
{
    noc_async_read_one_packet_with_state(source_base + source_offset, destination, 0, noc);
}

// Writes

template <uint32_t max_bytes = NOC_MAX_BURST_SIZE + 1, bool = true, bool posted = false>
TTGRID_INLINE void noc_async_write(uint32_t source, uint64_t destination, uint32_t bytes, uint8_t noc = noc_index,
                                   uint32_t vc = NOC_UNICAST_WRITE_VC)
{
    ttgrid::issue_write(source, destination, bytes, noc, vc,
                        ttgrid::packet_flag(max_bytes) | ttgrid::flag_if(posted, TTK_POSTED));
}

template <bool = true, bool posted = false>
TTGRID_INLINE void noc_async_write_one_packet(uint32_t source, uint64_t destination, uint32_t bytes,
                                              uint8_t noc = noc_index, uint32_t vc = NOC_UNICAST_WRITE_VC)
{
    noc_async_write<NOC_MAX_BURST_SIZE, true, posted>(source, destination, bytes, noc, vc);
}

template <bool = false>
TTGRID_INLINE void noc_async_write_set_state(uint64_t destination, uint8_t noc = noc_index,
                                             uint8_t vc = NOC_UNICAST_WRITE_VC)
{
    ttgrid::writes(noc).remote = destination;
    ttgrid::writes(noc).vc = vc;
}

template <bool posted = false, bool = true, bool = false>
TTGRID_INLINE void noc_async_write_with_state(uint32_t source, uint32_t destination, uint32_t bytes,
                                              uint8_t noc = noc_index)
{
    const ttgrid::CommandBuffer &state = ttgrid::writes(noc);
    noc_async_write<NOC_MAX_BURST_SIZE + 1, true, posted>(source, state.remote_at(destination), bytes, noc, state.vc);
}

template <bool = false>
TTGRID_INLINE void noc_async_write_one_packet_set_state(uint64_t destination, uint32_t bytes, uint8_t noc = noc_index,
                                                        uint8_t vc = NOC_UNICAST_WRITE_VC)
{
    noc_async_write_set_state(destination, noc, vc);
    ttgrid::writes(noc).bytes = bytes;
}

template <bool posted = false>
TTGRID_INLINE void noc_async_write_one_packet_with_state(uint32_t source, uint32_t destination, uint8_t noc = noc_index)
{
    const ttgrid::CommandBuffer &state = ttgrid::writes(noc);
    noc_async_write_one_packet<true, posted>(source, state.remote_at(destination), state.bytes, noc, state.vc);
}

TTGRID_INLINE void noc_async_write_set_trid(uint32_t trid = 0, uint8_t noc = noc_index)
{
    ttgrid::writes(noc).transaction = ttgrid::checked_transaction(trid);
}

template <bool = true, bool posted = false>
TTGRID_INLINE void noc_async_write_one_packet_with_trid(uint32_t source, uint64_t destination, uint32_t bytes,
                                                        uint32_t trid, uint8_t = write_cmd_buf, uint8_t noc = noc_index,
                                                        uint8_t vc = NOC_UNICAST_WRITE_VC)
{
    noc_async_write_set_trid(trid, noc);
    noc_async_write_one_packet<true, posted>(source, destination, bytes, noc, vc);
}

template <bool = false>
TTGRID_INLINE void noc_async_write_one_packet_with_trid_set_state(uint64_t destination, uint8_t = write_cmd_buf,
                                                                  uint8_t noc = noc_index,
                                                                  uint8_t vc = NOC_UNICAST_WRITE_VC)
{
    noc_async_write_set_state(destination, noc, vc);
}

template <bool = true, bool posted = false>
TTGRID_INLINE void noc_async_write_one_packet_with_trid_with_state(uint32_t source, uint32_t destination,
                                                                   uint32_t bytes, uint32_t trid,
                                                                   uint8_t = write_cmd_buf, uint8_t noc = noc_index)
{
    const ttgrid::CommandBuffer &state = ttgrid::writes(noc);
    noc_async_write_one_packet_with_trid<true, posted>(source, state.remote_at(destination), bytes, trid, write_cmd_buf,
                                                       noc, state.vc);
}

// Multicasts

template <uint32_t max_bytes = NOC_MAX_BURST_SIZE + 1>
TTGRID_INLINE void noc_async_write_multicast(uint32_t source, uint64_t destination, uint32_t bytes, uint32_t num_dests,
                                             bool linked = false, uint8_t noc = noc_index,
                                             uint8_t vc = NOC_MULTICAST_WRITE_VC)
{
    uint8_t flags = TTK_MULTICAST | ttgrid::flag_if(linked, TTK_LINKED) | ttgrid::packet_flag(max_bytes);
    ttgrid::issue_write(source, destination, bytes, noc, vc, flags, num_dests);
}

template <bool = true>
TTGRID_INLINE void noc_async_write_multicast_one_packet(uint32_t source, uint64_t destination, uint32_t bytes,
                                                        uint32_t num_dests, bool linked = false,
                                                        uint8_t noc = noc_index)
{
    noc_async_write_multicast<NOC_MAX_BURST_SIZE>(source, destination, bytes, num_dests, linked, noc);
}

TTGRID_INLINE void noc_async_write_multicast_loopback_src(uint32_t source, uint64_t destination, uint32_t bytes,
                                                          uint32_t num_dests, bool linked = false,
                                                          uint8_t noc = noc_index)
{
    uint8_t flags = TTK_MULTICAST | TTK_LOOPBACK | ttgrid::flag_if(linked, TTK_LINKED);
    ttgrid::issue_write(source, destination, bytes, noc, NOC_MULTICAST_WRITE_VC, flags, num_dests);
}

// The call beneath all of those.
template <uint8_t = DM_DEDICATED_NOC, bool has_trid = false, bool one_packet = false>
TTGRID_INLINE void ncrisc_noc_fast_write_any_len(uint8_t noc, uint8_t /* command buffer */, uint32_t source,
                                                 uint64_t destination, uint32_t bytes, uint8_t vc, bool multicast,
                                                 bool linked, uint32_t num_dests, bool /* reserve the path */,
                                                 bool posted = false, uint32_t trid = 0)
{
    if (has_trid)
        noc_async_write_set_trid(trid, noc);
    uint8_t flags = ttgrid::flag_if(multicast, TTK_MULTICAST) | ttgrid::flag_if(linked, TTK_LINKED) |
                    ttgrid::flag_if(posted, TTK_POSTED) | ttgrid::flag_if(one_packet, TTK_ONE_PACKET);
    ttgrid::issue_write(source, destination, bytes, noc, vc, flags, multicast ? num_dests : 0);
}

// Writes of one word, which need no source buffer

template <InlineWriteDst = InlineWriteDst::DEFAULT, bool posted = false, bool = true>
TTGRID_INLINE void noc_inline_dw_write(uint64_t destination, uint32_t value, uint8_t byte_enables = 0xF,
                                       uint8_t noc = noc_index, uint8_t vc = NOC_UNICAST_WRITE_VC, uint32_t = 0)
{
    ttk_noc_write_word(destination, value, byte_enables, {noc, vc, ttgrid::flag_if(posted, TTK_POSTED), 0, 0});
}

template <InlineWriteDst = InlineWriteDst::DEFAULT, bool posted = false, bool = true>
TTGRID_INLINE void noc_inline_mcast_dw_write(uint64_t destinations, uint32_t value, uint8_t byte_enables = 0xF,
                                             uint8_t noc = noc_index, uint8_t vc = NOC_MULTICAST_WRITE_VC, uint32_t = 0,
                                             uint32_t num_dests = 1)
{
    uint8_t flags = TTK_MULTICAST | ttgrid::flag_if(posted, TTK_POSTED);
    ttk_noc_write_word(destinations, value, byte_enables, {noc, vc, flags, 0, num_dests});
}

namespace ttgrid
{
struct WordWrite {
    uint64_t remote;
    uint32_t value;
    uint8_t byte_enables, vc;
};
inline WordWrite word_writes[NUM_NOCS][write_at_cmd_buf + 1];
} // namespace ttgrid

template <bool = false, bool set_value = false>
TTGRID_INLINE void noc_inline_dw_write_set_state(uint64_t destination, uint32_t value = 0, uint8_t byte_enables = 0xF,
                                                 uint8_t buffer = write_at_cmd_buf, uint8_t noc = noc_index,
                                                 uint8_t vc = NOC_UNICAST_WRITE_VC)
{
    ttgrid::WordWrite &state = ttgrid::word_writes[noc & 1][buffer & 3];
    state = {destination, set_value ? value : state.value, byte_enables, vc};
}

// `address` replaces the local address or the packed coordinates, whichever the template asks for.
template <bool new_address = false, bool = true, bool posted = false, bool new_coordinates = false,
          bool new_value = false, InlineWriteDst where = InlineWriteDst::DEFAULT>
TTGRID_INLINE void noc_inline_dw_write_with_state(uint32_t value, uint32_t address = 0,
                                                  uint8_t buffer = write_at_cmd_buf, uint8_t noc = noc_index)
{
    ttgrid::WordWrite &state = ttgrid::word_writes[noc & 1][buffer & 3];
    if (new_address)
        state.remote = state.remote >> 32 << 32 | address;
    else if (new_coordinates)
        state.remote = get_noc_addr_helper(address, state.remote);
    if (new_value)
        state.value = value;
    noc_inline_dw_write<where, posted>(state.remote, state.value, state.byte_enables, noc, state.vc);
}

// Barriers

TTGRID_INLINE void noc_async_read_barrier(uint8_t noc = noc_index)
{
    ttk_noc_barrier(TTK_READS_LANDED, noc, TTK_ANY_TRANSACTION);
}

TTGRID_INLINE void noc_async_write_barrier(uint8_t noc = noc_index)
{
    ttk_noc_barrier(TTK_WRITES_LANDED, noc, TTK_ANY_TRANSACTION);
}

TTGRID_INLINE void noc_async_writes_flushed(uint8_t noc = noc_index)
{
    ttk_noc_barrier(TTK_WRITES_SENT, noc, TTK_ANY_TRANSACTION);
}

TTGRID_INLINE void noc_async_posted_writes_flushed(uint8_t noc = noc_index)
{
    ttk_noc_barrier(TTK_POSTED_SENT, noc, TTK_ANY_TRANSACTION);
}

TTGRID_INLINE void noc_async_atomic_barrier(uint8_t noc = noc_index)
{
    ttk_noc_barrier(TTK_ATOMICS_LANDED, noc, TTK_ANY_TRANSACTION);
}

TTGRID_INLINE void noc_async_full_barrier(uint8_t noc = noc_index)
{
    ttk_noc_barrier(TTK_ALL_DONE, noc, TTK_ANY_TRANSACTION);
}

TTGRID_INLINE void noc_async_read_barrier_with_trid(uint32_t trid, uint8_t noc = noc_index)
{
    ttk_noc_barrier(TTK_READS_LANDED, noc, ttgrid::checked_transaction(trid));
}

TTGRID_INLINE void noc_async_write_barrier_with_trid(uint32_t trid, uint8_t noc = noc_index)
{
    ttk_noc_barrier(TTK_WRITES_LANDED, noc, ttgrid::checked_transaction(trid));
}

TTGRID_INLINE void noc_async_write_flushed_with_trid(uint32_t trid, uint8_t noc = noc_index)
{
    ttk_noc_barrier(TTK_WRITES_SENT, noc, ttgrid::checked_transaction(trid));
}

// Waits, as if the poll had come late.
TTGRID_INLINE bool ncrisc_noc_read_with_transaction_id_flushed(uint8_t noc, uint32_t trid)
{
    noc_async_read_barrier_with_trid(trid, noc);
    return true;
}
