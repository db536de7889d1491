// A semaphore of the program, which has the same address on every core.
#pragma once
#include <api/dataflow/noc.h>
#include <api/dataflow/semaphore_binding_token.h>

template <ProgrammableCoreType core_type = ProgrammableCoreType::TENSIX>
class Semaphore
{
    uint32_t address;

public:
    TTGRID_INLINE explicit Semaphore(uint32_t id) : address(get_semaphore<core_type>(id)) {}
    TTGRID_INLINE explicit Semaphore(SemaphoreBindingToken token) : Semaphore(token.id) {}

    TTGRID_INLINE void wait(uint32_t wanted) const { ttk_semaphore_wait(address, wanted, false); }
    TTGRID_INLINE void wait_min(uint32_t wanted) const { ttk_semaphore_wait(address, wanted, true); }
    TTGRID_INLINE void set(uint32_t to) const { ttk_semaphore_set(address, to); }

    TTGRID_INLINE uint32_t value() const
    {
        invalidate_l1_cache();
        return *ttgrid::l1_pointer<volatile uint32_t>(address);
    }

    // As on the device, these two are not atomic: an increment that lands between the load and the store is lost.
    TTGRID_INLINE void up(uint32_t amount) const { set(*ttgrid::l1_pointer<volatile uint32_t>(address) + amount); }

    TTGRID_INLINE void down(uint32_t amount) const
    {
        wait_min(amount);
        up(-amount);
    }

    TTGRID_INLINE void up(const Noc &noc, uint32_t x, uint32_t y, uint32_t amount,
                          uint8_t vc = NOC_UNICAST_WRITE_VC) const
    {
        noc_semaphore_inc(get_noc_addr(x, y, address), amount, noc.get_noc_id(), vc);
    }

    TTGRID_INLINE void inc_multicast(const Noc &noc, uint32_t x_start, uint32_t y_start, uint32_t x_end, uint32_t y_end,
                                     uint32_t amount, uint32_t num_dests) const
    {
        noc_semaphore_inc_multicast(get_noc_multicast_addr(x_start, y_start, x_end, y_end, address), amount, num_dests,
                                    noc.get_noc_id());
    }

    // A relay copies this semaphore's value to another one, on other cores.
    TTGRID_INLINE void relay_unicast(const Noc &noc, const Semaphore &to, uint32_t x, uint32_t y) const
    {
        noc_semaphore_set_remote(address, get_noc_addr(x, y, to.address), noc.get_noc_id());
    }

    template <NocOptions options = NocOptions::DEFAULT>
    TTGRID_INLINE void relay_multicast(const Noc &noc, const Semaphore &to, uint32_t x_start, uint32_t y_start,
                                       uint32_t x_end, uint32_t y_end, uint32_t num_dests, bool linked = false) const
    {
        uint64_t remote = get_noc_multicast_addr(x_start, y_start, x_end, y_end, to.address);
        if (has_flag(options, NocOptions::MCAST_INCL_SRC))
            noc_semaphore_set_multicast_loopback_src(address, remote, num_dests, linked, noc.get_noc_id());
        else
            noc_semaphore_set_multicast(address, remote, num_dests, linked, noc.get_noc_id());
    }

    template <NocOptions options = NocOptions::DEFAULT>
    TTGRID_INLINE void set_multicast(const Noc &noc, uint32_t x_start, uint32_t y_start, uint32_t x_end, uint32_t y_end,
                                     uint32_t num_dests, bool linked = false) const
    {
        relay_multicast<options>(noc, *this, x_start, y_start, x_end, y_end, num_dests, linked);
    }
};
