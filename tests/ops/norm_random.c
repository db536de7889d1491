/* Seeded random norms. */
#include <math.h>
#include <stdlib.h>

#include "tests/ops/norm_case.h"

static bool one_in(struct test_rng *rng, uint32_t n) { return test_between(rng, 1, n) == 1; }

static enum ttgrid_dtype draw_dtype(struct test_rng *rng)
{
    if (one_in(rng, 5))
        return one_in(rng, 4) ? TTGRID_BFLOAT4_B : TTGRID_BFLOAT8_B;
    return one_in(rng, 2) ? TTGRID_FLOAT32 : TTGRID_BFLOAT16;
}

static struct norm_operand draw_vector(struct test_rng *rng)
{
    enum norm_form form = test_between(rng, NORM_ABSENT, NORM_STICKS);
    enum ttgrid_dtype plain = one_in(rng, 2) ? TTGRID_FLOAT32 : TTGRID_BFLOAT16;
    return (struct norm_operand){form, form == NORM_TILED ? draw_dtype(rng) : plain};
}

/* Anywhere on the grid, with short last shards, idle cores, and sets of cores that are no rectangle. */
static struct norm_placement draw_placement(struct test_rng *rng, const struct norm_case *c, struct ttgrid_core grid)
{
    struct norm_placement p = {.memory = one_in(rng, 3) ? TTGRID_BLOCK_SHARDED : test_between(rng, 0, 4)};
    if (p.memory == TTGRID_DRAM || p.memory == TTGRID_L1)
        return p;
    uint32_t x = test_between(rng, 1, grid.x), y = test_between(rng, 1, grid.y), cores = x * y;
    uint32_t x0 = test_between(rng, 0, grid.x - x), y0 = test_between(rng, 0, grid.y - y);
    p.ranges[p.range_count++] = (struct ttgrid_range){x0, y0, x0 + x - 1, y0 + y - 1};
    if (p.memory != TTGRID_BLOCK_SHARDED && y0 + y < grid.y && one_in(rng, 2)) {
        uint32_t first = test_between(rng, 0, grid.x - 1), last = test_between(rng, first, grid.x - 1);
        p.ranges[p.range_count++] = (struct ttgrid_range){first, grid.y - 1, last, grid.y - 1};
        cores += last - first + 1;
    }
    p.orientation = one_in(rng, 2) ? TTGRID_SHARD_ROW_MAJOR : TTGRID_SHARD_COL_MAJOR;
    uint32_t across = p.orientation == TTGRID_SHARD_ROW_MAJOR ? x : y;
    if (p.memory != TTGRID_BLOCK_SHARDED)
        across = p.memory == TTGRID_WIDTH_SHARDED ? cores : 1;
    p.high = test_div_up((c->batch ? c->batch : 1) * test_div_up(c->height, 32), cores / across);
    p.wide = test_div_up(test_div_up(c->width, 32), across);
    p.high += p.memory != TTGRID_WIDTH_SHARDED && one_in(rng, 6);
    p.wide += p.memory != TTGRID_HEIGHT_SHARDED && one_in(rng, 6);
    return p;
}

static bool is_small(const struct norm_placement *placement) { return placement->high * placement->wide <= 64; }

/* Returns a part of the message if the fields break a rule, and else NULL. */
static const char *draw_fields(struct test_rng *rng, struct norm_case *c, struct ttgrid_core grid)
{
    static const char *const fidelities[] = {"LoFi", "HiFi2"};
    bool dst32 = one_in(rng, 2), full_sync = one_in(rng, 5), welford = one_in(rng, c->rms ? 20 : 2);
    norm_case_set(c, "compute.fp32_dest_acc_en", dst32 ? "true" : "false");
    norm_case_set(c, "compute.dst_full_sync_en", full_sync ? "true" : "false");
    norm_case_set(c, "program_config.use_welford", welford ? "true" : "false");
    if (one_in(rng, 5))
        norm_case_set(c, "compute.math_fidelity", fidelities[test_between(rng, 0, 1)]);
    if (one_in(rng, 5))
        norm_case_set(c, "program_config.legacy_reduction", "true");
    if (!c->output.form && one_in(rng, 4))
        norm_case_set(c, "program_config.inplace", "true");
    if (!c->placement.range_count)
        norm_case_set(c, "grid", test_format("%ux%u", test_between(rng, 1, grid.x), test_between(rng, 1, grid.y)));
    if (c->rms && welford)
        return "RMSNorm subtracts no mean";
    if (!c->placement.range_count || c->placed_by_op || one_in(rng, 2))
        return NULL;

    uint32_t subblock = one_in(rng, 2) ? c->placement.wide : test_between(rng, 1, 3);
    norm_case_set(c, "program_config.block_w", test_format("%u", c->placement.wide));
    norm_case_set(c, "program_config.subblock_w", test_format("%u", subblock));
    if (c->placement.wide % subblock != 0)
        return "must divide block_w";
    return subblock > (dst32 ? 4U : 8U) * (full_sync ? 2 : 1) ? "does not fit DST" : NULL;
}

static void try_seed(struct ttgrid_device *device, struct ttgrid_core grid, uint64_t seed)
{
    static const float pads[] = {0, 1, -300, NAN, INFINITY};
    struct test_rng rng = {seed};
    struct norm_case c = {.seed = seed};
    c.rms = one_in(&rng, 3);
    c.dtype = draw_dtype(&rng);
    c.pad = pads[test_between(&rng, 0, 4)];
    c.weight = draw_vector(&rng);
    c.bias = draw_vector(&rng);
    c.residual.form = one_in(&rng, 2) ? NORM_TILED : NORM_ABSENT;
    c.residual.dtype = draw_dtype(&rng);
    c.output.form = one_in(&rng, 3) ? NORM_TILED : NORM_ABSENT;
    c.output.dtype = draw_dtype(&rng);
    do {
        c.batch = test_between(&rng, 0, 3);
        c.height = one_in(&rng, 3) ? 32 * test_between(&rng, 1, 4) : test_between(&rng, 1, 130);
        c.width =
            one_in(&rng, 3) ? 32 * test_between(&rng, 1, 20) : test_between(&rng, 1, one_in(&rng, 3) ? 1500 : 300);
        c.placement = draw_placement(&rng, &c, grid);
        c.output_placement = draw_placement(&rng, &c, grid);
    } while (!is_small(&c.placement) || !is_small(&c.output_placement));
    c.placed_by_op = !c.placement.range_count && one_in(&rng, 3);
    if (!c.placed_by_op && one_in(&rng, 3))
        c.crowd_l1_to = 1024 * test_between(&rng, 200, 320);

    const char *refusal = draw_fields(&rng, &c, grid);
    if (refusal)
        norm_case_refused(device, &c, refusal);
    else
        norm_case_check(device, &c);
}

static void campaign(const char *arch, struct ttgrid_core grid, uint64_t first, uint64_t count)
{
    first = test_first_seed(first);
    count = test_rounds(count);
    struct ttgrid_device *device = test_device(arch, test_format("%ux%u", grid.x, grid.y));
    for (uint64_t seed = first; seed < first + count; seed++)
        try_seed(device, grid, seed);
}

Test(norm_random, wormhole) { campaign("wormhole", (struct ttgrid_core){4, 4}, 0, 80); }

/* Nine columns reach across the gap in Blackhole's coordinates. */
Test(norm_random, blackhole) { campaign("blackhole", (struct ttgrid_core){9, 2}, 1000000, 40); }
