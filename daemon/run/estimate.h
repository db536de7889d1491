/* Device time and traces: from a run's events to the job's result. */
#pragma once
#include "analysis/timing/spool.h"
#include "daemon/run/job.h"

bool ttg_job_wants_estimate(const struct ttg_job *job);

/* Replays the spool, and frees it. For a report it leaves the timeline in the job. */
void ttg_job_estimate(struct ttg_job *job, struct ttg_spool *spool);
