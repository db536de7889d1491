/* Whether a call's address lies in L1. */
#include <inttypes.h>

#include "core/cb.h"
#include "proto/shared/segments.h"

void *ttg_l1(struct ttg_thread *thread, uint64_t address, uint64_t bytes)
{
    if (address >= TTG_L1_MAPPED_FROM && address + bytes <= thread->view.l1_bytes)
        return (void *)(uintptr_t)address;
    if (ttg_absent_cb_at(address) < TTG_MAX_CBS)
        ttg_cb(thread, (uint32_t)ttg_absent_cb_at(address));
    ttg_fault(thread, ttg_here(thread, TTG_BUFFER_OVERRUN),
              "{0} touches %" PRIu64 " bytes at L1 address 0x%" PRIx64 ", but usable L1 is 0x%x to 0x%x.", bytes,
              address, TTG_L1_MAPPED_FROM, thread->view.l1_bytes - 1);
}
