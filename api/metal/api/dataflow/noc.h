// The Noc object. It moves bytes between any two things for which noc_traits_t gives addresses.
#pragma once
#include <api/dataflow/dataflow_api.h>

template <class T>
struct noc_traits_t {
    static_assert(sizeof(T) == 0, "this type cannot be the source or destination of a transfer");
};

enum class NocOptions : uint32_t {
    DEFAULT = 0,
    TXN_ID = 1,
    POSTED = 2,
    CUSTOM_VC = 4,
    MCAST_INCL_SRC = 8,
    INLINE_L1 = 16,
    INLINE_REG = 32,

    // Earlier releases had an enumeration in Noc for each option, with these names too.
    ENABLED = TXN_ID,
    CUSTOM = CUSTOM_VC,
    INCLUDE_SRC = MCAST_INCL_SRC,
    DISABLED = DEFAULT,
    FULL = DEFAULT,
    NON_POSTED = DEFAULT,
    EXCLUDE_SRC = DEFAULT,
};

constexpr NocOptions operator|(NocOptions a, NocOptions b) { return NocOptions(uint32_t(a) | uint32_t(b)); }
constexpr bool has_flag(NocOptions options, NocOptions flag) { return uint32_t(options) & uint32_t(flag); }

struct NocOptVals {
    uint32_t vc = NOC_UNICAST_WRITE_VC, trid = 0;
};

class Noc
{
public:
    enum class AddressType { NOC, LOCAL_L1 };
    static constexpr uint32_t INVALID_TXN_ID = UINT32_MAX;

    using TxnIdMode = NocOptions;
    using BarrierMode = NocOptions;
    using ResponseMode = NocOptions;
    using VcSelection = NocOptions;
    using McastMode = NocOptions;

protected:
    static constexpr uint32_t any_size = NOC_MAX_BURST_SIZE + 1;
    template <class T>
    using From = typename noc_traits_t<T>::src_args_type;
    template <class T>
    using To = typename noc_traits_t<T>::dst_args_type;
    template <class T>
    using ToMany = typename noc_traits_t<T>::dst_args_mcast_type;

private:
    uint8_t id;

    template <AddressType type, class Src>
    TTGRID_INLINE uint64_t source(const Src &src, const From<Src> &from) const
    {
        return noc_traits_t<Src>::template src_addr<type>(src, *this, from);
    }

    template <AddressType type, class Dst>
    TTGRID_INLINE uint64_t destination(const Dst &dst, const To<Dst> &to) const
    {
        return noc_traits_t<Dst>::template dst_addr<type>(dst, *this, to);
    }

    static constexpr uint8_t channel(NocOptions options, NocOptVals values)
    {
        return has_flag(options, NocOptions::CUSTOM_VC) ? values.vc : NOC_UNICAST_WRITE_VC;
    }

    TTGRID_INLINE void wait_for(uint32_t stages, NocOptions options, NocOptVals values) const
    {
        bool one = has_flag(options, NocOptions::TXN_ID);
        ttk_noc_barrier(stages, id, one ? ttgrid::checked_transaction(values.trid) : TTK_ANY_TRANSACTION);
    }

public:
    constexpr Noc() : id(noc_index) {}
    constexpr explicit Noc(uint8_t noc) : id(noc) {}

    constexpr uint8_t get_noc_id() const { return id; }
    TTGRID_INLINE bool is_local_addr(uint64_t address) const { return ttgrid::is_this_core(address, id); }
    TTGRID_INLINE bool is_local_bank(uint32_t x, uint32_t y) const { return is_local_addr(NOC_XY_ADDR(x, y, 0)); }

    template <NocOptions options = NocOptions::DEFAULT, uint32_t max_bytes = any_size, bool = true, class Src,
              class Dst>
    TTGRID_INLINE void async_read(const Src &src, const Dst &dst, uint32_t bytes, const From<Src> &from,
                                  const To<Dst> &to, NocOptVals values = {}) const
    {
        if (has_flag(options, NocOptions::TXN_ID))
            noc_async_read_set_trid(values.trid, id);
        uint32_t local = destination<AddressType::LOCAL_L1>(dst, to);
        noc_async_read<max_bytes>(source<AddressType::NOC>(src, from), local, bytes, id);
    }

    template <NocOptions options = NocOptions::DEFAULT, uint32_t max_bytes = any_size, class Src>
    TTGRID_INLINE void set_async_read_state(const Src &src, uint32_t bytes, const From<Src> &from,
                                            NocOptVals values = {}) const
    {
        noc_async_read_one_packet_set_state(source<AddressType::NOC>(src, from), bytes, values.vc, id);
        if (has_flag(options, NocOptions::TXN_ID))
            noc_async_read_set_trid(values.trid, id);
    }

    // A read of one packet takes its size from the state.
    template <NocOptions = NocOptions::DEFAULT, uint32_t max_bytes = any_size, class Src, class Dst>
    TTGRID_INLINE void async_read_with_state(const Src &src, const Dst &dst, uint32_t bytes, const From<Src> &from,
                                             const To<Dst> &to, NocOptVals = {}) const
    {
        uint32_t local = destination<AddressType::LOCAL_L1>(dst, to), remote = source<AddressType::NOC>(src, from);
        if (max_bytes < any_size)
            noc_async_read_one_packet_with_state(remote, local, 0, id);
        else
            noc_async_read_with_state(remote, local, bytes, id);
    }

    template <NocOptions options = NocOptions::DEFAULT, uint32_t max_bytes = any_size, bool = true, class Src,
              class Dst>
    TTGRID_INLINE void async_write(const Src &src, const Dst &dst, uint32_t bytes, const From<Src> &from,
                                   const To<Dst> &to, NocOptVals values = {}) const
    {
        if (has_flag(options, NocOptions::TXN_ID))
            noc_async_write_set_trid(values.trid, id);
        uint32_t local = source<AddressType::LOCAL_L1>(src, from);
        noc_async_write<max_bytes, true, has_flag(options, NocOptions::POSTED)>(
            local, destination<AddressType::NOC>(dst, to), bytes, id, channel(options, values));
    }

    template <NocOptions options = NocOptions::DEFAULT, uint32_t max_bytes = any_size, bool = true, class Src,
              class Dst>
    TTGRID_INLINE void async_write_multicast(const Src &src, const Dst &dst, uint32_t bytes, uint32_t num_dests,
                                             const From<Src> &from, const ToMany<Dst> &to, bool linked = false) const
    {
        static_assert(!has_flag(options, NocOptions::TXN_ID | NocOptions::POSTED),
                      "a multicast cannot be posted or have a transaction id");
        uint32_t local = source<AddressType::LOCAL_L1>(src, from);
        uint64_t remote = noc_traits_t<Dst>::template dst_addr_mcast<AddressType::NOC>(dst, *this, to);
        if (has_flag(options, NocOptions::MCAST_INCL_SRC))
            noc_async_write_multicast_loopback_src(local, remote, bytes, num_dests, linked, id);
        else
            noc_async_write_multicast<max_bytes>(local, remote, bytes, num_dests, linked, id);
    }

    template <NocOptions = NocOptions::DEFAULT, uint32_t = any_size, class Dst>
    TTGRID_INLINE void set_async_write_state(const Dst &dst, uint32_t bytes, const To<Dst> &to,
                                             NocOptVals values = {}) const
    {
        noc_async_write_one_packet_set_state(destination<AddressType::NOC>(dst, to), bytes, id, values.vc);
    }

    template <NocOptions options = NocOptions::DEFAULT, uint32_t max_bytes = any_size, class Src, class Dst>
    TTGRID_INLINE void async_write_with_state(const Src &src, const Dst &dst, uint32_t bytes, const From<Src> &from,
                                              const To<Dst> &to, NocOptVals = {}) const
    {
        constexpr bool posted = has_flag(options, NocOptions::POSTED);
        uint32_t local = source<AddressType::LOCAL_L1>(src, from), remote = destination<AddressType::NOC>(dst, to);
        if (max_bytes < any_size)
            noc_async_write_one_packet_with_state<posted>(local, remote, id);
        else
            noc_async_write_with_state<posted>(local, remote, bytes, id);
    }

    template <NocOptions options = NocOptions::DEFAULT, class Dst>
    TTGRID_INLINE void inline_dw_write(const Dst &dst, uint32_t value, const To<Dst> &to, uint8_t byte_enables = 0xF,
                                       NocOptVals values = {}) const
    {
        noc_inline_dw_write<InlineWriteDst::DEFAULT, has_flag(options, NocOptions::POSTED)>(
            destination<AddressType::NOC>(dst, to), value, byte_enables, id, channel(options, values));
    }

    // Zeroes local memory with reads of the zero page.
    template <class Dst>
    TTGRID_INLINE void async_write_zeros(const Dst &dst, uint32_t bytes, const To<Dst> &to = {}) const
    {
        uint32_t local = destination<AddressType::LOCAL_L1>(dst, to);
        for (uint32_t done = 0; done < bytes; done += MEM_ZEROS_SIZE)
            noc_async_read(get_noc_addr(MEM_ZEROS_BASE, id), local + done,
                           bytes - done < MEM_ZEROS_SIZE ? bytes - done : MEM_ZEROS_SIZE, id);
    }

    // Zeroes a page from `zeros`, which holds a packet of them, or all that are needed.
    template <class Dst, class Zeros>
    TTGRID_INLINE void async_write_zeros(const Dst &dst, uint32_t bytes, const To<Dst> &to, const Zeros &zeros) const
    {
        uint32_t local = source<AddressType::LOCAL_L1>(zeros, {});
        uint64_t remote = destination<AddressType::NOC>(dst, to);
        for (uint32_t done = 0; done < bytes; done += NOC_MAX_BURST_SIZE)
            noc_async_write(local, remote + done, bytes - done < NOC_MAX_BURST_SIZE ? bytes - done : NOC_MAX_BURST_SIZE,
                            id);
    }

    template <NocOptions options = NocOptions::DEFAULT>
    TTGRID_INLINE void async_read_barrier(NocOptVals values = {}) const
    {
        wait_for(TTK_READS_LANDED, options, values);
    }

    template <NocOptions options = NocOptions::DEFAULT>
    TTGRID_INLINE void async_write_barrier(NocOptVals values = {}) const
    {
        wait_for(TTK_WRITES_LANDED, options, values);
    }

    template <NocOptions options = NocOptions::DEFAULT>
    TTGRID_INLINE void async_writes_flushed(NocOptVals values = {}) const
    {
        wait_for(has_flag(options, NocOptions::POSTED) ? TTK_POSTED_SENT : TTK_WRITES_SENT, options, values);
    }

    TTGRID_INLINE bool is_read_trid_flushed(uint32_t trid) const
    {
        return ncrisc_noc_read_with_transaction_id_flushed(id, trid);
    }

    TTGRID_INLINE void async_atomic_barrier() const { noc_async_atomic_barrier(id); }
    TTGRID_INLINE void async_full_barrier() const { noc_async_full_barrier(id); }
    TTGRID_INLINE void write_zeros_l1_barrier() const { noc_async_read_barrier(id); }
    TTGRID_INLINE void write_zeros_dram_barrier() const { noc_async_write_barrier(id); }
};

namespace ttgrid
{
// The traits of most types. Traits::address(thing, args, noc) serves both directions.
template <class Traits, class Args, bool only_local = false>
struct EitherEnd {
    using src_args_type = Args;
    using dst_args_type = Args;

    template <Noc::AddressType type, class Thing>
    TTGRID_INLINE static auto src_addr(const Thing &thing, const Noc &noc, const Args &args)
    {
        constexpr bool local = type == Noc::AddressType::LOCAL_L1;
        static_assert(local || !only_local, "this lies in the core's own L1, so it cannot be a transfer's far end");
        return std::conditional_t<local, uint32_t, uint64_t>(Traits::address(thing, args, noc.get_noc_id()));
    }

    template <Noc::AddressType type, class Thing>
    TTGRID_INLINE static auto dst_addr(const Thing &thing, const Noc &noc, const Args &args)
    {
        return src_addr<type>(thing, noc, args);
    }
};

struct OffsetArgs {
    uint32_t offset_bytes = 0;
};
} // namespace ttgrid

#include <api/dataflow/endpoints.h>
#include <api/tensor/noc_traits.h>
