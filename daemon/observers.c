#include "daemon/observers.h"

#include <stdlib.h>
#include <string.h>

enum { BATCH = 512 };

struct ttg_observers {
    struct ttg_job *job;
    struct ttg_log *log;
    pthread_t thread;
    _Atomic bool run_ended;
};

/* The log is shared with kernels. Each analysis checks the operands that it uses. */
static bool is_plausible(const struct ttg_plan *plan, const struct ttg_event *event)
{
    return event->kind < TTG_EVENT_KINDS && event->core < plan->chip->cores && event->stream < TTG_STREAMS &&
           ttg_runs(plan, event->core, ttg_stream_processor(event->stream));
}

static void dispatch(struct ttg_observers *observers, const struct ttg_event *event)
{
    (void)observers;
    (void)event;
}

static void *read_log(void *argument)
{
    struct ttg_observers *observers = argument;
    struct ttg_event events[BATCH];
    for (uint32_t position = 0;;) {
        bool ended = atomic_load(&observers->run_ended);
        uint32_t count = ttg_log_read(observers->log, &position, events, BATCH);
        for (uint32_t i = 0; i < count; i++)
            if (is_plausible(&observers->job->plan, &events[i]))
                dispatch(observers, &events[i]);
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
    int err = pthread_create(&observers->thread, NULL, read_log, observers);
    if (err == 0)
        return observers;
    ttg_refuse(&job->failure, TTG_HOST_SHORTAGE, "cannot start a thread: %s", strerror(err));
    free(observers);
    return NULL;
}

void ttg_observers_finish(struct ttg_observers *observers)
{
    if (!observers)
        return;
    atomic_store(&observers->run_ended, true);
    ttg_log_call_reader(observers->log);
    pthread_join(observers->thread, NULL);
    free(observers);
}
