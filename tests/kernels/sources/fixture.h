// Four cores run these kernels. Each has three tensors of 3x5 pages whose words count up from 0 (in DRAM, in L1 and in
// shards of 2x3 pages), a buffer 0 of eight such pages, a buffer 1 of two Bfp8_b tiles, and eight semaphores.
#pragma once
#include "api/dataflow/dataflow_api.h"

constexpr uint32_t pages = 15, page_words = 1024, page_bytes = 4096;
constexpr auto dram_args = TensorAccessorArgs<0>();
constexpr auto l1_args = TensorAccessorArgs<1>();
constexpr auto sharded_args = TensorAccessorArgs<2>();
const uint32_t dram_base = get_common_arg_val<uint32_t>(0), l1_base = get_common_arg_val<uint32_t>(1);
const uint32_t sharded_base = get_common_arg_val<uint32_t>(2), local = get_write_ptr(0);

const uint32_t column = get_absolute_logical_x(), row = get_absolute_logical_y(), core = 2 * row + column;
const uint32_t left = my_x[noc_index] - column, top = my_y[noc_index] - row, peer_x = left + 1 - column;
const uint32_t peer = core ^ 1;

inline volatile uint32_t *word_at(uint32_t address) { return reinterpret_cast<volatile uint32_t *>(address); }

// Checks that the words count up from `first`, then spoils them for the next check.
inline bool holds(uint32_t address, uint32_t first, uint32_t words)
{
    bool right = true;
    for (uint32_t i = 0; i < words; i += i == 3 && words > 8 ? words - 7 : 1) {
        right = right && word_at(address)[i] == first + i;
        word_at(address)[i] = ~0U;
    }
    return right;
}

inline void count_into(uint32_t address, uint32_t first, uint32_t words)
{
    for (uint32_t i = 0; i < words; i++)
        word_at(address)[i] = first + i;
}

// Returns once every core has come this far. It takes semaphore 0.
inline void meet()
{
    static uint32_t meetings;
    for (uint32_t other = 0; other < 4; other++)
        noc_semaphore_inc(get_noc_addr(left + other % 2, top + other / 2, get_semaphore(0)), 1);
    noc_async_atomic_barrier();
    noc_semaphore_wait_min(word_at(get_semaphore(0)), 4 * ++meetings);
}
