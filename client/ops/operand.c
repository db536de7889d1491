/* Specs and tensors spelled out for builders. */
#include <string.h>

#include "client/lib/ranges.h"
#include "client/lib/spec.h"
#include "client/ops/op.h"

struct ttg_operand ttg_operand_of_spec(const struct ttgrid_spec *spec)
{
    if (!spec)
        return (struct ttg_operand){0};
    struct ttg_operand o = {
        .spec = spec,
        .rank = (uint32_t)ttgrid_spec_rank(spec),
        .batch = 1,
        .volume = ttgrid_spec_volume(spec),
        .dtype = ttgrid_spec_dtype(spec),
        .layout = ttgrid_spec_layout(spec),
        .memory = ttgrid_spec_memory(spec),
        .tile_bytes = ttgrid_tile_bytes(ttgrid_spec_dtype(spec)),
        .sharded = ttg_memory_is_sharded(ttgrid_spec_memory(spec)),
        .shard_height = ttgrid_spec_shard_height(spec),
        .shard_width = ttgrid_spec_shard_width(spec),
        .orientation = ttgrid_spec_orientation(spec),
    };
    memcpy(o.shape, ttgrid_spec_shape(spec), o.rank * sizeof *o.shape);
    o.width = o.rank >= 1 ? o.shape[o.rank - 1] : 1;
    o.height = o.rank >= 2 ? o.shape[o.rank - 2] : 1;
    for (uint32_t i = 0; i + 2 < o.rank; i++)
        o.batch *= o.shape[i];
    o.height_tiles = ttg_div_up(o.height, TTG_TILE_SIDE);
    o.width_tiles = ttg_div_up(o.width, TTG_TILE_SIDE);
    o.ranges = ttgrid_spec_shard_ranges(spec, &o.range_count);
    o.bounds = ttg_ranges_bounds(o.ranges, o.range_count);
    o.core_count = ttg_ranges_size(o.ranges, o.range_count);
    return o;
}

struct ttg_operand ttg_operand_of_tensor(const struct ttgrid_tensor *tensor)
{
    if (!tensor)
        return (struct ttg_operand){0};
    struct ttg_operand o = ttg_operand_of_spec(ttgrid_tensor_spec(tensor));
    o.tensor = tensor;
    o.cores = ttgrid_tensor_shard_cores(tensor, &o.core_count);
    o.address = ttgrid_tensor_address(tensor);
    o.page_bytes = ttgrid_tensor_page_bytes(tensor);
    o.page_count = ttgrid_tensor_page_count(tensor);
    o.bank_bytes = ttgrid_tensor_bank_bytes(tensor);
    return o;
}

struct ttg_shape_text ttg_sizes_text(const uint32_t *shape, uint32_t rank)
{
    struct ttg_shape_text sizes;
    ttg_format_shape(sizes.text, sizeof sizes.text, shape, rank);
    return sizes;
}

bool ttg_op_has_float32(const struct ttg_op_call *call)
{
    for (size_t i = 0; i < TTG_OP_MAX_INPUTS; i++)
        if (call->inputs[i].spec && call->inputs[i].dtype == TTGRID_FLOAT32)
            return true;
    return ttgrid_spec_has(call->wanted.spec, TTGRID_DTYPE) && call->wanted.dtype == TTGRID_FLOAT32;
}

bool ttg_same_shape(const struct ttg_operand *a, const struct ttg_operand *b)
{
    return a->rank == b->rank && memcmp(a->shape, b->shape, a->rank * sizeof *a->shape) == 0;
}

static struct ttgrid_core shard_core(const struct ttg_operand *operand, size_t index)
{
    const struct ttgrid_range *range = operand->ranges;
    for (; index >= ttg_ranges_size(range, 1); range++)
        index -= ttg_ranges_size(range, 1);
    return ttg_range_core(*range, operand->orientation, (uint32_t)index);
}

bool ttg_same_placement(const struct ttg_operand *a, const struct ttg_operand *b)
{
    if (a->memory != b->memory || !a->sharded)
        return a->memory == b->memory;
    if (a->shard_height != b->shard_height || a->shard_width != b->shard_width || a->orientation != b->orientation ||
        a->core_count != b->core_count)
        return false;
    for (size_t i = 0; i < a->core_count; i++) {
        struct ttgrid_core in_a = shard_core(a, i), in_b = shard_core(b, i);
        if (in_a.x != in_b.x || in_a.y != in_b.y)
            return false;
    }
    return true;
}
