/* Completes a program config. What is given stays as it is, even if it breaks a rule: rules.c then names the rule. */
#include <math.h>

#include "client/ops/matmul/matmul.h"

/* No block with a longer side fits in L1. */
enum { LONGEST_BLOCK_SIDE = 2048 };

static uint32_t given(const struct ttg_op_call *call, const char *field) { return ttg_op_u32(call, field, 0); }
static uint32_t round_up(uint32_t value, uint32_t unit) { return ttg_div_up(value, unit) * unit; }
static uint32_t first_of(uint32_t value, uint32_t otherwise) { return value ? value : otherwise; }

static uint32_t tile_count(uint32_t height, uint32_t width, uint32_t copies)
{
    uint64_t tiles = (uint64_t)height * width * copies;
    return tiles < UINT32_MAX ? (uint32_t)tiles : UINT32_MAX;
}

struct ttg_matmul_buffers ttg_matmul_buffers(const struct ttg_op_call *call, const struct ttg_matmul_problem *problem,
                                             const struct ttg_matmul_config *config)
{
    uint32_t blocks_k = problem->k_tiles / config->block_k, depth = config->double_buffered ? 2 : 1;
    uint32_t block = tile_count(config->m.block, config->n.block, 1);
    struct ttg_matmul_buffers b = {
        .in0 = tile_count(config->m.block, config->block_k, depth),
        .in1 = tile_count(config->n.block, config->block_k, depth),
        .bias = problem->row_bias ? config->n.block : 0,
        .out = config->follows_out ? tile_count(config->m.per_core, config->n.per_core, 1) : block,
        .partials_dtype = problem->out_dtype,
        .transposed_dtype = problem->in0->dtype,
        /* Without a bias the last K block reloads, so the packer has nothing to add unless there is one in between. */
        .l1_acc = call->compute.packer_l1_acc && blocks_k > (problem->row_bias ? 1 : 2),
        .ends_in_partials = problem->row_bias != NULL,
    };
    if (config->short_sums) {
        b.l1_acc = blocks_k > 1 || config->block_k > ttg_matmul_most_dst_k(call);
        b.ends_in_partials |= b.l1_acc;
    }
    b.partials = blocks_k > 1 || b.ends_in_partials ? block : 0;
    if (call->compute.fp32_dest_acc_en || (config->short_sums && b.l1_acc))
        b.partials_dtype = TTGRID_FLOAT32;
    else if (b.l1_acc || config->short_sums)
        b.partials_dtype = TTGRID_BFLOAT16;
    b.partials_in_out = b.partials == b.out && b.partials_dtype == problem->out_dtype;
    /* A transposed tile's values share other exponents, so a block format would round them again. */
    if (ttg_matmul_is_block_float(b.transposed_dtype) && ttg_matmul_sums_are_free(call))
        b.transposed_dtype = TTGRID_BFLOAT16;

    b.bytes = (uint64_t)b.in0 * problem->in0->tile_bytes + (uint64_t)b.in1 * problem->in1->tile_bytes +
              (uint64_t)b.bias * call->inputs[TTG_MATMUL_BIAS].tile_bytes;
    if (problem->transpose_in0)
        b.bytes += (uint64_t)b.in0 * ttgrid_tile_bytes(b.transposed_dtype);
    if (!config->follows_out)
        b.bytes += (uint64_t)b.out * ttgrid_tile_bytes(problem->out_dtype);
    if (!b.partials_in_out)
        b.bytes += (uint64_t)b.partials * ttgrid_tile_bytes(b.partials_dtype);
    return b;
}

uint64_t ttg_matmul_l1_budget(const struct ttg_op_call *call, const struct ttg_matmul_problem *problem,
                              const struct ttg_matmul_config *config)
{
    uint64_t free_bytes = ttgrid_device_get(call->device, TTGRID_L1_FREE);
    if (call->output.tensor)
        return free_bytes;
    /* The shard that is yet to be allocated may start up to one alignment unit lower. */
    uint64_t shard = (uint64_t)config->m.per_core * config->n.per_core * ttgrid_tile_bytes(problem->out_dtype) +
                     ttgrid_device_get(call->device, TTGRID_DRAM_ALIGNMENT);
    return free_bytes > shard ? free_bytes - shard : 0;
}

/* ---- Spreading the output over the grid ---- */

static bool is_column_major_block(const struct ttg_operand *operand)
{
    return operand->memory == TTGRID_BLOCK_SHARDED && operand->orientation == TTGRID_SHARD_COL_MAJOR;
}

/* Whether the output's shards are this config's per-core blocks, each on the core that computes it. */
static bool output_lies_in_place(const struct ttg_operand *out, const struct ttg_matmul_config *c)
{
    struct ttgrid_range cores = ttg_matmul_working_cores(c);
    return out->shard_height == c->m.per_core * TTG_TILE_SIDE && out->shard_width == c->n.per_core * TTG_TILE_SIDE &&
           is_column_major_block(out) == c->transpose_mcast && out->range_count == 1 && out->bounds.x0 == 0 &&
           out->bounds.y0 == 0 && out->bounds.x1 == cores.x1 && out->bounds.y1 == cores.y1;
}

/* The least that a core can take, in whole blocks and subblocks where those are given. */
static uint32_t least_per_core(struct ttg_matmul_cut cut, uint32_t cores)
{
    return round_up(ttg_div_up(cut.total, cores), first_of(cut.block, first_of(cut.subblock, 1)));
}

/* What a config is to do, if it can. */
struct aims {
    bool follow_inputs, follow_output, short_sums;
};

/* Leaves 0 for the sizes that nothing settles. */
static struct ttg_matmul_config read_config(const struct ttg_op_call *call, const struct ttg_matmul_problem *p,
                                            struct aims aims)
{
    struct ttg_matmul_config c = {
        .grid = ttg_op_pair(call, TTG_MATMUL_FIELD("compute_with_storage_grid_size"),
                            ttg_op_pair(call, "params.core_grid", call->grid)),
        .m = {.per_core = given(call, TTG_MATMUL_FIELD("per_core_M")),
              .block = given(call, TTG_MATMUL_FIELD("out_block_h")),
              .subblock = given(call, TTG_MATMUL_FIELD("out_subblock_h"))},
        .n = {.total = p->n_tiles,
              .per_core = given(call, TTG_MATMUL_FIELD("per_core_N")),
              .block = given(call, TTG_MATMUL_FIELD("out_block_w")),
              .subblock = given(call, TTG_MATMUL_FIELD("out_subblock_w"))},
        .block_k = given(call, TTG_MATMUL_FIELD("in0_block_w")),
        .fuse_batch = ttg_op_bool(call, TTG_MATMUL_FIELD("fuse_batch"), p->in1->batch == 1),
        .short_sums = aims.short_sums,
        .follows_in0 = aims.follow_inputs && p->in0->sharded && !p->transpose_in0,
        .follows_in1 = aims.follow_inputs && p->in1->sharded && !p->transpose_in1,
        .follows_out = aims.follow_output && call->wanted.sharded,
    };
    c.m.total = c.fuse_batch ? p->batch * p->m_tiles : p->m_tiles;
    bool column_major = c.follows_in0 ? is_column_major_block(p->in0)
                                      : !c.follows_in1 && c.follows_out && is_column_major_block(&call->wanted);
    c.transpose_mcast = ttg_op_bool(call, TTG_MATMUL_FIELD("transpose_mcast"), column_major);

    if (c.follows_in0) {
        c.m.per_core = first_of(c.m.per_core, p->in0->shard_height / TTG_TILE_SIDE);
        if (p->in0->memory == TTGRID_HEIGHT_SHARDED)
            c.block_k = first_of(c.block_k, p->k_tiles);
    }
    if (c.follows_in1)
        c.n.per_core = first_of(c.n.per_core, p->in1->shard_width / TTG_TILE_SIDE);
    if (c.follows_out && call->output.memory == TTGRID_BLOCK_SHARDED) {
        c.m.per_core = first_of(c.m.per_core, call->output.shard_height / TTG_TILE_SIDE);
        c.n.per_core = first_of(c.n.per_core, call->output.shard_width / TTG_TILE_SIDE);
        c.follows_out = output_lies_in_place(&call->output, &c);
    }
    return c;
}

/* ---- Choosing blocks ---- */

struct search {
    const struct ttg_op_call *call;
    const struct ttg_matmul_problem *problem;
    struct ttg_matmul_config fixed, best;
    double best_cost;
};

/* A core's work for each tile of K, in tile products: the products, a pack of the partial sums for each K block, the
 * tiles that it receives, and the handshakes. */
static double cost(const struct ttg_matmul_config *c)
{
    double blocks = (double)c->m.per_core * c->n.per_core / ((double)c->m.block * c->n.block);
    double tiles = (double)c->m.block * c->n.block;
    double per_block = tiles + 4.0 * (c->m.block + c->n.block) + (tiles / 2 + 8) / c->block_k;
    return blocks * per_block * (c->double_buffered ? 1 : 1.5);
}

static void consider(struct search *s, struct ttg_matmul_config c)
{
    uint32_t batches = c.fuse_batch ? 1 : s->problem->batch;
    bool several_blocks = batches > 1 || c.block_k < s->problem->k_tiles;
    uint64_t budget = ttg_matmul_l1_budget(s->call, s->problem, &c);
    c.double_buffered = several_blocks;
    if (ttg_matmul_buffers(s->call, s->problem, &c).bytes > budget)
        c.double_buffered = false;
    /* If nothing fits, the smallest is the one to be refused. */
    uint64_t bytes = ttg_matmul_buffers(s->call, s->problem, &c).bytes;
    struct ttg_matmul_config judged = c;
    judged.double_buffered |= !several_blocks;
    double value = bytes > budget ? 1e30 * (double)bytes : cost(&judged);
    if (value < s->best_cost) {
        s->best = c;
        s->best_cost = value;
    }
}

static void consider_each_block_k(struct search *s, struct ttg_matmul_config c)
{
    if (c.block_k) {
        consider(s, c);
        return;
    }
    uint32_t shard_width = c.follows_in0 ? s->problem->in0->shard_width / TTG_TILE_SIDE : 0;
    for (c.block_k = TTG_MATMUL_MOST_CHOSEN_BLOCK_K; c.block_k > 0; c.block_k--)
        if (s->problem->k_tiles % c.block_k == 0 && shard_width % c.block_k == 0)
            consider(s, c);
}

/* Completes a cut with a block of this size, if the sizes that are fixed allow it. */
static bool cut_with_block(struct ttg_matmul_cut *cut, uint32_t cores, uint32_t block)
{
    uint32_t least = first_of(cut->per_core, least_per_core(*cut, cores));
    if ((cut->block && block != cut->block) || block > least || cut->per_core % block ||
        block % first_of(cut->subblock, 1))
        return false;
    cut->block = block;
    cut->per_core = round_up(least, block);
    return true;
}

/* The completion to refuse when there is no legal one. */
static void complete_plainly(struct ttg_matmul_cut *cut, uint32_t cores)
{
    cut->per_core = first_of(cut->per_core, least_per_core(*cut, cores));
    cut->block = first_of(cut->block, cut->per_core);
}

/* An output that is packed straight into its shard must be produced in the shard's row-major order. */
static bool keeps_shard_order(const struct ttg_matmul_config *c, uint32_t height, uint32_t width)
{
    return !c->follows_out || height == 1 || width == c->n.per_core;
}

static struct ttg_matmul_config choose_blocks(struct search *s)
{
    struct ttgrid_core cores = ttg_matmul_core(&s->fixed, s->fixed.grid.y, s->fixed.grid.x);
    s->best = s->fixed;
    complete_plainly(&s->best.m, cores.y);
    complete_plainly(&s->best.n, cores.x);
    s->best.block_k = first_of(s->best.block_k, 1);
    s->best_cost = INFINITY;

    uint32_t tallest = s->best.m.block < LONGEST_BLOCK_SIDE ? s->best.m.block : LONGEST_BLOCK_SIDE;
    uint32_t widest = s->best.n.block < LONGEST_BLOCK_SIDE ? s->best.n.block : LONGEST_BLOCK_SIDE;
    for (uint32_t height = 1; height <= tallest; height++) {
        for (uint32_t width = 1; width <= widest && height * width <= LONGEST_BLOCK_SIDE; width++) {
            struct ttg_matmul_config c = s->fixed;
            if (cut_with_block(&c.m, cores.y, height) && cut_with_block(&c.n, cores.x, width) &&
                keeps_shard_order(&c, height, width))
                consider_each_block_k(s, c);
        }
    }
    return s->best;
}

/* The largest that fits DST, and of those the squarest, which unpacks the fewest tiles for its products. */
static void choose_subblock(struct ttg_matmul_config *c, uint32_t dst_tiles)
{
    uint32_t best_h = first_of(c->m.subblock, 1), best_w = first_of(c->n.subblock, 1);
    for (uint32_t h = 1; h <= dst_tiles; h++) {
        for (uint32_t w = 1; h * w <= dst_tiles; w++) {
            bool allowed = h == first_of(c->m.subblock, h) && w == first_of(c->n.subblock, w) && c->m.block % h == 0 &&
                           c->n.block % w == 0 && keeps_shard_order(c, h, w);
            uint64_t best_tiles = (uint64_t)best_h * best_w;
            if (allowed && (h * w > best_tiles || (h * w == best_tiles && h + w < best_h + best_w))) {
                best_h = h;
                best_w = w;
            }
        }
    }
    c->m.subblock = best_h;
    c->n.subblock = best_w;
}

static enum ttgrid_status complete(const struct ttg_op_call *call, const struct ttg_matmul_problem *problem,
                                   struct aims aims, struct ttg_matmul_config *config)
{
    struct search search = {call, problem, .fixed = read_config(call, problem, aims)};
    *config = choose_blocks(&search);
    choose_subblock(config, ttg_dst_tiles(&call->compute));
    return ttg_matmul_check_config(call, problem, config);
}

enum ttgrid_status ttg_matmul_configure(const struct ttg_op_call *call, const struct ttg_matmul_problem *problem,
                                        struct ttg_matmul_config *config)
{
    struct aims aims = {true, true, .short_sums = ttg_matmul_sums_are_free(call) && !call->compute.fp32_dest_acc_en};
    if (complete(call, problem, aims, config) == TTGRID_OK)
        return TTGRID_OK;
    if (ttg_op_has_any(call, TTG_MATMUL_FIELD(""))) {
        /* The blocks that the user asks for may leave no room for float32 sums. */
        aims.short_sums = false;
    } else {
        /* The user chose no config, so shards that suit none are no fault of theirs. */
        aims.follow_inputs = false;
        aims.follow_output = !call->output.tensor;
    }
    return complete(call, problem, aims, config);
}
