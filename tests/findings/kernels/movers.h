/* Steps that the data-movement scenarios share. Such a scenario runs as reader (NoC 0) and as writer (NoC 1) on each
 * core of a 2x2 grid. */
#pragma once
#include <string.h>

#include "ttgrid/dataflow.h"

#include "scenario.h"

static inline uint32_t core(void) { return get_absolute_logical_y() * 2 + get_absolute_logical_x(); }
static inline bool reader(uint32_t on) { return core() == on && get_arg_val(ARG_IS_READER); }
static inline bool writer(uint32_t on) { return core() == on && !get_arg_val(ARG_IS_READER); }
static inline bool other_reader(void) { return core() != 0 && get_arg_val(ARG_IS_READER); }

static inline uint32_t noc_x(uint32_t of) { return get_common_arg_val(COMMON_NOC_X) + of % 2; }
static inline uint32_t noc_y(uint32_t of) { return get_common_arg_val(COMMON_NOC_Y) + of / 2; }
static inline uint64_t at(uint32_t of, uint32_t address) { return get_noc_addr(noc_x(of), noc_y(of), address); }

static inline uint64_t rectangle(uint32_t from, uint32_t to, uint32_t address)
{
    return get_noc_multicast_addr(noc_x(from), noc_y(from), noc_x(to), noc_y(to), address);
}

static inline uint64_t everyone(uint32_t address) { return rectangle(0, 3, address); }

static inline uint64_t page_of(uint32_t tensor, uint32_t page)
{
    /* The compile-time arguments are those of a DRAM, an L1 and a sharded accessor. */
    uint32_t offset = tensor == COMMON_SHARDS ? 2 : tensor == COMMON_L1;
    struct TensorAccessor accessor =
        TensorAccessor(offset, get_common_arg_val(tensor), tensor == COMMON_ROWS ? ROW_BYTES : PAGE);
    return get_page_noc_addr(page, &accessor);
}

static inline uint64_t in(uint32_t page) { return page_of(COMMON_IN, page); }
static inline uint64_t out(uint32_t page) { return page_of(COMMON_OUT, page); }
static inline volatile uint32_t *words_at(uint32_t address) { return l1_pointer(address); }
static inline uint32_t scratch(void) { return get_write_ptr(CB_SCRATCH); }

static inline uint32_t loaded_scratch(void)
{
    noc_async_read(in(0), scratch(), PAGE);
    noc_async_read_barrier();
    return scratch();
}

static inline void produce(uint32_t cb, uint32_t pages)
{
    for (uint32_t page = 0; page < pages; page++) {
        cb_reserve_back(cb, 1);
        noc_async_read(in(page % TENSOR_PAGES), get_write_ptr(cb), PAGE);
        noc_async_read_barrier();
        cb_push_back(cb, 1);
    }
}

static inline void store_page(uint32_t address, uint32_t page)
{
    noc_async_write(address, out(page), PAGE);
    noc_async_write_barrier();
}

static inline void consume_to(uint32_t cb, uint32_t first_page, uint32_t pages)
{
    for (uint32_t page = first_page; page < first_page + pages; page++) {
        cb_wait_front(cb, 1);
        store_page(get_read_ptr(cb), page);
        cb_pop_front(cb, 1);
    }
}

static inline void consume(uint32_t cb, uint32_t pages) { consume_to(cb, 0, pages); }

static inline void signal(uint32_t to, uint32_t semaphore)
{
    noc_semaphore_inc(at(to, get_semaphore(semaphore)), 1);
    noc_async_atomic_barrier();
}

static inline uint32_t sum_of(uint32_t address, uint32_t words)
{
    uint32_t sum = 0;
    for (uint32_t i = 0; i < words; i++)
        sum += words_at(address)[i];
    return sum;
}

static inline struct ttk_route with_id(uint8_t transaction)
{
    return (struct ttk_route){.noc = get_noc_index(), .vc = TTK_UNICAST_VC, .transaction = transaction};
}
