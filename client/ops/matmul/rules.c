/* The rules of a 2D multicast program config. */
#include <inttypes.h>

#include "client/ops/matmul/matmul.h"

static enum ttgrid_status check_batches(const struct ttg_op_call *call, const struct ttg_matmul_problem *p,
                                        const struct ttg_matmul_config *c)
{
    if (c->fuse_batch && p->in1->batch != 1)
        return ttg_op_refuse(call, "fuse_batch needs an unbatched b, not %s", ttg_shape_text(p->in1).text);
    if (!c->fuse_batch && c->follows_in0)
        return ttg_op_refuse(call, "a sharded a needs fuse_batch");
    if (!c->fuse_batch && c->follows_out && p->batch > 1)
        return ttg_op_refuse(call, "a sharded output of %u batches needs fuse_batch", p->batch);
    return TTGRID_OK;
}

static enum ttgrid_status check_block_sharded_in0(const struct ttg_op_call *call, const struct ttg_matmul_problem *p,
                                                  const struct ttg_matmul_config *c)
{
    if (c->transpose_mcast != (p->in0->orientation == TTGRID_SHARD_COL_MAJOR))
        return ttg_op_refuse(call, "a block-sharded a must be %s transpose_mcast",
                             c->transpose_mcast ? "COL_MAJOR with" : "ROW_MAJOR without");
    struct ttgrid_range shards = p->in0->bounds;
    if (shards.x0 != 0 || shards.y0 != 0)
        return ttg_op_refuse(call, "the shards of a block-sharded a must start at core (0,0), not (%u,%u)", shards.x0,
                             shards.y0);
    struct ttgrid_core senders =
        ttg_matmul_core(c, ttg_div_up(c->m.total, p->in0->shard_height / TTG_TILE_SIDE), ttg_matmul_owners(p, c));
    if (senders.x > call->grid.x || senders.y > call->grid.y)
        return ttg_op_refuse(call, "the %ux%u shards of a do not fit the grid %ux%u", senders.x, senders.y,
                             call->grid.x, call->grid.y);
    return TTGRID_OK;
}

static enum ttgrid_status check_height_sharded_in0(const struct ttg_op_call *call, const struct ttg_matmul_problem *p,
                                                   const struct ttg_matmul_config *c)
{
    if (c->transpose_mcast)
        return ttg_op_refuse(call, "a height-sharded a rules out transpose_mcast");
    if (p->in0->bounds.x0 != p->in0->bounds.x1)
        return ttg_op_refuse(call, "a height-sharded a must lie in one column of cores, not in columns %u to %u",
                             p->in0->bounds.x0, p->in0->bounds.x1);
    if (c->block_k != p->k_tiles)
        return ttg_op_refuse(call, "a height-sharded a needs in0_block_w to be all %u tiles of K, not %u", p->k_tiles,
                             c->block_k);
    return TTGRID_OK;
}

static enum ttgrid_status check_in0(const struct ttg_op_call *call, const struct ttg_matmul_problem *p,
                                    const struct ttg_matmul_config *c)
{
    if (!c->follows_in0)
        return TTGRID_OK;
    if (p->in0->memory == TTGRID_WIDTH_SHARDED)
        return ttg_op_refuse(call, "a sharded a must be BLOCK_SHARDED or HEIGHT_SHARDED, not WIDTH_SHARDED");
    bool by_block = p->in0->memory == TTGRID_BLOCK_SHARDED;
    if ((by_block ? check_block_sharded_in0 : check_height_sharded_in0)(call, p, c) != TTGRID_OK)
        return TTGRID_INVALID;
    uint32_t height = p->in0->shard_height / TTG_TILE_SIDE, width = p->in0->shard_width / TTG_TILE_SIDE;
    if (c->m.per_core != height)
        return ttg_op_refuse(call, "per_core_M must be the height of a's shards, %u tiles, not %u", height,
                             c->m.per_core);
    if (width % c->block_k)
        return ttg_op_refuse(call, "in0_block_w (%u) must divide the width of a's shards (%u tiles)", c->block_k,
                             width);
    return TTGRID_OK;
}

static enum ttgrid_status check_in1(const struct ttg_op_call *call, const struct ttg_matmul_problem *p,
                                    const struct ttg_matmul_config *c)
{
    const struct ttg_operand *in1 = p->in1;
    if (!c->follows_in1)
        return TTGRID_OK;
    if (in1->memory != TTGRID_WIDTH_SHARDED)
        return ttg_op_refuse(call, "a sharded b must be WIDTH_SHARDED, not %s", ttgrid_memory_name(in1->memory));
    if (c->transpose_mcast)
        return ttg_op_refuse(call, "a sharded b rules out transpose_mcast");
    if (in1->bounds.y0 != in1->bounds.y1)
        return ttg_op_refuse(call, "a sharded b must lie in one row of cores, not in rows %u to %u", in1->bounds.y0,
                             in1->bounds.y1);
    if (p->in0->memory == TTGRID_BLOCK_SHARDED)
        return ttg_op_refuse(call, "a sharded b rules out a block-sharded a");
    if (c->n.per_core != in1->shard_width / TTG_TILE_SIDE)
        return ttg_op_refuse(call, "per_core_N must be the width of b's shards, %u tiles, not %u",
                             in1->shard_width / TTG_TILE_SIDE, c->n.per_core);
    return TTGRID_OK;
}

static enum ttgrid_status check_cut(const struct ttg_op_call *call, struct ttg_matmul_cut cut, char side,
                                    char dimension, uint32_t cores, char axis)
{
    if (cut.per_core % cut.block)
        return ttg_op_refuse(call, "out_block_%c (%u) must divide per_core_%c (%u)", side, cut.block, dimension,
                             cut.per_core);
    if (cut.block % cut.subblock)
        return ttg_op_refuse(call, "out_subblock_%c (%u) must divide out_block_%c (%u)", side, cut.subblock, side,
                             cut.block);
    if (ttg_matmul_cores(cut) > cores)
        return ttg_op_refuse(call, "%u tiles of %c with per_core_%c %u need %u cores along %c, but the grid has %u",
                             cut.total, dimension, dimension, cut.per_core, ttg_matmul_cores(cut), axis, cores);
    return TTGRID_OK;
}

static enum ttgrid_status check_blocks(const struct ttg_op_call *call, const struct ttg_matmul_problem *p,
                                       const struct ttg_matmul_config *c)
{
    if (c->grid.x > call->grid.x || c->grid.y > call->grid.y)
        return ttg_op_refuse(call, "%s %ux%u does not fit the grid %ux%u",
                             ttg_op_has(call, "params.core_grid") ? "core_grid" : "compute_with_storage_grid_size",
                             c->grid.x, c->grid.y, call->grid.x, call->grid.y);
    if (p->k_tiles % c->block_k)
        return ttg_op_refuse(call, "in0_block_w (%u) must divide the %u tiles of K", c->block_k, p->k_tiles);
    struct ttgrid_core cores = ttg_matmul_core(c, c->grid.y, c->grid.x);
    if (check_cut(call, c->m, 'h', 'M', cores.y, c->transpose_mcast ? 'x' : 'y') ||
        check_cut(call, c->n, 'w', 'N', cores.x, c->transpose_mcast ? 'y' : 'x'))
        return TTGRID_INVALID;
    if ((uint64_t)c->m.subblock * c->n.subblock > ttg_dst_tiles(&call->compute))
        return ttg_op_refuse(call, "a subblock of %u by %u tiles does not fit DST, which holds %u%s", c->m.subblock,
                             c->n.subblock, ttg_dst_tiles(&call->compute),
                             call->compute.fp32_dest_acc_en ? " with fp32_dest_acc_en" : "");
    return TTGRID_OK;
}

static enum ttgrid_status check_output(const struct ttg_op_call *call, const struct ttg_matmul_config *c)
{
    if (!c->follows_out)
        return TTGRID_OK;
    if (call->wanted.memory != TTGRID_BLOCK_SHARDED)
        return ttg_op_refuse(call, "a sharded output must be BLOCK_SHARDED, not %s",
                             ttgrid_memory_name(call->wanted.memory));
    if (c->m.block != 1 && c->n.block != c->n.per_core)
        return ttg_op_refuse(call, "a sharded output needs a block one tile high or per_core_N (%u) wide, not %u by %u",
                             c->n.per_core, c->m.block, c->n.block);
    if (c->m.subblock != 1 && c->n.subblock != c->n.per_core)
        return ttg_op_refuse(call,
                             "a sharded output needs a subblock one tile high or per_core_N (%u) wide, not %u by %u",
                             c->n.per_core, c->m.subblock, c->n.subblock);
    return TTGRID_OK;
}

static enum ttgrid_status check_l1(const struct ttg_op_call *call, const struct ttg_matmul_problem *p,
                                   const struct ttg_matmul_config *c)
{
    uint64_t bytes = ttg_matmul_buffers(call, p, c).bytes, budget = ttg_matmul_l1_budget(call, p, c);
    if (bytes > budget)
        return ttg_op_refuse(call,
                             "a block of %u by %u tiles with in0_block_w %u needs %" PRIu64
                             " bytes of L1, but the tensors there leave %" PRIu64,
                             c->m.block, c->n.block, c->block_k, bytes, budget);
    return TTGRID_OK;
}

enum ttgrid_status ttg_matmul_check_config(const struct ttg_op_call *call, const struct ttg_matmul_problem *problem,
                                           const struct ttg_matmul_config *config)
{
    bool broken = check_batches(call, problem, config) || check_in0(call, problem, config) ||
                  check_in1(call, problem, config) || check_blocks(call, problem, config) ||
                  check_output(call, config) || check_l1(call, problem, config);
    return broken ? TTGRID_INVALID : TTGRID_OK;
}
