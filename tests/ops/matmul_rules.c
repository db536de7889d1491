/* Each of matmul's rules refuses with its own sentence. */
#include "tests/ops/matmul_case.h"

#define REFUSES(text, ...)                                                                                             \
    ASSERT_FAILS(matmul_try(device, (struct matmul_case){.a = __VA_ARGS__}, NULL), TTGRID_INVALID, text)
#define SQUARE BF16(128, 128)

static struct ttgrid_spec *row_major(struct ttgrid_spec *spec)
{
    ASSERT_OK(ttgrid_spec_set_layout(spec, TTGRID_ROW_MAJOR));
    return spec;
}

static struct ttgrid_spec *shards(enum ttgrid_memory memory, uint32_t x, uint32_t y, uint32_t height, uint32_t width)
{
    return matmul_sharded(SQUARE, memory, (struct ttgrid_core){x, y}, height, width, TTGRID_SHARD_ROW_MAJOR);
}

Test(matmul_rules, operands)
{
    struct ttgrid_device *device = test_device(NULL, "2x2");
    REFUSES("a must have TILE layout", row_major(SQUARE), SQUARE);
    REFUSES("bias must have TILE layout", SQUARE, SQUARE, row_major(BF16(128)));
    REFUSES("the output must have TILE layout", SQUARE, SQUARE, .out = row_major(SQUARE));
    REFUSES("b must have a floating-point dtype", SQUARE, test_spec(DIMS(128, 128), TTGRID_INT32));
    REFUSES("a [128, 128] has K = 128 and b [127, 128] has K = 127", SQUARE, BF16(127, 128));
    REFUSES("at least one dimension", test_spec((const uint32_t[]){0}, 0, TTGRID_BFLOAT16), SQUARE);
    REFUSES("a vector b needs an unbatched a", BF16(2, 32, 32), BF16(32));
    REFUSES("a batched b must match a", BF16(2, 32, 32), BF16(3, 32, 32));
    REFUSES("a batched b must match a", BF16(2, 1, 32, 32), BF16(1, 2, 32, 32));
    REFUSES("a vector a needs an unbatched b", BF16(32), BF16(2, 32, 32));
    REFUSES("the bias [127] does not broadcast with the product [128, 128]", SQUARE, SQUARE, BF16(127));
    REFUSES("does not broadcast", SQUARE, SQUARE, BF16(8, 128));
    REFUSES("does not broadcast", SQUARE, SQUARE, BF16(32, 128));
    REFUSES("does not broadcast", SQUARE, BF16(128, 40), BF16(64));
    REFUSES("does not broadcast", BF16(3, 32, 32), BF16(32, 32), BF16(2, 1, 32));
    REFUSES("its shard must be given", SQUARE, SQUARE, BF16(2, 1, 128),
            .out = matmul_output(TTGRID_BFLOAT16, TTGRID_BLOCK_SHARDED));
    REFUSES("the output's shape is [128, 128]", SQUARE, SQUARE, .out = BF16(128, 64));
    REFUSES("N must be a multiple of 16", SQUARE, BF16(128, 40), .out = matmul_output(TTGRID_BFLOAT8_B, TTGRID_DRAM),
            .fields = "fused_activation=log");
}

Test(matmul_rules, blocks)
{
    struct ttgrid_device *device = test_device(NULL, "2x2");
    REFUSES("exclude each other", SQUARE, SQUARE, .fields = "params.core_grid=2x2 in0_block_w=1");
    REFUSES("in0_block_w", SQUARE, SQUARE, .fields = "in0_block_w=0");
    REFUSES("core_grid 3x2 does not fit", SQUARE, SQUARE, .fields = "params.core_grid=3x2");
    REFUSES("size 2x2 does not fit the grid 1x2", SQUARE, SQUARE,
            .fields = "grid=1x2 compute_with_storage_grid_size=2x2");
    REFUSES("in0_block_w (3) must divide the 4 tiles", SQUARE, SQUARE, .fields = "in0_block_w=3");
    REFUSES("out_block_h (3) must divide per_core_M (4)", SQUARE, SQUARE, .fields = "per_core_M=4 out_block_h=3");
    REFUSES("out_block_w (8) must divide per_core_N (4)", SQUARE, SQUARE, .fields = "per_core_N=4 out_block_w=8");
    REFUSES("out_subblock_h (3) must divide", SQUARE, SQUARE, .fields = "per_core_M=4 out_subblock_h=3");
    REFUSES("out_subblock_w (2) must divide", SQUARE, SQUARE, .fields = "out_block_w=3 out_subblock_w=2");
    REFUSES("DST, which holds 8", SQUARE, SQUARE, .fields = "out_subblock_h=3 out_subblock_w=3");
    REFUSES("DST, which holds 4", SQUARE, SQUARE, .fields = "out_subblock_w=5 compute.fp32_dest_acc_en=true");
    REFUSES("need 4 cores along y", SQUARE, SQUARE, .fields = "per_core_M=1");
    REFUSES("need 4 cores along x", SQUARE, SQUARE, .fields = "per_core_M=1 transpose_mcast=true");
    REFUSES("per_core_N 1 need 4 cores along x", SQUARE, SQUARE, .fields = "per_core_N=1");
    REFUSES("fuse_batch needs an unbatched b", BF16(2, 32, 32), BF16(2, 32, 32), .fields = "fuse_batch=true");
    REFUSES("bytes of L1", SQUARE, SQUARE, .fields = "out_block_h=30 out_block_w=30");
    REFUSES("bytes of L1", SQUARE, SQUARE, .fields = "out_block_h=16777216 out_block_w=16777216");
}

Test(matmul_rules, sharded_inputs)
{
    struct ttgrid_device *device = test_device(NULL, "2x2");
    struct ttgrid_spec *block = shards(TTGRID_BLOCK_SHARDED, 2, 2, 2, 2);
    struct ttgrid_spec *height = shards(TTGRID_HEIGHT_SHARDED, 1, 2, 2, 4);
    struct ttgrid_spec *width = shards(TTGRID_WIDTH_SHARDED, 2, 1, 4, 2);
    REFUSES("fused_activation, not activation", block, SQUARE, .fields = "params.activation=relu");
    REFUSES("a sharded a needs fuse_batch", block, SQUARE, .fields = "fuse_batch=false");
    REFUSES("per_core_M must be the height", block, SQUARE, .fields = "per_core_M=4");
    REFUSES("must divide the width of a's shards", block, SQUARE, .fields = "in0_block_w=4");
    REFUSES("COL_MAJOR with transpose_mcast", block, SQUARE, .fields = "transpose_mcast=true");
    REFUSES("shards of a do not fit the grid 1x2", block, SQUARE, .fields = "grid=1x2 in0_block_w=1");
    REFUSES("a height-sharded a rules out transpose_mcast", height, SQUARE, .fields = "transpose_mcast=true");
    REFUSES("all 4 tiles of K", height, SQUARE, .fields = "in0_block_w=2");
    REFUSES("one column of cores", shards(TTGRID_HEIGHT_SHARDED, 2, 1, 2, 4), SQUARE, .fields = "in0_block_w=4");
    REFUSES("not WIDTH_SHARDED", width, SQUARE, .fields = "in0_block_w=1");
    REFUSES("a sharded b must be WIDTH_SHARDED", SQUARE, block, .fields = "in0_block_w=1");
    REFUSES("a sharded b rules out transpose_mcast", SQUARE, width, .fields = "transpose_mcast=true");
    REFUSES("one row of cores", SQUARE, shards(TTGRID_WIDTH_SHARDED, 1, 2, 4, 2), .fields = "in0_block_w=1");
    REFUSES("rules out a block-sharded a", block, width, .fields = "in0_block_w=1");
    REFUSES("per_core_N must be the width", SQUARE, width, .fields = "per_core_N=4");

    struct ttgrid_spec *shifted = matmul_in(SQUARE, TTGRID_BLOCK_SHARDED);
    ASSERT_OK(ttgrid_spec_set_shard(shifted, CORES(1, 0, 1, 1), 64, 128, TTGRID_SHARD_ROW_MAJOR));
    REFUSES("must start at core (0,0)", shifted, SQUARE, .fields = "in0_block_w=1");
}

Test(matmul_rules, sharded_output)
{
    struct ttgrid_device *device = test_device(NULL, "2x2");
    struct ttgrid_spec *derived = matmul_output(TTGRID_BFLOAT16, TTGRID_BLOCK_SHARDED);
    REFUSES("a sharded output must be BLOCK_SHARDED", SQUARE, SQUARE, .out = shards(TTGRID_HEIGHT_SHARDED, 1, 2, 2, 4),
            .fields = "in0_block_w=1");
    REFUSES("can have its shard derived", SQUARE, SQUARE, .out = matmul_output(TTGRID_BFLOAT16, TTGRID_WIDTH_SHARDED));
    REFUSES("needs a block one tile high", SQUARE, SQUARE, .out = derived, .fields = "out_block_h=2 out_block_w=1");
    REFUSES("needs a subblock one tile high", SQUARE, SQUARE, .out = derived,
            .fields = "out_subblock_h=2 out_subblock_w=1");
    REFUSES("of 2 batches needs fuse_batch", BF16(2, 32, 32), BF16(2, 32, 32), .out = derived);
}
