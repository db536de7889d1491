/* Matmul on seeded random shapes, formats, placements and configs. */
#include <math.h>
#include <stdlib.h>

#include "tests/ops/matmul_case.h"

#define PICK(rng, ...) ((const uint32_t[]){__VA_ARGS__})[test_random(rng) % (sizeof((uint32_t[]){__VA_ARGS__}) / 4)]

/* One dimension of the output, in tiles but for size. */
struct side {
    uint32_t subblock, block, per_core, cores, size;
};

struct draw {
    struct test_rng rng;
    struct side m, n;
    uint32_t batch, block_k, k_tiles, k;
    bool transpose_mcast, transpose_a, transpose_b, batched_b, fuse_batch, fp32_dest, full_sync, sharded_out;
    uint32_t owners; /* of a block-sharded a */
    bool height_sharded_a, sharded_b;
};

static bool chance(struct draw *d, uint32_t percent) { return test_random(&d->rng) % 100 < percent; }
static uint32_t up_to(struct draw *d, uint32_t most) { return test_between(&d->rng, 1, most); }
static uint32_t ragged(struct draw *d, uint32_t tiles) { return 32 * tiles - (chance(d, 50) ? up_to(d, 31) : 0); }

/* Draws a size that the cores can take. stacked is the number of matrices that share them. */
static void draw_size(struct draw *d, struct side *side, uint32_t most_cores, uint32_t stacked)
{
    while (side->per_core * most_cores < stacked)
        side->per_core += side->block;
    uint32_t most_tiles = side->per_core * most_cores / stacked, tiles = up_to(d, most_tiles < 14 ? most_tiles : 14);
    side->size = ragged(d, tiles);
    side->cores = test_div_up(stacked * tiles, side->per_core);
}

static struct draw draw_layout(uint64_t seed, struct ttgrid_core grid)
{
    struct draw draw = {.rng = {seed}}, *d = &draw;
    d->transpose_mcast = chance(d, 35);
    d->transpose_a = chance(d, 20);
    d->transpose_b = chance(d, 20);
    d->fp32_dest = chance(d, 35);
    d->full_sync = chance(d, 15);
    d->batch = chance(d, 30) ? up_to(d, 3) : 1;
    d->batched_b = d->batch > 1 && chance(d, 40);
    d->fuse_batch = !d->batched_b && chance(d, 75);
    d->sharded_out = (d->fuse_batch || d->batch == 1) && chance(d, 35);
    uint32_t most_rows = d->transpose_mcast ? grid.x : grid.y, most_columns = d->transpose_mcast ? grid.y : grid.x;

    uint32_t dst_tiles = (d->fp32_dest ? 4U : 8U) << d->full_sync;
    d->m.subblock = up_to(d, 3);
    d->n.subblock = up_to(d, dst_tiles / d->m.subblock < 4 ? dst_tiles / d->m.subblock : 4);
    d->m.block = d->m.subblock * up_to(d, 2);
    d->n.block = d->n.subblock * (d->sharded_out && d->m.subblock > 1 ? 1 : up_to(d, 2));
    d->m.per_core = d->m.block * PICK(&d->rng, 1, 1, 2);
    d->n.per_core = d->n.block * (d->sharded_out && d->m.block > 1 ? 1 : PICK(&d->rng, 1, 1, 2));
    draw_size(d, &d->m, most_rows, d->fuse_batch ? d->batch : 1);
    draw_size(d, &d->n, most_columns, 1);

    uint32_t blocks_k = up_to(d, 5);
    if (d->fuse_batch && !d->transpose_a && chance(d, 30))
        d->owners = up_to(d, blocks_k < most_columns ? blocks_k : most_columns);
    d->height_sharded_a = d->fuse_batch && !d->transpose_a && !d->transpose_mcast && !d->owners && chance(d, 25);
    d->sharded_b = !d->batched_b && !d->transpose_b && !d->transpose_mcast && !d->owners && chance(d, 25);
    d->block_k = up_to(d, 3);
    d->k_tiles = d->block_k * (d->height_sharded_a ? 1 : blocks_k);
    d->k = ragged(d, d->k_tiles);
    return draw;
}

static enum ttgrid_dtype draw_dtype(struct draw *d)
{
    return PICK(&d->rng, TTGRID_BFLOAT16, TTGRID_BFLOAT16, TTGRID_FLOAT32, TTGRID_BFLOAT8_B, TTGRID_BFLOAT4_B);
}

static struct ttgrid_spec *draw_operand(struct draw *d, uint32_t batch, uint32_t height, uint32_t width,
                                        bool transposed)
{
    enum ttgrid_dtype dtype = draw_dtype(d);
    struct ttgrid_spec *spec = test_spec(DIMS(batch, transposed ? width : height, transposed ? height : width), dtype);
    /* Block-float values share their exponent with the padding, so there a huge one would leave only zeros. */
    bool own_exponents = dtype == TTGRID_BFLOAT16 || dtype == TTGRID_FLOAT32;
    if (chance(d, 70))
        matmul_padded(spec, own_exponents && chance(d, 60) ? NAN : 1);
    return matmul_in(spec, chance(d, 25) ? TTGRID_L1 : TTGRID_DRAM);
}

static void shard_inputs(const struct draw *d, struct matmul_case *test)
{
    if (d->owners) {
        uint32_t width = d->block_k * test_div_up(d->k_tiles / d->block_k, d->owners),
                 owners = test_div_up(d->k_tiles, width);
        struct ttgrid_core cores = {owners, d->m.cores}, turned = {d->m.cores, owners};
        matmul_sharded(test->a, TTGRID_BLOCK_SHARDED, d->transpose_mcast ? turned : cores, d->m.per_core, width,
                       d->transpose_mcast ? TTGRID_SHARD_COL_MAJOR : TTGRID_SHARD_ROW_MAJOR);
    }
    if (d->height_sharded_a)
        matmul_sharded(test->a, TTGRID_HEIGHT_SHARDED, (struct ttgrid_core){1, d->m.cores}, d->m.per_core, d->k_tiles,
                       TTGRID_SHARD_ROW_MAJOR);
    if (d->sharded_b)
        matmul_sharded(test->b, TTGRID_WIDTH_SHARDED, (struct ttgrid_core){d->n.cores, 1}, d->k_tiles, d->n.per_core,
                       TTGRID_SHARD_ROW_MAJOR);
}

static const char *truth(bool value) { return value ? "true" : "false"; }

/* Gives all of a legal config, some of it or none. Breaking it replaces some sizes by arbitrary ones. */
static const char *draw_config(struct draw *d, bool broken)
{
    const struct {
        const char *name;
        uint32_t value;
    } sizes[] = {
        {"in0_block_w", d->block_k},   {"out_subblock_h", d->m.subblock}, {"out_subblock_w", d->n.subblock},
        {"out_block_h", d->m.block},   {"out_block_w", d->n.block},       {"per_core_M", d->m.per_core},
        {"per_core_N", d->n.per_core},
    };
    uint32_t share = broken ? 80 : PICK(&d->rng, 100, 100, 100, 50, 0);
    if (share == 0)
        return "";
    const char *text =
        test_format("transpose_mcast=%s fuse_batch=%s", truth(d->transpose_mcast ^ (broken && chance(d, 15))),
                    truth(d->fuse_batch ^ (broken && chance(d, 15))));
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++) {
        /* The width on a core decides which blocks a sharded output allows. */
        bool needed = d->sharded_out && i == 6;
        if (needed || chance(d, share))
            text = test_format("%s %s=%u", text, sizes[i].name, broken && chance(d, 20) ? up_to(d, 6) : sizes[i].value);
    }
    return text;
}

/* Fixed bounds for sums of up to 15 tiles of values of both signs. */
static double bound(const struct draw *d, const struct matmul_case *test, uint32_t fidelity)
{
    enum ttgrid_dtype out = ttgrid_spec_dtype(test->out);
    double error = (fidelity == 0 ? 0.05 : fidelity == 1 ? 0.008 : 0.003) + (d->fp32_dest ? 0.003 : 0.03);
    if (d->transpose_a && ttgrid_spec_dtype(test->a) == TTGRID_BFLOAT4_B)
        error += 0.2;
    return error + (out == TTGRID_BFLOAT4_B ? 0.35 : out == TTGRID_BFLOAT8_B ? 0.03 : 0);
}

static struct matmul_case draw_case(uint64_t seed, struct ttgrid_core grid, bool broken)
{
    struct draw draw = draw_layout(seed, grid), *d = &draw;
    struct matmul_case test = {.seed = seed};
    test.a = draw_operand(d, d->batch, d->m.size, d->k, d->transpose_a);
    test.b = draw_operand(d, d->batched_b ? d->batch : 1, d->k, d->n.size, d->transpose_b);
    if (!d->batched_b && chance(d, 45))
        test.bias = draw_operand(d, 1, chance(d, 15) ? d->m.size : 1, d->n.size, false);
    shard_inputs(d, &test);

    /* Partial sums in bfloat4_b keep next to nothing, and a few values may cancel: neither has a relative error. */
    bool few_values = d->m.size * d->n.size < 256;
    enum ttgrid_dtype dtype = draw_dtype(d);
    if (dtype == TTGRID_BFLOAT4_B && (!d->fp32_dest || few_values || test.bias))
        dtype = TTGRID_BFLOAT8_B;
    test.out = matmul_output(dtype, d->sharded_out ? TTGRID_BLOCK_SHARDED : chance(d, 25) ? TTGRID_L1 : TTGRID_DRAM);

    uint32_t fidelity = up_to(d, 4) - 1;
    bool exact = dtype != TTGRID_BFLOAT4_B && (few_values || chance(d, 60));
    test.tolerance = exact ? 0 : bound(d, &test, fidelity);
    const char *config = draw_config(d, broken);
    const char *activation = !*config || chance(d, 60) ? ""
                             : exact || chance(d, 50)  ? " fused_activation=relu"
                                                       : " fused_activation=silu";
    test.fields = test_format("params.transpose_a=%s params.transpose_b=%s compute.math_fidelity=%s "
                              "compute.fp32_dest_acc_en=%s compute.dst_full_sync_en=%s compute.packer_l1_acc=%s %s%s",
                              truth(d->transpose_a), truth(d->transpose_b),
                              (const char *[]){"LoFi", "HiFi2", "HiFi3", "HiFi4"}[fidelity], truth(d->fp32_dest),
                              truth(d->full_sync), truth(chance(d, 50)), config, activation);
    const char *shuffle = chance(d, 50) ? test_format("%u", up_to(d, 1000)) : NULL;
    test.options =
        OPTIONS("verify", truth(!few_values), "check", truth(chance(d, 50)), shuffle ? "shuffle" : NULL, shuffle);
    return test;
}

/* Returns the share of the cases that were refused. */
static double campaign(const char *arch, struct ttgrid_core grid, uint64_t seed, bool broken)
{
    struct ttgrid_device *device = test_device(arch, test_format("%ux%u", grid.x, grid.y));
    uint64_t rounds = test_rounds(25), refused = 0;
    seed = test_first_seed(seed);
    for (uint64_t i = 0; i < rounds; i++) {
        struct matmul_case test = draw_case(seed + i, grid, broken);
        if (broken)
            refused += matmul_try(device, test, NULL) == TTGRID_INVALID;
        else
            matmul_check(device, test);
    }
    return (double)refused / (double)rounds;
}

Test(matmul_random, legal_configs_on_wormhole) { campaign("wormhole", (struct ttgrid_core){5, 3}, 1000, false); }

Test(matmul_random, legal_configs_on_blackhole) { campaign("blackhole", (struct ttgrid_core){3, 5}, 2000, false); }

Test(matmul_random, any_config_is_right_or_refused)
{
    double refused = campaign("wormhole", (struct ttgrid_core){3, 3}, 3000, true);
    cr_assert(refused > 0 && refused < 1, "the draw should give both outcomes, but %g were refused", refused);
}
