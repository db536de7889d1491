#include "core/thread.h"

#include <sched.h>
#include <unistd.h>

#include "core/one_thread.h"
#include "core/own_work.h"
#include "core/triscs.h"
#include "proto/shared/futex.h"

enum { HELD_EVENTS = 32, DAEMON_WAIT_NS = 10000000 };

struct ttg_thread ttg_no_kernel;
_Thread_local struct ttg_thread *ttg_self = &ttg_no_kernel;

/* Events that order nothing between threads wait here, since each append contends for the log. */
static _Thread_local struct ttg_event held_events[HELD_EVENTS + 1];
static _Thread_local uint32_t held_count;

bool ttg_flush_events(struct ttg_thread *thread)
{
    uint32_t count = held_count;
    held_count = 0;
    return count == 0 || ttg_log_append(&thread->hub->log, held_events, count, &thread->view.block->stop);
}

__attribute__((noinline)) void ttg_call_kernel(struct ttg_thread *thread, ttg_kernel_entry *entry)
{
    /* A build for the debugger is not optimised, so its frames say nothing about the chip's. */
    if (!thread->options.unoptimised)
        thread->stack_limit = (uintptr_t)__builtin_frame_address(0) - ttg_local_memory_bytes(thread);
    entry();
    thread->stack_limit = 0;
    thread->hooks->flush_accesses(thread);
    if (thread->options.time && ttg_own_work_take(thread, ttg_next_event()))
        ttg_log_next_event(thread);
}

__attribute__((noinline)) void ttg_leave(struct ttg_thread *thread, enum ttg_outcome outcome)
{
    /* A global's constructor runs inside the dynamic loader, whose lock a jump would leave held. */
    if (thread->loading && thread->site != 0)
        _exit(3);
    thread->outcome = outcome;
    ttg_triscs_abandon(thread);
    longjmp(thread->exit, 1);
}

void ttg_count_start(struct ttg_thread *thread)
{
    thread->counts_as_started = true;
    thread->started_last = atomic_fetch_sub(&thread->hub->unstarted, 1) == 1;
}

static void announce_start(struct ttg_thread *thread)
{
    struct ttg_hub *hub = thread->hub;
    if (!thread->counts_as_started)
        ttg_count_start(thread);
    if (thread->started_last && atomic_load(&hub->starts_awaited))
        for (uint32_t i = 0; i < hub->routers && i < TTG_MAX_ROUTERS; i++)
            ttg_doorbell_alert(&hub->doorbells[i]);
    thread->started_last = false;
}

void ttg_announce_work(struct ttg_thread *thread)
{
    announce_start(thread);
    if (thread->owes_wake_up)
        ttg_wake_others(thread);
    thread->owes_wake_up = false;
    if (!thread->has_new_requests)
        return;
    thread->has_new_requests = false;
    struct ttg_doorbell *doorbell = &thread->hub->doorbells[thread->view.block->router % TTG_MAX_ROUTERS];
    const uint32_t ring = thread->core * TTG_DATA_MOVERS + thread->processor;
    if (thread->shares_thread)
        ttg_doorbell_leave(doorbell, ring);
    else
        ttg_doorbell_ring(doorbell, ring);
}

void ttg_call_successor(struct ttg_thread *thread)
{
    const uint32_t successor = thread->launch->successor;
    if (!thread->called_successor && successor < TTG_PROCESSORS)
        ttg_call_thread(thread->hub, thread->core * TTG_PROCESSORS + successor);
    thread->called_successor = true;
}

void ttg_give_way(struct ttg_thread *thread)
{
    ttg_call_successor(thread);
    ttg_trisc_pass(thread);
    ttg_announce_work(thread);
    if (thread->shares_thread) {
        ttg_one_thread_pass(thread);
        ttg_call_routers(thread->hub);
    }
    sched_yield();
}

void ttg_await_daemon(struct ttg_thread *thread, _Atomic uint32_t *taken, uint32_t seen)
{
    ttg_doorbell_alert(&thread->hub->doorbells[0]);
    ttg_futex_wait(taken, seen, DAEMON_WAIT_NS);
}

__attribute__((noinline)) void ttg_sleep(struct ttg_thread *thread, const struct ttg_condition conditions[TTG_TRISCS])
{
    if (atomic_load(&thread->view.block->stop))
        ttg_leave(thread, TTG_STOPPED);
    ttg_announce_work(thread);
    if (thread->shares_thread) {
        ttg_one_thread_wait(thread, conditions);
        return;
    }
    if (conditions[0].kind != TTG_WAIT_COUNTER && conditions[0].kind != TTG_WAIT_COMPLETED)
        ttg_call_successor(thread);
    ttg_park(&thread->view, thread->processor, conditions);
}

void ttg_block(struct ttg_thread *thread, const struct ttg_condition *condition)
{
    if (thread->processor == TTG_COMPUTE) {
        ttg_trisc_wait(thread, condition, NULL);
        return;
    }
    const struct ttg_condition conditions[TTG_TRISCS] = {*condition};
    while (!ttg_holds(thread, condition) && !atomic_load(&thread->shared->released))
        ttg_sleep(thread, conditions);
}

struct ttg_event *ttg_next_event(void) { return &held_events[held_count]; }

/* Those that only a check logs must not cut the work in two, or the estimate would depend on the check. */
static bool ends_own_work(const struct ttg_thread *thread, const struct ttg_event *event)
{
    return event->stream == thread->stream &&
           (event->kind < TTG_EVENT_WORD_PASSED || event->kind > TTG_EVENT_STORE_BEGIN);
}

static void put_own_work_first(const struct ttg_thread *thread)
{
    struct ttg_event work;
    if (!ends_own_work(thread, &held_events[held_count]) || !ttg_own_work_take(thread, &work))
        return;
    held_events[held_count + 1] = held_events[held_count];
    held_events[held_count++] = work;
}

__attribute__((noinline)) void ttg_log_next_event(struct ttg_thread *thread)
{
    if (thread->options.time)
        put_own_work_first(thread);
    struct ttg_event *event = &held_events[held_count++];
    event->core = (uint16_t)thread->core;
    bool is_private = event->kind >= TTG_EVENT_UNPACK && event->kind <= TTG_EVENT_COUNT_WAIT;
    if ((!is_private || held_count >= HELD_EVENTS) && !ttg_flush_events(thread))
        ttg_leave(thread, TTG_STOPPED);
}
