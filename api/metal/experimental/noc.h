// The object API under its first spelling, where each option is a template parameter and values come loose.
#pragma once
#include <api/dataflow/noc.h>

namespace experimental
{
using ::AllocatorBank, ::AllocatorBankType, ::MulticastEndpoint, ::noc_traits_t, ::UnicastEndpoint;

class Noc : public ::Noc
{
    using Base = ::Noc;
    using Option = NocOptions;
    static constexpr Option none = Option::DEFAULT;

public:
    using Base::Base;

    template <Option id_mode = none, uint32_t max_bytes = any_size, bool = true, class Src, class Dst>
    TTGRID_INLINE void async_read(const Src &src, const Dst &dst, uint32_t bytes, const From<Src> &from,
                                  const To<Dst> &to, uint32_t vc = NOC_UNICAST_WRITE_VC,
                                  uint32_t trid = INVALID_TXN_ID) const
    {
        Base::async_read<id_mode, max_bytes>(src, dst, bytes, from, to, {vc, trid});
    }

    template <Option = none, uint32_t max_bytes = any_size, class Src>
    TTGRID_INLINE void set_async_read_state(const Src &src, uint32_t bytes, const From<Src> &from, uint8_t = 0) const
    {
        Base::set_async_read_state<none, max_bytes>(src, bytes, from);
    }

    template <Option = none, uint32_t max_bytes = any_size, class Src, class Dst>
    TTGRID_INLINE void async_read_with_state(const Src &src, const Dst &dst, uint32_t bytes, const From<Src> &from,
                                             const To<Dst> &to, uint8_t = 0) const
    {
        Base::async_read_with_state<none, max_bytes>(src, dst, bytes, from, to);
    }

    template <Option id_mode = none, Option response = none, uint32_t max_bytes = any_size, bool = true, class Src,
              class Dst>
    TTGRID_INLINE void async_write(const Src &src, const Dst &dst, uint32_t bytes, const From<Src> &from,
                                   const To<Dst> &to, uint32_t vc = NOC_UNICAST_WRITE_VC,
                                   uint32_t trid = INVALID_TXN_ID) const
    {
        Base::async_write<id_mode | response | Option::CUSTOM_VC, max_bytes>(src, dst, bytes, from, to, {vc, trid});
    }

    template <Option loopback = none, Option id_mode = none, Option response = none, uint32_t max_bytes = any_size,
              bool = true, class Src, class Dst>
    TTGRID_INLINE void async_write_multicast(const Src &src, const Dst &dst, uint32_t bytes, uint32_t num_dests,
                                             const From<Src> &from, const ToMany<Dst> &to, bool linked = false,
                                             uint32_t = INVALID_TXN_ID) const
    {
        Base::async_write_multicast<loopback | id_mode | response, max_bytes>(src, dst, bytes, num_dests, from, to,
                                                                              linked);
    }

    template <Option response = none, uint32_t max_bytes = any_size, class Dst>
    TTGRID_INLINE void set_async_write_state(const Dst &dst, uint32_t bytes, const To<Dst> &to,
                                             uint8_t vc = NOC_UNICAST_WRITE_VC) const
    {
        Base::set_async_write_state<response, max_bytes>(dst, bytes, to, {vc});
    }

    template <Option response = none, uint32_t max_bytes = any_size, class Src, class Dst>
    TTGRID_INLINE void async_write_with_state(const Src &src, const Dst &dst, uint32_t bytes, const From<Src> &from,
                                              const To<Dst> &to, uint8_t = NOC_UNICAST_WRITE_VC) const
    {
        Base::async_write_with_state<response, max_bytes>(src, dst, bytes, from, to);
    }

    template <Option = none, InlineWriteDst = InlineWriteDst::DEFAULT, Option response = none, class Dst>
    TTGRID_INLINE void inline_dw_write(const Dst &dst, uint32_t value, const To<Dst> &to, uint8_t byte_enables = 0xF,
                                       uint32_t vc = NOC_UNICAST_WRITE_VC, uint32_t = INVALID_TXN_ID) const
    {
        Base::inline_dw_write<response | Option::CUSTOM_VC>(dst, value, to, byte_enables, {vc});
    }

    template <Option which = none>
    TTGRID_INLINE void async_read_barrier(uint32_t trid = INVALID_TXN_ID) const
    {
        Base::async_read_barrier<which>({.trid = trid});
    }

    template <Option which = none>
    TTGRID_INLINE void async_write_barrier(uint32_t trid = INVALID_TXN_ID) const
    {
        Base::async_write_barrier<which>({.trid = trid});
    }

    template <Option response = none, Option which = none>
    TTGRID_INLINE void async_writes_flushed(uint32_t trid = INVALID_TXN_ID) const
    {
        Base::async_writes_flushed<response | which>({.trid = trid});
    }
};
} // namespace experimental
