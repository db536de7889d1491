#include "core/turns.h"

#include "core/coroutine.h"

static struct {
    void (*launch)(enum ttg_processor processor);
    uint32_t live;                                   /* a mask of processors */
    struct ttg_coroutine coroutines[TTG_PROCESSORS]; /* that of compute is the thread's own stack */
    struct ttg_thread *threads[TTG_PROCESSORS];
    const struct ttg_condition *awaited[TTG_PROCESSORS]; /* NULL unless it waits */
} turns;

static bool is_live(enum ttg_processor processor) { return turns.live >> processor & 1; }

static bool can_go_on(enum ttg_processor processor)
{
    const struct ttg_thread *thread = turns.threads[processor];
    if (!is_live(processor))
        return processor == TTG_COMPUTE && turns.live == 0; /* to return from ttg_turns_run */
    return !turns.awaited[processor] || ttg_holds_any(&thread->view, processor, turns.awaited[processor]) ||
           atomic_load(&thread->shared->released) || atomic_load(&thread->view.block->stop);
}

/* In the order of the data: reader, compute, writer, and round again. Returns false if no other can go on. */
static bool pass_on(enum ttg_processor from)
{
    static const enum ttg_processor after[] = {
        [TTG_RISCV_1] = TTG_COMPUTE, [TTG_COMPUTE] = TTG_RISCV_0, [TTG_RISCV_0] = TTG_RISCV_1};
    for (enum ttg_processor next = after[from]; next != from; next = after[next]) {
        if (can_go_on(next)) {
            struct ttg_thread *const self = ttg_self;
            ttg_self = &ttg_no_kernel;
            ttg_coroutine_switch(&turns.coroutines[from], &turns.coroutines[next]);
            ttg_self = self;
            return true;
        }
    }
    return false;
}

/* Each of the live kernels waits, so each has set up its thread. */
static void park(void)
{
    const struct ttg_thread *any = NULL;
    for (enum ttg_processor processor = 0; processor < TTG_PROCESSORS; processor++) {
        if (is_live(processor)) {
            ttg_announce_work(turns.threads[processor]);
            any = turns.threads[processor];
        }
    }
    if (any)
        ttg_park_together(&any->view, turns.awaited);
}

void ttg_turns_wait(struct ttg_thread *thread, const struct ttg_condition conditions[TTG_TRISCS])
{
    const enum ttg_processor processor = thread->processor;
    turns.threads[processor] = thread;
    turns.awaited[processor] = conditions;
    if (!pass_on(processor))
        park();
    turns.awaited[processor] = NULL;
}

void ttg_turns_pass(struct ttg_thread *thread) { pass_on(thread->processor); }

/* Only compute comes back from here, once all have ended. */
static void take_turns(enum ttg_processor processor)
{
    if (is_live(processor))
        turns.launch(processor);
    turns.live &= ~(1U << processor);
    while (!can_go_on(processor))
        if (!pass_on(processor))
            park();
}

static void run_riscv_0(void) { take_turns(TTG_RISCV_0); }
static void run_riscv_1(void) { take_turns(TTG_RISCV_1); }

int ttg_turns_create(void (*launch)(enum ttg_processor processor))
{
    struct ttg_coroutine *home = &turns.coroutines[TTG_COMPUTE];
    turns.launch = launch;
    const int err = ttg_coroutine_create(home, &turns.coroutines[TTG_RISCV_0], run_riscv_0);
    return err != 0 ? err : ttg_coroutine_create(home, &turns.coroutines[TTG_RISCV_1], run_riscv_1);
}

void ttg_turns_run(uint32_t processors)
{
    turns.live = processors;
    for (enum ttg_processor processor = 0; processor < TTG_DATA_MOVERS; processor++)
        ttg_coroutine_rewind(&turns.coroutines[processor]);
    take_turns(TTG_COMPUTE);
}
