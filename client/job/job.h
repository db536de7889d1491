/* A job: named tensors, and the steps that work on them. docs/job-files.md describes the file. */
#pragma once
#include "client/job/document.h"
#include "client/job/expect.h"
#include "client/job/npy.h"

struct ttg_job_tensor {
    struct ttg_node node; /* its key is the tensor's name */
    struct ttgrid_spec *spec;
    char *file, *save;
    struct ttg_npy values;
    struct ttg_expectation expect;
    bool mentioned;               /* by a step read so far */
    bool made_by_op;              /* it has no file, and is first mentioned as an operation's output */
    struct ttgrid_tensor *tensor; /* while the job runs */
};

struct ttg_job {
    struct ttg_problem *problem;
    struct ttg_node root, tensor_table, steps;
    struct ttg_job_tensor *tensors;
    size_t tensor_count, step_count;
    const char **tensor_names;    /* ends with NULL */
    struct ttgrid_device *device; /* while the job runs; NULL while it is only being checked */
};

/* Loads the job's files and checks all that needs no device. The document must outlive the job, and the job must not
 * move. Free it whether or not this succeeds. */
bool ttg_job_read(const struct ttg_document *document, struct ttg_job *job);
void ttg_job_free(struct ttg_job *job);

/* The tensor that a node names. NULL, with the problem set, if there is none. */
struct ttg_job_tensor *ttg_job_find_tensor(struct ttg_job *job, const struct ttg_node *name);
/* The same for an operation's output, which need not have a shape yet. */
struct ttg_job_tensor *ttg_job_find_output(struct ttg_job *job, const struct ttg_node *name);

/* Fails if the job saves a tensor to this path. */
bool ttg_job_check_unsaved(const struct ttg_job *job, const char *path);

struct ttg_run {
    struct ttgrid_device *device;
    struct ttgrid_settings *options;
    struct ttgrid_result *result;
    struct ttg_outputs *outputs; /* saved tensors are staged here, for the caller to commit */
    bool place_inputs;           /* the first step's operation may place those inputs that name no memory */
    bool dry;                    /* check against the device, and run nothing */
    bool once;                   /* the options rule out running it again to explain a missed expectation */
    size_t step;                 /* the step in progress */
};

/* Runs the steps, judges the expectations and stages the outputs. No tensor is left on the device. */
bool ttg_job_run(struct ttg_job *job, struct ttg_run *run);
