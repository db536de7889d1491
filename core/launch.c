/* The life of a kernel thread: wait for a launch, run the kernel, say how it ended. */
#include <pthread.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/cb.h"
#include "core/checks/access.h"
#include "core/movement/movement.h"
#include "core/one_thread.h"
#include "core/own_work.h"
#include "core/stacks.h"
#include "core/triscs.h"
#include "core/worker.h"
#include "proto/shared/futex.h"

static const struct ttg_thread_hooks hooks = {
    .flush_accesses = ttg_flush_accesses,
    .finish_products = ttg_compute_finish_products,
    .finish_unpacking = ttg_finish_unpacking,
};

static _Thread_local uint32_t serial;
static _Thread_local pid_t tid;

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
    ttg_semaphores_begin(thread);
    if (!thread->shares_thread) /* which no checked kernel does */
        ttg_accesses_begin();
    log_milestone(thread, TTG_EVENT_START);
    (compute ? ttg_compute_begin : ttg_noc_begin)(thread);
    thread->loading = true;
    ttg_kernel_entry *const *entries = ttg_module_prepare(thread);
    thread->loading = false;
    ttg_own_work_begin(thread); /* only a first run loads the module */
    /* It is safer to count once the kernel's first lines have run, but a thread of its own may spin there unseen. */
    if (!thread->shares_thread)
        ttg_count_start(thread);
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
    /* Once finished is set, the next launch may reset the count and the thread. */
    const bool is_news = atomic_fetch_sub(&hub->unfinished, 1) == 1 || thread->outcome == TTG_FAULTED;
    atomic_store(&thread->shared->finished, serial);
    if (is_news)
        ttg_doorbell_alert(&hub->doorbells[0]);
}

static struct ttk_core facts_for(const struct ttg_thread_launch *launch)
{
    const struct ttg_chip *chip = &ttg_worker.chip;
    const struct ttg_xy logical = ttg_core_logical(chip, ttg_worker.core);
    return (struct ttk_core){
        .logical_x = logical.x,
        .logical_y = logical.y,
        .relative_x = logical.x - launch->first_core.x,
        .relative_y = logical.y - launch->first_core.y,
        .noc_x = chip->arch->virtual_x[logical.x],
        .noc_y = chip->arch->virtual_y[logical.y],
        .noc = launch->noc,
        .dram_banks = chip->arch->dram_banks,
        .l1_banks = chip->cores,
        .dram_alignment = chip->arch->dram_alignment,
        .max_packet_bytes = chip->arch->max_packet_bytes,
    };
}

static struct ttg_core_view own_core(void)
{
    return (struct ttg_core_view){ttg_worker.block, ttg_worker.hub, .l1_bytes = ttg_worker.chip.arch->l1_bytes};
}

static struct ttg_thread *fresh_thread(enum ttg_processor processor)
{
    static struct ttg_thread threads[TTG_PROCESSORS];
    struct ttg_core_block *block = ttg_worker.block;
    struct ttg_thread *thread = memset(&threads[processor], 0, offsetof(struct ttg_thread, cbs));
    thread->processor = processor;
    thread->stream = (enum ttg_stream)processor;
    thread->core = ttg_worker.core;
    thread->facts = facts_for(&block->launches[processor]);
    thread->chip = &ttg_worker.chip;
    thread->view = own_core();
    thread->shared = &block->threads[processor];
    thread->hub = ttg_worker.hub;
    thread->options = block->options;
    thread->launch = &block->launches[processor];
    thread->hooks = &hooks;
    thread->shares_thread = block->on_one_thread != 0;
    thread->skips_checks = block->skips_checks;
    return thread;
}

static void run_launch(enum ttg_processor processor)
{
    ttg_self = fresh_thread(processor);
    atomic_store(&ttg_self->shared->tid, tid);
    if (setjmp(ttg_self->exit) == 0) {
        ttg_self->in_kernel = true;
        run_kernel(ttg_self);
    }
    finish(ttg_self);
    ttg_self = &ttg_no_kernel;
}

static int prepare_thread(enum ttg_processor processor)
{
    tid = gettid();
    pthread_setname_np(pthread_self(), ttg_processor_names[processor]);
    int err = ttg_crash_prepare_thread(processor);
    if (err == 0 && processor == TTG_COMPUTE)
        err = ttg_triscs_create();
    if (err == 0 && processor == TTG_COMPUTE)
        err = ttg_one_thread_create(run_launch);
    return err;
}

/* The starter waits to hear whether the thread has all that it needs. */
static struct {
    sem_t prepared;
    int err;
} start;

static void *serve(void *argument)
{
    enum ttg_processor processor = (enum ttg_processor)(uintptr_t)argument;
    struct ttg_thread_block *shared = &ttg_worker.block->threads[processor];
    const uint32_t thread = ttg_worker.core * TTG_PROCESSORS + processor;
    const _Atomic uint32_t *bell = &ttg_worker.hub->launch_bells[thread / TTG_BELL_THREADS];
    start.err = prepare_thread(processor);
    sem_post(&start.prepared);
    for (;;) {
        uint32_t rung = atomic_load(bell);
        uint32_t started = atomic_load(&shared->started);
        if (started == serial || started != ~atomic_load(&shared->started_check)) {
            ttg_futex_wait_as(bell, rung, 1U << thread % TTG_BELL_THREADS);
            continue;
        }
        serial = started;
        if (processor == TTG_COMPUTE && ttg_worker.block->on_one_thread != 0)
            ttg_one_thread_run(own_core());
        else
            run_launch(processor);
    }
    return NULL;
}

int ttg_thread_start(enum ttg_processor processor)
{
    void *stack;
    int err = ttg_stack_create(&stack);
    if (err != 0)
        return err;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stack, TTG_STACK_BYTES);
    pthread_t handle;
    sem_init(&start.prepared, 0, 0);
    err = pthread_create(&handle, &attributes, serve, (void *)(uintptr_t)processor);
    pthread_attr_destroy(&attributes);
    while (err == 0 && sem_wait(&start.prepared) < 0)
        continue;
    return err != 0 ? err : start.err;
}
