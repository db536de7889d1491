/* The operation "convert_to_chw" (docs/operations.md): each core transposes its own shard. */
#include <math.h>

#include "chip/format.h"
#include "client/ops/op.h"
#include "kernels/convert_to_chw/args.h"

static enum ttgrid_dtype output_dtype(const struct ttg_op_call *call)
{
    return ttgrid_spec_has(call->wanted.spec, TTGRID_DTYPE) ? call->wanted.dtype : call->inputs[0].dtype;
}

static struct ttg_op_compute default_compute(const struct ttg_op_call *call)
{
    return (struct ttg_op_compute){TTG_OP_HIFI4, .fp32_dest_acc_en = output_dtype(call) == TTGRID_FLOAT32};
}

/* Spreads an input that has no shard yet over as many cores as it has use for. */
static void place(struct ttg_op_call *call, struct ttgrid_spec *const *specs)
{
    const struct ttg_operand *in = &call->inputs[0];
    bool convertible = in->batch == 1 && in->volume > 0 && in->width_tiles == 1 && in->layout == TTGRID_TILE;
    bool elsewhere = ttgrid_spec_has(specs[0], TTGRID_MEMORY) && in->memory != TTGRID_HEIGHT_SHARDED;
    if (elsewhere || !convertible)
        return;
    uint32_t per_core = ttg_div_up(in->height_tiles, call->grid.x * call->grid.y);
    struct ttg_split split = ttg_split_work(call->grid, ttg_div_up(in->height_tiles, per_core));
    ttgrid_spec_set_memory(specs[0], TTGRID_HEIGHT_SHARDED);
    if (!ttgrid_spec_has(specs[0], TTGRID_SHARD))
        ttgrid_spec_set_shard(specs[0], split.ranges, split.range_count, per_core * TTG_TILE_SIDE, TTG_TILE_SIDE,
                              TTGRID_SHARD_ROW_MAJOR);
}

static enum ttgrid_status check_shape(const struct ttg_op_call *call, const struct ttg_operand *in)
{
    struct ttg_shape_text shape = ttg_shape_text(in);
    if (in->rank != 4)
        return ttg_op_refuse(call, "the input must have rank 4, as [1, 1, HW, C], but is %s", shape.text);
    if (in->shape[0] != 1)
        return ttg_op_refuse(call, "the batch size must be 1, but the input is %s", shape.text);
    if (in->shape[1] != 1)
        return ttg_op_refuse(call, "the second dimension must be 1, but the input is %s", shape.text);
    if (in->width > TTG_TILE_SIDE)
        return ttg_op_refuse(call, "there can be at most 32 channels, but the input is %s", shape.text);
    if (in->height % TTG_TILE_SIDE)
        return ttg_op_refuse(call, "HW must be a multiple of 32, but the input is %s", shape.text);
    if (in->volume == 0)
        return ttg_op_refuse(call, "the input must not be empty, but is %s", shape.text);
    return TTGRID_OK;
}

static enum ttgrid_status check_placement(const struct ttg_op_call *call, const struct ttg_operand *in)
{
    if (in->layout != TTGRID_TILE)
        return ttg_op_refuse(call, "the input must have TILE layout, not %s", ttgrid_layout_name(in->layout));
    if (in->memory != TTGRID_HEIGHT_SHARDED)
        return ttg_op_refuse(call, "the input must be HEIGHT_SHARDED, not %s", ttgrid_memory_name(in->memory));
    /* The tensor could only be made with shards of whole tiles and of its whole width. */
    uint32_t shards = ttg_div_up(in->height, in->shard_height);
    if (in->core_count != shards)
        return ttg_op_refuse(call, "every core needs one shard, but the input has %u shards on %zu cores", shards,
                             in->core_count);
    if (in->bounds.x1 >= call->grid.x || in->bounds.y1 >= call->grid.y)
        return ttg_op_refuse(call, "the input's shards reach core (%u,%u), outside the grid %ux%u", in->bounds.x1,
                             in->bounds.y1, call->grid.x, call->grid.y);
    return TTGRID_OK;
}

static enum ttgrid_status check_formats(const struct ttg_op_call *call, const struct ttg_operand *in)
{
    const struct ttg_operand *out = &call->wanted;
    if (ttgrid_spec_has(out->spec, TTGRID_MEMORY) && out->memory != TTGRID_WIDTH_SHARDED)
        return ttg_op_refuse(call, "the output must be WIDTH_SHARDED, not %s", ttgrid_memory_name(out->memory));
    if (ttgrid_spec_has(out->spec, TTGRID_LAYOUT) && out->layout != TTGRID_ROW_MAJOR)
        return ttg_op_refuse(call, "the output must have ROW_MAJOR layout, not %s", ttgrid_layout_name(out->layout));
    if (ttgrid_dtype_is_integer(in->dtype))
        return ttg_op_refuse(call, "the input must have a floating-point dtype, not %s", ttgrid_dtype_name(in->dtype));
    enum ttgrid_dtype dtype = output_dtype(call);
    if (dtype != TTGRID_BFLOAT16 && dtype != TTGRID_FLOAT32)
        return ttg_op_refuse(call, "the output is row-major, so its dtype must be given as bfloat16 or float32, not %s",
                             ttgrid_dtype_name(dtype));
    return TTGRID_OK;
}

static enum ttgrid_status make_output(struct ttg_op_call *call, const struct ttg_operand *in)
{
    struct ttgrid_spec *spec = ttg_op_spec(call, NULL);
    ttgrid_spec_set_shape(spec, (const uint32_t[]){1, 1, in->width, in->height}, 4);
    ttgrid_spec_set_dtype(spec, in->dtype);
    ttgrid_spec_set_layout(spec, TTGRID_ROW_MAJOR);
    ttgrid_spec_set_memory(spec, TTGRID_WIDTH_SHARDED);
    enum ttgrid_status status =
        ttgrid_spec_set_shard(spec, in->ranges, in->range_count, in->width, in->shard_height, in->orientation);
    if (status != TTGRID_OK)
        return status;

    struct ttg_operand derived = ttg_operand_of_spec(spec), wanted = call->wanted;
    wanted.memory = derived.memory;
    if (ttgrid_spec_has(wanted.spec, TTGRID_SHARD) && !ttg_same_placement(&derived, &wanted))
        return ttg_op_refuse(call, "the output's shards must be [%u, %u], with the input's cores and orientation",
                             in->width, in->shard_height);
    return ttg_op_output(call, spec);
}

static enum ttgrid_status convert(struct ttg_op_call *call, const struct ttg_operand *in)
{
    const struct ttg_operand *out = &call->output;
    uint32_t dst_tiles = ttg_dst_tiles(&call->compute);
    const uint32_t args[CHW_ARG_COUNT] = {
        [CHW_ARG_BATCH] = dst_tiles < CHW_LARGEST_BATCH ? dst_tiles : CHW_LARGEST_BATCH,
        [CHW_ARG_CHANNELS] = in->width,
        [CHW_ARG_ROW_BYTES] = out->page_bytes,
        [CHW_ARG_UNPACK_TO_DEST] = call->compute.fp32_dest_acc_en && in->dtype == TTGRID_FLOAT32,
    };
    struct ttgrid_program *program = ttg_op_program(call);
    ttg_op_shard_cb(program, CHW_CB_IN, in);
    ttg_op_shard_cb(program, CHW_CB_OUT, out);
    ttg_op_cb(program, in->ranges, in->range_count, CHW_CB_TRANSPOSED, out->dtype, 2 * args[CHW_ARG_BATCH]);

    struct ttgrid_kernel *kernels[] = {
        ttg_op_compute_kernel(call, program, "builtin:convert_to_chw/compute", in->ranges, in->range_count),
        ttgrid_program_add_kernel(program, "builtin:convert_to_chw/reader", TTGRID_READER, in->ranges, in->range_count),
        ttgrid_program_add_kernel(program, "builtin:convert_to_chw/writer", TTGRID_WRITER, in->ranges, in->range_count),
    };
    if (args[CHW_ARG_UNPACK_TO_DEST])
        ttg_op_unpack_to_dest(kernels[0], 1U << CHW_CB_IN);
    uint32_t shard_tiles = in->shard_height / TTG_TILE_SIDE;
    for (size_t i = 0; i < sizeof kernels / sizeof kernels[0]; i++) {
        ttgrid_kernel_add_compile_args(kernels[i], args, CHW_ARG_COUNT);
        for (uint32_t core = 0; core < in->core_count; core++) {
            uint32_t tiles = core + 1 < in->core_count ? shard_tiles : in->height_tiles - core * shard_tiles;
            ttgrid_kernel_add_runtime_args(kernels[i], ttg_one_core(in->cores[core]), &tiles, 1);
        }
    }
    return ttg_op_launch(call, program);
}

static enum ttgrid_status run(struct ttg_op_call *call)
{
    const struct ttg_operand *in = &call->inputs[0];
    if (check_shape(call, in) || check_placement(call, in) || check_formats(call, in))
        return TTGRID_INVALID;
    enum ttgrid_status status = make_output(call, in);
    return status == TTGRID_OK ? convert(call, in) : status;
}

static enum ttgrid_status transpose_on_host(const struct ttg_op_call *call, const double *const *inputs,
                                            struct ttg_reference *reference)
{
    /* Values are only moved, unless float32 has to pass through bfloat16. */
    const double cut = call->inputs[0].dtype == TTGRID_FLOAT32 && !call->compute.fp32_dest_acc_en ? 0x1p-7 : 0;
    size_t pixels = call->inputs[0].height, channels = call->inputs[0].width;
    for (size_t i = 0; i < pixels * channels; i++) {
        reference->values[i] = inputs[0][i % pixels * channels + i / pixels];
        reference->errors[i] = cut * fabs(reference->values[i]);
    }
    return TTGRID_OK;
}

const struct ttgrid_op ttg_op_convert_to_chw = {
    .name = "convert_to_chw",
    .summary = "turn a height-sharded [1, 1, HW, C] image into a row-major [1, 1, C, HW] one",
    .inputs = {{"a", "the image, with at most 32 channels", false}},
    .default_compute = default_compute,
    .place = place,
    .run = run,
    .reference = transpose_on_host,
};
