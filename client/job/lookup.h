/* The tensors that a job's steps name. */
#pragma once
#include "client/job/job.h"

/* These return NULL where a read would return false. */
struct ttg_job_tensor *ttg_job_find_tensor(struct ttg_job_file *job, const struct ttg_json_node *name);
/* An operation's output need not have a shape yet. */
struct ttg_job_tensor *ttg_job_find_output(struct ttg_job_file *job, const struct ttg_json_node *name);

bool ttg_has_shape(const struct ttg_job_tensor *tensor);
/* Refuses, at `use`, a tensor that the steps read so far cannot have written. */
bool ttg_check_has_values(const struct ttg_job_file *job, const struct ttg_job_tensor *tensor,
                          const struct ttg_json_node *use);
