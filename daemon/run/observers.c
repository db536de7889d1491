#include "daemon/run/observers.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/outputs/outputs.h"
#include "analysis/races/races.h"
#include "daemon/run/estimate.h"

enum { BATCH = 512 };

struct ttg_observers {
    struct ttg_job *job;
    struct ttg_log *log;
    pthread_t thread;
    _Atomic bool run_ended;
    struct ttg_races *races; /* each analysis is NULL unless it was asked for */
    struct ttg_spool *spool;
};

/* The log is shared with kernels. Each analysis checks the operands that it uses. */
static bool is_plausible(const struct ttg_plan *plan, const struct ttg_event *event)
{
    return event->kind < TTG_EVENT_KINDS && event->core < plan->chip->cores && event->stream < TTG_STREAMS &&
           ttg_runs(plan, event->core, ttg_stream_processor(event->stream));
}

static bool open_analyses(struct ttg_observers *observers)
{
    struct ttg_job *job = observers->job;
    if (job->plan.options.check && !(observers->races = ttg_races_create(&job->plan, &job->findings)))
        return ttg_out_of_memory(&job->failure);
    if (ttg_job_wants_estimate(job) &&
        !(observers->spool = ttg_spool_new(&job->plan, (size_t)TTG_TIMING_MAX_MIB << 20)))
        return ttg_out_of_memory(&job->failure);
    return true;
}

static void dispatch(struct ttg_observers *observers, const struct ttg_event *events, uint32_t count)
{
    if (observers->races)
        ttg_races_see(observers->races, events, count);
    const struct ttg_plan *plan = &observers->job->plan;
    if ((plan->options.marks || plan->options.check_finite) && !ttg_outputs_see(plan, events, count))
        observers->job->marks_astray = plan->options.marks;
    for (uint32_t i = 0; observers->spool && i < count; i++)
        ttg_spool_add(observers->spool, &events[i]);
}

static void close_analyses(struct ttg_observers *observers)
{
    if (observers->races && !ttg_races_finish(observers->races))
        ttg_out_of_memory(&observers->job->failure);
    if (observers->spool)
        ttg_job_estimate(observers->job, observers->spool);
    free(observers);
}

static void *read_log(void *argument)
{
    struct ttg_observers *observers = argument;
    struct ttg_event events[BATCH];
    for (uint32_t position = 0;;) {
        bool ended = atomic_load(&observers->run_ended);
        uint32_t count = ttg_log_read(observers->log, &position, events, BATCH);
        uint32_t kept = 0;
        for (uint32_t i = 0; i < count; i++)
            if (is_plausible(&observers->job->plan, &events[i]) && kept++ != i)
                events[kept - 1] = events[i];
        dispatch(observers, events, kept);
        if (count < BATCH && ended)
            return NULL;
        if (count < BATCH)
            ttg_log_nap(observers->log);
    }
}

struct ttg_observers *ttg_observers_start(struct ttg_job *job)
{
    if (!job->plan.options.events)
        return NULL;
    struct ttg_observers *observers = calloc(1, sizeof *observers);
    if (!observers) {
        ttg_out_of_memory(&job->failure);
        return NULL;
    }
    observers->job = job;
    observers->log = &ttg_plan_hub(&job->plan)->log;
    ttg_log_reset(observers->log);
    if (open_analyses(observers)) {
        int err = pthread_create(&observers->thread, NULL, read_log, observers);
        if (err == 0)
            return observers;
        ttg_refuse(&job->failure, TTG_HOST_SHORTAGE, "cannot start a thread: %s", strerror(err));
    }
    close_analyses(observers);
    return NULL;
}

void ttg_observers_finish(struct ttg_observers *observers)
{
    if (!observers)
        return;
    atomic_store(&observers->run_ended, true);
    ttg_log_call_reader(observers->log);
    pthread_join(observers->thread, NULL);
    close_analyses(observers);
}
