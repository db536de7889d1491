/* Raw accesses to L1. A checked kernel is compiled for ThreadSanitizer, whose hooks the worker defines instead.
 *
 * Each place in the code has a cursor, which gathers adjacent accesses into one run. The first word that a place
 * touches between two calls is a lone word and may be a flag, so its store is announced before it happens and logged
 * with its value afterwards. A load is logged after it has happened. */
#include <string.h>

#include "core/arguments.h"
#include "core/checks/access.h"
#include "core/checks/cb_window.h"
#include "core/checks/frames.h"
#include "core/checks/gathers.h"
#include "core/checks/indexing.h"
#include "core/own_work.h"
#include "core/stacks.h"
#include "core/wrapping.h"
#include "proto/shared/segments.h"

enum { CURSORS = 32, REPEATS_OF_A_POLL = 64, MOST_FLAGS = TTG_MAX_CORES, UNOWNED_SPAN = 256, PATCH_BYTES = 8192 };

struct run {
    uint32_t address, end, site; /* end is 0 if there is none */
    uint32_t before;             /* what a lone word held */
    bool store, polled;
    uint8_t comparisons; /* of a lone load: an enum ttg_comparisons */
    uint32_t bound;      /* in the first of them */
};

struct cursor {
    struct run run;
    uint32_t address, end; /* of the last access */
    uint32_t repeats;      /* of that access */
    uint32_t jumps;        /* loads one alignment after the one before */
    uint32_t low, high;    /* accesses in this span need no further check */
    uint32_t cb;
    bool polls;
    uint32_t patch; /* where its bitmap begins, or 0 while that is empty */
};

static _Thread_local struct {
    struct cursor cursors[CURSORS];
    uint32_t used; /* a mask of cursors */
    struct run lone;
    uint32_t seen_address, seen_value; /* of the last lone load in the log */
} state;

/* Finished runs wait in a bitmap of the bytes around them, so that a loop down the columns of a tile is one run too. */
static _Thread_local uint64_t patches[CURSORS][PATCH_BYTES / 64];

void ttg_accesses_begin(void)
{
    memset(&state, 0, sizeof state);
    ttg_indexing_begin();
    ttg_gathers_begin();
}

static uint32_t word_at(uint32_t address) { return atomic_load((_Atomic uint32_t *)(uintptr_t)address); }

static void log_run(struct ttg_thread *thread, enum ttg_event_kind kind, struct run run, bool lone)
{
    struct ttg_event event = {
        .kind = (uint8_t)kind,
        .stream = (uint8_t)thread->stream,
        .site = run.site,
        .access = {run.address, run.end - run.address, run.before, lone ? word_at(run.address) : 0, run.bound, lone,
                   run.polled, run.comparisons},
    };
    TTG_LOG_EVENT(thread, event);
}

static void close_run(struct ttg_thread *thread, struct run *open)
{
    struct run run = *open;
    open->end = 0;
    if (run.end > run.address)
        log_run(thread, run.store ? TTG_EVENT_STORE : TTG_EVENT_LOAD, run, open == &state.lone);
}

static void close_patch(struct ttg_thread *thread, struct cursor *cursor)
{
    const uint64_t *words = patches[cursor - state.cursors];
    struct run run = {.site = cursor->run.site, .store = cursor->run.store};
    for (uint32_t i = 0; cursor->patch != 0 && i < PATCH_BYTES / 64; i++) {
        for (uint64_t bits = words[i]; bits != 0; bits &= bits + (bits & -bits)) {
            uint32_t first = (uint32_t)__builtin_ctzll(bits), start = cursor->patch + 64 * i;
            uint64_t above = bits + (bits & -bits);
            if (run.end != start + first) {
                close_run(thread, &run);
                run.address = start + first;
            }
            run.end = start + (above ? (uint32_t)__builtin_ctzll(above) : 64);
        }
    }
    cursor->patch = 0;
    close_run(thread, &run);
}

static void close_cursor(struct ttg_thread *thread, struct cursor *cursor)
{
    close_patch(thread, cursor);
    close_run(thread, &cursor->run);
}

static void set_run_aside(struct ttg_thread *thread, struct cursor *cursor)
{
    struct run *run = &cursor->run;
    uint64_t *words = patches[cursor - state.cursors];
    if (run->end - run->address > 64) {
        close_run(thread, run);
        return;
    }
    if (run->address < cursor->patch || run->end > cursor->patch + PATCH_BYTES) {
        close_patch(thread, cursor);
        memset(words, 0, sizeof patches[0]);
        cursor->patch = run->address - PATCH_BYTES / 2;
    }
    for (uint32_t offset = run->address - cursor->patch; offset < run->end - cursor->patch; offset++)
        words[offset / 64] |= 1ULL << offset % 64;
    run->end = 0;
}

/* To read again a word that has not changed tells the thread nothing new. */
static void close_lone_word(struct ttg_thread *thread)
{
    struct run *lone = &state.lone;
    if (lone->end != 0 && !lone->store) {
        uint32_t value = word_at(lone->address);
        if (lone->address == state.seen_address && value == state.seen_value)
            lone->end = 0;
        state.seen_address = lone->address;
        state.seen_value = value;
    }
    close_run(thread, lone);
}

static void close_runs(struct ttg_thread *thread)
{
    close_lone_word(thread);
    state.seen_address = 0;
    for (uint32_t used = state.used; used != 0; used &= used - 1)
        close_cursor(thread, &state.cursors[__builtin_ctz(used)]);
}

void ttg_flush_accesses(struct ttg_thread *thread)
{
    thread->accesses_pending = false;
    close_runs(thread);
    ttg_indexing_flush(thread);
    state.used = 0;
}

static struct cursor *cursor_of(struct ttg_thread *thread, bool store)
{
    uint32_t home = (thread->site * 0x9E3779B1U >> 27) + store, index = home % CURSORS;
    for (uint32_t probe = 0; probe < CURSORS && state.used >> index & 1; index = (home + ++probe) % CURSORS)
        if (state.cursors[index].run.site == thread->site && state.cursors[index].run.store == store)
            return &state.cursors[index];
    if (state.used >> index & 1)
        close_cursor(thread, &state.cursors[index]);
    state.used |= 1U << index;
    state.cursors[index] = (struct cursor){.run = {.site = thread->site, .store = store}, .cb = TTG_MAX_CBS};
    thread->accesses_pending = true;
    return &state.cursors[index];
}

static void check_arguments(struct ttg_thread *thread, uint32_t address, uint32_t end)
{
    const struct ttg_thread_launch *launch = thread->launch;
    bool common = address >= launch->common_args;
    if (address - launch->args < launch->args_room)
        ttg_check_argument(thread, common, (end - 1 - (common ? launch->common_args : launch->args)) / 4);
}

/* The analysis knows where tensors end, and checks those. */
static void check_extent(struct ttg_thread *thread, struct cursor *cursor, uint32_t address, uint32_t end)
{
    if (address < thread->chip->arch->l1_first_free) {
        if (!cursor->run.store)
            check_arguments(thread, address, end);
        return;
    }
    uint32_t cb = cursor->cb = ttg_cb_meant(thread, address, address == cursor->end ? cursor->cb : TTG_MAX_CBS);
    cursor->low = cb == TTG_MAX_CBS ? address : thread->cbs[cb].address;
    cursor->high = cursor->low + (cb == TTG_MAX_CBS ? UNOWNED_SPAN : thread->cbs[cb].bytes);
    if (cb == TTG_MAX_CBS || thread->cbs[cb].on_tensor || end <= cursor->high)
        return;
    /* One block operation may cover several whole CBs on purpose. */
    const uint32_t last = ttg_cb_at(thread, end - 1) % TTG_MAX_CBS;
    const struct ttg_cb_config *other = &thread->cbs[last];
    if (ttg_cb_meant(thread, end - 1, cb) == cb || !thread->cb_windows[last].pointer_taken ||
        (other->address > address && end != other->address + other->bytes))
        ttg_cb_report_overrun(thread, cb, end, cursor->run.store);
}

static void open_lone_word(struct ttg_thread *thread, const struct cursor *cursor, uint32_t address)
{
    bool store = cursor->run.store;
    /* Whatever came before a flag is logged before it. */
    (store ? close_runs : close_lone_word)(thread);
    state.lone =
        (struct run){address, address + 4, thread->site, word_at(address), store, cursor->polls, TTG_NO_BOUND, 0};
    if (store)
        log_run(thread, TTG_EVENT_STORE_BEGIN, state.lone, true);
    else if (address >= thread->chip->arch->l1_first_free || address < TTG_L1_ARGS)
        ttg_window_note_signal();
}

static void extend_run(struct ttg_thread *thread, struct cursor *cursor, uint32_t address, uint32_t end)
{
    struct run *run = &cursor->run;
    close_lone_word(thread);
    if (run->end == 0 || address > run->end || end < run->address) {
        if (run->end != 0)
            set_run_aside(thread, cursor);
        run->address = address;
    }
    run->address = address < run->address ? address : run->address;
    run->end = end > run->end ? end : run->end;
}

/* From here on this place reads flags, starting with the word that it took for part of a run. */
static void note_poll(struct ttg_thread *thread, struct cursor *cursor)
{
    if (!cursor->polls && cursor->end - cursor->address == 4 && cursor->run.end == cursor->end)
        cursor->run.end = cursor->address;
    cursor->polls = true;
    atomic_store(&thread->shared->last_site, thread->site);
    if (atomic_load(&thread->view.block->stop))
        ttg_leave(thread, TTG_STOPPED);
    ttg_give_way(thread);
}

/* The first tensor lies at the top of L1, so a loop that leaves it leaves L1. Any other such access is a crash. */
static void check_top_of_l1(struct ttg_thread *thread, size_t bytes, bool store, const void *return_address)
{
    thread->site = (uint32_t)((uintptr_t)return_address - thread->module);
    if (cursor_of(thread, store)->end == thread->view.l1_bytes)
        ttg_l1(thread, thread->view.l1_bytes, bytes);
}

/* What the compiler knew of an access. It takes a SCALAR to be aligned, and would move a BLOCK byte by byte. */
enum shape { BLOCK, SCALAR, ATOMIC };

/* A 64-bit value is two words to the processor. Only the daemon can tell where a local or a global begins. */
static void check_alignment(struct ttg_thread *thread, uintptr_t address, uint32_t bytes, bool store,
                            const void *return_address)
{
    const uint32_t unit = bytes < 4 ? bytes : 4, surplus = (uint32_t)address & (unit - 1);
    if (surplus == 0)
        return;
    const uint32_t site = (uint32_t)((uintptr_t)return_address - thread->module);
    struct ttg_unaligned_variable *first = &thread->view.block->unaligned[thread->stream];
    const bool local = ttg_in_stacks(address);
    if (ttg_in_l1(address))
        ttg_report(thread, TTG_ERROR, (struct ttg_blame){TTG_UNALIGNED_ACCESS, site, 0},
                   "{0} %s %u bytes at L1 address 0x%x, which is %u past a multiple of %u. The processor would round "
                   "it down to 0x%x.",
                   store ? "stores" : "loads", bytes, (uint32_t)address, surplus, unit, (uint32_t)address - surplus);
    else if (first->site == 0 && (local || ttg_in_module(thread, address)))
        *first = (struct ttg_unaligned_variable){site, (uint8_t)bytes, (uint8_t)surplus, store, local};
}

static void observe(const void *pointer, size_t bytes, bool store, enum shape shape, const void *return_address)
{
    struct ttg_thread *thread = ttg_self;
    uintptr_t start = (uintptr_t)pointer;
    if (thread->options.time)
        ttg_own_work_access(thread, start, bytes, store);
    if (bytes == 0 || !thread->options.check)
        return;
    if (shape != BLOCK)
        check_alignment(thread, start, (uint32_t)bytes, store, return_address);
    if (start == thread->view.l1_bytes)
        check_top_of_l1(thread, bytes, store, return_address);
    if (!ttg_in_l1(start)) {
        ttg_frames_see_access(thread, start, return_address);
        return;
    }
    thread->site = (uint32_t)((uintptr_t)return_address - thread->module);
    if (bytes > thread->view.l1_bytes - start)
        ttg_l1(thread, start, bytes < UINT32_MAX ? bytes : UINT32_MAX);
    uint32_t address = (uint32_t)start, end = (uint32_t)(start + bytes);
    struct cursor *cursor = cursor_of(thread, store);
    if (address < cursor->low || end > cursor->high)
        check_extent(thread, cursor, address, end);
    ttg_indexing_see(thread, address, (uint32_t)bytes, store, shape != BLOCK);
    cursor->polls |= shape == ATOMIC;

    bool again = address == cursor->address;
    bool is_open = !store && state.lone.end == end && state.lone.address == address && !state.lone.store;
    /* A word that is read over and over between other accesses is an operand, and no reason to yield. */
    cursor->repeats =
        again && !store && (is_open || (cursor->run.end == end && !state.lone.end)) ? cursor->repeats + 1 : 0;
    if (cursor->repeats > 0 && cursor->repeats % REPEATS_OF_A_POLL == 0) {
        note_poll(thread, cursor);
        /* If another compute processor has run, every cursor was closed. */
        cursor = cursor_of(thread, store);
        cursor->polls = true;
        is_open &= state.lone.end == end && state.lone.address == address;
    }
    bool may_be_flag = cursor->end == 0 || cursor->polls || (again && cursor->run.end == 0) || address < TTG_L1_ARGS;
    /* Flags that other cores write lie an alignment apart, and may be polled in turn. */
    may_be_flag |= !store && address == cursor->address + TTG_L1_ALIGNMENT && ++cursor->jumps < MOST_FLAGS;
    if (is_open)
        state.lone.polled |= again;
    else if (may_be_flag && bytes == 4 && address % 4 == 0)
        open_lone_word(thread, cursor, address);
    else
        extend_run(thread, cursor, address, end);
    cursor->address = address;
    cursor->end = end;
}

/* A value that has passed through a variable has lost its mark. */
static void observe_value(const void *pointer, size_t bytes, bool store, enum shape shape, const void *return_address)
{
    pointer = ttg_unwrapped(pointer);
    observe(pointer, bytes, store, shape, return_address);
    if (store && ttg_in_l1((uintptr_t)pointer))
        ttg_define(ttg_self, (uint32_t)(uintptr_t)pointer, bytes);
}

void ttg_observe_scalar(const void *pointer, size_t bytes, bool store, const void *return_address)
{
    observe_value(pointer, bytes, store, SCALAR, return_address);
}

void ttg_observe_atomic_load(uint32_t word, const void *return_address)
{
    observe((const void *)(uintptr_t)word, sizeof word, false, ATOMIC, return_address);
}

/* What a loop that polls a count is waiting for shows only in the comparison that follows its load. */
static bool see_comparison(uint32_t value, uint32_t bound)
{
    struct run *lone = &state.lone;
    if (lone->end == 0 || lone->store || value - lone->before > word_at(lone->address) - lone->before)
        return false;
    if (lone->comparisons == TTG_NO_BOUND) {
        lone->comparisons = TTG_ONE_BOUND;
        lone->bound = bound;
    } else if (bound != lone->bound && value != lone->bound) {
        lone->comparisons = TTG_MORE_BOUNDS;
    }
    return true;
}

/* The compiler fixes these names. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
#define HOOK(name, bytes, store, shape)                                                                                \
    TTK_API void name(void *address) { observe_value(address, bytes, store, shape, __builtin_return_address(0)); }
#define HOOKS(bytes)                                                                                                   \
    HOOK(__tsan_read##bytes, bytes, false, SCALAR)                                                                     \
    HOOK(__tsan_write##bytes, bytes, true, SCALAR)                                                                     \
    HOOK(__tsan_unaligned_read##bytes, bytes, false, BLOCK)                                                            \
    HOOK(__tsan_unaligned_write##bytes, bytes, true, BLOCK)

HOOKS(1)
HOOKS(2)
HOOKS(4)
HOOKS(8)
HOOKS(16)

TTK_API void __tsan_read_range(void *address, size_t bytes)
{
    observe_value(address, bytes, false, BLOCK, __builtin_return_address(0));
}
TTK_API void __tsan_write_range(void *address, size_t bytes)
{
    observe_value(address, bytes, true, BLOCK, __builtin_return_address(0));
}
TTK_API void __tsan_init(void) {}
TTK_API void __tsan_func_entry(void *caller)
{
    (void)caller;
    if (!ttg_self->options.check)
        return;
    ttg_indexing_enter_function();
    ttg_frames_enter(ttg_self, (uintptr_t)__builtin_dwarf_cfa(), __builtin_return_address(0));
}
TTK_API void __tsan_func_exit(void)
{
    if (ttg_self->options.check)
        ttg_frames_leave(ttg_self);
}
TTK_API void __tsan_vptr_read(void **place) { (void)place; }
TTK_API void __tsan_vptr_update(void **place, void *value) { (void)place, (void)value; }

TTK_API void __sanitizer_cov_trace_const_cmp4(uint32_t constant, uint32_t value)
{
    ttg_gathers_see_comparison();
    see_comparison(value, constant);
}
TTK_API void __sanitizer_cov_trace_cmp4(uint32_t left, uint32_t right)
{
    ttg_gathers_see_comparison();
    if (!see_comparison(left, right))
        see_comparison(right, left);
}

#define LIKE(name, other) TTK_API void __sanitizer_cov_##name(void) __attribute__((alias(other)))
#define SIZES_LIKE(name, other)                                                                                        \
    LIKE(name##1, other);                                                                                              \
    LIKE(name##2, other);                                                                                              \
    LIKE(name##8, other)

TTK_API void __sanitizer_cov_trace_switch(void) { ttg_gathers_see_comparison(); }
SIZES_LIKE(trace_cmp, "__sanitizer_cov_trace_switch");
SIZES_LIKE(trace_const_cmp, "__sanitizer_cov_trace_switch");
LIKE(trace_cmpf, "__sanitizer_cov_trace_switch");
LIKE(trace_cmpd, "__sanitizer_cov_trace_switch");

/* These only make their address escape, since the sanitizer leaves out a local that no other thread could reach. */
SIZES_LIKE(store, "__tsan_init");
LIKE(load16, "__tsan_init");
LIKE(store4, "__tsan_init");
LIKE(store16, "__tsan_init");
/* NOLINTEND(bugprone-reserved-identifier) */

TTK_API void *ttk_memset(void *destination, int value, size_t bytes)
{
    observe_value(destination, bytes, true, BLOCK, __builtin_return_address(0));
    memset(ttg_unwrapped(destination), value, bytes);
    return destination;
}

static void *move(void *destination, const void *source, size_t bytes, const void *return_address)
{
    const uintptr_t to = (uintptr_t)ttg_unwrapped(destination), from = (uintptr_t)ttg_unwrapped(source);
    observe((void *)from, bytes, false, BLOCK, return_address);
    uint8_t *shadow = ttg_self->shadow;
    const bool carries_marks = shadow && ttg_in_l1(from) && ttg_in_l1(to);
    (carries_marks ? observe : observe_value)((void *)to, bytes, true, BLOCK, return_address);
    if (carries_marks)
        memmove(shadow + to, shadow + from, bytes);
    memmove((void *)to, (void *)from, bytes);
    return destination;
}

TTK_API void *ttk_memcpy(void *destination, const void *source, size_t bytes)
{
    return move(destination, source, bytes, __builtin_return_address(0));
}
TTK_API void *ttk_memmove(void *destination, const void *source, size_t bytes)
{
    return move(destination, source, bytes, __builtin_return_address(0));
}

/* clang sends copies of structs here. NOLINTBEGIN(bugprone-reserved-identifier) */
TTK_API void *__tsan_memset(void *destination, int value, size_t bytes) __attribute__((alias("ttk_memset")));
TTK_API void *__tsan_memcpy(void *destination, const void *source, size_t bytes) __attribute__((alias("ttk_memcpy")));
TTK_API void *__tsan_memmove(void *destination, const void *source, size_t bytes) __attribute__((alias("ttk_memmove")));
/* NOLINTEND(bugprone-reserved-identifier) */
