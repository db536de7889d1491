#include "tests/robust/interleave/scenarios.h"

#include <stdlib.h>

#include "analysis/hangs/hang.h"
#include "noc/transfer.h"

enum { SERIAL = 7, SEMAPHORE = TTG_L1_SEMAPHORES, KERNELS = 3 /* the mask of the first two threads */ };

static struct ttg_chip chip;
static struct ttg_memory_view memory;
static struct ttg_plan plan;
static struct ttg_router *router;
static enum sabotage sabotage;
static uint32_t pages_wanted;

static struct ttg_core_view core_view(uint32_t core) { return ttg_plan_core(&plan, core); }

/* As a worker waits. Returns false if it was told to stop. */
static bool wait_for(uint32_t core, enum ttg_processor processor, struct ttg_condition condition, uint64_t label)
{
    struct ttg_core_view view = core_view(core);
    struct ttg_condition conditions[TTG_TRISCS] = {condition};
    for (explorer_forget(label); !ttg_condition_holds(&view, processor, &condition); explorer_forget(label)) {
        if (atomic_load(&view.block->stop))
            return false;
        if (view.block->on_one_thread)
            ttg_park_together(&view, (const struct ttg_condition *[TTG_PROCESSORS]){conditions});
        else
            ttg_park(&view, processor, conditions);
    }
    explorer_forget(~label);
    return true;
}

static void finish(uint32_t core, enum ttg_processor processor)
{
    explorer_forget(0xf);
    atomic_store(&core_view(core).block->threads[processor].finished, SERIAL);
}

static void count_page(_Atomic uint32_t *total)
{
    struct ttg_core_view view = core_view(0);
    if (sabotage == WAKE_BEFORE_CHANGE)
        ttg_wake_ready(&view);
    atomic_fetch_add(total, 1);
    if (sabotage != WAKE_BEFORE_CHANGE)
        ttg_wake_ready(&view);
}

static void produce(void)
{
    for (uint32_t page = 0; page < 2; page++) {
        wait_for(0, TTG_RISCV_0, (struct ttg_condition){.kind = TTG_WAIT_CB_SPACE, .value = 1}, 0x10 + page);
        count_page(&core_view(0).block->cbs[0].pushed);
    }
    finish(0, TTG_RISCV_0);
}

static void consume(void)
{
    for (uint32_t page = 0; page < pages_wanted; page++) {
        if (!wait_for(0, TTG_RISCV_1, (struct ttg_condition){.kind = TTG_WAIT_CB_PAGES, .value = 1}, 0x10 + page))
            break;
        count_page(&core_view(0).block->cbs[0].popped);
    }
    finish(0, TTG_RISCV_1);
}

static void signal_other_core(uint32_t core)
{
    atomic_store(&core_view(core).block->rings[TTG_RISCV_0].issued, 1);
    (core_view(core).block->on_one_thread ? ttg_doorbell_leave : ttg_doorbell_ring)(
        &ttg_plan_hub(&plan)->doorbells[0], core * TTG_DATA_MOVERS + TTG_RISCV_0);
}

static void await_signal(uint32_t core)
{
    wait_for(core, TTG_RISCV_0, (struct ttg_condition){.kind = TTG_WAIT_WORD_EQUALS, .subject = SEMAPHORE, .value = 1},
             0x10);
}

static void ask(void)
{
    signal_other_core(0);
    await_signal(0);
    finish(0, TTG_RISCV_0);
}

static void answer(void)
{
    await_signal(1);
    signal_other_core(1);
    finish(1, TTG_RISCV_0);
}

static void run_on_one_thread(void (*kernel)(void))
{
    atomic_fetch_sub(&ttg_plan_hub(&plan)->queued_cores, 1);
    kernel();
    ttg_call_routers_if_work_runs_short(ttg_plan_hub(&plan));
}

static void ask_on_one_thread(void) { run_on_one_thread(ask); }
static void answer_on_one_thread(void) { run_on_one_thread(answer); }

/* It never sweeps, so only the doorbell can bring a request to it. */
static void route(void)
{
    for (;;) {
        explorer_forget(1);
        bool served = ttg_router_serve(router, 0, false);
        explorer_forget(2 + served);
        if (!served)
            ttg_doorbell_wait(&ttg_plan_hub(&plan)->doorbells[0], 1);
    }
}

/* These take the place of the router's steps that copy memory, which the explorer could not undo. Every request is an
 * increment of the other core's semaphore. NOLINTBEGIN(bugprone-reserved-identifier) */
bool __wrap_ttg_transfer_check(void) { return true; }
const uint8_t *__wrap_ttg_transfer_source(void) { return NULL; }
void __wrap_ttg_transfer_count(void) {}

void __wrap_ttg_transfer_land(struct ttg_router *same, const struct ttg_transfer *transfer)
{
    (void)same;
    struct ttg_core_view target = core_view(1 - transfer->core);
    atomic_fetch_add(ttg_l1_word(&target, SEMAPHORE), 1);
    ttg_wake_ready(&target);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static bool looks_stuck_in_one_scan(void)
{
    struct ttg_core_view view = core_view(0);
    for (enum ttg_processor processor = 0; processor < TTG_DATA_MOVERS; processor++)
        if (!ttg_is_parked(atomic_load(&view.block->threads[processor].park)) || ttg_can_run(&view, processor))
            return false;
    return true;
}

static bool is_stuck(void) { return ttg_is_stuck(&plan, SERIAL, router); }

static void look_for_a_hang(void)
{
    if (sabotage == PROOF_SCANS_ONCE ? looks_stuck_in_one_scan() : is_stuck())
        explorer_fail("a hang was proved in a program that has none");
}

static bool all_pages_have_passed(void) { return atomic_load(&core_view(0).block->cbs[0].popped) == 2; }

static void look_for_the_hang(void)
{
    if (is_stuck() && !(explorer_at_once(is_stuck) && explorer_at_once(all_pages_have_passed)))
        explorer_fail("the hang was proved before it had happened");
}

/* As the daemon winds a job down, but only once. */
static void stop_consumer(void)
{
    const struct ttg_core_view view = core_view(0);
    atomic_store(&view.block->stop, 1);
    ttg_wake(&view, TTG_RISCV_1, atomic_load(&view.block->threads[TTG_RISCV_1].park));
}

static void expect_kernels_done(unsigned returned)
{
    if ((returned & KERNELS) != KERNELS)
        explorer_fail("a wake-up was lost");
}

static void expect_proof(unsigned returned)
{
    if ((returned & KERNELS) != 1 || !is_stuck())
        explorer_fail("the hang is not proved");
}

static void set_up(bool two_cores)
{
    ttg_chip_init(&chip, ttg_arch_find("wormhole"), (struct ttg_xy){two_cores ? 2 : 1, 1});
    memory.l1 = calloc(ttg_l1_plane_bytes(&chip), 1);
    plan.chip = &chip;
    plan.memory = &memory;
    plan.control = calloc(ttg_block_offset(chip.cores) + 64, 1);
    plan.control += -(uintptr_t)plan.control % 64;
    for (uint32_t core = 0; core < chip.cores; core++)
        plan.cores[core] = (struct ttg_core_plan){.kernels = {0, two_cores ? TTG_NO_KERNEL : 0, TTG_NO_KERNEL}};
    core_view(0).block->cbs[0].config.pages = 1;
    router = ttg_router_create(&plan, 1, NULL);
}

static void put_cores_on_one_thread(void)
{
    struct ttg_hub *hub = ttg_plan_hub(&plan);
    hub->enough_queued = 1;
    hub->routers = 1;
    for (uint32_t core = 0; core < chip.cores; core++) {
        core_view(core).block->on_one_thread = 1U << TTG_RISCV_0;
        hub->queued_cores++;
    }
}

struct exploration explore_scenario(enum scenario scenario, enum sabotage wanted_sabotage)
{
    static const struct exploration explorations[] = {
        [CB_HANDSHAKE] = {.threads = {produce, consume, look_for_a_hang}, .at_rest = expect_kernels_done},
        [SEMAPHORE_ROUND_TRIP] = {.threads = {ask, answer, route, look_for_a_hang}, .at_rest = expect_kernels_done},
        [ONE_THREAD_ROUND_TRIP] = {.threads = {ask_on_one_thread, answer_on_one_thread, route, look_for_a_hang},
                                   .at_rest = expect_kernels_done},
        [CB_STARVED] = {.threads = {produce, consume, look_for_the_hang}, .at_rest = expect_proof},
        [STOP_WHILE_PARKING] = {.threads = {stop_consumer, consume}, .at_rest = expect_kernels_done},
    };
    sabotage = wanted_sabotage;
    pages_wanted = scenario == CB_STARVED ? 3 : 2;
    set_up(scenario == SEMAPHORE_ROUND_TRIP || scenario == ONE_THREAD_ROUND_TRIP);
    if (scenario == ONE_THREAD_ROUND_TRIP)
        put_cores_on_one_thread();
    struct exploration exploration = explorations[scenario];
    explore(&exploration);
    return exploration;
}
