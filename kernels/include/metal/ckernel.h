// Mailboxes between the processors of a core, and fences.
#pragma once
#include <ckernel_defs.h>

namespace ttgrid
{
#if defined(TTGRID_COMPUTE)
constexpr ttk_processor this_mailbox = TTK_UNPACK;
#elif defined(COMPILE_FOR_BRISC)
constexpr ttk_processor this_mailbox = TTK_RISCV_0;
#else
constexpr ttk_processor this_mailbox = TTK_RISCV_1;
#endif

// A read cannot tell which compute processor makes it, so the three share a queue, and three reads drain three writes.
constexpr ttk_processor mailbox_of(uint8_t thread)
{
    return thread == ckernel::BriscThreadId ? TTK_RISCV_0 : TTK_UNPACK;
}
} // namespace ttgrid

namespace ckernel
{
TTGRID_INLINE void mailbox_write(uint8_t thread, uint32_t word)
{
    ttk_mail_send(ttgrid::this_mailbox, ttgrid::mailbox_of(thread), word);
}

TTGRID_INLINE uint32_t mailbox_read(uint8_t thread)
{
    return ttk_mail_receive(ttgrid::mailbox_of(thread), ttgrid::this_mailbox);
}

template <class T>
TTGRID_INLINE std::remove_cv_t<T> load_blocking(const volatile T *address)
{
    return *address;
}

// Waits for the processor's own instructions, and here each has finished when its call returns.
TTGRID_INLINE void tensix_sync() {}
} // namespace ckernel
