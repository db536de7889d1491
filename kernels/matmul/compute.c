/* Multiplies one K block at a time, keeping the partial sums of an output block in L1 between them. */
#include "kernels/matmul/activation.h"
#include "kernels/matmul/load.h"

/* What one pass over an output block does with each subblock. */
struct pass {
    bool reload;     /* start from the partial sums, in DST */
    bool accumulate; /* the packer adds to the partial sums, in L1 */
    bool final;      /* the result is the output */
};

TTK_INLINE uint32_t in0_cb(const struct matmul_args *args)
{
    return args->in0.transposed ? MATMUL_CB_IN0_TRANSPOSED : MATMUL_CB_IN0;
}

TTK_INLINE uint32_t target_cb(struct pass pass) { return pass.final ? MATMUL_CB_OUT : MATMUL_CB_PARTIALS; }

static void init_matmul(const struct matmul_args *args)
{
    reconfig_data_format(MATMUL_CB_IN1, in0_cb(args));
    mm_block_init_short(in0_cb(args), MATMUL_CB_IN1, args->in1.transposed, args->subblock_w, args->subblock_h,
                        args->block_k);
}

/* Accumulation and ReLU are off outside a pass. */
static void begin_pass(const struct matmul_args *args, struct pass pass)
{
    pack_reconfig_data_format(target_cb(pass));
    if (pass.accumulate)
        pack_reconfig_l1_acc(true);
    if (pass.final && args->activation == MATMUL_RELU)
        pack_relu_config(ZERO_RELU);
}

static void end_pass(const struct matmul_args *args, struct pass pass)
{
    if (pass.accumulate)
        pack_reconfig_l1_acc(false);
    if (pass.final && args->activation == MATMUL_RELU)
        pack_relu_config(NO_RELU);
}

static void commit_and_pack(uint32_t cb, uint32_t tiles)
{
    tile_regs_commit();
    cb_reserve_back(cb, tiles);
    tile_regs_wait();
    pack_tile_block(0, cb, tiles);
    tile_regs_release();
    cb_push_back(cb, tiles);
}

static void finish_subblock(const struct matmul_args *args, struct pass pass)
{
    uint32_t tiles = args->subblock_h * args->subblock_w;
    if (pass.final && args->activation != MATMUL_RELU)
        activate(args->activation, tiles);
    commit_and_pack(target_cb(pass), tiles);
}

/* The sender has put the tiles in order. The matrix unit can transpose only in1's, so in0's go through DST. */
static void transpose_in0(const struct matmul_args *args)
{
    uint32_t tiles = args->block_h * args->block_k;
    reconfig_data_format_srca(MATMUL_CB_IN0);
    transpose_wh_init_short(MATMUL_CB_IN0);
    pack_reconfig_data_format(MATMUL_CB_IN0_TRANSPOSED);
    cb_wait_front(MATMUL_CB_IN0, tiles);
    for (uint32_t first = 0; first < tiles; first += get_dst_capacity()) {
        uint32_t count = smaller(get_dst_capacity(), tiles - first);
        tile_regs_acquire();
        for (uint32_t i = 0; i < count; i++)
            transpose_wh_tile(MATMUL_CB_IN0, first + i, i);
        commit_and_pack(MATMUL_CB_IN0_TRANSPOSED, count);
    }
    cb_pop_front(MATMUL_CB_IN0, tiles);
    init_matmul(args);
}

static void reload_subblock(const struct matmul_args *args)
{
    uint32_t tiles = args->subblock_h * args->subblock_w;
    copy_tile_to_dst_init_short_with_dt(MATMUL_CB_IN1, MATMUL_CB_PARTIALS);
    cb_wait_front(MATMUL_CB_PARTIALS, tiles);
    copy_block_matmul_partials(MATMUL_CB_PARTIALS, 0, 0, tiles);
    cb_pop_front(MATMUL_CB_PARTIALS, tiles);
    init_matmul(args);
}

/* Moves the sums in DST to the subblock's pages of partial sums, and starts again from zero. */
static void flush_sums(const struct matmul_args *args)
{
    uint32_t tiles = args->subblock_h * args->subblock_w;
    tile_regs_commit();
    cb_reserve_back(MATMUL_CB_PARTIALS, tiles);
    tile_regs_wait();
    for (uint32_t i = 0; i < tiles; i++)
        pack_tile_at(i, MATMUL_CB_PARTIALS, i);
    tile_regs_release();
    tile_regs_acquire();
}

static void multiply_subblock(const struct matmul_args *args, struct pass pass, uint32_t h, uint32_t w)
{
    /* In the first K block, only the sums after a flush have something to be added to. */
    const bool starts_adding = !pass.accumulate && args->dst_k < args->block_k;
    tile_regs_acquire();
    if (pass.reload)
        reload_subblock(args);
    for (uint32_t k = 0, next_flush = args->dst_k; k < args->block_k; k++) {
        if (k == next_flush) {
            flush_sums(args);
            pack_reconfig_l1_acc(true);
            next_flush += args->dst_k;
        }
        matmul_block(in0_cb(args), MATMUL_CB_IN1, h * args->block_k + k, k * args->block_w + w, 0, args->in1.transposed,
                     args->subblock_w, args->subblock_h, args->block_k);
    }
    finish_subblock(args, pass);
    if (starts_adding)
        pack_reconfig_l1_acc(false);
}

static void multiply_block(const struct matmul_args *args, struct pass pass)
{
    uint32_t in0 = in0_cb(args);
    cb_wait_front(in0, args->block_h * args->block_k);
    cb_wait_front(MATMUL_CB_IN1, args->block_k * args->block_w);
    if (pass.accumulate) {
        /* The buffer holds exactly one block, so the packer comes round to the same pages. */
        cb_wait_front(MATMUL_CB_PARTIALS, args->block_h * args->block_w);
        cb_pop_front(MATMUL_CB_PARTIALS, args->block_h * args->block_w);
    }
    begin_pass(args, pass);
    for (uint32_t h = 0; h < args->block_h; h += args->subblock_h)
        for (uint32_t w = 0; w < args->block_w; w += args->subblock_w)
            multiply_subblock(args, pass, h, w);
    end_pass(args, pass);
    cb_pop_front(in0, args->block_h * args->block_k);
    cb_pop_front(MATMUL_CB_IN1, args->block_k * args->block_w);
}

/* Turns the finished sums into the output, adding the bias if there is one. */
static void output_partials(const struct matmul_args *args)
{
    const struct pass pass = {.final = true};
    uint32_t tiles = args->subblock_h * args->subblock_w;
    if (args->has_bias) {
        reconfig_data_format(MATMUL_CB_PARTIALS, MATMUL_CB_BIAS);
        add_bcast_rows_init_short(MATMUL_CB_PARTIALS, MATMUL_CB_BIAS);
        cb_wait_front(MATMUL_CB_BIAS, args->block_w);
    } else {
        copy_tile_to_dst_init_short_with_dt(MATMUL_CB_IN1, MATMUL_CB_PARTIALS);
    }
    begin_pass(args, pass);
    for (uint32_t h = 0; h < args->block_h; h += args->subblock_h) {
        for (uint32_t w = 0; w < args->block_w; w += args->subblock_w) {
            cb_wait_front(MATMUL_CB_PARTIALS, tiles);
            tile_regs_acquire();
            for (uint32_t i = 0; i < tiles; i++) {
                if (args->has_bias)
                    add_tiles_bcast_rows(MATMUL_CB_PARTIALS, MATMUL_CB_BIAS, i, w + i % args->subblock_w, i);
                else
                    copy_tile(MATMUL_CB_PARTIALS, i, i);
            }
            cb_pop_front(MATMUL_CB_PARTIALS, tiles);
            finish_subblock(args, pass);
        }
    }
    end_pass(args, pass);
    init_matmul(args);
}

void kernel_main(void)
{
    const struct matmul_args args = load_matmul_args();
    const uint32_t output_blocks = matmul_output_blocks(&args);
    mm_block_init(in0_cb(&args), MATMUL_CB_IN1, MATMUL_CB_OUT, args.in1.transposed, args.subblock_w, args.subblock_h,
                  args.block_k);

    for (uint32_t i = 0; i < output_blocks; i++) {
        for (uint32_t k = 0; k < args.blocks_k; k++) {
            if (args.in0.transposed)
                transpose_in0(&args);
            /* The first partial sums must not overwrite output that the writer has yet to send. */
            if (k == 0 && args.partials_in_out)
                cb_reserve_back(MATMUL_CB_OUT, args.block_h * args.block_w);
            struct pass pass = {.final = k + 1 == args.blocks_k && !args.ends_in_partials};
            pass.accumulate = k > 0 && args.l1_acc && !pass.final;
            pass.reload = k > 0 && !pass.accumulate;
            multiply_block(&args, pass);
        }
        if (args.ends_in_partials)
            output_partials(&args);
        if (args.has_bias && (args.blocks_w > 1 || i + 1 == output_blocks))
            cb_pop_front(MATMUL_CB_BIAS, args.block_w);
    }
}
