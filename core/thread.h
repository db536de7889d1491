/* A kernel thread of the worker, and what every call of the kernel API needs from it. This is the worker's lowest
 * layer. */
#pragma once
#include <setjmp.h>
#include <stddef.h>
#include <string.h>

#include "proto/shared/park.h"
#include "ttk/common.h"

struct ttg_thread;

/* The work that higher layers put off, and that this one must have done at times. */
struct ttg_thread_hooks {
    void (*flush_accesses)(struct ttg_thread *thread);
    void (*finish_products)(struct ttg_thread *thread);
    void (*finish_unpacking)(struct ttg_thread *thread);
};

/* Private to the thread, or to its turn on a shared one (core/one_thread.h), and set up afresh at each launch. */
struct ttg_thread {
    enum ttg_processor processor;
    enum ttg_stream stream; /* the processor that is running; on the compute thread, three take turns */
    uint32_t core;
    struct ttk_core facts;
    const struct ttg_chip *chip;
    struct ttg_core_view view;
    struct ttg_thread_block *shared;
    struct ttg_hub *hub;
    uint8_t *shadow; /* the shadow plane of L1, indexed by address; NULL unless options.marks */
    int dram_fd;

    struct ttg_launch_options options;
    const struct ttg_thread_launch *launch;
    uintptr_t module; /* what loading has added to the kernel's addresses; a site is one without that */
    uintptr_t module_start, module_end;
    uint32_t site; /* of the call in progress */
    uint32_t calls, progress, pointers_taken;
    uint32_t calls_at_last_yield, progress_at_last_tick;
    const struct ttg_thread_hooks *hooks;
    bool has_new_requests;            /* the router has not been told of them */
    uintptr_t stack_limit;            /* below this, the kernel has outgrown its processor's local memory */
    bool accesses_pending;            /* raw accesses are waiting to be logged */
    bool products_pending;            /* matmul calls are waiting to be run */
    bool shares_thread, skips_checks; /* as in the control block */
    bool counts_as_started;
    bool started_last; /* and has not told the routers */
    bool called_successor;
    bool owes_wake_up; /* it has pushed or popped, and told no other thread yet */
    uint8_t open_line; /* the compute processor that has begun to print a line, or 0 */
    volatile bool in_kernel, loading;
    enum ttg_outcome outcome;
    jmp_buf exit;
    jmp_buf *rehearsals[TTG_STREAMS]; /* where a processor goes back to, if it is only trying out an SFPU init */

    struct ttk_cb_interface *cb_pointers; /* the running processor's */
    uint32_t cb_pointer_shift;            /* they count bytes in data movement, and 16-byte units in compute */

    /* A launch clears nothing from here on. ttg_cb_reset fills in as many as the chip has. */
    struct ttg_cb_config cbs[TTG_MAX_CBS];
    struct ttk_cb_interface all_cb_pointers[TTG_TRISCS][TTG_MAX_CBS];
    struct ttg_cb_window {
        uint32_t reserved, waited; /* pages beyond each pointer */
        uint32_t pointer;          /* the last that the kernel has taken */
        uint32_t taken_at;         /* pointers_taken by then */
        bool popped_since_wait, pointer_taken;
    } cb_windows[TTG_MAX_CBS];
};

/* That of the kernel which is running, or else ttg_no_kernel, which is all zeros. */
extern _Thread_local struct ttg_thread *ttg_self;
extern struct ttg_thread ttg_no_kernel;

static inline bool ttg_in_module(const struct ttg_thread *thread, uintptr_t address)
{
    return address >= thread->module_start && address < thread->module_end;
}

typedef void ttg_kernel_entry(void);

/* Ends a rehearsal before it has any effect (core/compute/vector/rehearsal.h). */
static inline void ttg_give_up_rehearsal(const struct ttg_thread *thread)
{
    if (thread->rehearsals[thread->stream])
        longjmp(*thread->rehearsals[thread->stream], 1);
}

/* Runs a kernel, or one pass of it, on the caller's stack. */
void ttg_call_kernel(struct ttg_thread *thread, ttg_kernel_entry *entry);

/* Leaves the kernel at once. */
_Noreturn void ttg_leave(struct ttg_thread *thread, enum ttg_outcome outcome);

void ttg_report_deep_stack(struct ttg_thread *thread, uintptr_t stack);

static inline struct ttg_thread *ttg_enter(const void *return_address, const void *stack, uint32_t calls)
{
    struct ttg_thread *thread = ttg_self;
    thread->site = (uint32_t)((uintptr_t)return_address - thread->module);
    if (calls)
        ttg_give_up_rehearsal(thread);
    thread->calls += calls;
    atomic_store_explicit(&thread->shared->last_site, thread->site, memory_order_relaxed);
    if (thread->accesses_pending)
        thread->hooks->flush_accesses(thread);
    if (thread->products_pending)
        thread->hooks->finish_products(thread);
    if (atomic_load_explicit(&thread->view.block->stop, memory_order_relaxed))
        ttg_leave(thread, TTG_STOPPED);
    if ((uintptr_t)stack < thread->stack_limit)
        ttg_report_deep_stack(thread, (uintptr_t)stack);
    return thread;
}

/* For the exported calls that kernels make for every tile. Each passes through many small steps, which cost more to
 * reach than to run, and so are all compiled into it. A step that is seldom taken is kept out. */
#define TTG_HOT __attribute__((flatten))
#define TTG_SELDOM __attribute__((cold, noinline))

/* The first line of every exported call. One export must not call another, which would lose the kernel's line. */
#define TTG_ENTER() ttg_enter(__builtin_return_address(0), __builtin_dwarf_cfa(), 1)
/* The same for a call that a kernel makes while it spins, and which is not counted. */
#define TTG_ENTER_POLL() ttg_enter(__builtin_return_address(0), __builtin_dwarf_cfa(), 0)

/* Tells the daemon that the kernel has changed something, and so is not spinning. Transfers are judged by the router.
 */
static inline void ttg_note_progress(struct ttg_thread *thread)
{
    atomic_store_explicit(&thread->shared->progress, ++thread->progress, memory_order_relaxed);
}

static inline uint32_t ttg_local_memory_bytes(const struct ttg_thread *thread)
{
    const struct ttg_arch *arch = thread->chip->arch;
    return thread->processor == TTG_COMPUTE ? arch->compute_local_bytes : arch->data_movement_local_bytes;
}

static inline bool ttg_holds(const struct ttg_thread *thread, const struct ttg_condition *condition)
{
    return ttg_condition_holds(&thread->view, thread->processor, condition);
}

void ttg_block(struct ttg_thread *thread, const struct ttg_condition *condition);

/* Blocks the processor until the condition holds. If it never can, the hang report names it. */
static inline void ttg_wait(struct ttg_thread *thread, const struct ttg_condition *condition)
{
    if (!ttg_holds(thread, condition))
        ttg_block(thread, condition);
}

/* Parks the whole thread once, unless one of the conditions holds. */
void ttg_sleep(struct ttg_thread *thread, const struct ttg_condition conditions[TTG_TRISCS]);

/* Takes the thread from the hub's unstarted ones. Otherwise its first announcement does. */
void ttg_count_start(struct ttg_thread *thread);

/* Calls on the router to look at the thread's new requests, and on the threads that its pushes and pops let go on. A
 * kernel that shares its thread leaves the waking of the router for later. */
void ttg_announce_work(struct ttg_thread *thread);

/* Call it after every change that the core's other threads could be waiting for. */
static inline void ttg_wake_others(const struct ttg_thread *thread)
{
    if (!thread->shares_thread)
        ttg_wake_ready(&thread->view);
}

/* Wakes the thread that starts after this one, if that is still to do. */
void ttg_call_successor(struct ttg_thread *thread);

/* Lets everything else go on while this thread polls. */
void ttg_give_way(struct ttg_thread *thread);

/* For a full ring that the daemon empties: calls it, and waits a while for *taken to change from `seen`. */
void ttg_await_daemon(struct ttg_thread *thread, _Atomic uint32_t *taken, uint32_t seen);

void ttg_print(struct ttg_thread *thread, const char *text, size_t length);

/* Fills in the core and appends the event. Call it only if options.events. It is built in place, since a copy of
 * fields that were just stored would wait for every earlier store. */
#define TTG_LOG_EVENT(thread, ...) (*ttg_next_event() = (__VA_ARGS__), ttg_log_next_event(thread))
struct ttg_event *ttg_next_event(void);
void ttg_log_next_event(struct ttg_thread *thread);
/* Returns false if the thread was stopped first. */
bool ttg_flush_events(struct ttg_thread *thread);

/* Returns a pointer to bytes of L1, or fails with buffer-overrun if they are not all there. */
void *ttg_l1(struct ttg_thread *thread, uint64_t address, uint64_t bytes);

/* Notes that a checked range of L1 is being given defined values. */
static inline void ttg_define(struct ttg_thread *thread, uint32_t address, size_t bytes)
{
    if (thread->shadow)
        memset(thread->shadow + address, TTG_DEFINED, bytes);
}

/* Who a finding names: offsets in this thread's kernel, for {0} and {1} in its text. other may be 0. */
struct ttg_blame {
    enum ttg_code code;
    uint32_t site, other;
};

void ttg_reports_begin(void);

/* Records a finding, once for each code and site, and goes on. */
void ttg_report(struct ttg_thread *thread, enum ttg_level level, struct ttg_blame blame, const char *format, ...)
    __attribute__((cold, format(printf, 4, 5)));

/* Records an error and ends the program. */
_Noreturn void ttg_fault(struct ttg_thread *thread, struct ttg_blame blame, const char *format, ...)
    __attribute__((cold, format(printf, 3, 4)));

/* For an error that a chip carries out. A stock kernel works there, so it goes on. */
void ttg_fault_unless_stock(struct ttg_thread *thread, struct ttg_blame blame, const char *format, ...)
    __attribute__((cold, format(printf, 3, 4)));

static inline struct ttg_blame ttg_here(const struct ttg_thread *thread, enum ttg_code code)
{
    return (struct ttg_blame){code, thread->site, 0};
}

/* The compute engine's part in a launch, called on the compute thread before the kernel and after it has returned. */
void ttg_compute_begin(struct ttg_thread *thread);
void ttg_compute_end(struct ttg_thread *thread);
void ttg_compute_finish_products(struct ttg_thread *thread);
/* The unpack processor calls this before it lets others write what it has unpacked. */
void ttg_finish_unpacking(struct ttg_thread *thread);
