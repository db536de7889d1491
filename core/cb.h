/* Circular buffers, for data movement and compute alike. The pointers are each processor's own, and the
 * counters are shared. */
#pragma once
#include "core/thread.h"

/* Sets up the thread's view of the CBs at a launch. */
void ttg_cb_reset(struct ttg_thread *thread);

_Noreturn void ttg_cb_fail_undeclared(struct ttg_thread *thread, uint32_t cb);

/* Fails with cb-bad-config unless the CB is declared on this core. */
static inline const struct ttg_cb_config *ttg_cb(struct ttg_thread *thread, uint32_t cb)
{
    if (cb >= TTG_MAX_CBS || thread->cbs[cb].pages == 0)
        ttg_cb_fail_undeclared(thread, cb);
    return &thread->cbs[cb];
}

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

/* The caller's pointer for that call, in bytes. */
static inline uint32_t ttg_cb_address(const struct ttg_thread *thread, enum ttg_cb_call call, uint32_t cb)
{
    return call == TTG_CB_RESERVE || call == TTG_CB_PUSH ? ttg_cb_write_address(thread, cb)
                                                         : ttg_cb_read_address(thread, cb);
}

/* Whether another index views any of its memory. */
bool ttg_cb_is_aliased(const struct ttg_thread *thread, uint32_t cb);

/* Whether the kernel has asked for a pointer into it, by this index or another. */
bool ttg_cb_is_pointer_taken(const struct ttg_thread *thread, uint32_t cb);

/* Whether the thread has reserved or waited for pages that it has not given up. Accepts TTG_MAX_CBS. */
bool ttg_cb_holds_pages(const struct ttg_thread *thread, uint32_t cb);

/* Returns the CB that holds this address, or TTG_MAX_CBS. Of several that do, it is the one that ends last. */
uint32_t ttg_cb_at(const struct ttg_thread *thread, uint32_t address);

static inline const struct ttg_cb_config *ttg_cb_holder(const struct ttg_thread *thread, uint32_t address)
{
    const uint32_t cb = ttg_cb_at(thread, address);
    return cb < TTG_MAX_CBS ? &thread->cbs[cb] : NULL;
}

static inline bool ttg_cb_holds(const struct ttg_cb_config *config, uint32_t address)
{
    return address - config->address < config->bytes;
}

/* Whether it is the last pointer that the kernel has taken of that CB, which may be NULL. */
static inline bool ttg_is_cb_pointer(const struct ttg_thread *thread, const struct ttg_cb_config *config,
                                     uint32_t address)
{
    return config && thread->cb_windows[config - thread->cbs].pointer == address;
}

/* As ttg_cb_at, but an address less than a page behind a CB whose pointer the thread has taken is put down to that CB,
 * unless it has a pointer to what lies there, or scratch memory or a tensor does. So is one where a loop has just
 * stepped off the CB `continued`, which may be TTG_MAX_CBS. */
uint32_t ttg_cb_meant(const struct ttg_thread *thread, uint32_t address, uint32_t continued);

/* Reports an access that starts in the CB, or right behind it, and ends beyond it. A store there is a fault. */
void ttg_cb_report_overrun(struct ttg_thread *thread, uint32_t cb, uint32_t end, bool store);

/* The pointer of a CB that is not declared. Nothing is mapped there, and a use of it names the CB. */
enum { TTG_ABSENT_CB_ADDRESS = 0x10000000, TTG_ABSENT_CB_STRIDE = 1 << 21 };

/* Returns TTG_MAX_CBS or more for any other address. */
static inline uint64_t ttg_absent_cb_at(uint64_t address)
{
    return (address - TTG_ABSENT_CB_ADDRESS) / TTG_ABSENT_CB_STRIDE;
}
