/* A call of an operation, from its description to its run. */
#include "client/ops/call.h"

#include <stdlib.h>
#include <string.h>

#include "client/lib/device.h"
#include "client/lib/names.h"
#include "client/lib/result.h"
#include "client/lib/spec.h"
#include "client/lib/tensor.h"

static enum ttgrid_status unknown_op(const char *name)
{
    struct ttg_suggestion suggestion = {.text = name ? name : ""};
    for (size_t i = 0; ttgrid_op_at(i); i++)
        ttg_suggest(&suggestion, ttgrid_op_at(i)->name);
    return ttg_invalid("there is no operation \"%.80s\"%s", suggestion.text, suggestion.hint);
}

struct ttgrid_call *ttgrid_call_new(const char *op_name)
{
    struct ttgrid_call *call = calloc(1, sizeof *call);
    if (!call)
        return NULL;
    call->op = ttgrid_op_find(op_name);
    call->wanted = ttgrid_spec_new();
    call->fields = (struct ttgrid_settings){.owner = call->op ? call->op->name : "an unknown operation",
                                            .tables = {call->op ? call->op->fields : NULL, ttg_op_common_fields},
                                            .error = &call->error};
    ttg_sticky_note(&call->error, call->op ? ttg_spec_check(call->wanted) : unknown_op(op_name));
    return call;
}

void ttgrid_call_free(struct ttgrid_call *call)
{
    if (!call)
        return;
    ttg_settings_clear(&call->fields);
    ttgrid_spec_free(call->wanted);
    free(call);
}

struct ttgrid_settings *ttgrid_call_fields(struct ttgrid_call *call) { return call ? &call->fields : NULL; }

static enum ttgrid_status check_call(const struct ttgrid_call *call)
{
    if (!call)
        return ttg_no_memory();
    enum ttgrid_status status = ttg_sticky_check(&call->error);
    return call->op ? status : TTGRID_INVALID;
}

enum ttgrid_status ttgrid_call_set_input(struct ttgrid_call *call, const char *role, const struct ttgrid_tensor *tensor)
{
    if (!call || !call->op)
        return check_call(call);
    const char *roles[TTG_OP_MAX_INPUTS + 1] = {0};
    for (size_t i = 0; i < TTG_OP_MAX_INPUTS; i++)
        roles[i] = call->op->inputs[i].role;
    int index = 0;
    if (ttg_name_choose("the role of an input", role, roles, &index) != TTGRID_OK)
        return ttg_sticky_note(&call->error, ttg_invalid("%s: %s", call->op->name, ttgrid_error()));
    call->inputs[index] = tensor;
    return TTGRID_OK;
}

enum ttgrid_status ttgrid_call_set_output(struct ttgrid_call *call, const struct ttgrid_spec *spec)
{
    if (!call)
        return ttg_no_memory();
    struct ttgrid_spec *copy = ttgrid_spec_copy(spec);
    enum ttgrid_status status = ttg_spec_check(copy);
    ttgrid_spec_free(status == TTGRID_OK ? call->wanted : copy);
    if (status == TTGRID_OK)
        call->wanted = copy;
    return ttg_sticky_note(&call->error, status);
}

static void choose_compute(struct ttg_op_call *call)
{
    struct ttg_op_compute c = call->op->default_compute(call);
    call->compute = (struct ttg_op_compute){
        .math_fidelity = (enum ttg_op_fidelity)ttg_op_choice(call, "compute.math_fidelity", (int)c.math_fidelity),
        .math_approx_mode = ttg_op_bool(call, "compute.math_approx_mode", c.math_approx_mode),
        .fp32_dest_acc_en = ttg_op_bool(call, "compute.fp32_dest_acc_en", c.fp32_dest_acc_en),
        .packer_l1_acc = ttg_op_bool(call, "compute.packer_l1_acc", c.packer_l1_acc),
        .dst_full_sync_en = ttg_op_bool(call, "compute.dst_full_sync_en", c.dst_full_sync_en),
    };
}

static bool is_ordinary(const struct ttgrid_spec *spec)
{
    return !spec || (ttg_tile_is_full(spec->tile) && spec->dtype != TTGRID_FLOAT16);
}

static enum ttgrid_status refuse_unusual(struct ttg_op_call *view, const char *what)
{
    return ttg_op_refuse(view, "%s must have plain tiles of 32x32, and another dtype than float16", what);
}

/* Completes a view of the call whose inputs are in place, and checks what all operations require. */
static enum ttgrid_status prepare(struct ttg_op_call *view, const struct ttgrid_call *call)
{
    for (size_t i = 0; i < ttgrid_op_required_inputs(call->op); i++)
        if (!view->inputs[i].spec)
            return ttg_op_refuse(view, "the input \"%s\" is missing", call->op->inputs[i].role);
    for (size_t i = 0; i < ttg_op_input_count(call->op); i++)
        if (!is_ordinary(view->inputs[i].spec))
            return refuse_unusual(view, call->op->inputs[i].role);
    if (!is_ordinary(call->wanted))
        return refuse_unusual(view, "the output");
    struct ttgrid_core whole = {view->device->chip.grid.x, view->device->chip.grid.y};
    view->grid = ttg_op_pair(view, "grid", whole);
    if (view->grid.x > whole.x || view->grid.y > whole.y)
        return ttg_op_refuse(view, "the grid %ux%u does not fit the device's %ux%u", view->grid.x, view->grid.y,
                             whole.x, whole.y);
    view->wanted = ttg_operand_of_spec(call->wanted);
    choose_compute(view);
    return TTGRID_OK;
}

enum ttgrid_status ttgrid_call_place_inputs(const struct ttgrid_call *call, struct ttgrid_device *device,
                                            struct ttgrid_spec *const *specs, size_t count)
{
    enum ttgrid_status status = check_call(call);
    if (status != TTGRID_OK)
        return status;
    struct ttg_op_state state = {.fields = &call->fields};
    struct ttg_op_call view = {.op = call->op, .device = device, .state = &state};
    struct ttgrid_spec *all_specs[TTG_OP_MAX_INPUTS] = {0};
    if (count > ttg_op_input_count(call->op))
        return ttg_op_refuse(&view, "there are %zu inputs, not %zu", ttg_op_input_count(call->op), count);
    for (size_t i = 0; i < count; i++) {
        if (specs[i] && (status = ttg_spec_check(specs[i])) != TTGRID_OK)
            return status;
        all_specs[i] = specs[i];
        view.inputs[i] = ttg_operand_of_spec(specs[i]);
    }
    status = prepare(&view, call);
    if (status == TTGRID_OK && call->op->place)
        call->op->place(&view, all_specs);
    ttg_op_state_clear(&state);
    return status;
}

static enum ttgrid_status run(struct ttgrid_device *device, const struct ttgrid_call *call, struct ttg_op_state *state)
{
    enum ttgrid_status status = check_call(call);
    if (status != TTGRID_OK || (status = ttg_options_check(state->options)) != TTGRID_OK)
        return status;
    state->fields = &call->fields;
    struct ttg_op_call view = {.op = call->op, .device = device, .state = state};
    view.fast_math = strcmp(ttg_setting_text(state->options, "math", "exact"), "fast") == 0;
    for (size_t i = 0; i < TTG_OP_MAX_INPUTS; i++) {
        if (call->inputs[i] && ttg_tensor_device(call->inputs[i]) != device)
            return ttg_op_refuse(&view, "the input \"%s\" lies on another device", call->op->inputs[i].role);
        view.inputs[i] = ttg_operand_of_tensor(call->inputs[i]);
    }
    if ((status = prepare(&view, call)) != TTGRID_OK)
        return status;
    if (!ttg_setting_bool(state->options, "verify", false) || ttg_setting_bool(state->options, "dry_run", false))
        return call->op->run(&view);
    if (ttg_setting_bool(state->options, "skip_math", false))
        return ttg_invalid("there is nothing to verify when the arithmetic is skipped");
    return ttg_op_run_verified(&view);
}

enum ttgrid_status ttgrid_call_run(struct ttgrid_device *device, const struct ttgrid_call *call,
                                   const struct ttgrid_settings *options, struct ttgrid_result *result,
                                   struct ttgrid_tensor **output)
{
    struct ttg_op_state state = {.options = options, .result = result ? result : ttgrid_result_new()};
    if (!state.result)
        return ttg_no_memory();
    ttg_result_begin_step(state.result, call && call->op ? call->op->name : NULL);
    enum ttgrid_status status = run(device, call, &state);
    status = ttg_result_end_step(state.result, status);
    if (status == TTGRID_OK && output) {
        *output = state.output;
        state.output = NULL;
    }
    if (!result)
        ttgrid_result_free(state.result);
    ttg_op_state_clear(&state);
    return status;
}

static enum ttgrid_status run_once(struct ttgrid_device *device, struct ttgrid_call *call,
                                   struct ttgrid_tensor **output)
{
    enum ttgrid_status status = ttgrid_call_run(device, call, NULL, NULL, output);
    ttgrid_call_free(call);
    return status;
}

enum ttgrid_status ttgrid_matmul(struct ttgrid_device *device, const struct ttgrid_tensor *a,
                                 const struct ttgrid_tensor *b, const struct ttgrid_tensor *bias,
                                 struct ttgrid_tensor **output)
{
    struct ttgrid_call *call = ttgrid_call_new("matmul");
    ttgrid_call_set_input(call, "a", a);
    ttgrid_call_set_input(call, "b", b);
    ttgrid_call_set_input(call, "bias", bias);
    return run_once(device, call, output);
}

enum ttgrid_status ttgrid_layernorm(struct ttgrid_device *device, const struct ttgrid_tensor *a,
                                    const struct ttgrid_tensor *weight, const struct ttgrid_tensor *bias,
                                    double epsilon, struct ttgrid_tensor **output)
{
    struct ttgrid_call *call = ttgrid_call_new("layernorm");
    ttgrid_call_set_input(call, "a", a);
    ttgrid_call_set_input(call, "weight", weight);
    ttgrid_call_set_input(call, "bias", bias);
    ttgrid_set_float(ttgrid_call_fields(call), "params.epsilon", epsilon);
    return run_once(device, call, output);
}
