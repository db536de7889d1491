/* Turns the parts of a job into the library's objects. Without job->device, a step is only checked: it is built with
 * zeros for addresses. */
#pragma once
#include "client/job/job.h"

/* Reads one entry of "tensors", and loads its files. */
bool ttg_read_tensor(struct ttg_job *job, struct ttg_job_tensor *tensor);
/* Fails if the expected values could not be those of a tensor with this spec. */
bool ttg_check_expected_shape(const struct ttg_job_tensor *tensor, const struct ttgrid_spec *spec);

struct ttg_op_step {
    const struct ttgrid_op *op;
    struct ttgrid_call *call;
    struct ttg_job_tensor *output;
};
/* The caller frees step->call, whether or not this succeeds. */
bool ttg_read_op_step(struct ttg_job *job, const struct ttg_node *node, struct ttg_op_step *step);
/* Lets the step's operation choose the memory of the inputs that name none. */
bool ttg_place_op_inputs(struct ttg_job *job, const struct ttg_node *node, struct ttgrid_device *device);

bool ttg_read_program(struct ttg_job *job, const struct ttg_node *node, struct ttgrid_program *program);
bool ttg_read_kernel(struct ttg_job *job, const struct ttg_node *node, struct ttgrid_program *program);

/* Sets the field prefix + key for each key of an object. The key `except`, if not NULL, is allowed and left alone. */
bool ttg_read_settings(const struct ttg_node *object, const char *prefix, const char *except,
                       struct ttgrid_settings *settings);
bool ttg_read_setting(const struct ttg_node *node, const char *name, struct ttgrid_settings *settings);

struct ttg_ranges {
    struct ttgrid_range at[TTG_MAX_JOB_RANGES];
    size_t count;
};
bool ttg_read_ranges(const struct ttg_job *job, const struct ttg_node *node, struct ttg_ranges *ranges);
bool ttg_read_dtype(const struct ttg_node *node, enum ttgrid_dtype *dtype);

/* Writes a number with the fewest digits that read back as the same number. */
enum { TTG_NUMBER_TEXT = 40 };
void ttg_number_text(const json_t *number, char text[TTG_NUMBER_TEXT]);
