/* Raw accesses to L1. A checked kernel is compiled for ThreadSanitizer, whose hooks the worker defines instead.
 *
 * Adjacent accesses are logged as one run. A lone word may be a flag, so its store is announced before it happens and
 * logged with its value afterwards. A load is logged after it has happened. */
#include <string.h>

#include "core/cb.h"
#include "core/worker.h"
#include "proto/segments.h"

struct run {
    uint32_t address, end, site;
    uint32_t before; /* what a lone word held */
    bool lone_word, polled;
};

static _Thread_local struct run runs[2]; /* the open load and the open store */
static _Thread_local uint32_t last_store_end;
static _Thread_local uint32_t repeats;

void ttg_accesses_begin(void)
{
    memset(runs, 0, sizeof runs);
    last_store_end = 0;
}

static uint32_t word_at(uint32_t address) { return atomic_load((_Atomic uint32_t *)(uintptr_t)address); }

static void log_run(struct ttg_thread *thread, enum ttg_event_kind kind, const struct run *run)
{
    struct ttg_event event = {
        .kind = (uint8_t)kind,
        .stream = (uint8_t)(thread->processor == TTG_COMPUTE ? TTG_STREAM_UNPACK : thread->processor),
        .site = run->site,
        .access = {run->address, run->end - run->address, run->before, run->lone_word ? word_at(run->address) : 0,
                   run->lone_word, run->polled},
    };
    ttg_log_event(thread, event);
}

static void close_run(struct ttg_thread *thread, bool store)
{
    struct run run = runs[store];
    runs[store] = (struct run){0};
    if (run.end != 0)
        log_run(thread, store ? TTG_EVENT_STORE : TTG_EVENT_LOAD, &run);
}

void ttg_flush_accesses(struct ttg_thread *thread)
{
    thread->accesses_pending = false;
    close_run(thread, false);
    close_run(thread, true);
}

/* A run that leaves a CB for memory that the kernel has no pointer to. */
static void check_extent(struct ttg_thread *thread, uint32_t start, uint32_t end, bool store)
{
    uint32_t cb = ttg_cb_at(thread, start);
    if (cb == TTG_MAX_CBS || thread->cbs[cb].on_tensor || end <= thread->cbs[cb].address + thread->cbs[cb].bytes)
        return;
    uint32_t next = ttg_cb_at(thread, end - 1);
    if (next == TTG_MAX_CBS || !thread->cb_windows[next].pointer_taken)
        ttg_cb_report_overrun(thread, cb, end, store);
}

static void open_run(struct ttg_thread *thread, uint32_t address, uint32_t bytes, bool store)
{
    bool lone_word = bytes == 4 && address % 4 == 0 && !(store && address == last_store_end);
    /* Whatever came before a flag is logged before it. */
    if (runs[true].lone_word || (store && lone_word))
        ttg_flush_accesses(thread);
    if (runs[false].lone_word)
        close_run(thread, false);
    close_run(thread, store);
    runs[store] =
        (struct run){address, address + bytes, thread->site, lone_word ? word_at(address) : 0, lone_word, false};
    thread->accesses_pending = true;
    if (store && lone_word)
        log_run(thread, TTG_EVENT_STORE_BEGIN, &runs[true]);
}

static bool in_l1(const void *pointer)
{
    return (uintptr_t)pointer < ttg_self.view.l1_bytes && (uintptr_t)pointer >= TTG_L1_MAPPED_FROM;
}

static void observe(const void *pointer, size_t bytes, bool store, const void *return_address)
{
    enum { REPEATS_BEFORE_YIELD = 64 };
    struct ttg_thread *thread = &ttg_self;
    uintptr_t start = (uintptr_t)pointer;
    if (!in_l1(pointer) || bytes == 0 || !thread->options.check)
        return;
    thread->site = (uint32_t)((uintptr_t)return_address - thread->module);
    ttg_l1(thread, start, bytes);
    uint32_t address = (uint32_t)start, end = (uint32_t)(start + bytes);
    struct run *run = &runs[store];
    if (!store && address >= run->address && end <= run->end && !runs[true].lone_word) {
        run->polled = true;
        if (++repeats % REPEATS_BEFORE_YIELD == 0 && run->lone_word) {
            atomic_store(&thread->shared->last_site, thread->site);
            if (atomic_load(&thread->view.block->stop))
                ttg_leave(thread, TTG_STOPPED);
            ttg_give_way(thread);
        }
        return;
    }
    bool extends = address == run->end && thread->site == run->site && !(store && run->lone_word);
    /* CBs end on multiples of 16. */
    if (bytes > 8 || address % TTG_L1_ALIGNMENT == 0)
        check_extent(thread, extends ? address - 1 : address, end, store);
    if (extends) {
        run->end = end;
        run->lone_word = false;
    } else {
        open_run(thread, address, (uint32_t)bytes, store);
    }
    last_store_end = store ? end : last_store_end;
}

/* A value that has passed through a variable has lost its mark. */
static void observe_value(const void *pointer, size_t bytes, bool store, const void *return_address)
{
    observe(pointer, bytes, store, return_address);
    if (store && in_l1(pointer))
        ttg_define(&ttg_self, (uint32_t)(uintptr_t)pointer, bytes);
}

/* The compiler fixes these names. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
#define HOOK(name, bytes, store)                                                                                       \
    TTK_API void name(void *address) { observe_value(address, bytes, store, __builtin_return_address(0)); }
#define HOOKS(bytes)                                                                                                   \
    HOOK(__tsan_read##bytes, bytes, false)                                                                             \
    HOOK(__tsan_write##bytes, bytes, true)                                                                             \
    HOOK(__tsan_unaligned_read##bytes, bytes, false)                                                                   \
    HOOK(__tsan_unaligned_write##bytes, bytes, true)

HOOKS(1)
HOOKS(2)
HOOKS(4)
HOOKS(8)
HOOKS(16)

TTK_API void __tsan_read_range(void *address, size_t bytes)
{
    observe(address, bytes, false, __builtin_return_address(0));
}
TTK_API void __tsan_write_range(void *address, size_t bytes)
{
    observe_value(address, bytes, true, __builtin_return_address(0));
}
TTK_API void __tsan_init(void) {}
TTK_API void __tsan_func_entry(void *caller) { (void)caller; }
TTK_API void __tsan_func_exit(void) {}
TTK_API void __tsan_vptr_read(void **place) { (void)place; }
TTK_API void __tsan_vptr_update(void **place, void *value) { (void)place, (void)value; }
TTK_API void __tsan_atomic_thread_fence(int order) { (void)order, atomic_thread_fence(memory_order_seq_cst); }
TTK_API void __tsan_atomic_signal_fence(int order) { (void)order; }
/* NOLINTEND(bugprone-reserved-identifier) */

TTK_API void *ttk_memset(void *destination, int value, size_t bytes)
{
    observe_value(destination, bytes, true, __builtin_return_address(0));
    return memset(destination, value, bytes);
}

static void *move(void *destination, const void *source, size_t bytes, const void *return_address)
{
    observe(source, bytes, false, return_address);
    uint8_t *shadow = ttg_self.shadow;
    const bool carries_marks = shadow && in_l1(source) && in_l1(destination);
    (carries_marks ? observe : observe_value)(destination, bytes, true, return_address);
    if (carries_marks)
        memmove(shadow + (uintptr_t)destination, shadow + (uintptr_t)source, bytes);
    return memmove(destination, source, bytes);
}

TTK_API void *ttk_memcpy(void *destination, const void *source, size_t bytes)
{
    return move(destination, source, bytes, __builtin_return_address(0));
}
TTK_API void *ttk_memmove(void *destination, const void *source, size_t bytes)
{
    return move(destination, source, bytes, __builtin_return_address(0));
}
