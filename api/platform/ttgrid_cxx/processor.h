// What a processor has for keeping in step with the others: mailboxes, the compute engine's semaphores, and fences.
// It is the same with a tree and without one, and follows the definition of ThreadId.
#pragma once
#include <ttk/engine.h>

#include <type_traits>

namespace ttgrid
{
constexpr uint32_t processor_of(uint8_t thread)
{
    return thread == 0 ? TTK_RISCV_0 : thread <= ckernel::PackThreadId ? TTK_UNPACK + thread - 1u : UINT32_MAX;
}
static_assert(processor_of(ckernel::UnpackThreadId) == TTK_UNPACK);
} // namespace ttgrid

namespace ckernel
{

TTK_NO_FRAME void mailbox_write(uint8_t thread, uint32_t word) { ttk_mail_send(ttgrid::processor_of(thread), word); }
TTK_NO_FRAME uint32_t mailbox_read(uint8_t thread) { return ttk_mail_receive(ttgrid::processor_of(thread)); }
TTK_NO_FRAME bool mailbox_not_empty(uint8_t thread) { return ttk_mail_is_waiting(ttgrid::processor_of(thread)); }

TTK_NO_FRAME uint8_t semaphore_read(uint8_t index) { return ttk_trisc_semaphore_read(index); }
TTK_NO_FRAME void semaphore_post(uint8_t index) { ttk_trisc_semaphore(TTK_SEM_POST, index); }
TTK_NO_FRAME void semaphore_get(uint8_t index) { ttk_trisc_semaphore(TTK_SEM_GET, index); }

// The template argument names units to stall. Here a call is done before the next begins.
template <uint32_t = 0>
TTK_NO_FRAME void t6_semaphore_init(uint8_t index, uint8_t value, uint8_t maximum)
{
    ttk_trisc_semaphore_init(index, value, maximum);
}
template <uint32_t = 0>
TTK_NO_FRAME void t6_semaphore_post(uint8_t index)
{
    semaphore_post(index);
}
template <uint32_t = 0>
TTK_NO_FRAME void t6_semaphore_get(uint8_t index)
{
    semaphore_get(index);
}
template <uint32_t>
TTK_NO_FRAME void t6_semaphore_wait_on_zero(uint8_t index)
{
    ttk_trisc_semaphore(TTK_SEM_WAIT_WHILE_ZERO, index);
}
template <uint32_t>
TTK_NO_FRAME void t6_semaphore_wait_on_max(uint8_t index)
{
    ttk_trisc_semaphore(TTK_SEM_WAIT_WHILE_MAX, index);
}

TTK_NO_FRAME void tensix_sync()
{
#ifdef COMPILE_FOR_TRISC
    ttk_sync();
#endif
}
TTK_NO_FRAME void mop_sync() { tensix_sync(); }
TTK_NO_FRAME void invalidate_data_cache() { ttk_yield(); }

template <class T>
TTK_NO_FRAME std::remove_cv_t<T> load_blocking(const volatile T *address)
{
    return *address;
}
template <class T, class Value>
TTK_NO_FRAME void store_blocking(volatile T *address, Value value)
{
    *address = static_cast<T>(value);
}

// A delay orders nothing, so it only lets others run. As a template, it gives way to a kernel's own `wait`.
template <class = void>
TTK_NO_FRAME void wait(uint32_t /*cycles*/)
{
    ttk_yield();
}

TTK_NO_FRAME uint64_t read_wall_clock()
{
    const auto *clock = reinterpret_cast<const volatile uint32_t *>(uintptr_t{TTK_WALL_CLOCK});
    return clock[0] | uint64_t{clock[2]} << 32;
}

} // namespace ckernel
