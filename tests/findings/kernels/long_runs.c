/* Programs that run for as many rounds as they are told to, and never let the detector see an end. */
#include "movers.h"

SCENARIO(no_barrier_and_no_wait, "", "")
{
    uint32_t rounds = get_common_arg_val(COMMON_ROUNDS), page = scratch();
    for (uint32_t round = 0; round < rounds && reader(0); round++) {
        noc_async_write(page, at(1, page), 64);
        noc_semaphore_inc(at(1, get_semaphore(0)), 1);
        noc_inline_dw_write(at(2, get_semaphore(0)), round);
    }
    for (uint32_t round = 0; round < rounds && writer(0); round++) {
        cb_reserve_back(CB_A, 1);
        words_at(get_write_ptr(CB_A))[round % PAGE_WORDS] = round;
        cb_push_back(CB_A, 1);
        cb_wait_front(CB_A, 1);
        cb_pop_front(CB_A, 1);
        noc_semaphore_set(get_semaphore(1), round);
    }
    for (uint32_t round = 1; round <= rounds && reader(1); round++)
        noc_semaphore_wait_min(get_semaphore(0), round);
    noc_async_full_barrier();
}
