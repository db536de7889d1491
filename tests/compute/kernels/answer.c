/* Answers each of two pages of CB 0 with a page of CB 1 that begins with its number. */
#include "ttgrid/dataflow.h"

void kernel_main(void)
{
    for (uint32_t round = 1; round <= 2; round++) {
        cb_wait_front(0, 1);
        cb_pop_front(0, 1);
        cb_reserve_back(1, 1);
        *(uint32_t *)l1_pointer(get_write_ptr(1)) = round;
        cb_push_back(1, 1);
    }
}
