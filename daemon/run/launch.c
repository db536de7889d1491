/* Getting a job's threads started. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/run/job.h"
#include "daemon/run/program.h"
#include "daemon/run/routers.h"
#include "daemon/run/tensor_marks.h"
#include "daemon/run/wind_down.h"
#include "plan/host.h"
#include "proto/shared/futex.h"
#include "proto/wire/builtin.h"
#include "proto/wire/descriptors.h"

enum { CORES_PER_PROCESSOR = 2, QUEUED_CORES_PER_PROCESSOR = 3 };

static void write_words(const struct ttg_core_view *view, uint32_t address, const uint32_t *words, size_t count)
{
    if (count > 0)
        memcpy((void *)(view->l1 + address % TTG_L1_LOW_ALIAS), words, count * sizeof *words);
}

/* Where the next thread's arguments go on a core. */
struct args_space {
    uint32_t next, next_low;
};

_Static_assert(TTG_PROCESSORS *(4 * TTG_MAX_RUNTIME_ARGS + 3 * TTG_L1_ARGS_GAP) <= TTG_L1_MAPPED_FROM,
               "all arguments of a core fit the first 64 KiB");

static uint32_t args_bytes(uint32_t count)
{
    return (uint32_t)ttg_round_up(4 * count + TTG_L1_ARGS_GAP, TTG_L1_ALIGNMENT);
}

static void place_arguments(const struct ttg_arch *arch, struct args_space *space, struct ttg_thread_launch *launch)
{
    launch->args_room = MAX(args_bytes(launch->arg_count) + args_bytes(launch->common_arg_count), TTG_L1_ARGS_LEAST);
    uint32_t *next = space->next + launch->args_room <= arch->l1_first_free ? &space->next : &space->next_low;
    launch->args = *next;
    launch->common_args = *next + args_bytes(launch->arg_count);
    *next += launch->args_room;
}

static bool starts_in_turn(const struct ttg_job *job)
{
    return job->run->n_semaphores == 0 && !job->plan.options.shuffle && !job->run->options->debug_core;
}

/* One of ttnn's or ttgrid's own, in a run that neither checks nor shuffles it. */
static bool is_trusted(const struct ttg_job *job, const Ttg__Kernel *kernel)
{
    return (kernel->stock || ttg_is_builtin(kernel->source)) && !job->plan.options.check && !job->plan.options.shuffle;
}

static void prepare_thread(const struct ttg_job *job, uint32_t core, uint32_t processor, struct args_space *space)
{
    const struct ttg_plan *plan = &job->plan;
    struct ttg_core_view view = ttg_plan_core(plan, core);
    uint32_t index = plan->cores[core].kernels[processor];
    const Ttg__Kernel *kernel = job->run->kernels[index];
    const Ttg__Kernel__RuntimeArgs *own = ttg_runtime_args(plan->chip, kernel, core);

    struct ttg_thread_launch *launch = &view.block->launches[processor];
    launch->noc = kernel->noc;
    launch->successor = TTG_PROCESSORS;
    launch->follower = TTG_MAX_THREADS;
    launch->wakes_late = starts_in_turn(job);
    launch->stock = kernel->stock != 0;
    launch->builtin = ttg_is_builtin(kernel->source);
    /* The router would not stop these kernels at a stray address either. */
    launch->carries_out = is_trusted(job, kernel);
    launch->first_core = (struct ttg_xy){kernel->core_ranges[0]->x0, kernel->core_ranges[0]->y0};
    launch->compute = plan->kernels[index].compute;
    launch->arg_count = own ? (uint32_t)own->n_args : 0;
    launch->common_arg_count = (uint32_t)kernel->n_common_runtime_args;
    place_arguments(plan->chip->arch, space, launch);
    launch->compile_time_arg_count = (uint32_t)kernel->n_compile_time_args;
    memcpy(launch->module, plan->kernels[index].module, strlen(plan->kernels[index].module) + 1);
    for (size_t i = 0; i < kernel->n_compile_time_args; i++)
        launch->compile_time_args[i] = kernel->compile_time_args[i];
    write_words(&view, launch->args, own ? own->args : NULL, launch->arg_count);
    write_words(&view, launch->common_args, kernel->common_runtime_args, launch->common_arg_count);
    if (processor < TTG_DATA_MOVERS)
        memset(&view.block->rings[processor], 0, offsetof(struct ttg_ring, slots));
}

/* Kernels that are known to work need no threads of their own, unless the run looks at how they interleave. Returns the
 * mask of the core's processors if they can share one, or else 0. */
static uint32_t processors_on_one_thread(const struct ttg_job *job, uint32_t core)
{
    const struct ttg_plan *plan = &job->plan;
    uint32_t processors = 0;
    for (uint32_t processor = 0; processor < TTG_PROCESSORS; processor++) {
        if (!ttg_runs(plan, core, processor))
            continue;
        if (!is_trusted(job, job->run->kernels[plan->cores[core].kernels[processor]]))
            return 0;
        processors |= 1U << processor;
    }
    return plan->options.events || job->run->options->debug_core ? 0 : processors;
}

/* Cores without a kernel are prepared too, since they can be read, written and signalled. */
static void prepare_core(const struct ttg_job *job, uint32_t core, uint32_t shares)
{
    const struct ttg_plan *plan = &job->plan;
    struct ttg_core_view view = ttg_plan_core(plan, core);
    struct ttg_core_block *block = view.block;
    memset((void *)(view.l1 + TTG_L1_MAPPED_FROM), 0, TTG_L1_RANDOM - TTG_L1_MAPPED_FROM);
    memset((void *)(view.l1 + TTG_L1_SEMAPHORES), 0, TTG_L1_FIRMWARE_END - TTG_L1_SEMAPHORES);
    for (size_t i = 0; i < job->run->n_semaphores; i++) {
        const Ttg__Semaphore *semaphore = job->run->semaphores[i];
        if (TTG_IS_ON(semaphore, plan->chip, core))
            write_words(&view, ttg_semaphore_address(plan->semaphores, semaphore->id), &semaphore->initial_value, 1);
    }
    memset(block, 0, offsetof(struct ttg_core_block, cbs) + plan->chip->arch->cbs * sizeof block->cbs[0]);
    const Ttg__CoreRange *debugged = job->run->options->debug_core;
    block->options = plan->options;
    block->options.unoptimised = debugged != NULL;
    block->options.wait_for_debugger =
        debugged && core == ttg_core_index(plan->chip, (struct ttg_xy){debugged->x0, debugged->y0});
    block->l1_serial = job->memory->serial;
    memcpy(block->semaphores, plan->semaphores, sizeof block->semaphores);
    memcpy(block->core_of_l1_bank, plan->chip->core_of_l1_bank, sizeof block->core_of_l1_bank);
    block->above_cbs = ttg_plan_above_cbs(plan, core);
    block->on_one_thread = processors_on_one_thread(job, core);
    block->router = ttg_share_of_core(core, shares);
    for (uint32_t cb = 0; cb < plan->chip->arch->cbs; cb++)
        block->cbs[cb].config = plan->cores[core].cbs[cb];
    struct args_space space = {TTG_L1_ARGS, TTG_L1_LOW_ALIAS};
    for (uint32_t processor = 0; processor < TTG_PROCESSORS; processor++)
        if (ttg_runs(plan, core, processor))
            prepare_thread(job, core, processor, &space);
    block->skips_checks = block->on_one_thread != 0;
    for (uint32_t processor = 0; processor < TTG_PROCESSORS; processor++)
        block->skips_checks &= !ttg_runs(plan, core, processor) || block->launches[processor].builtin;
}

/* If the worker has just died this fails, and the run finds it lost. */
static void send_l1(const struct ttg_job *job, uint32_t core)
{
    struct ttg_worker_process *worker = &job->grid->workers[core];
    if (worker->l1_serial != job->memory->serial) {
        worker->l1_serial = job->memory->serial;
        ttg_send_all(worker->socket, &worker->l1_serial, sizeof worker->l1_serial,
                     (const int[]){job->memory->l1.fd, job->memory->dram.fd}, 2);
    }
}

/* A thread that starts early only blocks, which costs a switch. So unless cores signal one another, each starts its
 * threads in the order of the data, and one wakes the next. Returns the mask of the processors to wake first. */
static uint32_t chain_threads(const struct ttg_job *job, uint32_t core, struct ttg_thread_launch **last)
{
    static const enum ttg_processor last_first[] = {TTG_RISCV_0, TTG_COMPUTE, TTG_RISCV_1};
    const bool in_turn = starts_in_turn(job);
    uint32_t successor = TTG_PROCESSORS, first = 0;
    for (uint32_t i = 0; i < TTG_PROCESSORS; i++) {
        if (!ttg_runs(&job->plan, core, last_first[i]))
            continue;
        struct ttg_thread_launch *launch = &ttg_plan_core(&job->plan, core).block->launches[last_first[i]];
        launch->successor = successor;
        *last = first ? *last : launch;
        successor = in_turn ? last_first[i] : TTG_PROCESSORS;
        first = (in_turn ? 0 : first) | 1U << last_first[i];
    }
    return first;
}

/* Cores that take turns by the tile evict one another from the host's caches. So only a few start at once, and each
 * that ends wakes another. */
static uint32_t cores_at_once(const struct ttg_job *job)
{
    return starts_in_turn(job) ? CORES_PER_PROCESSOR * ttg_host_processors() : TTG_MAX_CORES;
}

static void start_thread(const struct ttg_job *job, uint32_t thread, uint32_t *masks)
{
    struct ttg_thread_block *block = ttg_job_thread(job, thread);
    atomic_store(&block->started_check, ~job->serial);
    atomic_store(&block->started, job->serial);
    masks[thread / TTG_BELL_THREADS] |= 1U << thread % TTG_BELL_THREADS;
}

static void start_threads(const struct ttg_job *job)
{
    const struct ttg_plan *plan = &job->plan;
    struct ttg_hub *hub = ttg_plan_hub(plan);
    uint32_t called[TTG_LAUNCH_BELLS] = {0}, uncalled[TTG_LAUNCH_BELLS] = {0};
    struct ttg_thread_launch *lasts[TTG_MAX_CORES];
    const uint32_t at_once = cores_at_once(job);
    for (uint32_t core = 0, chained = 0; core < plan->chip->cores; core++) {
        if (!ttg_core_runs(plan, core))
            continue;
        if (processors_on_one_thread(job, core) != 0) {
            atomic_fetch_add(&hub->queued_cores, 1);
            start_thread(job, core * TTG_PROCESSORS + TTG_COMPUTE, called);
            continue;
        }
        uint32_t first = chain_threads(job, core, &lasts[chained]);
        if (chained >= at_once) {
            lasts[chained - at_once]->follower = core * TTG_PROCESSORS + (uint32_t)__builtin_ctz(first);
            first = 0;
        }
        chained++;
        for (uint32_t processor = 0; processor < TTG_PROCESSORS; processor++)
            if (ttg_runs(plan, core, processor))
                start_thread(job, core * TTG_PROCESSORS + processor, first >> processor & 1 ? called : uncalled);
    }
    /* Every bell moves on before any rings, so that no thread can fall asleep after its predecessor has called it. */
    for (uint32_t i = 0; i < TTG_LAUNCH_BELLS; i++) {
        atomic_store(&hub->uncalled[i], uncalled[i]);
        atomic_fetch_add(&hub->launch_bells[i], 1);
    }
    for (uint32_t i = 0; i < TTG_LAUNCH_BELLS; i++)
        if (called[i] != 0)
            ttg_futex_wake_some(&hub->launch_bells[i], called[i]);
}

bool ttg_job_launch(struct ttg_job *job)
{
    const struct ttg_plan *plan = &job->plan;
    uint32_t threads = 0, shares = ttg_router_shares(plan);
    for (uint32_t core = 0; core < plan->chip->cores; core++) {
        if (!ttg_memory_reserve_l1(job->memory, core, plan->cores[core].cbs_end, &job->failure))
            return false;
        prepare_core(job, core, shares);
        for (uint32_t processor = 0; processor < TTG_PROCESSORS; processor++)
            threads += ttg_runs(plan, core, processor);
        if (ttg_core_runs(plan, core))
            send_l1(job, core);
    }
    if (!ttg_marks_prepare(job) || ttg_memory_ran_short(job->memory))
        return false;
    struct ttg_hub *hub = ttg_plan_hub(plan);
    atomic_store(&hub->unfinished, threads);
    atomic_store(&hub->unstarted, threads);
    atomic_store(&hub->starts_awaited, 0);
    atomic_store(&hub->queued_cores, 0);
    hub->enough_queued = QUEUED_CORES_PER_PROCESSOR * (int32_t)ttg_host_processors();
    hub->routers = shares;
    start_threads(job); /* only now, since a kernel may signal any core as soon as it starts */
    return true;
}
