/* Moving a job's values between its files and the device. */
#pragma once
#include "client/job/job.h"

enum ttgrid_status ttg_upload(struct ttg_job_tensor *tensor);
/* Fills in tensor->expect.comparison. A miss is not a failure of this call. */
enum ttgrid_status ttg_judge(const struct ttg_job_file *job, struct ttg_job_tensor *tensor);
/* Stages the tensor as float32, or as its integer type. */
enum ttgrid_status ttg_save(const struct ttg_job_tensor *tensor, struct ttg_outputs *outputs);
