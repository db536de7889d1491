/* Reading a job, and checking all of it that needs no device. */
#include "client/job/buffers.h"
#include "client/job/lookup.h"
#include "client/job/settings.h"
#include "client/job/steps.h"
#include "client/job/tensor.h"
#include "client/job/values.h"
#include "client/lib/settings.h"

#include <stdlib.h>

/* The keys of the top level. All after the first few are the library's options of the same names. */
static const char *const top_keys[] = {"version", "tensors",     "steps",   "buffers", "tt_metal_home",
                                       "arch",    "device_grid", "release", NULL};
enum { FIRST_OPTION_KEY = 5 };

static bool read_version(const struct ttg_json_node *root)
{
    struct ttg_json_node node = ttg_member(root, "version");
    int64_t version = 1;
    return ttg_read_integer(&node, INT64_MIN, INT64_MAX, &version) &&
           (version == 1 || ttg_reject(&node, "this is version %lld, and ttgrid %s reads version 1", (long long)version,
                                       ttgrid_version()));
}

static bool read_tensors(struct ttg_job_file *job)
{
    json_t *table = job->tensor_table.json;
    size_t count = json_object_size(table);
    if (!ttg_read_object(&job->tensor_table, NULL))
        return false;
    if (count > TTG_MAX_JOB_TENSORS)
        return ttg_reject(&job->tensor_table, "%zu tensors are more than the limit of %d", count, TTG_MAX_JOB_TENSORS);
    job->tensor_count = 0;
    job->tensors = calloc(count + 1, sizeof *job->tensors);
    job->tensor_names = calloc(count + 1, sizeof *job->tensor_names);
    if (!job->tensors || !job->tensor_names)
        return ttg_succeeds_at(&job->root, ttg_no_memory());
    for (void *at = json_object_iter(table); at; at = json_object_iter_next(table, at)) {
        struct ttg_json_node node = ttg_member(&job->tensor_table, json_object_iter_key(at));
        if (!node.json)
            continue;
        job->tensor_names[job->tensor_count] = node.key;
        job->tensors[job->tensor_count].node = node;
        if (!ttg_read_tensor(job, &job->tensors[job->tensor_count++]))
            return false;
    }
    return true;
}

static bool check_step(struct ttg_job_file *job, const struct ttg_json_node *node)
{
    const char *const *keys =
        TTG_NAMES("op", "inputs", "output", "grid", "params", "program_config", "compute", "program");
    struct ttg_json_node program_node = ttg_member(node, "program");
    if (!ttg_require(node) || !ttg_read_object(node, keys))
        return false;
    if (!program_node.json) {
        if (!ttg_member(node, "op").json)
            return ttg_reject(node, "a step needs \"op\" or \"program\"");
        job->has_op = true;
        struct ttg_op_step step;
        bool ok = ttg_read_op_step(job, node, &step);
        ttgrid_call_free(step.call);
        return ok;
    }
    for (; *keys; keys++) {
        struct ttg_json_node member = ttg_member(node, *keys);
        if (member.json && member.json != program_node.json)
            return ttg_reject(&member, "\"%s\" belongs to an operation step, and this step has \"program\"", *keys);
    }
    job->has_program = true;
    struct ttgrid_program *program = ttgrid_program_new();
    bool ok = ttg_read_program(job, &program_node, program);
    ttgrid_program_free(program);
    return ok;
}

/* An option that the caller has set goes before the file's, which must still be valid. */
static bool read_options(struct ttg_job_file *job)
{
    struct ttgrid_settings *unused = ttgrid_options_new();
    bool ok = unused || ttg_succeeds_at(&job->root, ttg_no_memory());
    for (const char *const *key = top_keys + FIRST_OPTION_KEY; ok && *key; key++) {
        struct ttg_json_node node = ttg_member(&job->root, *key);
        ok = ttg_read_setting(&node, *key, ttg_setting(job->options, *key) ? unused : job->options);
    }
    ttgrid_options_free(unused);
    return ok;
}

static bool read_tree(struct ttg_job_file *job)
{
    struct ttg_json_node node = ttg_member(&job->root, "tt_metal_home");
    char *path = NULL;
    const bool ok = ttg_read_path(&node, &path) && (!path || ttg_setting(job->options, node.key) ||
                                                    ttg_succeeds_at(&node, ttgrid_set(job->options, node.key, path)));
    free(path);
    return ok;
}

static bool check_after_steps(const struct ttg_job_file *job, const struct ttg_job_tensor *tensor)
{
    struct ttg_json_node use = ttg_member(&tensor->node, tensor->save ? "save" : "expect");
    if (!ttg_has_shape(tensor))
        return ttg_reject(&tensor->node, "it has no file and no shape, and is no operation's output");
    return !use.json || ttg_check_has_values(job, tensor, &use);
}

static bool read_job(struct ttg_job_file *job)
{
    /* The version comes first, since another version may have other keys. */
    if (!ttg_require(&job->root) || !read_version(&job->root) || !ttg_read_object(&job->root, top_keys) ||
        !read_options(job) || !read_tree(job) || !ttg_read_buffers(job) ||
        !ttg_read_list(&job->steps, TTG_MAX_JOB_STEPS, &job->step_count) || !read_tensors(job))
        return false;
    if (!job->steps.json && job->tensor_count == 0)
        return ttg_reject(&job->root, "the job has no \"tensors\" and no \"steps\"");
    for (size_t i = 0; i < job->step_count; i++) {
        struct ttg_json_node step = ttg_element(&job->steps, i);
        if (!check_step(job, &step))
            return false;
    }
    for (size_t i = 0; i < job->tensor_count; i++)
        if (!check_after_steps(job, &job->tensors[i]))
            return false;
    return true;
}

enum ttgrid_status ttg_job_file_read(struct ttg_document *document, struct ttg_job_file *job)
{
    job->root = ttg_root(document);
    job->tensor_table = ttg_member(&job->root, "tensors");
    job->steps = ttg_member(&job->root, "steps");
    enum ttgrid_status status =
        document->path ? ttg_claim_input(&job->claims, document->path, "the job file") : TTGRID_OK;
    return status == TTGRID_OK ? ttg_status_of(&job->root, read_job(job)) : status;
}

void ttg_job_file_free(struct ttg_job_file *job)
{
    for (size_t i = 0; i < job->tensor_count; i++) {
        struct ttg_job_tensor *tensor = &job->tensors[i];
        ttgrid_spec_free(tensor->spec);
        ttg_npy_free(&tensor->values);
        ttg_npy_free(&tensor->expect.values);
        free(tensor->expect.file);
        free(tensor->file);
        free(tensor->save);
    }
    ttg_claims_free(&job->claims);
    free(job->tensors);
    free((void *)job->tensor_names);
    *job = (struct ttg_job_file){0};
}
