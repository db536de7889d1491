#include "client/job/lookup.h"

#include <string.h>

#include "client/job/values.h"
#include "client/lib/settings.h"

static struct ttg_job_tensor *look_up(struct ttg_job_file *job, const struct ttg_json_node *node)
{
    const char *name = "";
    if (!ttg_require(node) || !ttg_read_string(node, &name))
        return NULL;
    for (size_t i = 0; i < job->tensor_count; i++)
        if (strcmp(job->tensor_names[i], name) == 0)
            return &job->tensors[i];
    ttg_reject(node, "\"tensors\" has no \"%.80s\"%s", name, ttg_advise_name(name, job->tensor_names).hint);
    return NULL;
}

bool ttg_has_shape(const struct ttg_job_tensor *tensor)
{
    return tensor->made_by_op || ttgrid_spec_has(tensor->spec, TTGRID_SHAPE);
}

struct ttg_job_tensor *ttg_job_find_tensor(struct ttg_job_file *job, const struct ttg_json_node *name)
{
    struct ttg_job_tensor *tensor = look_up(job, name);
    if (tensor && !ttg_has_shape(tensor)) {
        ttg_reject(name, "tensor \"%s\" has no file and no shape, and is not the output of an earlier operation",
                   tensor->node.key);
        return NULL;
    }
    if (tensor)
        tensor->mentioned = true;
    return tensor;
}

struct ttg_job_tensor *ttg_job_find_output(struct ttg_job_file *job, const struct ttg_json_node *name)
{
    struct ttg_job_tensor *tensor = look_up(job, name);
    if (tensor) {
        tensor->made_by_op |= !tensor->mentioned && !tensor->file;
        tensor->mentioned = tensor->is_op_output = true;
    }
    return tensor;
}

bool ttg_check_has_values(const struct ttg_job_file *job, const struct ttg_job_tensor *tensor,
                          const struct ttg_json_node *use)
{
    /* A kernel can be given an address as a plain integer, so any program may write any tensor. */
    return tensor->file || tensor->is_op_output || job->has_program || ttgrid_spec_volume(tensor->spec) == 0 ||
           ttg_setting_bool(job->options, "skip_math", false) ||
           ttg_reject(use, "nothing has written tensor \"%s\"; give it a \"file\", or a step that writes it",
                      tensor->node.key);
}
