/* Running a job that has been read. */
#include "client/job/blame.h"
#include "client/job/steps.h"
#include "client/job/transfer.h"

#define FOR_EACH_TENSOR(job, tensor)                                                                                   \
    for (struct ttg_job_tensor * (tensor) = (job)->tensors; (tensor) < (job)->tensors + (job)->tensor_count; (tensor)++)

/* Findings have places of their own, so a fault names its step only if there are several. */
static bool step_succeeds(struct ttg_job *job, const struct ttg_node *node, enum ttgrid_status status)
{
    bool name_step = status == TTGRID_INVALID || (status == TTGRID_FAULT && job->step_count > 1);
    return name_step ? ttg_succeeds_at(node, status) : ttg_succeeds(job->problem, status);
}

static bool run_op(struct ttg_job *job, const struct ttg_node *node, const struct ttg_run *run,
                   struct ttgrid_result *result)
{
    struct ttg_op_step step;
    struct ttgrid_tensor *output = NULL;
    bool ok = ttg_read_op_step(job, node, &step) &&
              step_succeeds(job, node, ttgrid_call_run(run->device, step.call, run->options, result, &output));
    ttgrid_call_free(step.call);
    if (ok) {
        ttgrid_tensor_free(step.output->tensor);
        step.output->tensor = output;
    }
    return ok;
}

static bool run_program(struct ttg_job *job, const struct ttg_node *node, const struct ttg_run *run,
                        struct ttgrid_result *result)
{
    struct ttgrid_program *program = ttgrid_program_new();
    bool ok = ttg_read_program(job, node, program) &&
              step_succeeds(job, node, ttgrid_program_run(run->device, program, run->options, result));
    ttgrid_program_free(program);
    return ok;
}

/* Tensors are allocated in the file's order and live to the end, so that addresses are the same on every run. */
static bool allocate_tensors(struct ttg_job *job)
{
    FOR_EACH_TENSOR(job, tensor)
    if (!tensor->made_by_op &&
        !ttg_succeeds_at(&tensor->node, ttgrid_tensor_new(job->device, tensor->spec, &tensor->tensor)))
        return false;
    return true;
}

static void free_tensors(struct ttg_job *job)
{
    FOR_EACH_TENSOR(job, tensor)
    {
        ttgrid_tensor_free(tensor->tensor);
        tensor->tensor = NULL;
    }
}

static bool run_steps(struct ttg_job *job, struct ttg_run *run, struct ttgrid_result *result)
{
    for (run->step = 0; run->step < job->step_count; run->step++) {
        struct ttg_node step = ttg_element(&job->steps, run->step), program = ttg_member(&step, "program");
        if (program.json ? !run_program(job, &program, run, result) : !run_op(job, &step, run, result))
            return false;
    }
    FOR_EACH_TENSOR(job, tensor)
    if (!ttg_check_expected_shape(tensor, ttgrid_tensor_spec(tensor->tensor)))
        return false;
    return true;
}

/* A lone step refuses before it runs anything. With more to a job than that, a late refusal has to be found first. */
static bool needs_rehearsal(const struct ttg_job *job)
{
    FOR_EACH_TENSOR(job, tensor)
    if (tensor->expect.file && !ttgrid_spec_has(tensor->spec, TTGRID_SHAPE))
        return true;
    return job->step_count > 1;
}

static bool rehearse(struct ttg_job *job, struct ttg_run *run, struct ttgrid_result *result)
{
    ttgrid_set_bool(run->options, "dry_run", true);
    bool ok = allocate_tensors(job) && run_steps(job, run, result);
    ttgrid_set(run->options, "dry_run", NULL);
    free_tensors(job);
    return ok;
}

/* The values are kept if a missed expectation may call for another run. */
static bool upload_tensors(struct ttg_job *job)
{
    bool keep = false;
    FOR_EACH_TENSOR(job, tensor)
    keep |= tensor->expect.file != NULL;
    FOR_EACH_TENSOR(job, tensor)
    {
        if (tensor->file && !ttg_upload(job, tensor))
            return false;
        if (!keep)
            ttg_npy_free(&tensor->values);
    }
    return true;
}

static bool run_afresh(struct ttg_job *job, struct ttg_run *run, struct ttgrid_result *result)
{
    free_tensors(job);
    return allocate_tensors(job) && upload_tensors(job) && run_steps(job, run, result);
}

static bool explain_miss(struct ttg_job *job, struct ttg_run *run, struct ttg_job_tensor *tensor)
{
    ttg_blame_writer(job, tensor);
    if (job->step_count > 0 && !run->once)
        ttg_blame_rounding(job, run, tensor, run_afresh);
    return false;
}

static bool meet_expectations(struct ttg_job *job, struct ttg_run *run)
{
    FOR_EACH_TENSOR(job, tensor)
    if (tensor->expect.file && !ttg_judge(job, tensor))
        return false;
    FOR_EACH_TENSOR(job, tensor)
    if (tensor->expect.comparison.miss[0])
        return explain_miss(job, run, tensor);
    return true;
}

static bool save_tensors(struct ttg_job *job, struct ttg_outputs *outputs)
{
    FOR_EACH_TENSOR(job, tensor)
    if (tensor->save && !ttg_save(job, tensor, outputs))
        return false;
    return true;
}

bool ttg_job_run(struct ttg_job *job, struct ttg_run *run)
{
    struct ttg_node first = ttg_element(&job->steps, 0);
    if (run->place_inputs && !ttg_place_op_inputs(job, &first, run->device))
        return false;
    job->device = run->device;
    bool ok;
    if (run->dry) {
        ok = rehearse(job, run, run->result);
    } else {
        /* A fault, unlike a refusal, is left for the real run to report with its findings. */
        ok = !needs_rehearsal(job) || rehearse(job, run, NULL) || job->problem->status == TTGRID_FAULT;
        ok = ok && run_afresh(job, run, run->result) && meet_expectations(job, run) && save_tensors(job, run->outputs);
    }
    free_tensors(job);
    job->device = NULL;
    return ok;
}
