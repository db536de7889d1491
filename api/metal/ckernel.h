// Mailboxes between the processors of a core, and fences.
#pragma once
#include <ckernel_defs.h>

namespace ttgrid
{
#if defined(TTGRID_COMPUTE)
constexpr ttk_processor this_processor = TTK_ANY_TRISC;
#elif defined(COMPILE_FOR_BRISC)
constexpr ttk_processor this_processor = TTK_RISCV_0;
#else
constexpr ttk_processor this_processor = TTK_RISCV_1;
#endif

constexpr uint32_t processor_of(uint8_t thread)
{
    constexpr uint32_t processors[] = {TTK_RISCV_0, TTK_UNPACK, TTK_MATH, TTK_PACK};
    return thread <= ckernel::PackThreadId ? processors[thread] : UINT32_MAX;
}
} // namespace ttgrid

namespace ckernel
{
// ttgrid_cxx/mailbox_caller.h supplies the last argument in a compute kernel.

TTGRID_INLINE void mailbox_write(uint8_t thread, uint32_t word, ttk_processor caller = ttgrid::this_processor)
{
    ttk_mail_send(caller, ttgrid::processor_of(thread), word);
}

TTGRID_INLINE uint32_t mailbox_read(uint8_t thread, ttk_processor caller = ttgrid::this_processor)
{
    return ttk_mail_receive(ttgrid::processor_of(thread), caller);
}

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

// Waits for the processor's own instructions. Here only products can be unfinished, and any call runs them.
TTGRID_INLINE void tensix_sync() { (void)ttk_semaphore_address(0); }
} // namespace ckernel
