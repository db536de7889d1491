/* Circular buffers, for data movement and compute alike. The pointers are the thread's own and move at the call. The
 * counters are shared, and compute may publish them later. */
#pragma once
#include "core/thread.h"

/* Fails with cb-bad-config unless the CB is declared on this core. */
const struct ttg_cb_config *ttg_cb(struct ttg_thread *thread, uint32_t cb);

/* The first step of a reserve, push, wait or pop: checks that the CB can hold so many pages, and notes the call for
 * hang reports. */
void ttg_cb_begin(struct ttg_thread *thread, enum ttg_cb_call call, uint32_t cb, uint32_t pages);

static inline uint32_t ttg_cb_read_address(const struct ttg_thread *thread, uint32_t cb)
{
    return thread->cb_pointers[cb].fifo_rd_ptr << thread->cb_pointer_shift;
}

static inline uint32_t ttg_cb_write_address(const struct ttg_thread *thread, uint32_t cb)
{
    return thread->cb_pointers[cb].fifo_wr_ptr << thread->cb_pointer_shift;
}

/* Moves the write pointer for a push or the read pointer for a pop, and returns its old address in bytes. Fails with
 * cb-wrap-straddle if the pages cross the end. */
uint32_t ttg_cb_advance(struct ttg_thread *thread, enum ttg_cb_call call, uint32_t cb, uint32_t pages);

struct ttg_cb_step {
    enum ttg_cb_call call;
    uint32_t cb, pages, address, site;
};

/* The last step: logs the event, and for a push or pop moves the counter and wakes whoever can now run. A reserve or
 * wait must have been satisfied. */
void ttg_cb_complete(struct ttg_thread *thread, struct ttg_cb_step step);
