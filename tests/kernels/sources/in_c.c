/* The data-movement calls in C. fixture.h has the setting, and two more common arguments place the first core. */
#include "ttgrid/dataflow.h"

enum { PAGE_BYTES = 4096, PAGE_WORDS = 1024 };

static uint32_t core, left, top, local, meetings;

static volatile uint32_t *word_at(uint32_t address) { return l1_pointer(address); }
static uint64_t on_core(uint32_t other, uint32_t address)
{
    return get_noc_addr(left + other % 2, top + other / 2, address);
}

static void meet(void)
{
    for (uint32_t other = 0; other < 4; other++)
        noc_semaphore_inc(on_core(other, get_semaphore(0)), 1);
    noc_async_atomic_barrier();
    noc_semaphore_wait_min(get_semaphore(0), 4 * ++meetings);
}

static void pages(void)
{
    const struct TensorAccessor dram = TensorAccessor(0, get_arg_val(0), PAGE_BYTES);
    noc_async_read_tile(4 + core, &dram, local);
    noc_async_read(get_noc_addr_from_bank_id(true, 9, dram.bank_base_address), local + PAGE_BYTES, 32);
    noc_async_read_barrier();
    ASSERT(word_at(local)[1023] == (5 + core) * PAGE_WORDS - 1 && *word_at(local + PAGE_BYTES) == 9 * PAGE_WORDS);

    /* The first tensor starts 32 bytes into a unit of 64, which kernels for both chips read whole. */
    ASSERT(dram.bank_base_address % 64 == 32);
    noc_async_read(get_page_noc_addr(8, &dram) - 32, local + PAGE_BYTES, 64);
    noc_async_read_barrier();
    ASSERT(*word_at(local + PAGE_BYTES + 32) == 8 * PAGE_WORDS);

    noc_async_write_tile(core, &dram, local);
    noc_async_writes_flushed();
    noc_async_write_barrier();
    meet();
    noc_async_read_page(core ^ 1, &dram, local);
    noc_async_read(get_local_noc_addr(MEM_ZEROS_BASE), local + PAGE_BYTES, 16);
    noc_async_full_barrier();
    ASSERT(*word_at(local) == (4 + (core ^ 1)) * PAGE_WORDS && *word_at(local + PAGE_BYTES) == 0);
    meet();
}

static void signals(void)
{
    const uint32_t inbox = local + 2 * PAGE_BYTES;
    const uint64_t all = get_noc_multicast_addr(left, top, left + 1, top + 1, 0);
    if (core == 0) {
        noc_async_write_multicast(local, all | inbox, 16, 3, false);
        noc_async_write_multicast_loopback_src(local + 16, all | (inbox + 16), 16, 4, false);
        noc_inline_dw_write(on_core(0, inbox), 77);
        noc_semaphore_set(get_semaphore(1), 5);
        noc_semaphore_set_multicast(get_semaphore(1), all | get_semaphore(1), 3, false);
        noc_semaphore_set_multicast_loopback_src(get_semaphore(1), all | get_semaphore(2), 4, false);
        noc_semaphore_set_remote(get_semaphore(1), on_core(3, get_semaphore(3)));
        noc_async_write_barrier();
    }
    noc_semaphore_wait(get_semaphore(1), 5);
    noc_semaphore_wait(get_semaphore(2), 5);
    meet();
    invalidate_l1_cache();
    ASSERT(*word_at(inbox) == (core ? 5 * PAGE_WORDS : 77) && *word_at(inbox + 16) == 5 * PAGE_WORDS + 4);
    ASSERT(*word_at(get_semaphore(3)) == (core == 3 ? 5 : 0));
}

static void buffers(void)
{
    ASSERT(get_dataformat(1) == DataFormat_Bfp8_b && get_tile_size(1) == 1088);
    ASSERT(cb_pages_reservable_at_back(1, 2) && !cb_pages_available_at_front(1, 1));
    cb_reserve_back(1, 1);
    cb_push_back(1, 1);
    ASSERT(!cb_pages_reservable_at_back(1, 2) && cb_pages_available_at_front(1, 1));
    ASSERT(get_local_cb_interface(1)->fifo_wr_ptr == get_read_ptr(1) + 1088);
    cb_wait_front(1, 1);
    cb_pop_front(1, 1);
}

void kernel_main(void)
{
    const uint32_t column = get_relative_logical_x(), row = get_relative_logical_y();
    ASSERT(column == get_absolute_logical_x() && row == get_absolute_logical_y());
    ASSERT(*word_at(get_common_arg_addr(1)) == get_common_arg_val(1) && *word_at(get_arg_addr(2)) == get_arg_val(2));
    core = 2 * row + column;
    left = get_common_arg_val(3);
    top = get_common_arg_val(4);
    local = get_write_ptr(0);
    pages();
    signals();
    buffers();
    DPRINTF("through\n");
}
