/* What the worker exports to data-movement kernels. */
#pragma once
#include "ttk/common.h"

TTK_API void ttk_cb_reserve_back(uint32_t cb, uint32_t pages);
TTK_API void ttk_cb_push_back(uint32_t cb, uint32_t pages);
TTK_API void ttk_cb_wait_front(uint32_t cb, uint32_t pages);
TTK_API void ttk_cb_pop_front(uint32_t cb, uint32_t pages);
TTK_API bool ttk_cb_can_reserve(uint32_t cb, uint32_t pages);
TTK_API bool ttk_cb_can_wait(uint32_t cb, uint32_t pages);
TTK_API uint32_t ttk_cb_write_address(uint32_t cb);
TTK_API uint32_t ttk_cb_read_address(uint32_t cb);

/* The NoC address of an interleaved bank's first byte. */
TTK_API uint64_t ttk_bank_address(bool dram, uint32_t bank, uint32_t noc);

/* The NoC address of a page. The worker remembers base, so that a transfer which leaves its tensor is caught. */
TTK_API uint64_t ttk_interleaved_page(bool dram, uint32_t base, uint32_t stride, uint32_t page, uint32_t noc);

/* The fields of a sharded tensor's TensorAccessorArgs. Shapes count pages, and a word holds two coordinates. */
struct ttk_shards {
    bool dram;
    uint32_t rank, banks; /* with TTK_CONTIGUOUS_SHARDS, a bank is filled before the next; otherwise they take turns */
    const uint32_t *tensor_shape, *shard_shape, *coordinates;
};

#define TTK_CONTIGUOUS_SHARDS 0x80000000U

TTK_API uint64_t ttk_sharded_page(const struct ttk_shards *shards, uint32_t base, uint32_t stride, uint32_t page,
                                  uint32_t noc);

/* For an accessor that finds its pages itself: the NoC address of one, and that it was asked for one past its last. */
TTK_API void ttk_note_page(uint64_t page, uint32_t base, uint32_t stride);
TTK_API void ttk_page_outside(uint32_t base);

enum ttk_noc_flag {
    TTK_MULTICAST = 1 << 0,
    TTK_LOOPBACK = 1 << 1,
    TTK_LINKED = 1 << 2,
    TTK_POSTED = 1 << 3,
    TTK_SEMAPHORE = 1 << 4,  /* counted as a semaphore operation */
    TTK_ONE_PACKET = 1 << 7, /* the call's contract limits its size to one packet */
};

enum { TTK_UNICAST_VC = 1, TTK_MULTICAST_VC = 4, TTK_ANY_TRANSACTION = 16 };

/* How a request travels. */
struct ttk_route {
    uint8_t noc, vc, flags, transaction;
    uint32_t destinations; /* of a multicast */
};

TTK_API void ttk_noc_read(uint64_t source, uint32_t destination, uint32_t bytes, struct ttk_route route);
TTK_API void ttk_noc_write(uint32_t source, uint64_t destination, uint32_t bytes, struct ttk_route route);
TTK_API void ttk_noc_write_word(uint64_t destination, uint32_t value, uint32_t byte_enables, struct ttk_route route);
TTK_API void ttk_noc_increment(uint64_t destination, uint32_t amount, struct ttk_route route);

enum ttk_barrier {
    TTK_READS_LANDED = 1 << 0,
    TTK_WRITES_SENT = 1 << 1,
    TTK_WRITES_LANDED = 1 << 2,
    TTK_POSTED_SENT = 1 << 3,
    TTK_ATOMICS_LANDED = 1 << 4,
    TTK_ALL_DONE = 31,
};

/* Waits until the thread's requests on that NoC have reached the stages in the mask. */
TTK_API void ttk_noc_barrier(uint32_t stages, uint32_t noc, uint32_t transaction);

TTK_API void ttk_semaphore_wait(uint32_t address, uint32_t value, bool at_least);
TTK_API void ttk_semaphore_set(uint32_t address, uint32_t value);
