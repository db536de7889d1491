#include "daemon/run/wind_down.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "proto/shared/futex.h"

enum { POLL_US = 500, SIGNAL_EVERY_NS = 5000000, GRACE_NS = 1000000000 };

/* By a signal, as opposed to a debugger. */
static bool is_stopped(int pid)
{
    char path[32], text[256];
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const char *name_end = fgets(text, sizeof text, file) ? strrchr(text, ')') : NULL;
    fclose(file);
    return name_end && strncmp(name_end, ") T", 3) == 0;
}

static bool has_own_error(const struct ttg_job *job, uint32_t core)
{
    const struct ttg_core_block *block = ttg_plan_core(&job->plan, core).block;
    for (uint32_t processor = 0; processor < TTG_PROCESSORS; processor++) {
        const uint32_t count = atomic_load(&block->threads[processor].finding_count);
        const struct ttg_finding *last = &block->findings[processor][(count - 1) % TTG_THREAD_FINDINGS];
        if (count > 0 && count - job->findings_taken[core * TTG_PROCESSORS + processor] <= TTG_THREAD_FINDINGS &&
            last->level == TTG_ERROR && last->code < TTG_CODES)
            return true;
    }
    return false;
}

/* Returns TTG_PROCESSORS if all have finished. */
static uint32_t first_live_processor(const struct ttg_job *job, uint32_t core)
{
    uint32_t processor = 0;
    while (processor < TTG_PROCESSORS && !ttg_job_thread_is_live(job, core * TTG_PROCESSORS + processor))
        processor++;
    return processor;
}

static void report_ended(struct ttg_job *job, uint32_t core)
{
    const struct ttg_worker_process *worker = &job->grid->workers[core];
    uint32_t processor = first_live_processor(job, core);
    struct ttg_parties nobody = {{ttg_site_of(core, TTG_PROCESSORS, 0)}};
    struct ttg_phrase where = ttg_core_phrase(&job->plan, core);
    if (worker->exit_status == TTG_WORKER_RAN_SHORT) {
        ttg_job_ran_short(job);
    } else if (worker->exit_signal != 0) {
        ttg_findings_report(&job->findings, TTG_WORKER_LOST, TTG_ERROR, nobody,
                            "The worker of %s was ended by signal %d (%s).", where.text, worker->exit_signal,
                            strsignal(worker->exit_signal));
    } else if (!has_own_error(job, core)) {
        uint32_t site = processor < TTG_PROCESSORS
                            ? atomic_load(&ttg_job_thread(job, core * TTG_PROCESSORS + processor)->last_site)
                            : 0;
        ttg_findings_report(&job->findings, TTG_KERNEL_CRASH, TTG_ERROR,
                            (struct ttg_parties){{ttg_site_of(core, processor, site)}},
                            "A kernel on %s ended its worker with exit status %d.", where.text, worker->exit_status);
    }
}

bool ttg_report_lost_workers(struct ttg_job *job, bool stopped_too)
{
    bool any = false;
    for (uint32_t core = 0; core < job->plan.chip->cores; core++) {
        const struct ttg_worker_process *worker = &job->grid->workers[core];
        bool alive = atomic_load(&worker->alive);
        if ((alive && !stopped_too) || first_live_processor(job, core) == TTG_PROCESSORS ||
            (alive && !is_stopped(worker->pid)))
            continue;
        any = true;
        if (!alive) {
            report_ended(job, core);
            continue;
        }
        ttg_findings_report(&job->findings, TTG_WORKER_LOST, TTG_ERROR,
                            (struct ttg_parties){{ttg_site_of(core, TTG_PROCESSORS, 0)}},
                            "The worker of %s was stopped by a signal.", ttg_core_phrase(&job->plan, core).text);
        kill(worker->pid, SIGKILL);
    }
    return any;
}

/* Returns whether the thread is still to be waited for. */
static bool urge(const struct ttg_job *job, uint32_t thread, bool by_signal, bool by_force)
{
    const struct ttg_worker_process *worker = &job->grid->workers[thread / TTG_PROCESSORS];
    if (!ttg_job_thread_is_live(job, thread) || !atomic_load(&worker->alive))
        return false;
    struct ttg_thread_block *block = ttg_job_thread(job, thread);
    const struct ttg_core_view core = ttg_plan_core(&job->plan, thread / TTG_PROCESSORS);
    atomic_store(&core.block->stop, 1);
    ttg_wake(&core, thread % TTG_PROCESSORS, atomic_load(&block->park));
    int tid = atomic_load(&block->tid);
    if (by_force)
        kill(worker->pid, SIGKILL);
    else if (by_signal && tid > 0)
        tgkill(worker->pid, tid, TTG_STOP_SIGNAL);
    return true;
}

void ttg_wind_down(struct ttg_job *job)
{
    uint64_t start = ttg_now_ns(), last_signal = start;
    for (;;) {
        uint64_t now = ttg_now_ns();
        bool by_signal = now - last_signal >= SIGNAL_EVERY_NS, any = false;
        last_signal = by_signal ? now : last_signal;
        for (uint32_t thread = 0; thread < job->plan.chip->cores * TTG_PROCESSORS; thread++)
            any |= urge(job, thread, by_signal, now - start >= GRACE_NS);
        if (!any)
            return;
        ttg_gather_thread_findings(job, false);
        usleep(POLL_US);
    }
}

static void take_finding(struct ttg_job *job, uint32_t core, struct ttg_finding finding)
{
    atomic_signal_fence(memory_order_seq_cst); /* the checks are of the copy */
    finding.text[TTG_FINDING_TEXT - 1] = '\0';
    finding.sites[0].core = (uint16_t)core;
    if (finding.code < TTG_CODES && finding.level < TTG_LEVELS && finding.site_count - 1 < TTG_FINDING_SITES)
        ttg_findings_add(&job->findings, &finding, NULL);
}

void ttg_gather_thread_findings(struct ttg_job *job, bool at_end)
{
    for (uint32_t thread = 0; thread < job->plan.chip->cores * TTG_PROCESSORS; thread++) {
        const uint32_t core = thread / TTG_PROCESSORS, processor = thread % TTG_PROCESSORS;
        if (!ttg_runs(&job->plan, core, processor))
            continue;
        struct ttg_thread_block *block = ttg_job_thread(job, thread);
        uint32_t *taken = &job->findings_taken[thread];
        const uint32_t waiting = atomic_load(&block->finding_count) - *taken;
        if (waiting == 0 || waiting > TTG_THREAD_FINDINGS || (waiting < TTG_THREAD_FINDINGS && !at_end))
            continue;
        for (uint32_t i = 0; i < waiting; i++)
            take_finding(job, core,
                         ttg_plan_core(&job->plan, core).block->findings[processor][(*taken)++ % TTG_THREAD_FINDINGS]);
        atomic_store(&block->findings_taken, *taken);
        ttg_futex_wake(&block->findings_taken);
    }
}
