/* Where a norm puts inputs whose memory is unsaid: in shards if they fit L1, and else in DRAM. */
#include "chip/format.h"
#include "client/ops/norm/norm.h"

/* Sizes are in tiles. */
struct sharding {
    enum ttgrid_memory memory;
    uint32_t high, wide;
};

static const struct sharding no_sharding = {TTGRID_DRAM, UINT32_MAX, UINT32_MAX};

static uint64_t area(struct sharding sharding) { return (uint64_t)sharding.high * sharding.wide; }

/* Cuts the tiles into at most rows x columns shards, unless the call says otherwise. */
static struct sharding cut(const struct ttg_op_call *call, enum ttgrid_memory memory, uint32_t rows, uint32_t columns)
{
    const struct ttg_operand *a = &call->inputs[TTG_NORM_A];
    uint32_t subblock = ttg_op_u32(call, "program_config.subblock_w", 1);
    uint32_t high = ttg_div_up(ttg_norm_tile_rows(a), rows), wide = ttg_div_up(a->width_tiles, columns);
    uint32_t whole_subblocks = ttg_div_up(wide, subblock) * subblock;
    struct sharding sharding = {
        .memory = memory,
        .high = ttg_op_u32(call, "program_config.block_h", high),
        .wide = ttg_op_u32(call, "program_config.block_w", memory == TTGRID_HEIGHT_SHARDED ? wide : whole_subblocks),
    };
    bool covers = sharding.high >= high && sharding.wide >= wide;
    bool overhangs = (memory == TTGRID_HEIGHT_SHARDED && sharding.wide > wide) ||
                     (memory == TTGRID_WIDTH_SHARDED && sharding.high > high);
    return covers && !overhangs ? sharding : no_sharding;
}

/* The smallest shards of the kind asked for, or of any; blocks on a tie. */
static struct sharding choose(const struct ttg_op_call *call, struct ttgrid_core grid)
{
    const struct ttg_operand *a = &call->inputs[TTG_NORM_A];
    const struct sharding candidates[] = {
        cut(call, TTGRID_BLOCK_SHARDED, grid.y, grid.x),
        cut(call, TTGRID_HEIGHT_SHARDED, grid.x * grid.y, 1),
        cut(call, TTGRID_WIDTH_SHARDED, 1, grid.x * grid.y),
    };
    struct sharding best = no_sharding;
    for (size_t i = 0; i < sizeof candidates / sizeof *candidates; i++)
        if (area(candidates[i]) < area(best) && (!a->sharded || a->memory == candidates[i].memory))
            best = candidates[i];
    return best;
}

static void set_sharding(struct ttgrid_spec *spec, const struct ttg_operand *a, struct sharding sharding,
                         struct ttgrid_core grid)
{
    uint32_t rows = ttg_div_up(ttg_norm_tile_rows(a), sharding.high);
    uint32_t columns = ttg_div_up(a->width_tiles, sharding.wide);
    struct ttg_split split = ttg_split_work(
        sharding.memory == TTGRID_BLOCK_SHARDED ? (struct ttgrid_core){columns, rows} : grid, rows * columns);
    ttgrid_spec_set_memory(spec, sharding.memory);
    ttgrid_spec_set_shard(spec, split.ranges, split.range_count, sharding.high * TTG_TILE_SIDE,
                          sharding.wide * TTG_TILE_SIDE, TTGRID_SHARD_ROW_MAJOR);
}

/* Its memory is unsaid, or is a kind of sharding that still lacks its shard. */
static bool is_unplaced(const struct ttgrid_spec *spec)
{
    return spec && !ttgrid_spec_has(spec, TTGRID_SHARD) &&
           (!ttgrid_spec_has(spec, TTGRID_MEMORY) || ttg_operand_of_spec(spec).sharded);
}

static void place_like(struct ttgrid_spec *spec, const struct ttg_operand *like)
{
    if (!is_unplaced(spec) || !like->sharded || !ttgrid_spec_has(like->spec, TTGRID_SHARD))
        return;
    if (ttgrid_spec_has(spec, TTGRID_MEMORY) && ttgrid_spec_memory(spec) != like->memory)
        return;
    ttgrid_spec_set_memory(spec, like->memory);
    ttgrid_spec_set_shard(spec, like->ranges, like->range_count, like->shard_height, like->shard_width,
                          like->orientation);
}

/* At most what a tensor takes of each core's L1, if it lies there. */
static uint64_t l1_bytes(const struct ttg_op_call *call, const struct ttg_operand *operand)
{
    if (operand->sharded)
        return (uint64_t)ttg_div_up(operand->shard_height, TTG_TILE_SIDE) *
               ttg_div_up(operand->shard_width, TTG_TILE_SIDE) * operand->tile_bytes;
    uint64_t tiles = (uint64_t)ttg_norm_tile_rows(operand) * operand->width_tiles;
    return operand->memory == TTGRID_L1 ? (tiles / (call->grid.x * call->grid.y) + 1) * operand->tile_bytes : 0;
}

/* The output that a call would make from this input. */
static struct ttg_operand output_for(const struct ttg_op_call *call, const struct ttg_operand *a)
{
    const struct ttg_operand *wanted = &call->wanted;
    struct ttg_operand output = ttgrid_spec_has(wanted->spec, TTGRID_SHARD) ? *wanted : *a;
    if (ttgrid_spec_has(wanted->spec, TTGRID_MEMORY)) {
        output.memory = wanted->memory;
        output.sharded = wanted->sharded;
    }
    output.dtype = ttgrid_spec_has(wanted->spec, TTGRID_DTYPE) ? wanted->dtype : a->dtype;
    output.tile_bytes = ttgrid_tile_bytes(output.dtype);
    return output;
}

/* Whether the shards leave room for whole rows of the working buffers. */
static bool fits(const struct ttg_op_call *call, const struct ttg_operand *a)
{
    struct ttg_operand residual = *a, output = output_for(call, a);
    residual.tile_bytes = call->inputs[TTG_NORM_RESIDUAL].tile_bytes;
    uint64_t tensors = l1_bytes(call, a) + l1_bytes(call, &residual) + l1_bytes(call, &call->inputs[TTG_NORM_WEIGHT]) +
                       l1_bytes(call, &call->inputs[TTG_NORM_BIAS]) +
                       (ttg_norm_in_place(call) ? 0 : l1_bytes(call, &output));
    uint64_t room = ttgrid_device_get(call->device, TTGRID_L1_FREE);
    if (tensors >= room)
        return false;
    struct ttg_norm_plan plan = ttg_norm_plan(call, a, &output, room - tensors);
    return plan.fits && !plan.config.large;
}

void ttg_norm_place(struct ttg_op_call *call, struct ttgrid_spec *const *specs)
{
    const struct ttg_operand *a = &call->inputs[TTG_NORM_A], *residual = &call->inputs[TTG_NORM_RESIDUAL];
    if (!is_unplaced(specs[TTG_NORM_A]) || (residual->spec && !is_unplaced(residual->spec))) {
        place_like(specs[TTG_NORM_RESIDUAL], a);
        place_like(specs[TTG_NORM_A], residual);
        return;
    }
    struct ttgrid_core grid = ttg_op_pair(call, "program_config.compute_with_storage_grid_size", call->grid);
    grid = (struct ttgrid_core){norm_min(grid.x, call->grid.x), norm_min(grid.y, call->grid.y)};
    struct sharding sharding = choose(call, grid);
    uint64_t most_tiles = ttgrid_device_get(call->device, TTGRID_L1_SIZE) / a->tile_bytes;
    if (a->volume == 0 || a->layout != TTGRID_TILE || area(sharding) > most_tiles)
        return;

    struct ttgrid_spec *spec = ttg_op_spec(call, a->spec);
    if (!spec)
        return;
    set_sharding(spec, a, sharding, grid);
    struct ttg_operand sharded = ttg_operand_of_spec(spec);
    if (a->sharded || ttg_norm_sharded_field(call) || fits(call, &sharded)) {
        place_like(specs[TTG_NORM_A], &sharded);
        place_like(specs[TTG_NORM_RESIDUAL], &sharded);
    }
}
