#include "core/movement/own_transfers.h"

#include <unistd.h>

#include "chip/noc_address.h"
#include "proto/shared/segments.h"

/* A system call is cheaper than a fault for each page in each worker, and no stray pointer can reach DRAM. */
static bool exchange_with_dram(const struct ttg_thread *thread, const struct ttg_request *request, struct ttg_node node)
{
    const struct ttg_dram_place place = ttg_dram_place(thread->chip->arch, node, ttg_noc_local(request->remote));
    if (place.address + request->bytes > thread->chip->arch->dram_bank_bytes)
        return false;
    const off_t offset = (off_t)(ttg_dram_offset(thread->chip, place.bank) + place.address);
    void *local = (void *)(uintptr_t)request->local;
    return (request->kind == TTG_READ ? pread(thread->dram_fd, local, request->bytes, offset)
                                      : pwrite(thread->dram_fd, local, request->bytes, offset)) == request->bytes;
}

static bool lies_in_l1(const struct ttg_thread *thread, uint64_t address, uint32_t bytes, uint32_t lowest)
{
    return address >= lowest && address + bytes <= thread->view.l1_bytes;
}

bool ttg_carry_out(const struct ttg_thread *thread, const struct ttg_request *request)
{
    if (request->kind == TTG_INCREMENT || request->flags & (TTG_MULTICAST | TTG_INLINE | TTG_SEMAPHORE) ||
        !lies_in_l1(thread, request->local, request->bytes, thread->chip->arch->l1_first_free))
        return false;
    const struct ttg_node node = ttg_node_at(thread->chip, ttg_noc_target(request->remote), request->noc);
    if (node.kind == TTG_NODE_DRAM)
        return exchange_with_dram(thread, request, node);
    const uint64_t source = ttg_noc_local(request->remote);
    if (request->kind != TTG_READ || node.kind != TTG_NODE_CORE || node.index != thread->core ||
        !lies_in_l1(thread, source, request->bytes, TTG_L1_MAPPED_FROM))
        return false;
    memmove((void *)(uintptr_t)request->local, (const void *)(uintptr_t)source, request->bytes);
    return true;
}
