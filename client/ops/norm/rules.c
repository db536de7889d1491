/* The rules that a norm's call must keep. */
#include "chip/format.h"
#include "client/ops/norm/norm.h"

static enum ttgrid_status check_tiled_floats(const struct ttg_op_call *call, const char *role,
                                             const struct ttg_operand *operand)
{
    if (operand->layout != TTGRID_TILE)
        return ttg_op_refuse(call, "the %s must have the TILE layout, not ROW_MAJOR", role);
    if (ttgrid_dtype_is_integer(operand->dtype))
        return ttg_op_refuse(call, "the %s must have a floating-point dtype, not %s", role,
                             ttgrid_dtype_name(operand->dtype));
    return TTGRID_OK;
}

static enum ttgrid_status check_input(const struct ttg_op_call *call)
{
    return check_tiled_floats(call, "input", &call->inputs[TTG_NORM_A]);
}

static enum ttgrid_status check_output(const struct ttg_op_call *call)
{
    return check_tiled_floats(call, "output", &call->wanted);
}

static enum ttgrid_status check_method(const struct ttg_op_call *call)
{
    if (ttg_norm_method(call) == NORM_RMS && ttg_op_bool(call, "program_config.use_welford", false))
        return ttg_op_refuse(call, "use_welford does not apply, because Welford's algorithm finds the variance about "
                                   "the mean, and RMSNorm subtracts no mean");
    return TTGRID_OK;
}

static enum ttgrid_status check_residual(const struct ttg_op_call *call)
{
    const struct ttg_operand *a = &call->inputs[TTG_NORM_A], *residual = &call->inputs[TTG_NORM_RESIDUAL];
    if (!residual->spec)
        return TTGRID_OK;
    if (residual->batch != a->batch || residual->height != a->height || residual->width != a->width)
        return ttg_op_refuse(call, "the residual must have the input's shape %s, not %s", ttg_shape_text(a).text,
                             ttg_shape_text(residual).text);
    if (a->sharded && !ttg_same_placement(a, residual))
        return ttg_op_refuse(call, "the residual of a sharded input must be sharded in the same way, with the same "
                                   "cores, shard shape and orientation");
    return check_tiled_floats(call, "residual", residual);
}

static enum ttgrid_status check_vector(const struct ttg_op_call *call, enum ttg_norm_input index)
{
    const struct ttg_operand *a = &call->inputs[TTG_NORM_A], *vector = &call->inputs[index];
    const char *role = call->op->inputs[index].role;
    if (!vector->spec)
        return TTGRID_OK;
    bool as_wide = vector->batch == 1 && (vector->width == a->width || vector->width == a->width_tiles * TTG_TILE_SIDE);
    if (vector->layout == TTGRID_TILE) {
        if (!as_wide || vector->height == 0 || vector->height > TTG_TILE_SIDE)
            return ttg_op_refuse(call, "the %s must be a row of %u values, as wide as the input, but its shape is %s",
                                 role, a->width, ttg_shape_text(vector).text);
        return check_tiled_floats(call, role, vector);
    }
    bool as_sticks = vector->width == TTG_TILE_SIDE && vector->volume == (size_t)a->width_tiles * TTG_TILE_SIDE;
    if (!as_sticks && !(as_wide && vector->height == 1))
        return ttg_op_refuse(call, "a row-major %s must be one row of %u values or %u rows of 32, but its shape is %s",
                             role, a->width, a->width_tiles, ttg_shape_text(vector).text);
    if (vector->dtype != TTGRID_BFLOAT16 && vector->dtype != TTGRID_FLOAT32)
        return ttg_op_refuse(call, "a row-major %s must be bfloat16 or float32, not %s", role,
                             ttgrid_dtype_name(vector->dtype));
    if (vector->sharded)
        return ttg_op_refuse(call, "a row-major %s must be interleaved, not %s", role,
                             ttgrid_memory_name(vector->memory));
    return TTGRID_OK;
}

static enum ttgrid_status check_weight(const struct ttg_op_call *call) { return check_vector(call, TTG_NORM_WEIGHT); }
static enum ttgrid_status check_bias(const struct ttg_op_call *call) { return check_vector(call, TTG_NORM_BIAS); }

const char *ttg_norm_sharded_field(const struct ttg_op_call *call)
{
    static const char *const names[] = {"program_config.block_h", "program_config.block_w", "program_config.subblock_w",
                                        "program_config.compute_with_storage_grid_size"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (ttg_op_has(call, names[i]))
            return names[i];
    return NULL;
}

static enum ttgrid_status check_interleaved(const struct ttg_op_call *call)
{
    const struct ttg_operand *a = &call->inputs[TTG_NORM_A];
    const char *field = ttg_norm_sharded_field(call);
    if (field && !a->sharded)
        return ttg_op_refuse(call,
                             "%s needs a sharded input, with shards that fit L1 and cover its %u by %u tiles on the "
                             "grid, but the input is interleaved in %s",
                             field, ttg_norm_tile_rows(a), a->width_tiles, ttgrid_memory_name(a->memory));
    return TTGRID_OK;
}

static enum ttgrid_status check_cores(const struct ttg_op_call *call)
{
    const struct ttg_operand *a = &call->inputs[TTG_NORM_A];
    if (!a->sharded)
        return TTGRID_OK;
    uint32_t x = a->bounds.x1 - a->bounds.x0 + 1, y = a->bounds.y1 - a->bounds.y0 + 1;
    struct ttgrid_core size = ttg_op_pair(call, "program_config.compute_with_storage_grid_size", call->grid);
    uint64_t device_x = ttgrid_device_get(call->device, TTGRID_GRID_X);
    uint64_t device_y = ttgrid_device_get(call->device, TTGRID_GRID_Y);
    if (size.x > device_x || size.y > device_y)
        return ttg_op_refuse(call, "compute_with_storage_grid_size %ux%u does not fit the device's %ux%u", size.x,
                             size.y, (uint32_t)device_x, (uint32_t)device_y);
    if (x > call->grid.x || y > call->grid.y)
        return ttg_op_refuse(call, "the input's shards span %ux%u cores, which do not fit the grid %ux%u", x, y,
                             call->grid.x, call->grid.y);
    if (x > size.x || y > size.y)
        return ttg_op_refuse(call,
                             "the input's shards span %ux%u cores, which do not fit compute_with_storage_grid_size "
                             "%ux%u",
                             x, y, size.x, size.y);
    return TTGRID_OK;
}

static enum ttgrid_status check_blocks(const struct ttg_op_call *call)
{
    const struct ttg_operand *a = &call->inputs[TTG_NORM_A];
    if (!a->sharded)
        return TTGRID_OK;
    uint32_t high = a->shard_height / TTG_TILE_SIDE, wide = a->shard_width / TTG_TILE_SIDE;
    uint32_t block_h = ttg_op_u32(call, "program_config.block_h", high);
    uint32_t block_w = ttg_op_u32(call, "program_config.block_w", wide);
    uint32_t subblock_w = ttg_op_u32(call, "program_config.subblock_w", 1);
    if (block_h != high)
        return ttg_op_refuse(call, "block_h must be the shard's height in tiles, %u, not %u", high, block_h);
    if (block_w != wide)
        return ttg_op_refuse(call, "block_w must be the shard's width in tiles, %u, not %u", wide, block_w);
    if (block_w % subblock_w != 0)
        return ttg_op_refuse(call, "subblock_w %u must divide block_w %u", subblock_w, block_w);
    if (subblock_w > ttg_dst_tiles(&call->compute))
        return ttg_op_refuse(call, "subblock_w %u does not fit DST, which holds %u tiles%s", subblock_w,
                             ttg_dst_tiles(&call->compute),
                             call->compute.fp32_dest_acc_en ? " with fp32_dest_acc_en" : "");
    return TTGRID_OK;
}

enum ttgrid_status ttg_norm_check(const struct ttg_op_call *call)
{
    static enum ttgrid_status (*const rules[])(const struct ttg_op_call *) = {
        check_method, check_input,       check_residual, check_weight, check_bias,
        check_output, check_interleaved, check_cores,    check_blocks,
    };
    enum ttgrid_status status = TTGRID_OK;
    for (size_t i = 0; i < sizeof rules / sizeof *rules && status == TTGRID_OK; i++)
        status = rules[i](call);
    return status;
}
