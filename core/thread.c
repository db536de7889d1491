/* The life of a kernel thread: wait for a launch, run the kernel, say how it ended. */
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>

#include "core/cb.h"
#include "core/worker.h"
#include "proto/shared/futex.h"

enum { STACK_BYTES = 1 << 20, GUARD_BYTES = 1 << 20, HELD_EVENTS = 32 };

_Thread_local struct ttg_thread ttg_self;
static _Thread_local uint32_t serial;
static _Thread_local volatile bool in_kernel, loading;
static _Thread_local enum ttg_outcome left_with;

/* Events that order nothing between threads wait here, since each append contends for the log. */
static _Thread_local struct ttg_event held_events[HELD_EVENTS];
static _Thread_local uint32_t held_count;

static bool flush_events(struct ttg_thread *thread)
{
    uint32_t count = held_count;
    held_count = 0;
    return count == 0 || ttg_log_append(&thread->hub->log, held_events, count, &thread->view.block->stop);
}

bool ttg_in_kernel(void) { return in_kernel; }

void ttg_thread_finish(struct ttg_thread *thread, enum ttg_outcome outcome)
{
    in_kernel = false;
    flush_events(thread);
    ttg_noc_announce(thread);
    struct ttg_hub *hub = thread->hub;
    atomic_store(&thread->shared->outcome, outcome);
    /* The count falls first: once finished is set, the next launch may reset it. */
    bool last = atomic_fetch_sub(&hub->unfinished, 1) == 1;
    atomic_store(&thread->shared->finished, serial);
    if (last || outcome == TTG_FAULTED)
        ttg_doorbell_alert(&hub->doorbells[0]);
}

void ttg_leave(struct ttg_thread *thread, enum ttg_outcome outcome)
{
    /* A global's constructor runs inside the dynamic loader, whose lock a jump would leave held. */
    if (loading && thread->site != 0)
        _exit(3);
    left_with = outcome;
    longjmp(thread->exit, 1);
}

void ttg_wait(struct ttg_thread *thread, const struct ttg_condition *first, const struct ttg_condition *second)
{
    struct ttg_condition conditions[2] = {*first, second ? *second : (struct ttg_condition){0}};
    while (!ttg_holds(thread, &conditions[0]) && !ttg_holds(thread, &conditions[1])) {
        if (atomic_load(&thread->view.block->stop))
            ttg_leave(thread, TTG_STOPPED);
        if (atomic_load(&thread->shared->released))
            return;
        ttg_noc_announce(thread);
        ttg_park(&thread->view, thread->processor, conditions);
    }
}

struct ttg_event *ttg_next_event(void) { return &held_events[held_count]; }

void ttg_log_next_event(struct ttg_thread *thread)
{
    struct ttg_event *event = &held_events[held_count++];
    event->core = (uint16_t)thread->core;
    bool is_private = event->kind >= TTG_EVENT_UNPACK && event->kind <= TTG_EVENT_DST_RELEASE;
    if ((!is_private || held_count == HELD_EVENTS) && !flush_events(thread))
        ttg_leave(thread, TTG_STOPPED);
}

static void log_milestone(struct ttg_thread *thread, enum ttg_event_kind kind)
{
    if (thread->options.events)
        TTG_LOG_EVENT(
            thread, (struct ttg_event){.kind = (uint8_t)kind, .stream = ttg_main_stream(thread), .site = thread->site});
}

static uint32_t local_memory_bytes(const struct ttg_thread *thread)
{
    const struct ttg_arch *arch = thread->chip->arch;
    return thread->processor == TTG_COMPUTE ? arch->compute_local_bytes : arch->data_movement_local_bytes;
}

void ttg_report_deep_stack(struct ttg_thread *thread, uintptr_t stack)
{
    uint32_t available = local_memory_bytes(thread);
    double used = (double)(thread->stack_limit - stack + available);
    thread->stack_limit = 0;
    ttg_report(thread, TTG_WARNING, ttg_here(thread, TTG_STACK_OVERFLOW),
               "At {0} the kernel has about %.1f KiB of locals, as the host lays them out. A %s %s processor has %u "
               "KiB of local memory in all.",
               used / 1024, thread->chip->arch->title, thread->processor == TTG_COMPUTE ? "compute" : "data-movement",
               available / 1024);
}

__attribute__((noinline)) static void call_kernel(struct ttg_thread *thread, ttg_kernel_entry *entry)
{
    /* A build for the debugger is not optimised, so its frames say nothing about the chip's. */
    if (!thread->options.unoptimised)
        thread->stack_limit = (uintptr_t)__builtin_frame_address(0) - local_memory_bytes(thread);
    entry();
    thread->stack_limit = 0;
}

/* A thread writes all over the log, and a page fault at each place would cost more than the events do. */
static void map_log_once(const struct ttg_thread *thread)
{
    static atomic_flag mapped = ATOMIC_FLAG_INIT;
    if (thread->options.events && !atomic_flag_test_and_set(&mapped))
        madvise(thread->hub, sizeof *thread->hub, MADV_POPULATE_WRITE);
}

static void run_kernel(struct ttg_thread *thread)
{
    bool compute = thread->processor == TTG_COMPUTE;
    ttg_l1_attach(thread);
    map_log_once(thread);
    ttg_cb_reset(thread);
    ttg_semaphores_begin();
    ttg_accesses_begin();
    log_milestone(thread, TTG_EVENT_START);
    (compute ? ttg_compute_begin : ttg_noc_begin)(thread);
    loading = true;
    ttg_kernel_entry *entry = ttg_module_prepare(thread);
    loading = false;
    if (thread->options.wait_for_debugger)
        ttg_await_debugger(thread);
    call_kernel(thread, entry);
    ttg_flush_accesses(thread);
    (compute ? ttg_compute_end : ttg_noc_end)(thread);
    log_milestone(thread, TTG_EVENT_FINISH);
}

static void run_launch(enum ttg_processor processor, pid_t tid)
{
    struct ttg_core_block *block = ttg_worker.block;
    ttg_self = (struct ttg_thread){
        .processor = processor,
        .core = ttg_worker.core,
        .chip = &ttg_worker.chip,
        .view = {.block = block, .l1_bytes = ttg_worker.chip.arch->l1_bytes},
        .shared = &block->threads[processor],
        .hub = ttg_worker.hub,
        .options = block->options,
        .launch = &block->launches[processor],
    };
    atomic_store(&ttg_self.shared->tid, tid);
    left_with = TTG_RETURNED;
    if (setjmp(ttg_self.exit) == 0) {
        in_kernel = true;
        run_kernel(&ttg_self);
    }
    loading = false;
    ttg_thread_finish(&ttg_self, left_with);
}

static void *serve(void *argument)
{
    enum ttg_processor processor = (enum ttg_processor)(uintptr_t)argument;
    struct ttg_thread_block *shared = &ttg_worker.block->threads[processor];
    const uint32_t thread = ttg_worker.core * TTG_PROCESSORS + processor;
    const _Atomic uint32_t *bell = &ttg_worker.hub->launch_bells[thread / TTG_BELL_THREADS];
    const pid_t tid = gettid();
    pthread_setname_np(pthread_self(), ttg_processor_names[processor]);
    if (ttg_crash_prepare_thread() != 0)
        _exit(3);
    for (;;) {
        uint32_t rung = atomic_load(bell);
        uint32_t started = atomic_load(&shared->started);
        if (started != serial && started == ~atomic_load(&shared->started_check)) {
            serial = started;
            run_launch(processor, tid);
        } else {
            ttg_futex_wait_as(bell, rung, 1U << thread % TTG_BELL_THREADS);
        }
    }
    return NULL;
}

int ttg_thread_start(enum ttg_processor processor)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setguardsize(&attributes, GUARD_BYTES);
    pthread_t handle;
    int err = pthread_create(&handle, &attributes, serve, (void *)(uintptr_t)processor);
    pthread_attr_destroy(&attributes);
    return err;
}
