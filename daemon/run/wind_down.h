/* Bringing every thread of a run to its end, and gathering what the workers found. */
#pragma once
#include "daemon/run/job.h"

static inline struct ttg_thread_block *ttg_job_thread(const struct ttg_job *job, uint32_t thread)
{
    return &ttg_plan_core(&job->plan, thread / TTG_PROCESSORS).block->threads[thread % TTG_PROCESSORS];
}

/* Whether the thread has a kernel and has not finished it. */
static inline bool ttg_job_thread_is_live(const struct ttg_job *job, uint32_t thread)
{
    return ttg_runs(&job->plan, thread / TTG_PROCESSORS, thread % TTG_PROCESSORS) &&
           atomic_load(&ttg_job_thread(job, thread)->finished) != job->serial;
}

/* Adds a finding for each worker of the job that has ended or been stopped without a finding of its own. Returns
 * whether any has. */
bool ttg_report_lost_workers(struct ttg_job *job, bool stopped_too);

/* Asks the threads to leave their kernels, and kills the workers of those that do not. */
void ttg_wind_down(struct ttg_job *job);

/* Before the end, it empties only the rings that are full. */
void ttg_gather_thread_findings(struct ttg_job *job, bool at_end);
