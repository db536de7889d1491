/* Addresses as a 32-bit processor has them. A pointer that is moved by an unsigned -1 wraps there, and here it gains
 * high bits that must be dropped. */
#pragma once
#include <signal.h>

#include "core/thread.h"
#include "proto/shared/segments.h"

static inline bool ttg_in_l1(uintptr_t address)
{
    return address < ttg_self->view.l1_bytes && address >= TTG_L1_MAPPED_FROM;
}

bool ttg_is_host_memory(uintptr_t address);

/* The address in L1, of a local or of a global that has these lower 32 bits, or 0 if there is none. */
uintptr_t ttg_address_meant(uint32_t low);

static inline void *ttg_unwrapped(const void *pointer)
{
    const uintptr_t address = (uintptr_t)pointer, low = (uint32_t)address;
    return (void *)(low != address && ttg_in_l1(low) && !ttg_is_host_memory(address) ? low : address);
}

/* For the handler of a kernel's signal. Returns true if the kernel can go on: the instruction that faulted is to run
 * with an address of 32 bits, or has just done so. Otherwise the context is that of the fault in the kernel. */
bool ttg_step_with_wrapping(int number, siginfo_t *info, void *context);
