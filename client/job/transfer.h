/* Moving a job's values between its files and the device. */
#pragma once
#include "client/job/job.h"

/* Writes the file's values to the tensor, and frees the host's copy. */
bool ttg_upload(struct ttg_job *job, struct ttg_job_tensor *tensor);
/* Fills in tensor->expect.comparison. A miss is not a failure of this call. */
bool ttg_judge(struct ttg_job *job, struct ttg_job_tensor *tensor);
/* Stages the tensor as float32, or as its integer type. */
bool ttg_save(struct ttg_job *job, const struct ttg_job_tensor *tensor, struct ttg_outputs *outputs);
