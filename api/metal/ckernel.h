// Mailboxes between the processors of a core, and fences.
#pragma once
#include <ckernel_defs.h>
#include <ttk/engine.h>

namespace ttgrid
{
constexpr uint32_t processor_of(uint8_t thread)
{
    constexpr uint32_t processors[] = {TTK_RISCV_0, TTK_UNPACK, TTK_MATH, TTK_PACK};
    return thread <= ckernel::PackThreadId ? processors[thread] : UINT32_MAX;
}
} // namespace ttgrid

namespace ckernel
{
TTGRID_INLINE void mailbox_write(uint8_t thread, uint32_t word) { ttk_mail_send(ttgrid::processor_of(thread), word); }
TTGRID_INLINE uint32_t mailbox_read(uint8_t thread) { return ttk_mail_receive(ttgrid::processor_of(thread)); }

template <class T>
TTGRID_INLINE std::remove_cv_t<T> load_blocking(const volatile T *address)
{
    return *address;
}

// A template, so that a kernel's own function of this name is preferred.
template <class = void>
TTGRID_INLINE void wait(uint32_t cycles)
{
    riscv_wait(cycles);
}

TTGRID_INLINE void tensix_sync() { ttk_sync(); }
} // namespace ckernel
