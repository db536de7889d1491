/* A job: named tensors, and the steps that work on them. docs/job-files.md describes the file. */
#pragma once
#include "client/job/claims.h"
#include "client/job/document.h"
#include "client/job/expect.h"
#include "client/job/npy.h"

struct ttg_job_tensor {
    struct ttg_json_node node; /* its key is the tensor's name */
    struct ttgrid_spec *spec;
    char *file, *save;
    struct ttg_npy values;
    bool padded; /* the file holds whole tiles */
    struct ttg_expectation expect;
    bool mentioned;               /* by a step read so far */
    bool made_by_op;              /* it has no file, and is first mentioned as an operation's output */
    bool is_op_output;            /* of a step read so far */
    struct ttgrid_tensor *tensor; /* while the job runs */
};

struct ttg_job_file {
    struct ttgrid_settings *options; /* of the device and the runs */
    struct ttg_claims claims;
    struct ttg_json_node root, tensor_table, steps;
    struct ttg_job_tensor *tensors;
    size_t tensor_count, step_count;
    const char **tensor_names;    /* ends with NULL */
    struct ttg_npy *last_opened;  /* of the .npy files that are pipes */
    bool has_program, has_op;     /* among the steps read so far */
    struct ttgrid_device *device; /* while the job runs; NULL while it is only being checked */
};

#define TTG_FOR_EACH_TENSOR(job, tensor)                                                                               \
    for (struct ttg_job_tensor * (tensor) = (job)->tensors; (tensor) < (job)->tensors + (job)->tensor_count; (tensor)++)

/* Checks all that needs neither a device nor the files' values. Of the options, it sets those that the file has and
 * the caller has not. The job starts zeroed, but for its options and any claims of the caller's. The document must
 * outlive the job, and the job must not move. Free it whether or not this succeeds. */
enum ttgrid_status ttg_job_file_read(struct ttg_document *document, struct ttg_job_file *job);
void ttg_job_file_free(struct ttg_job_file *job);
