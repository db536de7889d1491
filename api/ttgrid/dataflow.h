/* The C API of data-movement kernels. Names and meanings are tt-metal's. Where that takes an optional NoC, the plain
 * call here uses the kernel's own, and the call that ends in _on takes one. */
#pragma once
#include "ttgrid/common.h"
#include "ttk/dataflow.h"

enum { INVALID = 0, VALID = 1 };

TTK_INLINE uint8_t get_noc_index(void) { return (uint8_t)ttk_this_core()->noc; }

/* Circular buffers */

TTK_INLINE void cb_reserve_back(uint32_t cb, uint32_t pages) { ttk_cb_reserve_back(cb, pages); }
TTK_INLINE void cb_push_back(uint32_t cb, uint32_t pages) { ttk_cb_push_back(cb, pages); }
TTK_INLINE void cb_wait_front(uint32_t cb, uint32_t pages) { ttk_cb_wait_front(cb, pages); }
TTK_INLINE void cb_pop_front(uint32_t cb, uint32_t pages) { ttk_cb_pop_front(cb, pages); }
TTK_INLINE bool cb_pages_reservable_at_back(uint32_t cb, uint32_t pages) { return ttk_cb_can_reserve(cb, pages); }
TTK_INLINE bool cb_pages_available_at_front(uint32_t cb, uint32_t pages) { return ttk_cb_can_wait(cb, pages); }
TTK_INLINE uint32_t get_write_ptr(uint32_t cb) { return ttk_cb_write_address(cb); }
TTK_INLINE uint32_t get_read_ptr(uint32_t cb) { return ttk_cb_read_address(cb); }

/* Addresses */

TTK_INLINE uint64_t get_noc_addr(uint32_t x, uint32_t y, uint32_t address)
{
    return (uint64_t)y << 42 | (uint64_t)x << 36 | address;
}

TTK_INLINE uint64_t get_local_noc_addr(uint32_t address)
{
    const struct ttk_core *core = ttk_this_core();
    return get_noc_addr(core->noc_x, core->noc_y, address);
}

/* The start corner is the low one on NoC 0 and the high one on NoC 1. */
TTK_INLINE uint64_t get_noc_multicast_addr(uint32_t start_x, uint32_t start_y, uint32_t end_x, uint32_t end_y,
                                           uint32_t address)
{
    return (uint64_t)start_y << 54 | (uint64_t)start_x << 48 | get_noc_addr(end_x, end_y, address);
}

TTK_INLINE uint64_t get_noc_addr_from_bank_id(bool dram, uint32_t bank, uint32_t address)
{
    return ttk_bank_address(dram, bank, get_noc_index()) + address;
}

struct TensorAccessor {
    uint32_t bank_base_address, page_size;
    uint32_t next_compile_time_args_offset;
    bool is_dram, is_sharded;
    uint32_t stride;
    struct ttk_shards shards;
};

/* Reads a tensor's TensorAccessorArgs from the compile-time arguments at offset. */
TTK_INLINE struct TensorAccessor TensorAccessor(uint32_t offset, uint32_t base, uint32_t page_size)
{
    uint32_t config = get_compile_time_arg_val(offset++);
    if (config > 3)
        ttk_unsupported("TensorAccessorArgs in runtime arguments, from a C kernel");
    struct TensorAccessor tensor = {
        .bank_base_address = base, .page_size = page_size, .is_dram = config & 2, .is_sharded = config & 1};
    uint32_t alignment = tensor.is_dram ? ttk_this_core()->dram_alignment : 16;
    tensor.stride = (page_size + alignment - 1) / alignment * alignment;
    if (tensor.is_sharded) {
        uint32_t rank = get_compile_time_arg_val(offset++);
        uint32_t banks = get_compile_time_arg_val(offset++);
        uint32_t count = 2 * rank + (banks + 1) / 2;
        const uint32_t *words = ttk_compile_time_args(offset, count);
        tensor.shards = (struct ttk_shards){tensor.is_dram, rank, banks, words, words + rank, words + 2 * rank};
        offset += count;
    }
    tensor.next_compile_time_args_offset = offset;
    return tensor;
}

TTK_INLINE uint64_t get_page_noc_addr_on(uint32_t page, const struct TensorAccessor *tensor, uint8_t noc)
{
    if (tensor->is_sharded)
        return ttk_sharded_page(&tensor->shards, tensor->bank_base_address, tensor->stride, page, noc);
    return ttk_interleaved_page(tensor->is_dram, tensor->bank_base_address, tensor->stride, page, noc);
}

TTK_INLINE uint64_t get_page_noc_addr(uint32_t page, const struct TensorAccessor *tensor)
{
    return get_page_noc_addr_on(page, tensor, get_noc_index());
}

/* Transfers */

TTK_INLINE struct ttk_route ttk_unicast(uint8_t noc, uint8_t flags)
{
    return (struct ttk_route){.noc = noc, .vc = TTK_UNICAST_VC, .flags = flags};
}

TTK_INLINE struct ttk_route ttk_multicast(uint8_t noc, uint8_t flags, uint32_t num_dests, bool linked)
{
    flags |= linked ? TTK_MULTICAST | TTK_LINKED : TTK_MULTICAST;
    return (struct ttk_route){.noc = noc, .vc = TTK_MULTICAST_VC, .flags = flags, .destinations = num_dests};
}

TTK_INLINE void noc_async_read_on(uint64_t source, uint32_t destination, uint32_t size, uint8_t noc)
{
    ttk_noc_read(source, destination, size, ttk_unicast(noc, 0));
}

TTK_INLINE void noc_async_read(uint64_t source, uint32_t destination, uint32_t size)
{
    noc_async_read_on(source, destination, size, get_noc_index());
}

TTK_INLINE void noc_async_write_on(uint32_t source, uint64_t destination, uint32_t size, uint8_t noc)
{
    ttk_noc_write(source, destination, size, ttk_unicast(noc, 0));
}

TTK_INLINE void noc_async_write(uint32_t source, uint64_t destination, uint32_t size)
{
    noc_async_write_on(source, destination, size, get_noc_index());
}

TTK_INLINE void noc_async_read_page(uint32_t page, const struct TensorAccessor *tensor, uint32_t destination)
{
    noc_async_read(get_page_noc_addr(page, tensor), destination, tensor->page_size);
}

TTK_INLINE void noc_async_write_page(uint32_t page, const struct TensorAccessor *tensor, uint32_t source)
{
    noc_async_write(source, get_page_noc_addr(page, tensor), tensor->page_size);
}

TTK_INLINE void noc_async_read_tile(uint32_t tile, const struct TensorAccessor *tensor, uint32_t destination)
{
    noc_async_read_page(tile, tensor, destination);
}

TTK_INLINE void noc_async_write_tile(uint32_t tile, const struct TensorAccessor *tensor, uint32_t source)
{
    noc_async_write_page(tile, tensor, source);
}

TTK_INLINE void noc_async_write_multicast_on(uint32_t source, uint64_t destination, uint32_t size, uint32_t num_dests,
                                             bool linked, uint8_t noc)
{
    ttk_noc_write(source, destination, size, ttk_multicast(noc, 0, num_dests, linked));
}

TTK_INLINE void noc_async_write_multicast(uint32_t source, uint64_t destination, uint32_t size, uint32_t num_dests,
                                          bool linked)
{
    noc_async_write_multicast_on(source, destination, size, num_dests, linked, get_noc_index());
}

TTK_INLINE void noc_async_write_multicast_loopback_src(uint32_t source, uint64_t destination, uint32_t size,
                                                       uint32_t num_dests, bool linked)
{
    ttk_noc_write(source, destination, size, ttk_multicast(get_noc_index(), TTK_LOOPBACK, num_dests, linked));
}

TTK_INLINE void noc_inline_dw_write(uint64_t destination, uint32_t value)
{
    ttk_noc_write_word(destination, value, 0xF, ttk_unicast(get_noc_index(), 0));
}

/* Barriers */

TTK_INLINE void noc_async_read_barrier_on(uint8_t noc) { ttk_noc_barrier(TTK_READS_LANDED, noc, TTK_ANY_TRANSACTION); }
TTK_INLINE void noc_async_write_barrier_on(uint8_t noc)
{
    ttk_noc_barrier(TTK_WRITES_LANDED, noc, TTK_ANY_TRANSACTION);
}
TTK_INLINE void noc_async_writes_flushed_on(uint8_t noc) { ttk_noc_barrier(TTK_WRITES_SENT, noc, TTK_ANY_TRANSACTION); }
TTK_INLINE void noc_async_atomic_barrier_on(uint8_t noc)
{
    ttk_noc_barrier(TTK_ATOMICS_LANDED, noc, TTK_ANY_TRANSACTION);
}
TTK_INLINE void noc_async_read_barrier(void) { noc_async_read_barrier_on(get_noc_index()); }
TTK_INLINE void noc_async_write_barrier(void) { noc_async_write_barrier_on(get_noc_index()); }
TTK_INLINE void noc_async_writes_flushed(void) { noc_async_writes_flushed_on(get_noc_index()); }
TTK_INLINE void noc_async_atomic_barrier(void) { noc_async_atomic_barrier_on(get_noc_index()); }
TTK_INLINE void noc_async_full_barrier(void) { ttk_noc_barrier(TTK_ALL_DONE, get_noc_index(), TTK_ANY_TRANSACTION); }

/* Semaphores. A local one is named by its L1 address. */

TTK_INLINE uint32_t get_semaphore(uint32_t id) { return ttk_semaphore_address(id); }
TTK_INLINE void noc_semaphore_wait(uint32_t semaphore, uint32_t value) { ttk_semaphore_wait(semaphore, value, false); }
TTK_INLINE void noc_semaphore_wait_min(uint32_t semaphore, uint32_t value)
{
    ttk_semaphore_wait(semaphore, value, true);
}
TTK_INLINE void noc_semaphore_set(uint32_t semaphore, uint32_t value) { ttk_semaphore_set(semaphore, value); }

TTK_INLINE void noc_semaphore_inc_on(uint64_t semaphore, uint32_t amount, uint8_t noc)
{
    ttk_noc_increment(semaphore, amount, ttk_unicast(noc, TTK_SEMAPHORE));
}

TTK_INLINE void noc_semaphore_inc(uint64_t semaphore, uint32_t amount)
{
    noc_semaphore_inc_on(semaphore, amount, get_noc_index());
}

/* These three are writes of the word at source, so the write barrier covers them and the atomic barrier does not. */
TTK_INLINE void noc_semaphore_set_remote(uint32_t source, uint64_t destination)
{
    ttk_noc_write(source, destination, 4, ttk_unicast(get_noc_index(), TTK_SEMAPHORE));
}

TTK_INLINE void noc_semaphore_set_multicast(uint32_t source, uint64_t destination, uint32_t num_dests, bool linked)
{
    ttk_noc_write(source, destination, 4, ttk_multicast(get_noc_index(), TTK_SEMAPHORE, num_dests, linked));
}

TTK_INLINE void noc_semaphore_set_multicast_loopback_src(uint32_t source, uint64_t destination, uint32_t num_dests,
                                                         bool linked)
{
    ttk_noc_write(source, destination, 4,
                  ttk_multicast(get_noc_index(), TTK_SEMAPHORE | TTK_LOOPBACK, num_dests, linked));
}
