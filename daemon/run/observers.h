/* The analyses that read a run's events, and the thread that feeds them. */
#pragma once
#include "daemon/run/job.h"

struct ttg_observers;

/* Before the launch. Returns NULL if the job asks for no analysis, or with a failure in the job. */
struct ttg_observers *ttg_observers_start(struct ttg_job *job);

/* Once no thread is writing events: reads the rest, adds what the analyses found to the job, and frees them. */
void ttg_observers_finish(struct ttg_observers *observers);
