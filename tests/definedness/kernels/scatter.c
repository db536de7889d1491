/* Arguments: the output's address, the first page and how many, a bfloat16 to write, what to do, and the NoC
 * coordinates of a core to signal. */
#include "scenes.h"
#include "ttgrid/dataflow.h"

enum { TILE = 2048 };

void kernel_main(void)
{
    const struct TensorAccessor out = TensorAccessor(0, get_arg_val(0), TILE);
    const uint32_t first = get_arg_val(1), count = get_arg_val(2), tile = get_write_ptr(CB_A);
    const enum scatter how = get_arg_val(4);
    const bool updates = how == UPDATE || how == UPDATE_AFTER_SIGNAL;
    const uint32_t start = how == WRITE_RIGHT_HALF ? TILE / 2 : 0, end = how == WRITE_LEFT_HALF ? TILE / 2 : TILE;
    if (how == UPDATE_AFTER_SIGNAL)
        noc_semaphore_wait(get_semaphore(0), 1);
    for (uint32_t page = first; page < first + count; page++) {
        if (updates) {
            noc_async_read_page(page, &out, tile);
            noc_async_read_barrier();
        }
        for (uint32_t i = 0; i < (updates ? 1 : TILE / 2); i++)
            ((uint16_t *)(uintptr_t)tile)[i] = (uint16_t)get_arg_val(3);
        noc_async_write(tile + start, get_page_noc_addr(page, &out) + start, end - start); /* @scatter */
        noc_async_write_barrier();
    }
    if (how == WRITE_THEN_SIGNAL) {
        noc_semaphore_inc(get_noc_addr(get_arg_val(5), get_arg_val(6), get_semaphore(0)), 1);
        noc_async_atomic_barrier();
    }
}
