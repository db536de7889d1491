/* Moves a page through an L1 tensor's room on this core. fixture.h has the setting. */
#include "ttgrid/dataflow.h"

enum { PAGE_BYTES = 4096 };

void kernel_main(void)
{
    const uint32_t scratch = get_common_arg_val(3), way = get_common_arg_val(4), local = get_write_ptr(0);
    const struct TensorAccessor dram = TensorAccessor(0, get_arg_val(0), PAGE_BYTES);
    const struct TensorAccessor pages = TensorAccessor(1, scratch, PAGE_BYTES);
    noc_async_read_page(2, &dram, scratch);
    noc_async_read_barrier();
    const uint64_t from = way == 0 ? get_local_noc_addr(scratch) : get_page_noc_addr(way, &pages);
    /* Only the latest address from an accessor is known to be one. */
    if (way == 2)
        get_page_noc_addr(0, &pages);
    noc_async_read(from, local, PAGE_BYTES);
    noc_async_read_barrier();
    ASSERT(way != 0 || *(volatile uint32_t *)l1_pointer(local) == 2048);
    DPRINTF("through\n");
}
