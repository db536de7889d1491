#include "core/one_thread.h"

#include "core/coroutine.h"

static struct {
    void (*launch)(enum ttg_processor processor);
    struct ttg_core_view core;
    uint32_t live;                                       /* a mask of processors */
    struct ttg_coroutine coroutines[TTG_PROCESSORS];     /* that of compute is the thread's own stack */
    const struct ttg_condition *awaited[TTG_PROCESSORS]; /* NULL unless it waits */
} turns;

static bool is_live(enum ttg_processor processor) { return turns.live >> processor & 1; }

static bool can_go_on(enum ttg_processor processor)
{
    const struct ttg_core_block *block = turns.core.block;
    if (!is_live(processor))
        return processor == TTG_COMPUTE && turns.live == 0; /* to return from ttg_one_thread_run */
    return !turns.awaited[processor] || ttg_holds_any(&turns.core, processor, turns.awaited[processor]) ||
           atomic_load(&block->threads[processor].released) || atomic_load(&block->stop);
}

static void hand_over(enum ttg_processor from, enum ttg_processor to)
{
    struct ttg_thread *const self = ttg_self;
    ttg_self = &ttg_no_kernel;
    ttg_coroutine_switch(&turns.coroutines[from], &turns.coroutines[to]);
    ttg_self = self;
}

/* In the order of the data: reader, compute, writer, and round again. Returns false if no other can go on. */
static bool pass_on(enum ttg_processor from)
{
    static const enum ttg_processor after[] = {
        [TTG_RISCV_1] = TTG_COMPUTE, [TTG_COMPUTE] = TTG_RISCV_0, [TTG_RISCV_0] = TTG_RISCV_1};
    for (enum ttg_processor next = after[from]; next != from; next = after[next]) {
        if (can_go_on(next)) {
            hand_over(from, next);
            return true;
        }
    }
    return false;
}

void ttg_one_thread_wait(struct ttg_thread *thread, const struct ttg_condition conditions[TTG_TRISCS])
{
    const enum ttg_processor processor = thread->processor;
    turns.awaited[processor] = conditions;
    if (!pass_on(processor))
        ttg_park_together(&turns.core, turns.awaited);
    turns.awaited[processor] = NULL;
}

void ttg_one_thread_pass(struct ttg_thread *thread) { pass_on(thread->processor); }

/* Only compute comes back from here, once all have ended. */
static void take_turns(enum ttg_processor processor)
{
    if (is_live(processor))
        turns.launch(processor);
    turns.live &= ~(1U << processor);
    while (!can_go_on(processor))
        if (!pass_on(processor))
            ttg_park_together(&turns.core, turns.awaited);
}

static void run_riscv_0(void) { take_turns(TTG_RISCV_0); }
static void run_riscv_1(void) { take_turns(TTG_RISCV_1); }

int ttg_one_thread_create(void (*launch)(enum ttg_processor processor))
{
    struct ttg_coroutine *home = &turns.coroutines[TTG_COMPUTE];
    turns.launch = launch;
    const int err = ttg_coroutine_create(home, &turns.coroutines[TTG_RISCV_0], run_riscv_0);
    return err != 0 ? err : ttg_coroutine_create(home, &turns.coroutines[TTG_RISCV_1], run_riscv_1);
}

void ttg_one_thread_run(struct ttg_core_view core)
{
    turns.core = core;
    turns.live = core.block->on_one_thread;
    atomic_fetch_sub(&core.hub->queued_cores, 1);
    for (enum ttg_processor processor = 0; processor < TTG_DATA_MOVERS; processor++)
        ttg_coroutine_rewind(&turns.coroutines[processor]);
    if (is_live(TTG_RISCV_1))
        hand_over(TTG_COMPUTE, TTG_RISCV_1);
    take_turns(TTG_COMPUTE);
    ttg_call_routers_if_work_runs_short(core.hub);
}
