/* The life of a kernel thread: wait for a launch, run the kernel, say how it ended. */
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/cb.h"
#include "core/checks/access.h"
#include "core/movement/movement.h"
#include "core/own_work.h"
#include "core/triscs.h"
#include "core/worker.h"
#include "proto/shared/futex.h"

enum { STACK_BYTES = 1 << 20, GUARD_BYTES = 1 << 20 };

static const struct ttg_thread_hooks hooks = {
    .flush_accesses = ttg_flush_accesses,
    .finish_products = ttg_compute_finish_products,
    .finish_unpacking = ttg_finish_unpacking,
};

static _Thread_local uint32_t serial;

static void log_milestone(struct ttg_thread *thread, enum ttg_event_kind kind)
{
    if (thread->options.events)
        TTG_LOG_EVENT(
            thread, (struct ttg_event){.kind = (uint8_t)kind, .stream = (uint8_t)thread->stream, .site = thread->site});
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
    ttg_reports_begin();
    ttg_l1_attach(thread);
    map_log_once(thread);
    ttg_cb_reset(thread);
    ttg_semaphores_begin();
    ttg_accesses_begin();
    log_milestone(thread, TTG_EVENT_START);
    (compute ? ttg_compute_begin : ttg_noc_begin)(thread);
    thread->loading = true;
    ttg_kernel_entry *const *entries = ttg_module_prepare(thread);
    thread->loading = false;
    ttg_own_work_begin(thread); /* only a first run loads the module */
    atomic_fetch_sub(&thread->hub->unstarted, 1);
    if (thread->options.wait_for_debugger)
        ttg_await_debugger(thread);
    if (compute)
        ttg_triscs_run(thread, entries);
    else
        ttg_call_kernel(thread, entries[0]);
    (compute ? ttg_compute_end : ttg_noc_end)(thread);
    log_milestone(thread, TTG_EVENT_FINISH);
}

static void finish(struct ttg_thread *thread)
{
    thread->in_kernel = false;
    ttg_flush_events(thread);
    ttg_announce_work(thread);
    ttg_call_successor(thread);
    struct ttg_hub *hub = thread->hub;
    if (thread->launch->follower < TTG_MAX_THREADS)
        ttg_call_thread(hub, thread->launch->follower);
    atomic_store(&thread->shared->outcome, thread->outcome);
    /* The count falls first: once finished is set, the next launch may reset it. */
    bool last = atomic_fetch_sub(&hub->unfinished, 1) == 1;
    atomic_store(&thread->shared->finished, serial);
    if (last || thread->outcome == TTG_FAULTED)
        ttg_doorbell_alert(&hub->doorbells[0]);
}

static void run_launch(enum ttg_processor processor, pid_t tid)
{
    struct ttg_core_block *block = ttg_worker.block;
    ttg_self = (struct ttg_thread){
        .processor = processor,
        .stream = (enum ttg_stream)processor,
        .core = ttg_worker.core,
        .chip = &ttg_worker.chip,
        .view = {.block = block, .l1_bytes = ttg_worker.chip.arch->l1_bytes},
        .shared = &block->threads[processor],
        .hub = ttg_worker.hub,
        .options = block->options,
        .launch = &block->launches[processor],
        .hooks = &hooks,
    };
    atomic_store(&ttg_self.shared->tid, tid);
    if (setjmp(ttg_self.exit) == 0) {
        ttg_self.in_kernel = true;
        run_kernel(&ttg_self);
    }
    finish(&ttg_self);
}

static void *serve(void *argument)
{
    enum ttg_processor processor = (enum ttg_processor)(uintptr_t)argument;
    struct ttg_thread_block *shared = &ttg_worker.block->threads[processor];
    const uint32_t thread = ttg_worker.core * TTG_PROCESSORS + processor;
    const _Atomic uint32_t *bell = &ttg_worker.hub->launch_bells[thread / TTG_BELL_THREADS];
    const pid_t tid = gettid();
    pthread_setname_np(pthread_self(), ttg_processor_names[processor]);
    if (ttg_crash_prepare_thread(processor) != 0 || (processor == TTG_COMPUTE && ttg_triscs_create() != 0))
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
