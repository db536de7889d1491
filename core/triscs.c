#include "core/triscs.h"

#include "core/coroutine.h"

struct trisc {
    struct ttg_coroutine coroutine;
    ttg_kernel_entry *entry;
    bool returned;
    struct ttg_condition awaited;
    bool (*is_over)(void);

    /* Its part of the thread's state, while another runs. */
    uint32_t site;
    uintptr_t stack_limit;
    bool products_pending;
};

static struct trisc triscs[TTG_TRISCS];
static struct ttg_coroutine home;
static struct trisc *running;

/* For a debugger: the last call of each, as an address in the kernel. */
volatile uintptr_t ttgrid_paused_at[TTG_TRISCS];

static uint32_t number_of(const struct trisc *trisc) { return (uint32_t)(trisc - triscs); }

static bool is_a_trisc(const struct ttg_thread *thread) { return thread->processor == TTG_COMPUTE && running; }

static void switch_to(struct ttg_thread *thread, struct ttg_coroutine *from, struct trisc *next)
{
    running = next;
    thread->stream = (enum ttg_stream)(TTG_STREAM_UNPACK + number_of(next));
    thread->cb_pointers = thread->all_cb_pointers[number_of(next)];
    thread->site = next->site;
    thread->stack_limit = next->stack_limit;
    thread->products_pending = next->products_pending;
    ttg_coroutine_switch(from, &next->coroutine);
}

static void hand_over(struct ttg_thread *thread, struct trisc *next)
{
    if (thread->accesses_pending)
        thread->hooks->flush_accesses(thread);
    running->site = thread->site;
    running->stack_limit = thread->stack_limit;
    running->products_pending = thread->products_pending;
    ttgrid_paused_at[number_of(running)] = thread->module + thread->site - 1;
    switch_to(thread, &running->coroutine, next);
}

static bool can_run(const struct ttg_thread *thread, const struct trisc *trisc)
{
    if (trisc->awaited.kind == TTG_WAIT_NONE)
        return !trisc->returned;
    return trisc->is_over ? trisc->is_over() : ttg_holds(thread, &trisc->awaited);
}

/* In the order of the data: unpack, math, pack, and round again. */
static struct trisc *next_to_run(const struct ttg_thread *thread)
{
    struct trisc *trisc = running;
    for (uint32_t i = 1; i < TTG_TRISCS; i++) {
        trisc = trisc + 1 == triscs + TTG_TRISCS ? triscs : trisc + 1;
        if (can_run(thread, trisc))
            return trisc;
    }
    return NULL;
}

bool ttg_trisc_pass(struct ttg_thread *thread)
{
    struct trisc *next = is_a_trisc(thread) ? next_to_run(thread) : NULL;
    if (next)
        hand_over(thread, next);
    return next != NULL;
}

static void pass_or_park(struct ttg_thread *thread)
{
    if (ttg_trisc_pass(thread))
        return;
    struct ttg_condition conditions[TTG_TRISCS];
    for (uint32_t i = 0; i < TTG_TRISCS; i++)
        conditions[i] = triscs[i].awaited;
    ttg_sleep(thread, conditions);
}

void ttg_trisc_wait(struct ttg_thread *thread, const struct ttg_condition *condition, bool (*is_over)(void))
{
    running->awaited = *condition;
    running->is_over = is_over;
    while (!can_run(thread, running))
        pass_or_park(thread);
    running->awaited.kind = TTG_WAIT_NONE;
}

enum ttg_wait_kind ttg_trisc_obstacle(const struct ttg_thread *thread, enum ttg_stream stream)
{
    const struct trisc *trisc = &triscs[stream - TTG_STREAM_UNPACK];
    return can_run(thread, trisc) ? TTG_WAIT_NONE : (enum ttg_wait_kind)trisc->awaited.kind;
}

static bool all_returned(void) { return triscs[0].returned && triscs[1].returned && triscs[2].returned; }

static void go_home(void)
{
    struct trisc *last = running;
    running = NULL;
    ttg_coroutine_switch(&last->coroutine, &home);
}

__attribute__((always_inline)) static inline void run_pass(enum ttg_stream stream)
{
    struct ttg_thread *thread = ttg_self;
    struct trisc *trisc = &triscs[stream - TTG_STREAM_UNPACK];
    ttg_call_kernel(thread, trisc->entry);
    trisc->returned = true;
    while (!all_returned())
        pass_or_park(thread);
    go_home();
}

/* A backtrace tells the three apart by these names. */
static void run_unpack(void) { run_pass(TTG_STREAM_UNPACK); }
static void run_math(void) { run_pass(TTG_STREAM_MATH); }
static void run_pack(void) { run_pass(TTG_STREAM_PACK); }

int ttg_triscs_create(void)
{
    static void (*const bodies[TTG_TRISCS])(void) = {run_unpack, run_math, run_pack};
    int err = 0;
    for (uint32_t i = 0; i < TTG_TRISCS && err == 0; i++)
        err = ttg_coroutine_create(&home, &triscs[i].coroutine, bodies[i]);
    return err;
}

void ttg_triscs_run(struct ttg_thread *thread, ttg_kernel_entry *const entries[TTG_TRISCS])
{
    for (struct trisc *trisc = triscs; trisc < triscs + TTG_TRISCS; trisc++) {
        ttg_coroutine_rewind(&trisc->coroutine);
        memset(&trisc->entry, 0, sizeof *trisc - offsetof(struct trisc, entry));
        trisc->entry = entries[number_of(trisc)];
    }
    switch_to(thread, &home, triscs);
    if (thread->outcome != TTG_RETURNED)
        ttg_leave(thread, thread->outcome);
}

void ttg_triscs_abandon(const struct ttg_thread *thread)
{
    if (is_a_trisc(thread))
        go_home();
}

uintptr_t ttg_trisc_stack(const struct ttg_thread *thread)
{
    return is_a_trisc(thread) ? (uintptr_t)running->coroutine.stack : 0;
}
