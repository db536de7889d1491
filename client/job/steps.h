/* Turns a job's steps into the library's objects. Without job->device, a step is only checked: it is built with zeros
 * for addresses. */
#pragma once
#include "client/job/job.h"

struct ttg_op_step {
    const struct ttgrid_op *op;
    struct ttgrid_call *call;
    struct ttg_job_tensor *output;
};
/* The caller frees step->call, whether or not this succeeds. */
bool ttg_read_op_step(struct ttg_job_file *job, const struct ttg_json_node *node, struct ttg_op_step *step);
/* Lets the step's operation choose the memory of the inputs that name none. */
bool ttg_place_op_inputs(struct ttg_job_file *job, const struct ttg_json_node *node, struct ttgrid_device *device);

bool ttg_read_program(struct ttg_job_file *job, const struct ttg_json_node *node, struct ttgrid_program *program);
bool ttg_read_kernel(struct ttg_job_file *job, const struct ttg_json_node *node, struct ttgrid_program *program);
