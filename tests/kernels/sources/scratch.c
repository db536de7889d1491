/* Moves a page through an L1 tensor's room on this core. fixture.h has the setting. */
#include "ttgrid/dataflow.h"

enum { PAGE_BYTES = 4096 };

void kernel_main(void)
{
    const uint32_t scratch = get_common_arg_val(3), by_page = get_common_arg_val(4), local = get_write_ptr(0);
    const struct TensorAccessor dram = TensorAccessor(0, get_arg_val(0), PAGE_BYTES);
    const struct TensorAccessor pages = TensorAccessor(1, scratch, PAGE_BYTES);
    noc_async_read_page(2, &dram, scratch);
    noc_async_read_barrier();
    noc_async_read(by_page ? get_page_noc_addr(1, &pages) : get_local_noc_addr(scratch), local, PAGE_BYTES);
    noc_async_read_barrier();
    ASSERT(*(volatile uint32_t *)l1_pointer(local) == 2048);
    DPRINTF("through\n");
}
