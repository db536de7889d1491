#include "core/cb.h"

#include "core/checks/cb_window.h"

static const char *const call_verbs[TTG_CB_CALLS] = {"reserves", "pushes", "waits for", "pops"};

void ttg_cb_reset(struct ttg_thread *thread)
{
    uint32_t shift = thread->processor == TTG_COMPUTE ? 4 : 0;
    thread->cb_pointer_shift = shift;
    thread->cb_pointers = thread->all_cb_pointers[0];
    ttg_windows_begin();
    for (uint32_t cb = 0; cb < thread->chip->arch->cbs; cb++) {
        struct ttg_cb_config config = thread->view.block->cbs[cb].config;
        thread->cbs[cb] = config;
        thread->cb_windows[cb] = (struct ttg_cb_window){0};
        thread->cb_pointers[cb] = (struct ttk_cb_interface){
            .fifo_size = config.bytes >> shift,
            .fifo_limit = (config.address + config.bytes) >> shift,
            .fifo_page_size = config.page_bytes >> shift,
            .fifo_num_pages = config.pages,
            .fifo_rd_ptr = config.address >> shift,
            .fifo_wr_ptr = config.address >> shift,
        };
    }
    for (uint32_t trisc = 1; thread->processor == TTG_COMPUTE && trisc < TTG_TRISCS; trisc++)
        memcpy(thread->all_cb_pointers[trisc], thread->cb_pointers,
               thread->chip->arch->cbs * sizeof *thread->cb_pointers);
}

void ttg_cb_fail_undeclared(struct ttg_thread *thread, uint32_t cb)
{
    const struct ttg_arch *arch = thread->chip->arch;
    if (cb >= arch->cbs)
        ttg_fault(thread, ttg_here(thread, TTG_CB_BAD_CONFIG), "{0} uses CB %u, but %s has only CBs 0 to %u.", cb,
                  arch->title, arch->cbs - 1);
    struct ttg_xy at = ttg_core_logical(thread->chip, thread->core);
    ttg_fault(thread, ttg_here(thread, TTG_CB_BAD_CONFIG),
              "{0} uses CB %u, which is not declared on core (%u,%u).{cb %u}", cb, at.x, at.y, cb);
}

static uint32_t remaining(uint32_t window, uint32_t pages) { return window > pages ? window - pages : 0; }

static void move_window(struct ttg_thread *thread, enum ttg_cb_call call, uint32_t cb, uint32_t pages)
{
    struct ttg_cb_window *window = &thread->cb_windows[cb];
    if (call == TTG_CB_RESERVE && pages > window->reserved) {
        window->reserved = pages;
    } else if (call == TTG_CB_PUSH) {
        window->reserved = remaining(window->reserved, pages);
    } else if (call == TTG_CB_POP) {
        window->waited = remaining(window->waited, pages);
        window->popped_since_wait = true;
    } else if (call == TTG_CB_WAIT) {
        _Atomic uint32_t *awaited = &thread->view.block->cbs[cb].awaited;
        atomic_store_explicit(awaited, atomic_load_explicit(awaited, memory_order_relaxed) + pages,
                              memory_order_relaxed);
        if (window->waited > 0 && (pages <= window->waited || window->popped_since_wait))
            atomic_fetch_add_explicit(&thread->view.block->cbs[cb].stale_waits, 1, memory_order_relaxed);
        window->waited = pages > window->waited ? pages : window->waited;
        window->popped_since_wait = false;
    }
}

void ttg_cb_begin(struct ttg_thread *thread, enum ttg_cb_call call, uint32_t cb, uint32_t pages)
{
    const struct ttg_cb_config *config = ttg_cb(thread, cb);
    if (pages > config->pages)
        ttg_fault(thread, ttg_here(thread, TTG_CB_BAD_CONFIG), "{0} %s %u pages of CB %u, which has only %u.",
                  call_verbs[call], pages, cb, config->pages);
    struct ttg_cb_block *shared = &thread->view.block->cbs[cb];
    if (call == TTG_CB_PUSH && atomic_load_explicit(&shared->first_push_turn, memory_order_relaxed) == 0)
        atomic_store_explicit(&shared->first_push_turn, thread->calls, memory_order_relaxed);
    atomic_store_explicit(&shared->last_turn[call], thread->calls, memory_order_relaxed);
    atomic_store_explicit(&shared->last_site[call][thread->processor], thread->site, memory_order_relaxed);
    move_window(thread, call, cb, pages);
}

/* Compute's pointers wrap from past the end too, and tt-metal's top-k turns its own buffers round that way. The tiles
 * that it packs or unpacks there are checked one by one. */
static bool is_computes_own(const struct ttg_thread *thread, uint32_t cb)
{
    const struct ttg_cb_block *shared = &thread->view.block->cbs[cb];
    return thread->processor == TTG_COMPUTE && shared->last_site[TTG_CB_PUSH][TTG_COMPUTE] &&
           shared->last_site[TTG_CB_POP][TTG_COMPUTE];
}

uint32_t ttg_cb_advance(struct ttg_thread *thread, enum ttg_cb_call call, uint32_t cb, uint32_t pages)
{
    struct ttk_cb_interface *fifo = &thread->cb_pointers[cb];
    uint32_t *pointer = call == TTG_CB_PUSH ? &fifo->fifo_wr_ptr : &fifo->fifo_rd_ptr;
    uint32_t before = *pointer;
    *pointer += pages * fifo->fifo_page_size;
    uint32_t first = fifo->fifo_limit - fifo->fifo_size;
    /* A kernel that points the buffer somewhere else takes wrapping into its own hands. */
    bool was_inside = before >= first && before < fifo->fifo_limit;
    if (*pointer > fifo->fifo_limit && was_inside && !is_computes_own(thread, cb))
        ttg_fault_unless_stock(
            thread, ttg_here(thread, TTG_CB_WRAP_STRADDLE),
            "{0} %s %u pages at page %u of CB %u, which has %u, so the block runs past its end. Make the size a "
            "multiple of every block size.",
            call_verbs[call], pages, (before - first) / fifo->fifo_page_size, cb, fifo->fifo_num_pages);
    if (*pointer == fifo->fifo_limit || (*pointer > fifo->fifo_limit && thread->processor == TTG_COMPUTE))
        *pointer -= fifo->fifo_size;
    if (call == TTG_CB_PUSH)
        fifo->fifo_wr_tile_ptr = 0;
    return before << thread->cb_pointer_shift;
}

static void log_step(struct ttg_thread *thread, struct ttg_cb_step step)
{
    TTG_LOG_EVENT(thread, (struct ttg_event){.kind = (uint8_t)(TTG_EVENT_CB_RESERVE + (int)step.call),
                                             .stream = (uint8_t)thread->stream,
                                             .site = step.site,
                                             .cb = {step.cb, step.pages, step.address}});
}

void ttg_cb_complete(struct ttg_thread *thread, struct ttg_cb_step step)
{
    if (thread->options.events)
        log_step(thread, step);
    if (!thread->skips_checks)
        ttg_window_step(thread, step);
    if (step.call != TTG_CB_PUSH && step.call != TTG_CB_POP)
        return;
    struct ttg_cb_block *shared = &thread->view.block->cbs[step.cb];
    _Atomic uint32_t *total = step.call == TTG_CB_PUSH ? &shared->pushed : &shared->popped;
    /* A locked addition would wait for all the stores of the tiles before it. */
    if (thread->shares_thread)
        atomic_store_explicit(total, atomic_load_explicit(total, memory_order_relaxed) + step.pages,
                              memory_order_release);
    else
        atomic_fetch_add(total, step.pages);
    if (step.pages > 0)
        ttg_note_progress(thread);
    if (thread->launch->wakes_late)
        thread->owes_wake_up = true;
    else
        ttg_wake_others(thread);
}

uint32_t ttg_cb_at(const struct ttg_thread *thread, uint32_t address)
{
    return ttg_cb_holding(thread->cbs, thread->chip->arch->cbs, address);
}

bool ttg_cb_is_aliased(const struct ttg_thread *thread, uint32_t cb)
{
    for (uint32_t other = 0; other < thread->chip->arch->cbs; other++)
        if (other != cb && ttg_cbs_overlap(&thread->cbs[cb], &thread->cbs[other]))
            return true;
    return false;
}

bool ttg_cb_is_pointer_taken(const struct ttg_thread *thread, uint32_t cb)
{
    for (uint32_t view = 0; view < thread->chip->arch->cbs; view++)
        if (thread->cbs[view].address == thread->cbs[cb].address && thread->cb_windows[view].pointer_taken)
            return true;
    return false;
}

bool ttg_cb_holds_pages(const struct ttg_thread *thread, uint32_t cb)
{
    return cb != TTG_MAX_CBS && (thread->cb_windows[cb].reserved > 0 || thread->cb_windows[cb].waited > 0);
}

uint32_t ttg_cb_meant(const struct ttg_thread *thread, uint32_t address, uint32_t continued)
{
    uint32_t holder = ttg_cb_at(thread, address);
    bool has_pointer =
        holder != TTG_MAX_CBS && (thread->cbs[holder].on_tensor || ttg_cb_is_pointer_taken(thread, holder));
    if (continued != TTG_MAX_CBS && holder != continued && !thread->cbs[continued].on_tensor &&
        (!has_pointer || (ttg_cb_holds_pages(thread, continued) && !ttg_cb_holds_pages(thread, holder))))
        return continued;
    if (has_pointer || address >= thread->view.block->above_cbs)
        return holder;
    for (uint32_t cb = 0; cb < thread->chip->arch->cbs; cb++) {
        const struct ttg_cb_config *config = &thread->cbs[cb];
        if (thread->cb_windows[cb].pointer_taken && !config->on_tensor &&
            address - config->address - config->bytes < config->page_bytes)
            return cb;
    }
    return holder;
}

void ttg_cb_report_overrun(struct ttg_thread *thread, uint32_t cb, uint32_t end, bool store)
{
    const struct ttg_cb_config *config = &thread->cbs[cb];
    const struct ttg_cb_window *window = &thread->cb_windows[cb];
    uint32_t surplus = end - config->address - config->bytes;
    uint32_t start = store ? ttg_cb_write_address(thread, cb) : ttg_cb_read_address(thread, cb);
    uint32_t pages = store ? window->reserved : window->waited;
    if (end <= start + pages * config->page_bytes)
        ttg_fault_unless_stock(
            thread, ttg_here(thread, TTG_CB_WRAP_STRADDLE),
            "{0} %s a block of %u pages at page %u of CB %u, which has %u, so it runs %u bytes past the end.",
            store ? "fills" : "reads", pages, (start - config->address) / config->page_bytes, cb, config->pages,
            surplus);
    else if (store)
        ttg_fault_unless_stock(thread, ttg_here(thread, TTG_BUFFER_OVERRUN),
                               "{0} writes %u bytes past the end of CB %u, which has %u.", surplus, cb, config->bytes);
    else
        ttg_report(thread, surplus < config->page_bytes ? TTG_WARNING : TTG_ERROR, ttg_here(thread, TTG_BUFFER_OVERRUN),
                   "{0} reads %u bytes past the end of CB %u, which has %u.", surplus, cb, config->bytes);
}
