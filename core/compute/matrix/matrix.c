#include "core/compute/matrix/matrix.h"

#include "core/checks/compute_watch.h"
#include "core/compute/buffer_checks.h"
#include "core/compute/buffers.h"
#include "core/compute/dst.h"
#include "core/compute/matrix/product_chain.h"
#include "core/compute/setup.h"
#include "core/compute/unpack/unpack.h"

enum { WHOLE_TRANSPOSE = TTK_TRANSPOSE_FACES | TTK_TRANSPOSE_WITHIN_FACES };

/* ---- Moves ---- */

static void move_tile(struct ttg_engine *engine, const struct ttg_move *move)
{
    struct ttg_tile *out = move->source ? ttg_dst_overwrite(engine, move->dst) : ttg_dst_update(engine, move->dst, 1);
    ttg_watch_move(engine, move);
    if (engine->skip_math)
        return;
    if (move->source)
        ttg_unpack_to_dst(engine, move->source, move->source->bytes, out);
    ttg_rearrange(engine, move, out);
}

void ttg_copy_tiles(struct ttg_engine *engine, uint32_t cb, uint32_t tile, uint32_t dst, uint32_t count)
{
    ttg_require_init(engine, TTK_INIT_COPY, 0, 0);
    for (uint32_t i = 0; i < count; i++) {
        const struct ttg_source source = ttg_open_tiles(engine, TTK_SRCA, cb, tile + i, 1, 1);
        move_tile(engine,
                  &(struct ttg_move){TTG_MATH_COPY, &source, dst + i, .transposes = engine->unpacker.mop.flags});
    }
}

void ttk_copy(uint32_t cb, uint32_t tile, uint32_t dst, uint32_t count)
{
    ttg_copy_tiles(TTG_ENGINE_ENTER(), cb, tile, dst, count);
}

void ttk_transpose(uint32_t cb, uint32_t tile, uint32_t dst)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER_AFTER(TTK_INIT_TRANSPOSE, 0, 0);
    const struct ttg_source source = ttg_open_tiles(engine, TTK_SRCA, cb, tile, 1, 1);
    move_tile(engine, &(struct ttg_move){TTG_MATH_TRANSPOSE, &source, dst, .transposes = WHOLE_TRANSPOSE});
}

void ttk_transpose_dest(uint32_t dst)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER_AFTER(TTK_INIT_TRANSPOSE_DEST, 0, 0);
    const uint32_t parts = engine->fpu.mop.flags & TTK_KEEP_FACES ? TTK_TRANSPOSE_WITHIN_FACES : WHOLE_TRANSPOSE;
    move_tile(engine, &(struct ttg_move){TTG_MATH_TRANSPOSE, NULL, dst, .transposes = parts});
}

void ttk_unary_bcast(enum ttk_broadcast broadcast, uint32_t cb, uint32_t tile, uint32_t dst)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER_AFTER(TTK_INIT_UNARY_BCAST, 0, broadcast);
    /* Only SrcB can broadcast, except that 32-bit values bypass it under SrcA's settings. */
    const struct ttg_format_info *format = ttg_buffer_format(engine, cb);
    const bool bypasses = format->value_bytes == 4 && engine->formats[TTK_SRCA].format == format;
    const enum ttk_unit unit = broadcast == TTK_BCAST_NONE || bypasses ? TTK_SRCA : TTK_SRCB;
    const struct ttg_source source = ttg_open_tiles(engine, unit, cb, tile, 1, 1);
    move_tile(engine, &(struct ttg_move){TTG_MATH_COPY, &source, dst, .broadcast = ttg_broadcast_kind(broadcast)});
}

/* ---- Elementwise arithmetic ---- */

static enum ttg_eltwise_op eltwise_op(enum ttk_binary_op op)
{
    return op == TTK_ADD ? TTG_ELTWISE_ADD : op == TTK_SUB ? TTG_ELTWISE_SUB : TTG_ELTWISE_MUL;
}

/* Whether arithmetic can take two operands straight from L1. */
static bool suit_shortcuts(const struct ttg_source *a, const struct ttg_source *b)
{
    return a && b && a->format->kind == TTG_FLOAT && b->format->kind == TTG_FLOAT;
}

static void eltwise(struct ttg_engine *engine, const struct ttg_binary *binary, struct ttg_tile *out)
{
    const struct ttg_source *a = binary->a, *b = binary->b;
    if (engine->skip_math)
        return;
    if (engine->math.from_l1.eltwise && !binary->accumulate && !binary->transposes && suit_shortcuts(a, b)) {
        const struct ttg_l1_eltwise call = {a->bytes,   b->bytes,          a->format->format, b->format->format,
                                            binary->op, binary->broadcast, binary->row};
        engine->math.from_l1.eltwise(out, &call, engine->mode);
        return;
    }
    ttg_load_binary(engine, binary, out);
    engine->math.eltwise(out, &engine->storage.src_a, &engine->storage.src_b, binary->op, binary->accumulate,
                         engine->mode);
}

/* The second step of subtracting a mean that is split into an anchor and a correction. */
static void add_correction(struct ttg_engine *engine, const struct ttg_source *split_mean, struct ttg_tile *out)
{
    struct ttg_tile *src_a = &engine->storage.src_a, *src_b = &engine->storage.src_b;
    ttg_unpack_operand(engine, split_mean, TTG_BROADCAST_NONE, 0, src_b);
    engine->math.transpose(src_b);
    engine->math.broadcast(src_b, TTG_BROADCAST_ROW, TTG_FACE_SIDE);
    engine->math.transpose(src_b);
    memset(src_a, 0, sizeof *src_a);
    engine->math.eltwise(out, src_a, src_b, TTG_ELTWISE_ADD, true, engine->mode);
}

void ttk_binary(enum ttk_binary_op op, enum ttk_broadcast broadcast, uint32_t cb_a, uint32_t cb_b, uint32_t tile_a,
                uint32_t tile_b, uint32_t dst, uint32_t broadcast_row)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER_AFTER(TTK_INIT_BINARY, op, broadcast);
    ttg_engine_check_argument(engine, "row to broadcast", broadcast_row, TTG_TILE_SIDE);
    const struct ttg_source a = ttg_open_operand(engine, TTK_SRCA, cb_a, tile_a);
    const struct ttg_source b = ttg_open_operand(engine, TTK_SRCB, cb_b, tile_b);
    const struct ttg_binary binary = {
        .op = eltwise_op(op),
        .a = &a,
        .b = &b,
        .dst = dst,
        .accumulate = (op == TTK_MUL || engine->fpu.mop.flags & TTK_ACC_TO_DEST) &&
                      *ttg_dst_state(engine, dst) != TTG_SLOT_CLEARED,
        .transposes = engine->unpacker.mop.flags & WHOLE_TRANSPOSE,
        .broadcast = ttg_broadcast_kind(broadcast),
        .row = broadcast_row,
    };
    struct ttg_tile *out = binary.accumulate ? ttg_dst_update(engine, dst, 1) : ttg_dst_overwrite(engine, dst);
    ttg_watch_binary(engine, &binary, out);
    eltwise(engine, &binary, out);
    if (engine->fpu.mop.flags & TTK_COMPENSATED && !engine->skip_math)
        add_correction(engine, &b, out);
}

void ttk_binary_dest_reuse(enum ttk_binary_op op, enum ttk_reuse side, uint32_t cb, uint32_t tile, uint32_t dst)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER_AFTER(TTK_INIT_DEST_REUSE, op, side);
    if (side == TTK_REUSE_NONE)
        ttg_fault(engine->thread, ttg_here(engine->thread, TTG_UNSUPPORTED),
                  "{0} reuses DST without saying for which operand. Pass DEST_TO_SRCA or DEST_TO_SRCB.");
    const bool to_a = side == TTK_DEST_TO_SRCA;
    const struct ttg_source source = ttg_open_operand(engine, to_a ? TTK_SRCB : TTK_SRCA, cb, tile);
    const struct ttg_binary binary = {eltwise_op(op), to_a ? NULL : &source, to_a ? &source : NULL, .dst = dst};
    struct ttg_tile *out = ttg_dst_update(engine, dst, 1);
    ttg_watch_binary(engine, &binary, out);
    eltwise(engine, &binary, out);
}

/* ---- Products ---- */

/* The tiles of one side of a product. */
struct factor {
    uint32_t cb, first, count, step;
};

/* Each call prepares its operands anew, in the same few places. Keeping them for later calls costs more: a block's
 * worth outgrows the host's cache. */
static void multiply_now(struct ttg_engine *engine, struct ttg_tile *out, const struct ttg_block_product *product)
{
    struct ttg_matmul_operand *left = &engine->storage.left, *rights = engine->storage.rights;
    const struct ttg_source *in0 = product->left, *in1 = product->right;
    for (size_t column = 0; column < product->columns; column++)
        engine->math.prepare_right(&rights[column], in1->bytes + column * in1->stride, in1->format->format,
                                   product->transpose_right, engine->mode);
    for (size_t row = 0; row < product->rows; row++) {
        engine->math.prepare_left(left, in0->bytes + row * in0->stride, in0->format->format, engine->mode);
        for (size_t column = 0; column < product->columns; column++)
            engine->math.matmul(out++, left, &rights[column], engine->mode);
    }
}

static void multiply(struct ttg_engine *engine, enum ttg_math_kind kind, struct factor left, struct factor right,
                     bool transpose_right, uint32_t dst)
{
    const uint64_t products = (uint64_t)left.count * right.count;
    if (products == 0) {
        ttg_compute_finish_products(engine->thread);
        return;
    }
    ttg_finish_deferred_waits(engine);
    ttg_dst_prepare_write(engine, dst, products < UINT32_MAX ? (uint32_t)products : UINT32_MAX);
    const struct ttg_source in0 = ttg_open_tiles(engine, TTK_SRCB, left.cb, left.first, left.count, left.step);
    const struct ttg_source in1 = ttg_open_tiles(engine, TTK_SRCA, right.cb, right.first, right.count, right.step);
    ttg_require_floats(engine, &in0);
    ttg_require_floats(engine, &in1);
    const struct ttg_block_product product = {kind, &in0, &in1, left.count, right.count, dst, transpose_right};
    ttg_watch_product(engine, &product);
    if (!engine->skip_math && ttg_product_chain_add(engine, &product))
        return;
    struct ttg_tile *out = ttg_dst_update(engine, dst, (uint32_t)products);
    if (!engine->skip_math)
        multiply_now(engine, out, &product);
}

void ttk_matmul(uint32_t cb_in0, uint32_t cb_in1, uint32_t tile0, uint32_t tile1, uint32_t dst, uint32_t columns,
                uint32_t rows, uint32_t in0_stride)
{
    ttg_self.products_pending = false; /* this call may add to them */
    struct ttg_engine *engine = TTG_ENGINE_ENTER_AFTER(TTK_INIT_MATMUL, 0, 0);
    multiply(engine, TTG_MATH_MATMUL, (struct factor){cb_in0, tile0, rows, in0_stride},
             (struct factor){cb_in1, tile1, columns, 1}, engine->fpu.mop.flags & TTK_TRANSPOSE_IN1, dst);
}

/* ---- Reductions ---- */

static void pool_tile(struct ttg_engine *engine, enum ttk_pool pool, enum ttk_reduce_dim dim,
                      const struct ttg_source *data, const struct ttg_source *scaler, uint32_t dst)
{
    const struct ttg_reduction reduction = {
        .dim = ttg_reduced_dim(dim),
        .max = pool == TTK_POOL_MAX,
        .dst_cleared = *ttg_dst_state(engine, dst) == TTG_SLOT_CLEARED,
        .enforce_fp32 = ttg_dst_is_wide(engine->mode.dst_format) && engine->fpu.mop.flags & TTK_FP32_ACCUMULATION,
        .source = ttg_register_format(engine, data),
    };
    const struct ttg_pooling pooling = {data, scaler, dst, reduction};
    struct ttg_tile *out = ttg_dst_update(engine, dst, 1);
    ttg_watch_pooling(engine, &pooling);
    if (engine->skip_math)
        return;
    if (engine->math.from_l1.row_sums && reduction.dim == TTG_DIM_ROW && !reduction.max &&
        suit_shortcuts(data, scaler)) {
        const struct ttg_l1_row_sums call = {data->bytes, scaler->bytes, data->format->format, scaler->format->format,
                                             reduction};
        engine->math.from_l1.row_sums(out, &call, engine->mode);
        return;
    }
    ttg_load_pooling(engine, &pooling);
    engine->math.reduce(out, &engine->storage.src_a, &engine->storage.src_b, &reduction, engine->mode);
}

void ttk_reduce(enum ttk_pool pool, enum ttk_reduce_dim dim, uint32_t cb, uint32_t cb_scaler, uint32_t tile,
                uint32_t scaler_tile, uint32_t dst)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER_AFTER(TTK_INIT_REDUCE, pool, dim);
    if (engine->fpu.mop.flags & TTK_SWAP_SOURCES) {
        multiply(engine, TTG_MATH_REDUCE, (struct factor){cb, tile, 1, 1},
                 (struct factor){cb_scaler, scaler_tile, 1, 1}, true, dst);
    } else {
        const struct ttg_source data = ttg_open_operand(engine, TTK_SRCA, cb, tile);
        const struct ttg_source scaler = ttg_open_operand(engine, TTK_SRCB, cb_scaler, scaler_tile);
        pool_tile(engine, pool, dim, &data, &scaler, dst);
    }
    *ttg_dst_state(engine, dst) = TTG_SLOT_REDUCED;
}
