/* Saying why a tensor misses its expectation. */
#pragma once
#include "client/job/run.h"

/* Sets ttgrid_error(): the miss, the first wrong page, and the core and line that wrote it. */
void ttg_blame_writer(struct ttg_job_file *job, struct ttg_job_tensor *tensor);

/* Runs the job's steps afresh, into result. It leaves the tensors on the device. */
typedef enum ttgrid_status ttg_rerun_fn(struct ttg_job_file *job, struct ttg_run *run, struct ttgrid_result *result);

/* If the tensor meets its expectation once rounding is left out, adds that to ttgrid_error(), and adds precision-loss
 * notes to the run's result. The tensors' values are spoilt. */
void ttg_blame_rounding(struct ttg_job_file *job, struct ttg_run *run, struct ttg_job_tensor *tensor,
                        ttg_rerun_fn *rerun);
