/* Reading a job, and checking all of it that needs no device. */
#include "client/job/names.h"
#include "client/job/steps.h"
#include "client/job/values.h"

#include <stdlib.h>
#include <string.h>

static struct ttg_job_tensor *look_up(struct ttg_job *job, const struct ttg_node *node)
{
    const char *name = "";
    if (!ttg_require(node) || !ttg_read_string(node, &name))
        return NULL;
    for (size_t i = 0; i < job->tensor_count; i++)
        if (strcmp(job->tensor_names[i], name) == 0)
            return &job->tensors[i];
    char advice[1024];
    ttg_node_blame(node, "\"tensors\" has no \"%.80s\"; %s", name,
                   ttg_advise_name(name, job->tensor_names, advice, sizeof advice));
    return NULL;
}

static bool has_shape(const struct ttg_job_tensor *tensor)
{
    return tensor->made_by_op || ttgrid_spec_has(tensor->spec, TTGRID_SHAPE);
}

struct ttg_job_tensor *ttg_job_find_tensor(struct ttg_job *job, const struct ttg_node *name)
{
    struct ttg_job_tensor *tensor = look_up(job, name);
    if (tensor && !has_shape(tensor)) {
        ttg_node_blame(name, "tensor \"%s\" has no file and no shape, and is not the output of an earlier operation",
                       tensor->node.key);
        return NULL;
    }
    if (tensor)
        tensor->mentioned = true;
    return tensor;
}

struct ttg_job_tensor *ttg_job_find_output(struct ttg_job *job, const struct ttg_node *name)
{
    struct ttg_job_tensor *tensor = look_up(job, name);
    if (tensor) {
        tensor->made_by_op |= !tensor->mentioned && !tensor->file;
        tensor->mentioned = true;
    }
    return tensor;
}

bool ttg_job_check_unsaved(const struct ttg_job *job, const char *path)
{
    for (const struct ttg_job_tensor *tensor = job->tensors; tensor < job->tensors + job->tensor_count; tensor++)
        if (tensor->save && ttg_same_output(tensor->save, path))
            return ttg_refuse(job->problem, "%s is also where tensor \"%s\" is saved", path, tensor->node.key);
    return true;
}

static bool read_version(const struct ttg_node *root)
{
    struct ttg_node node = ttg_member(root, "version");
    int64_t version = 1;
    return ttg_read_integer(&node, INT64_MIN, INT64_MAX, &version) &&
           (version == 1 || ttg_reject(&node, "this is version %lld, and ttgrid %s reads version 1", (long long)version,
                                       ttgrid_version()));
}

static bool read_tensors(struct ttg_job *job)
{
    json_t *table = job->tensor_table.json;
    size_t count = json_object_size(table);
    if (!ttg_read_object(&job->tensor_table, NULL))
        return false;
    if (count > TTG_MAX_JOB_TENSORS)
        return ttg_reject(&job->tensor_table, "%zu tensors are more than the limit of %d", count, TTG_MAX_JOB_TENSORS);
    job->tensors = calloc(count + 1, sizeof *job->tensors);
    job->tensor_names = calloc(count + 1, sizeof *job->tensor_names);
    if (!job->tensors || !job->tensor_names)
        return ttg_fail_memory(job->problem);
    for (void *at = json_object_iter(table); at; at = json_object_iter_next(table, at)) {
        struct ttg_node node = ttg_member(&job->tensor_table, json_object_iter_key(at));
        if (!node.json)
            continue;
        job->tensor_names[job->tensor_count] = node.key;
        job->tensors[job->tensor_count].node = node;
        if (!ttg_read_tensor(job, &job->tensors[job->tensor_count++]))
            return false;
    }
    return true;
}

static bool check_step(struct ttg_job *job, const struct ttg_node *node)
{
    const char *const *keys =
        TTG_NAMES("op", "inputs", "output", "grid", "params", "program_config", "compute", "program");
    struct ttg_node program_node = ttg_member(node, "program");
    if (!ttg_require(node) || !ttg_read_object(node, keys))
        return false;
    if (!program_node.json) {
        if (!ttg_member(node, "op").json)
            return ttg_reject(node, "a step needs \"op\" or \"program\"");
        struct ttg_op_step step;
        bool ok = ttg_read_op_step(job, node, &step);
        ttgrid_call_free(step.call);
        return ok;
    }
    for (; *keys; keys++) {
        struct ttg_node member = ttg_member(node, *keys);
        if (member.json && member.json != program_node.json)
            return ttg_reject(&member, "\"%s\" belongs to an operation step, and this step has \"program\"", *keys);
    }
    struct ttgrid_program *program = ttgrid_program_new();
    bool ok = ttg_read_program(job, &program_node, program);
    ttgrid_program_free(program);
    return ok;
}

bool ttg_job_read(const struct ttg_document *document, struct ttg_job *job)
{
    *job = (struct ttg_job){.problem = document->problem, .root = ttg_root(document)};
    job->tensor_table = ttg_member(&job->root, "tensors");
    job->steps = ttg_member(&job->root, "steps");
    /* The version comes first, since another version may have other keys. */
    if (!ttg_require(&job->root) || !read_version(&job->root) ||
        !ttg_read_object(&job->root, TTG_NAMES("version", "arch", "tensors", "steps")) ||
        !ttg_read_list(&job->steps, TTG_MAX_JOB_STEPS, &job->step_count) || !read_tensors(job))
        return false;
    if (!job->steps.json && job->tensor_count == 0)
        return ttg_reject(&job->root, "the job has no \"tensors\" and no \"steps\"");
    for (size_t i = 0; i < job->step_count; i++) {
        struct ttg_node step = ttg_element(&job->steps, i);
        if (!check_step(job, &step))
            return false;
    }
    for (size_t i = 0; i < job->tensor_count; i++)
        if (!has_shape(&job->tensors[i]))
            return ttg_reject(&job->tensors[i].node, "it has no file and no shape, and is no operation's output");
    return true;
}

void ttg_job_free(struct ttg_job *job)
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
    free(job->tensors);
    free((void *)job->tensor_names);
    *job = (struct ttg_job){0};
}
