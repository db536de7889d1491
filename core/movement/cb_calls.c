/* The circular-buffer calls of data-movement kernels. */
#include "core/cb.h"
#include "core/movement/movement.h"
#include "core/own_work.h"
#include "ttk/dataflow.h"

static struct ttg_condition condition_of(const struct ttg_thread *thread, enum ttg_cb_call call, uint32_t cb,
                                         uint32_t pages)
{
    return (struct ttg_condition){call == TTG_CB_RESERVE ? TTG_WAIT_CB_SPACE : TTG_WAIT_CB_PAGES, cb, pages,
                                  thread->site};
}

static void await(struct ttg_thread *thread, enum ttg_cb_call call, uint32_t cb, uint32_t pages)
{
    ttg_cb_begin(thread, call, cb, pages);
    struct ttg_condition condition = condition_of(thread, call, cb, pages);
    ttg_wait(thread, &condition);
    ttg_cb_complete(thread, (struct ttg_cb_step){call, cb, pages, ttg_cb_address(thread, call, cb), thread->site});
}

static void release(struct ttg_thread *thread, enum ttg_cb_call call, uint32_t cb, uint32_t pages)
{
    ttg_cb_begin(thread, call, cb, pages);
    uint32_t address = ttg_cb_advance(thread, call, cb, pages);
    ttg_noc_drain(thread);
    ttg_cb_complete(thread, (struct ttg_cb_step){call, cb, pages, address, thread->site});
}

/* A poll that succeeds orders the thread just as the wait would. */
static bool poll_cb(struct ttg_thread *thread, enum ttg_cb_call call, uint32_t cb, uint32_t pages)
{
    ttg_cb(thread, cb);
    struct ttg_condition condition = condition_of(thread, call, cb, pages);
    ttg_own_work_poll(thread, cb);
    bool holds = ttg_holds(thread, &condition);
    if (holds)
        await(thread, call, cb, pages);
    else
        ttg_give_way(thread);
    return holds;
}

static uint32_t take_pointer(struct ttg_thread *thread, enum ttg_cb_call call, uint32_t cb)
{
    /* Kernels often take the pointers of optional buffers and never use them. */
    if (cb < thread->chip->arch->cbs && thread->cbs[cb].pages == 0)
        return TTG_ABSENT_CB_ADDRESS + cb * TTG_ABSENT_CB_STRIDE;
    ttg_cb(thread, cb);
    thread->cb_windows[cb].pointer_taken = true;
    if (call == TTG_CB_PUSH)
        atomic_store_explicit(&thread->view.block->cbs[cb].write_address_taken, 1, memory_order_relaxed);
    thread->cb_windows[cb].taken_at = ++thread->pointers_taken;
    return thread->cb_windows[cb].pointer = ttg_cb_address(thread, call, cb);
}

TTG_HOT void ttk_cb_reserve_back(uint32_t cb, uint32_t pages) { await(TTG_ENTER(), TTG_CB_RESERVE, cb, pages); }
TTG_HOT void ttk_cb_push_back(uint32_t cb, uint32_t pages) { release(TTG_ENTER(), TTG_CB_PUSH, cb, pages); }
TTG_HOT void ttk_cb_wait_front(uint32_t cb, uint32_t pages) { await(TTG_ENTER(), TTG_CB_WAIT, cb, pages); }
TTG_HOT void ttk_cb_pop_front(uint32_t cb, uint32_t pages) { release(TTG_ENTER(), TTG_CB_POP, cb, pages); }
bool ttk_cb_can_reserve(uint32_t cb, uint32_t pages) { return poll_cb(TTG_ENTER_POLL(), TTG_CB_RESERVE, cb, pages); }
bool ttk_cb_can_wait(uint32_t cb, uint32_t pages) { return poll_cb(TTG_ENTER_POLL(), TTG_CB_WAIT, cb, pages); }
uint32_t ttk_cb_write_address(uint32_t cb) { return take_pointer(TTG_ENTER(), TTG_CB_PUSH, cb); }
uint32_t ttk_cb_read_address(uint32_t cb) { return take_pointer(TTG_ENTER(), TTG_CB_POP, cb); }
