/* The tensors and programs that an operation makes in the course of a call. */
#include <stdlib.h>

#include "client/lib/run.h"
#include "client/lib/spec.h"
#include "client/ops/call.h"

static void return_loan(const struct ttg_op_loan *loan)
{
    ttgrid_program_free(loan->program);
    ttgrid_tensor_free(loan->tensor);
    ttgrid_spec_free(loan->spec);
}

/* Returns false, having freed what was lent, if memory ran out. */
static bool lend(struct ttg_op_call *call, struct ttg_op_loan loan)
{
    struct ttg_op_loan *node = malloc(sizeof *node);
    if (!node) {
        return_loan(&loan);
        return false;
    }
    *node = loan;
    node->next = call->state->loans;
    call->state->loans = node;
    return true;
}

void ttg_op_state_clear(struct ttg_op_state *state)
{
    for (struct ttg_op_loan *loan; (loan = state->loans) != NULL; free(loan)) {
        state->loans = loan->next;
        return_loan(loan);
    }
    ttgrid_tensor_free(state->output);
    state->output = NULL;
}

struct ttgrid_spec *ttg_op_spec(struct ttg_op_call *call, const struct ttgrid_spec *like)
{
    struct ttgrid_spec *spec = like ? ttgrid_spec_copy(like) : ttgrid_spec_new();
    return lend(call, (struct ttg_op_loan){.spec = spec}) ? spec : NULL;
}

static enum ttgrid_status check_wanted_shape(const struct ttg_op_call *call, const struct ttg_operand *output)
{
    if (ttgrid_spec_has(call->wanted.spec, TTGRID_SHAPE) && !ttg_same_shape(&call->wanted, output))
        return ttg_op_refuse(call, "the output's shape is %s, not %s", ttg_shape_text(output).text,
                             ttg_shape_text(&call->wanted).text);
    return TTGRID_OK;
}

static void set_output(struct ttg_op_call *call, struct ttgrid_tensor *tensor)
{
    ttgrid_tensor_free(call->state->output);
    call->state->output = tensor;
    call->output = ttg_operand_of_tensor(tensor);
}

enum ttgrid_status ttg_op_output(struct ttg_op_call *call, const struct ttgrid_spec *proposal)
{
    enum ttgrid_status status = ttg_spec_check(proposal);
    struct ttg_operand proposed = ttg_operand_of_spec(proposal);
    if (status != TTGRID_OK || (status = check_wanted_shape(call, &proposed)) != TTGRID_OK)
        return status;

    struct ttgrid_spec *spec = ttg_op_spec(call, call->wanted.spec);
    ttgrid_spec_set_shape(spec, proposed.shape, proposed.rank);
    if (!ttgrid_spec_has(spec, TTGRID_DTYPE))
        ttgrid_spec_set_dtype(spec, proposed.dtype);
    if (!ttgrid_spec_has(spec, TTGRID_LAYOUT))
        ttgrid_spec_set_layout(spec, proposed.layout);
    if (!ttgrid_spec_has(spec, TTGRID_MEMORY))
        ttgrid_spec_set_memory(spec, proposed.memory);
    if (spec && !ttgrid_spec_has(spec, TTGRID_SHARD) && proposed.sharded && ttgrid_spec_memory(spec) == proposed.memory)
        ttgrid_spec_set_shard(spec, proposed.ranges, proposed.range_count, proposed.shard_height, proposed.shard_width,
                              proposed.orientation);

    struct ttgrid_tensor *tensor;
    if ((status = ttgrid_tensor_new(call->device, spec, &tensor)) != TTGRID_OK)
        return ttg_fail(status, "%s: the output: %s", call->op->name, ttgrid_error());
    set_output(call, tensor);
    return TTGRID_OK;
}

/* The first part of the output that is not as the user wanted it, or NULL. */
static const char *unwanted_part(const struct ttg_op_call *call)
{
    struct ttg_operand wanted = call->wanted;
    if (ttgrid_spec_has(wanted.spec, TTGRID_DTYPE) && wanted.dtype != call->output.dtype)
        return "dtype";
    if (ttgrid_spec_has(wanted.spec, TTGRID_LAYOUT) && wanted.layout != call->output.layout)
        return "layout";
    if (ttgrid_spec_has(wanted.spec, TTGRID_MEMORY) && wanted.memory != call->output.memory)
        return "memory";
    if (wanted.spec->address != 0 && wanted.spec->address != call->output.address)
        return "address";
    wanted.memory = call->output.memory;
    wanted.sharded = true;
    if (ttgrid_spec_has(wanted.spec, TTGRID_SHARD) && !ttg_same_placement(&wanted, &call->output))
        return "shard";
    return NULL;
}

enum ttgrid_status ttg_op_output_view(struct ttg_op_call *call, const struct ttgrid_tensor *tensor,
                                      const uint32_t *shape, size_t rank)
{
    struct ttgrid_tensor *view;
    enum ttgrid_status status = ttgrid_tensor_view(tensor, shape, rank, &view);
    if (status != TTGRID_OK)
        return status;
    set_output(call, view);
    const char *part = unwanted_part(call);
    if (part)
        return ttg_op_refuse(call, "an output that is written in place cannot have another %s", part);
    return check_wanted_shape(call, &call->output);
}

enum ttgrid_status ttg_op_scratch(struct ttg_op_call *call, const struct ttgrid_spec *spec, const float *values,
                                  struct ttg_operand *scratch)
{
    struct ttgrid_tensor *tensor;
    enum ttgrid_status status = ttgrid_tensor_new(call->device, spec, &tensor);
    if (status != TTGRID_OK)
        return ttg_fail(status, "%s: an intermediate tensor: %s", call->op->name, ttgrid_error());
    if (!lend(call, (struct ttg_op_loan){.tensor = tensor}))
        return ttg_no_memory();
    *scratch = ttg_operand_of_tensor(tensor);
    return values ? ttgrid_tensor_write(tensor, values, scratch->volume) : TTGRID_OK;
}

struct ttgrid_program *ttg_op_program(struct ttg_op_call *call)
{
    struct ttgrid_program *program = ttgrid_program_new();
    return lend(call, (struct ttg_op_loan){.program = program}) ? program : NULL;
}

struct ttgrid_kernel *ttg_op_compute_kernel(const struct ttg_op_call *call, struct ttgrid_program *program,
                                            const char *source, const struct ttgrid_range *cores, size_t range_count)
{
    struct ttgrid_kernel *kernel = ttgrid_program_add_kernel(program, source, TTGRID_COMPUTE, cores, range_count);
    struct ttgrid_settings *config = ttgrid_kernel_config(kernel);
    ttgrid_set(config, "math_fidelity", ttg_fidelity_names[call->compute.math_fidelity]);
    ttgrid_set_bool(config, "math_approx_mode", call->compute.math_approx_mode);
    ttgrid_set_bool(config, "fp32_dest_acc_en", call->compute.fp32_dest_acc_en);
    ttgrid_set_bool(config, "dst_full_sync_en", call->compute.dst_full_sync_en);
    return kernel;
}

void ttg_op_unpack_to_dest(struct ttgrid_kernel *kernel, uint32_t cbs)
{
    int64_t indices[32];
    size_t count = 0;
    for (; cbs; cbs &= cbs - 1)
        indices[count++] = __builtin_ctz(cbs);
    if (count > 0)
        ttgrid_set_ints(ttgrid_kernel_config(kernel), "unpack_to_dest_mode", indices, count);
}

struct ttgrid_kernel *ttg_op_movement_kernel(struct ttgrid_program *program, const char *source, uint32_t processor,
                                             uint32_t noc, const struct ttgrid_range *cores, size_t range_count)
{
    struct ttgrid_kernel *kernel = ttgrid_program_add_kernel(program, source, TTGRID_DATA_MOVEMENT, cores, range_count);
    ttgrid_set(ttgrid_kernel_config(kernel), "processor", processor == 0 ? "RISCV_0" : "RISCV_1");
    ttgrid_set_int(ttgrid_kernel_config(kernel), "noc", noc);
    return kernel;
}

void ttg_op_cb(struct ttgrid_program *program, const struct ttgrid_range *cores, size_t range_count, uint32_t index,
               enum ttgrid_dtype dtype, uint32_t tiles)
{
    /* A size that overflows stays a whole number of tiles, and far too large for L1. */
    uint32_t tile_bytes = ttgrid_tile_bytes(dtype), most_tiles = tile_bytes ? INT32_MAX / tile_bytes : 0;
    ttgrid_program_add_cb(program, cores, range_count, (tiles < most_tiles ? tiles : most_tiles) * tile_bytes, NULL);
    ttgrid_program_add_cb_format(program, index, dtype, tile_bytes);
}

void ttg_op_shard_cb(struct ttgrid_program *program, uint32_t index, const struct ttg_operand *operand)
{
    /* The rows of a row-major shard lie an aligned stride apart. */
    uint32_t page_size = operand->page_bytes;
    if (operand->layout == TTGRID_ROW_MAJOR && operand->sharded)
        page_size = operand->bank_bytes / operand->shard_height;
    ttgrid_program_add_cb(program, operand->ranges, operand->range_count, operand->bank_bytes, operand->tensor);
    ttgrid_program_add_cb_format(program, index, operand->dtype, page_size);
}

static enum ttgrid_status check_written(const struct ttg_op_call *call)
{
    const struct ttgrid_settings *options = call->state->options;
    if (ttg_setting_bool(options, "skip_math", false) || ttg_setting_bool(options, "dry_run", false))
        return TTGRID_OK;
    for (size_t i = 0; i < TTG_OP_MAX_INPUTS; i++) {
        const struct ttg_operand *input = &call->inputs[i];
        uint32_t page;
        if (!input->tensor || input->volume == 0 || !ttgrid_tensor_has_gap(input->tensor, &page))
            continue;
        const struct ttg_shape_text shape = ttg_shape_text(input);
        const char *role = call->op->inputs[i].role, *name = *input->spec->name ? input->spec->name : shape.text;
        if (ttgrid_tensor_is_written(input->tensor))
            return ttg_op_refuse(call, "nothing has written page %u of the input \"%s\" (tensor %s)", page, role, name);
        return ttg_op_refuse(call,
                             "nothing has written the input \"%s\" (tensor %s); give it values, or skip the arithmetic",
                             role, name);
    }
    return TTGRID_OK;
}

enum ttgrid_status ttg_op_launch(struct ttg_op_call *call, const struct ttgrid_program *program)
{
    /* This comes last, so that a call which also breaks a rule is told of that. */
    enum ttgrid_status status = call->state->has_launched ? TTGRID_OK : check_written(call);
    call->state->has_launched = true;
    return status != TTGRID_OK ? status
                               : ttg_run_in_step(call->device, program, call->state->options, call->state->result);
}
