/* Supervising a run: routing its traffic until it finishes, faults, hangs, runs out of time or is cancelled. */
#include <stdlib.h>
#include <string.h>

#include "analysis/alignment.h"
#include "analysis/divisions.h"
#include "analysis/hangs/hang.h"
#include "analysis/local_memory.h"
#include "analysis/outputs/cb_review.h"
#include "analysis/outputs/finite.h"
#include "daemon/run/observers.h"
#include "daemon/run/report.h"
#include "daemon/run/routers.h"
#include "daemon/run/tensor_marks.h"
#include "daemon/run/wind_down.h"
#include "proto/shared/futex.h"
#include "proto/wire/addresses.h"

enum {
    SHUFFLE_SWEEP_NS = 50000,      /* a shuffle waits for the threads to go quiet again and again */
    SHUFFLE_PATIENCE_NS = 4000000, /* with threads that spin on a held transfer */
    FAULT_PATIENCE_NS = 500000000, /* for the other threads to come to rest, or to the same fault */
    START_PATIENCE_NS = 20000000,  /* with threads that may be spinning for one that they have yet to wake */
    LAST_START_NS = 2000000000,    /* likewise, if they make progress meanwhile */
    STOPPED_WORKER_NS = 2000000000,
};

enum verdict { GO_ON, COMPLETED, FAULTED, HUNG, TIMED_OUT, STALLED, CANCELLED };

struct run {
    struct ttg_job *job;
    struct ttg_router *router;
    double stall_s;
    uint64_t started, last_progress, last_thread_progress, last_stop_check, first_fault;
    uint32_t thread_progress, router_progress;
};

struct census {
    uint32_t live, running, faulted, progress, cores_done;
};

/* Also wakes the threads whose wait a plain store has ended. */
static struct census take_census(const struct ttg_job *job)
{
    struct census census = {0};
    for (uint32_t core = 0; core < job->plan.chip->cores; core++) {
        uint32_t live_before = census.live;
        for (uint32_t thread = core * TTG_PROCESSORS; thread < (core + 1) * TTG_PROCESSORS; thread++) {
            if (!ttg_runs(&job->plan, core, thread % TTG_PROCESSORS))
                continue;
            const struct ttg_thread_block *block = ttg_job_thread(job, thread);
            bool live = ttg_job_thread_is_live(job, thread);
            census.live += live;
            census.running += live && atomic_load(&block->tid) != 0 && !ttg_is_parked(atomic_load(&block->park));
            census.faulted += !live && atomic_load(&block->outcome) != TTG_RETURNED;
            census.progress += atomic_load_explicit(&block->progress, memory_order_relaxed) + live;
        }
        struct ttg_core_view view = ttg_plan_core(&job->plan, core);
        if (census.live > live_before)
            ttg_wake_ready(&view);
        else
            census.cores_done += ttg_core_runs(&job->plan, core);
    }
    return census;
}

static double seconds_between(uint64_t start, uint64_t end) { return (double)(end - start) / TTG_NS_PER_S; }

static double stall_seconds(void)
{
    const char *text = getenv("TTGRID_STALL_TIMEOUT");
    const double seconds = text ? strtod(text, NULL) : 0;
    return seconds > 0 ? seconds : (double)TTG_STALL_SECONDS;
}

static void note_progress(struct run *run, uint32_t thread_progress, uint64_t now)
{
    const uint32_t router_progress = ttg_router_progress(run->router);
    if (thread_progress != run->thread_progress)
        run->last_thread_progress = now;
    if (thread_progress != run->thread_progress || router_progress != run->router_progress)
        run->last_progress = now;
    run->thread_progress = thread_progress;
    run->router_progress = router_progress;
    /* Most programs show progress without the router having to look at their bytes. */
    ttg_router_watch(run->router, seconds_between(run->last_thread_progress, now) > run->stall_s / 10);
}

static enum verdict judge_time(struct run *run, uint64_t now)
{
    const Ttg__Options *options = run->job->run->options;
    if (options->debug_core)
        return GO_ON;
    if (now - run->last_progress > STOPPED_WORKER_NS && now - run->last_stop_check > STOPPED_WORKER_NS) {
        run->last_stop_check = now;
        if (ttg_report_lost_workers(run->job, true))
            return FAULTED;
    }
    if (options->timeout_s > 0)
        return seconds_between(run->started, now) > options->timeout_s ? TIMED_OUT : GO_ON;
    return seconds_between(run->last_progress, now) > run->stall_s ? STALLED : GO_ON;
}

static enum verdict judge(struct run *run, uint64_t now)
{
    struct ttg_job *job = run->job;
    const struct ttg_plan *plan = &job->plan;
    struct census census = take_census(job);
    atomic_store(&job->cores_done, census.cores_done);
    atomic_store(&job->noc_bytes, ttg_router_bytes(run->router));
    ttg_prints_collect(&job->prints, plan, false);
    ttg_gather_thread_findings(job, false);
    note_progress(run, census.progress, now);
    const uint64_t patience = census.running > 0 ? START_PATIENCE_NS : TTG_SWEEP_NS;
    if (now - run->last_thread_progress > patience || now - run->started > LAST_START_NS)
        ttg_call_all_threads(ttg_plan_hub(plan));
    if (atomic_load(job->cancelled))
        return CANCELLED;
    if (ttg_router_has_stopped(run->router) || ttg_memory_ran_short(job->memory) || ttg_report_lost_workers(job, false))
        return FAULTED;
    bool ended = census.live == 0 && ttg_router_is_idle(run->router);
    bool stuck = census.live > 0 && ttg_is_stuck(plan, job->serial, run->router);
    /* Asked last, since a fault that came during the scans is what made the program look ended or stuck. */
    if (census.faulted > 0 || ttg_router_has_faulted(run->router) || (stuck && take_census(job).faulted > 0)) {
        run->first_fault = run->first_fault ? run->first_fault : now;
        return ended || stuck || now - run->first_fault > FAULT_PATIENCE_NS ? FAULTED : GO_ON;
    }
    if (ended)
        return COMPLETED;
    if ((stuck || now - run->last_progress > SHUFFLE_PATIENCE_NS) && ttg_router_release(run->router))
        return GO_ON;
    if (stuck && !ttg_release_missed_values(plan, ttg_router_histories(run->router), &job->findings))
        return HUNG;
    return judge_time(run, now);
}

static enum verdict supervise(struct run *run)
{
    struct ttg_hub *hub = ttg_plan_hub(&run->job->plan);
    uint64_t period = run->job->plan.options.shuffle ? SHUFFLE_SWEEP_NS : TTG_SWEEP_NS;
    uint64_t next_sweep = ttg_now_ns() + period;
    for (;;) {
        uint64_t now = ttg_now_ns();
        /* The last thread alerts the router, but an earlier one may not have published its end by then. */
        bool ending = atomic_load(&hub->unfinished) == 0;
        bool sweep = atomic_exchange(&hub->doorbells[0].attention, 0) || now >= next_sweep || ending;
        bool served = ttg_router_serve(run->router, 0, sweep);
        if (sweep) {
            enum verdict verdict = judge(run, now);
            if (verdict != GO_ON)
                return verdict;
            next_sweep = now + period;
        }
        if (!served)
            ttg_doorbell_wait(&hub->doorbells[0], ending ? SHUFFLE_SWEEP_NS : period);
    }
}

static void explain_hang(const struct run *run)
{
    struct ttg_job *job = run->job;
    const struct ttg_word_history *histories = ttg_router_histories(run->router);
    job->hang = ttg_wait_graph_build(&job->plan, histories);
    if (job->hang)
        ttg_hang_explain(&job->plan, job->hang, histories, job->sources, &job->findings);
    else
        ttg_out_of_memory(&job->failure);
}

/* A barrier always ends, so a thread in one is still going. */
static bool waits_for_others(const struct ttg_thread_block *block)
{
    const uint32_t kind = atomic_load(&block->waits[0].kind);
    return ttg_is_parked(atomic_load(&block->park)) && kind != TTG_WAIT_COUNTER && kind != TTG_WAIT_COMPLETED;
}

/* Blames the threads that were running. Where each one was is known once it has been stopped. */
static void stop_for_time(struct ttg_job *job, enum verdict verdict)
{
    uint32_t threads = job->plan.chip->cores * TTG_PROCESSORS, running = 0;
    bool live[TTG_MAX_THREADS], parked[TTG_MAX_THREADS];
    for (uint32_t thread = 0; thread < threads; thread++) {
        live[thread] = ttg_job_thread_is_live(job, thread);
        parked[thread] = waits_for_others(ttg_job_thread(job, thread));
        running += live[thread] && !parked[thread];
    }
    if (ttg_report_lost_workers(job, true))
        return;
    ttg_wind_down(job);
    for (uint32_t thread = 0; thread < threads; thread++) {
        if (!live[thread] || (parked[thread] && running > 0))
            continue;
        struct ttg_parties parties = {{ttg_site_of(thread / TTG_PROCESSORS, thread % TTG_PROCESSORS,
                                                   atomic_load(&ttg_job_thread(job, thread)->last_site))}};
        if (verdict == STALLED)
            ttg_findings_report(&job->findings, TTG_TIMEOUT, TTG_ERROR, parties,
                                "{0} has been spinning for %g s, while no kernel made any progress.", stall_seconds());
        else
            ttg_findings_report(&job->findings, TTG_TIMEOUT, TTG_ERROR, parties,
                                "The program was still running after %g s, at {0}.", job->run->options->timeout_s);
    }
}

static void conclude(struct run *run, enum verdict verdict)
{
    struct ttg_job *job = run->job;
    job->completed = verdict == COMPLETED;
    if (verdict == COMPLETED) {
        ttg_router_finish(run->router);
    } else if (verdict == HUNG) {
        ttg_router_finish(run->router);
        explain_hang(run);
    } else if (verdict == CANCELLED) {
        ttg_refuse(&job->failure, TTG_CANCELLED, "the run was cancelled");
    }
    ttg_router_stop(run->router);
    ttg_call_all_threads(ttg_plan_hub(&job->plan));
    if (verdict == TIMED_OUT || verdict == STALLED)
        stop_for_time(job, verdict);
    ttg_wind_down(job);
    ttg_prints_collect(&job->prints, &job->plan, true);
    ttg_gather_thread_findings(job, true);
    ttg_review_cbs(&job->plan, job->completed, &job->findings);
    if (job->completed)
        ttg_excuse_idle_divisions(&job->plan, &job->findings);
}

static void look_at_inputs(const struct ttg_job *job)
{
    struct ttg_buffer *buffer;
    for (uint32_t i = 0; (buffer = ttg_buffer_number(job->plan.memory, i)) != NULL; i++)
        ttg_finite_prepare(&job->plan, buffer,
                           !ttg_in_dram(buffer) && ttg_run_is_given(job->run, buffer->address, buffer->bank_bytes));
}

void ttg_job_run(struct ttg_job *job)
{
    uint64_t start = ttg_now_ns();
    if (!ttg_memory_mend(job->memory, &job->failure))
        return;
    struct run run = {.job = job,
                      .stall_s = stall_seconds(),
                      .started = start,
                      .last_progress = start,
                      .last_thread_progress = start};
    run.router = ttg_router_create(&job->plan, ttg_router_shares(&job->plan), &job->findings);
    if (!run.router) {
        ttg_out_of_memory(&job->failure);
        return;
    }
    memset(ttg_plan_hub(&job->plan)->doorbells, 0, sizeof ttg_plan_hub(&job->plan)->doorbells);
    if (job->plan.options.check_finite)
        look_at_inputs(job);
    struct ttg_observers *observers = ttg_observers_start(job);
    struct ttg_routers routers = {0};
    if (!job->failure.failed && ttg_job_launch(job)) {
        int err = ttg_routers_start(&routers, &job->plan, run.router);
        if (err != 0)
            ttg_refuse(&job->failure, TTG_HOST_SHORTAGE, "cannot start a thread: %s", strerror(err));
        conclude(&run, err == 0 ? supervise(&run) : FAULTED);
    }
    ttg_routers_join(&routers);
    ttg_observers_finish(observers);
    if (job->plan.options.check_finite && job->completed)
        ttg_finite_judge(&job->plan, &job->findings);
    ttg_marks_conclude(job);
    if (job->plan.options.check && !job->failure.failed) {
        ttg_review_local_memory(&job->plan, job->sources, &job->findings);
        ttg_review_alignment(&job->plan, job->sources, &job->findings);
    }
    if (ttg_memory_ran_short(job->memory))
        ttg_job_ran_short(job);
    ttg_memory_mend(job->memory, &job->failure);
    job->traffic = ttg_router_traffic(run.router);
    ttg_router_destroy(run.router);
    job->result.run_ms = (double)(ttg_now_ns() - start) / 1e6;
    job->result.completed = job->completed;
    ttg_job_digest(job, !job->completed);
    ttg_job_report(job);
}
