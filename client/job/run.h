/* Running a job that has been read. */
#pragma once
#include "client/job/job.h"

struct ttg_run {
    struct ttgrid_device *device;
    struct ttgrid_result *result;
    struct ttg_outputs outputs; /* saved tensors are staged here, for the caller to commit */
    bool place_inputs;          /* the first step's operation may place those inputs that name no memory */
    size_t step;                /* the step in progress */
    bool builds_ahead;          /* a rehearsal in progress also builds the kernels, to learn their headers */
    double ms_built_ahead[TTG_MAX_JOB_STEPS];
};

/* Runs the steps, judges the expectations and stages the outputs; with the option dry_run, only checks the job against
 * the device. No tensor is left on the device. */
enum ttgrid_status ttg_job_file_run(struct ttg_job_file *job, struct ttg_run *run);
