/* Final replies. Each is a frame for the caller to free, or NULL if memory is short. */
#pragma once
#include "daemon/run/build_step.h"
#include "daemon/run/job.h"

uint8_t *ttg_failure_frame(const struct ttg_failure *failure, size_t *size);
uint8_t *ttg_build_frame(const struct ttg_build_step *step, size_t *size);
uint8_t *ttg_job_frame(struct ttg_job *job, size_t *size);
