#include "client/job/run.h"

#include "client/job/blame.h"
#include "client/job/buffers.h"
#include "client/job/npy_values.h"
#include "client/job/steps.h"
#include "client/job/tensor.h"
#include "client/job/transfer.h"
#include "client/lib/result.h"
#include "client/lib/settings.h"

static bool option_is_on(const struct ttg_job_file *job, const char *name)
{
    return ttg_setting_bool(job->options, name, false);
}

/* Findings have places of their own, so a fault names its step only if there are several. */
static enum ttgrid_status step_status(const struct ttg_job_file *job, const struct ttg_json_node *node,
                                      enum ttgrid_status status)
{
    bool name_step = status == TTGRID_INVALID || (status == TTGRID_FAULT && job->step_count > 1);
    return name_step ? ttg_status_at(node, status) : status;
}

static enum ttgrid_status run_op(struct ttg_job_file *job, const struct ttg_json_node *node,
                                 struct ttgrid_result *result)
{
    struct ttg_op_step step;
    struct ttgrid_tensor *output = NULL;
    enum ttgrid_status status = ttg_status_of(node, ttg_read_op_step(job, node, &step));
    if (status == TTGRID_OK)
        status = step_status(job, node, ttgrid_call_run(job->device, step.call, job->options, result, &output));
    ttgrid_call_free(step.call);
    if (status == TTGRID_OK) {
        ttgrid_tensor_free(step.output->tensor);
        step.output->tensor = output;
    }
    return status;
}

/* Only a build tells which headers a program reads. The real run then finds the modules in the cache, and reports any
 * kernel that does not compile. */
static enum ttgrid_status claim_headers(struct ttg_job_file *job, struct ttg_run *run,
                                        const struct ttgrid_program *program)
{
    struct ttgrid_result *build = ttgrid_result_new();
    if (!build)
        return ttg_no_memory();
    ttgrid_set_bool(job->options, "dry_run", false);
    enum ttgrid_status status = ttgrid_program_compile(job->device, program, job->options, build);
    ttgrid_set_bool(job->options, "dry_run", true);
    status = status == TTGRID_FAULT ? TTGRID_OK : status;
    run->ms_built_ahead[run->step] = fmax(ttgrid_result_get(build, 0, "compile_ms"), 0);
    const char *file;
    for (size_t i = 0; status == TTGRID_OK && (file = ttgrid_result_source_at(build, i)); i++)
        status = ttg_claim_input(&job->claims, file, "a header of a kernel");
    ttgrid_result_free(build);
    return status;
}

static void add_time_built_ahead(const struct ttg_run *run)
{
    for (size_t step = 0; step < ttgrid_result_step_count(run->result); step++) {
        json_t *ms = json_object_get(json_array_get(run->result->steps, step), "compile_ms");
        json_real_set(ms, json_real_value(ms) + run->ms_built_ahead[step]);
    }
}

static enum ttgrid_status run_program(struct ttg_job_file *job, struct ttg_run *run, const struct ttg_json_node *node,
                                      struct ttgrid_result *result)
{
    struct ttgrid_program *program = ttgrid_program_new();
    enum ttgrid_status status = ttg_status_of(node, ttg_read_program(job, node, program));
    if (status == TTGRID_OK)
        status = step_status(job, node, ttgrid_program_run(job->device, program, job->options, result));
    if (status == TTGRID_OK && run->builds_ahead)
        status = step_status(job, node, claim_headers(job, run, program));
    ttgrid_program_free(program);
    return status;
}

static enum ttgrid_status run_steps(struct ttg_job_file *job, struct ttg_run *run, struct ttgrid_result *result)
{
    for (run->step = 0; run->step < job->step_count; run->step++) {
        struct ttg_json_node step = ttg_element(&job->steps, run->step), program = ttg_member(&step, "program");
        enum ttgrid_status status = program.json ? run_program(job, run, &program, result) : run_op(job, &step, result);
        if (status != TTGRID_OK)
            return status;
    }
    TTG_FOR_EACH_TENSOR (job, tensor)
        if (!ttg_check_expected_shape(tensor, ttgrid_tensor_spec(tensor->tensor)))
            return ttg_status_of(&tensor->node, false);
    return TTGRID_OK;
}

/* Returns status with its message, which freeing on a lost device would replace. */
static enum ttgrid_status free_tensors(struct ttg_job_file *job, enum ttgrid_status status)
{
    struct ttg_sticky outcome = {0};
    ttg_sticky_note(&outcome, status);
    TTG_FOR_EACH_TENSOR (job, tensor) {
        ttgrid_tensor_free(tensor->tensor);
        tensor->tensor = NULL;
    }
    return ttg_sticky_check(&outcome);
}

/* Tensors are allocated in the file's order and live to the end, so that addresses are the same on every run. */
static enum ttgrid_status allocate_tensors(struct ttg_job_file *job)
{
    enum ttgrid_status status = free_tensors(job, TTGRID_OK);
    TTG_FOR_EACH_TENSOR (job, tensor)
        if (status == TTGRID_OK && !tensor->made_by_op)
            status = ttg_status_at(&tensor->node, ttgrid_tensor_new(job->device, tensor->spec, &tensor->tensor));
    return status;
}

static enum ttgrid_status load_tensors(struct ttg_job_file *job)
{
    enum ttgrid_status status = allocate_tensors(job);
    TTG_FOR_EACH_TENSOR (job, tensor)
        if (status == TTGRID_OK && tensor->file)
            status = ttg_upload(tensor);
    return status == TTGRID_OK ? ttg_status_of(&job->root, ttg_read_buffers(job)) : status;
}

/* Finds whatever the device would refuse, before any step runs and before any values are read. */
static enum ttgrid_status rehearse(struct ttg_job_file *job, struct ttg_run *run)
{
    const bool dry = option_is_on(job, "dry_run");
    ttgrid_set_bool(job->options, "dry_run", true);
    run->builds_ahead = job->claims.replaces_a_file && !dry;
    enum ttgrid_status status = allocate_tensors(job);
    if (status == TTGRID_OK)
        status = run_steps(job, run, dry ? run->result : NULL);
    run->builds_ahead = false;
    ttgrid_set_bool(job->options, "dry_run", dry);
    /* A fault, unlike a refusal, is left for the real run to report with its findings. */
    return status == TTGRID_FAULT && !dry ? TTGRID_OK : status;
}

static enum ttgrid_status check_expected_values(struct ttg_job_file *job)
{
    enum ttgrid_status status = TTGRID_OK;
    TTG_FOR_EACH_TENSOR (job, tensor) {
        struct ttg_json_node node = ttg_member(&tensor->node, "expect");
        struct ttg_npy *array = &tensor->expect.values;
        /* Only a double can be out of range, and only a pipe can still turn out short. */
        if (status == TTGRID_OK && (array->pipe || array->value_bytes == sizeof(double)))
            status = ttg_status_at(&node, ttg_npy_read_doubles(array, NULL));
    }
    return status;
}

static enum ttgrid_status run_afresh(struct ttg_job_file *job, struct ttg_run *run, struct ttgrid_result *result)
{
    enum ttgrid_status status = load_tensors(job);
    return status == TTGRID_OK ? run_steps(job, run, result) : status;
}

static enum ttgrid_status explain_miss(struct ttg_job_file *job, struct ttg_run *run, struct ttg_job_tensor *tensor)
{
    ttg_blame_writer(job, tensor);
    if (job->step_count > 0 && !option_is_on(job, "skip_math") && !ttg_setting(job->options, "debug_core") &&
        !ttg_setting(job->options, "unrounded"))
        ttg_blame_rounding(job, run, tensor, run_afresh);
    return TTGRID_FAULT;
}

static enum ttgrid_status check_written(const struct ttg_job_file *job)
{
    TTG_FOR_EACH_TENSOR (job, tensor)
        if ((tensor->save || tensor->expect.file) && !option_is_on(job, "skip_math") &&
            !ttgrid_tensor_is_written(tensor->tensor))
            return ttg_fail(
                TTGRID_FAULT,
                "nothing has written tensor \"%s\", so it has no values to %s; no step stored anything at its address",
                tensor->node.key, tensor->save ? "save" : "compare");
    return TTGRID_OK;
}

static enum ttgrid_status judge_and_save(struct ttg_job_file *job, struct ttg_run *run)
{
    enum ttgrid_status status = check_written(job);
    TTG_FOR_EACH_TENSOR (job, tensor)
        if (status == TTGRID_OK && tensor->expect.file)
            status = ttg_judge(job, tensor);
    TTG_FOR_EACH_TENSOR (job, tensor)
        if (status == TTGRID_OK && tensor->expect.comparison.miss[0])
            status = explain_miss(job, run, tensor);
    TTG_FOR_EACH_TENSOR (job, tensor)
        if (status == TTGRID_OK && tensor->save)
            status = ttg_save(tensor, &run->outputs);
    return status;
}

static enum ttgrid_status run_job(struct ttg_job_file *job, struct ttg_run *run)
{
    enum ttgrid_status status = rehearse(job, run);
    if (status == TTGRID_OK)
        status = check_expected_values(job);
    if (status != TTGRID_OK)
        return status;
    if (option_is_on(job, "dry_run"))
        return load_tensors(job);
    status = run_afresh(job, run, run->result);
    add_time_built_ahead(run);
    return status == TTGRID_OK ? judge_and_save(job, run) : status;
}

enum ttgrid_status ttg_job_file_run(struct ttg_job_file *job, struct ttg_run *run)
{
    struct ttg_json_node first = ttg_element(&job->steps, 0);
    if (run->place_inputs && !ttg_place_op_inputs(job, &first, run->device))
        return ttg_status_of(&first, false);
    job->device = run->device;
    enum ttgrid_status status = free_tensors(job, run_job(job, run));
    job->device = NULL;
    return status;
}
