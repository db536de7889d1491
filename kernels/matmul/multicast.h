/* The handshake that gives one block to a line of cores. Every core pushes the same counts, so a block lands at the
 * same address on all of them. `ready` is the operand's first semaphore. */
#pragma once
#include "kernels/matmul/blocks.h"

/* Reads a block, multicasts it once every receiver has room, and pushes it.
 *
 * The multicast reads its pages after this returns. With two blocks in the buffer, the next call's barrier comes before
 * they are filled again. Otherwise the caller must wait for it with a write barrier of its own. */
static inline void send_block(const struct tensor *tensor, struct block block, const struct matmul_core_args *core,
                              uint32_t ready)
{
    uint32_t tiles = block.height * block.width;
    cb_reserve_back(tensor->cb, tiles);
    read_block(tensor, block);
    if (core->receivers) {
        noc_async_write_barrier();
        noc_semaphore_wait(get_semaphore(ready), core->receivers);
        noc_semaphore_set(get_semaphore(ready), 0);

        /* Data and flag take one channel, so they land in this order. */
        uint32_t address = get_write_ptr(tensor->cb);
        uint64_t line = get_noc_multicast_addr(core->start_x, core->start_y, core->end_x, core->end_y, 0);
        noc_async_write_multicast(address, line | address, tiles * tensor->pages.page_size, core->receivers, true);
        noc_semaphore_set_multicast(get_semaphore(MATMUL_SEM_VALID), line | get_semaphore(ready + 1), core->receivers,
                                    false);
    }
    cb_push_back(tensor->cb, tiles);
}

/* The kernel must end with an atomic barrier. */
static inline void receive_block(uint32_t cb, uint32_t tiles, const struct matmul_core_args *core, uint32_t ready)
{
    uint32_t flag = get_semaphore(ready + 1);
    cb_reserve_back(cb, tiles);
    noc_semaphore_set(flag, INVALID);
    noc_semaphore_inc(get_noc_addr(core->sender_x, core->sender_y, get_semaphore(ready)), 1);
    noc_semaphore_wait(flag, VALID);
    cb_push_back(cb, tiles);
}

/* A core with one block across keeps its bias from the first block on. */
TTK_INLINE bool bias_follows(const struct matmul_args *args, uint32_t output_block_index)
{
    return args->has_bias && (output_block_index == 0 || args->blocks_w > 1);
}
