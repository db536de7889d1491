/* A step that runs a built-in operation. Its roles and fields come from the library's table. */
#include "client/job/lookup.h"
#include "client/job/settings.h"
#include "client/job/steps.h"
#include "client/job/values.h"

enum { MAX_OPS = 128, MAX_ROLES = 16 };

static bool read_op(const struct ttg_json_node *node, const struct ttgrid_op **op)
{
    const char *names[MAX_OPS + 1] = {0};
    for (size_t i = 0; i < MAX_OPS && ttgrid_op_at(i); i++)
        names[i] = ttgrid_op_name(ttgrid_op_at(i));
    int index = 0;
    if (!ttg_require(node) || !ttg_read_choice(node, names, &index))
        return false;
    *op = ttgrid_op_at((size_t)index);
    return true;
}

/* Sets inputs[i] for each role, to NULL if it is absent, and returns the number of roles in *count. */
static bool find_inputs(struct ttg_job_file *job, const struct ttg_json_node *step, const struct ttgrid_op *op,
                        struct ttg_job_tensor *inputs[MAX_ROLES], size_t *count)
{
    struct ttg_json_node node = ttg_member(step, "inputs");
    const char *roles[MAX_ROLES + 1] = {0};
    for (*count = 0; *count < MAX_ROLES && ttgrid_op_input_at(op, *count); ++*count)
        roles[*count] = ttgrid_op_input_at(op, *count);
    if (!ttg_require(&node) || !ttg_read_object(&node, roles))
        return false;
    for (size_t i = 0; i < *count; i++) {
        struct ttg_json_node name = ttg_member(&node, roles[i]);
        inputs[i] = NULL;
        if ((name.json || i < ttgrid_op_required_inputs(op)) && !(inputs[i] = ttg_job_find_tensor(job, &name)))
            return false;
        if (inputs[i] && !ttg_check_has_values(job, inputs[i], &name))
            return false;
    }
    return true;
}

static bool read_inputs(struct ttg_job_file *job, const struct ttg_json_node *node, const struct ttg_op_step *step)
{
    struct ttg_job_tensor *inputs[MAX_ROLES];
    size_t count;
    if (!find_inputs(job, node, step->op, inputs, &count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const char *role = ttgrid_op_input_at(step->op, i);
        if (inputs[i] && !ttg_succeeds_at(node, ttgrid_call_set_input(step->call, role, inputs[i]->tensor)))
            return false;
    }
    return true;
}

static bool read_output(struct ttg_job_file *job, const struct ttg_json_node *node, struct ttg_op_step *step)
{
    struct ttg_json_node name = ttg_member(node, "output");
    step->output = ttg_job_find_output(job, &name);
    return step->output && ttg_succeeds_at(&name, ttgrid_call_set_output(step->call, step->output->spec));
}

static bool read_fields(const struct ttg_json_node *node, struct ttgrid_settings *fields)
{
    struct ttg_json_node grid = ttg_member(node, "grid"), params = ttg_member(node, "params"),
                         config = ttg_member(node, "program_config"), compute = ttg_member(node, "compute");
    return ttg_read_setting(&grid, "grid", fields) && ttg_read_settings(&params, "params.", NULL, fields) &&
           ttg_read_settings(&config, "program_config.", NULL, fields) &&
           ttg_read_settings(&compute, "compute.", NULL, fields);
}

bool ttg_read_op_step(struct ttg_job_file *job, const struct ttg_json_node *node, struct ttg_op_step *step)
{
    struct ttg_json_node op = ttg_member(node, "op");
    *step = (struct ttg_op_step){0};
    if (!read_op(&op, &step->op))
        return false;
    step->call = ttgrid_call_new(ttgrid_op_name(step->op));
    if (!step->call)
        return ttg_succeeds_at(node, ttg_no_memory());
    return read_inputs(job, node, step) && read_output(job, node, step) &&
           read_fields(node, ttgrid_call_fields(step->call));
}

bool ttg_place_op_inputs(struct ttg_job_file *job, const struct ttg_json_node *node, struct ttgrid_device *device)
{
    struct ttg_op_step step;
    struct ttg_job_tensor *inputs[MAX_ROLES];
    struct ttgrid_spec *specs[MAX_ROLES];
    size_t count = 0;
    bool ok = ttg_read_op_step(job, node, &step) && find_inputs(job, node, step.op, inputs, &count);
    for (size_t i = 0; ok && i < count; i++)
        specs[i] = inputs[i] ? inputs[i]->spec : NULL;
    ok = ok && ttg_succeeds_at(node, ttgrid_call_place_inputs(step.call, device, specs, count));
    ttgrid_call_free(step.call);
    return ok;
}
