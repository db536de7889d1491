/* The math processor's calls of the matrix unit. Each takes the unpacker's oldest feed. */
#include "core/checks/compute_watch.h"
#include "core/compute/dst.h"
#include "core/compute/matrix/product_chain.h"
#include "core/compute/setup.h"
#include "core/compute/unpack/feeds.h"

enum { WHOLE_TRANSPOSE = TTK_TRANSPOSE_FACES | TTK_TRANSPOSE_WITHIN_FACES };

static const struct ttg_feed *take(struct ttg_engine *engine, enum ttk_init_kind kind, uint32_t op, uint32_t variant)
{
    const struct ttg_feed *feed = ttg_feed_take(engine);
    ttg_require_math_init(engine, feed, kind, op, variant);
    ttg_watch_take(engine, feed);
    return feed;
}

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

static void copy_lot(struct ttg_engine *engine, struct ttg_lot lot, uint32_t dst)
{
    struct ttg_tile *out = ttg_dst_overwrite(engine, dst);
    ttg_watch_lot(engine, lot, dst);
    if (!engine->skip_math)
        memcpy(out, lot.values, sizeof *out);
}

void ttk_math_copy(enum ttk_broadcast broadcast, uint32_t dst)
{
    struct ttg_engine *engine = TTG_MATH_ENTER();
    const struct ttg_feed *feed = take(engine, TTK_INIT_UNARY_BCAST, 0, broadcast);
    if (feed->call.kind == TTG_MOP_UNTILIZE) {
        copy_lot(engine, feed->lot, dst);
    } else if (feed->call.kind == TTG_MOP_TILIZE) {
        struct ttg_gathered_tile room;
        const struct ttg_source tile =
            ttg_gather_tile(engine, &feed->a, &(struct ttk_window){1, 4, TTG_FACE_SIDE, 0}, &room);
        move_tile(engine, &(struct ttg_move){.kind = TTG_MATH_TILIZE, .source = &tile, .dst = dst});
    } else if (feed->call.kind == TTG_MOP_TRANSPOSE) {
        move_tile(engine, &(struct ttg_move){TTG_MATH_TRANSPOSE, &feed->a, dst, .transposes = WHOLE_TRANSPOSE});
    } else {
        move_tile(engine, &(struct ttg_move){TTG_MATH_COPY, &feed->a, dst, feed->call.flags & WHOLE_TRANSPOSE,
                                             ttg_broadcast_kind(broadcast)});
    }
    ttg_feed_end(engine);
}

void ttk_math_transpose_dest(uint32_t dst)
{
    struct ttg_engine *engine = TTG_MATH_ENTER();
    ttg_require_math_init(engine, NULL, TTK_INIT_TRANSPOSE_DEST, 0, 0);
    const uint32_t parts = engine->fpu.mop.flags & TTK_KEEP_FACES ? TTK_TRANSPOSE_WITHIN_FACES : WHOLE_TRANSPOSE;
    move_tile(engine, &(struct ttg_move){TTG_MATH_TRANSPOSE, NULL, dst, .transposes = parts});
}

/* ---- Elementwise arithmetic ---- */

static enum ttg_eltwise_op eltwise_op(enum ttk_binary_op op)
{
    return op == TTK_ADD ? TTG_ELTWISE_ADD : op == TTK_SUB ? TTG_ELTWISE_SUB : TTG_ELTWISE_MUL;
}

/* Whether arithmetic can take two operands straight from L1. */
static bool suit_shortcuts(const struct ttg_engine *engine, const struct ttg_source *a, const struct ttg_source *b)
{
    return ttg_is_one_product(engine->mode) && a && b && a->format->kind == TTG_FLOAT && b->format->kind == TTG_FLOAT;
}

static void eltwise(struct ttg_engine *engine, const struct ttg_binary *binary, struct ttg_tile *out)
{
    const struct ttg_source *a = binary->a, *b = binary->b;
    if (engine->skip_math)
        return;
    if (engine->math.from_l1.eltwise && !binary->accumulate && !binary->transposes && suit_shortcuts(engine, a, b)) {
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

void ttk_math_binary(enum ttk_binary_op op, enum ttk_broadcast broadcast, uint32_t dst)
{
    struct ttg_engine *engine = TTG_MATH_ENTER();
    const struct ttg_feed *feed = take(engine, TTK_INIT_BINARY, op, broadcast);
    const struct ttg_binary binary = {
        .op = eltwise_op(op),
        .a = &feed->a,
        .b = &feed->b,
        .dst = dst,
        .accumulate = (op == TTK_MUL || engine->fpu.mop.flags & TTK_ACC_TO_DEST) &&
                      *ttg_dst_state(engine, dst) != TTG_SLOT_CLEARED,
        .transposes = feed->call.flags & WHOLE_TRANSPOSE,
        .broadcast = ttg_broadcast_kind(broadcast),
        .row = feed->broadcast_row,
    };
    struct ttg_tile *out = binary.accumulate ? ttg_dst_update(engine, dst, 1) : ttg_dst_overwrite(engine, dst);
    ttg_watch_binary(engine, &binary, out);
    eltwise(engine, &binary, out);
    if (engine->fpu.mop.flags & TTK_COMPENSATED && !engine->skip_math)
        add_correction(engine, &feed->b, out);
    ttg_feed_end(engine);
}

void ttk_math_dest_reuse(enum ttk_binary_op op, enum ttk_reuse side, uint32_t dst)
{
    struct ttg_engine *engine = TTG_MATH_ENTER();
    const struct ttg_feed *feed = take(engine, TTK_INIT_DEST_REUSE, op, side);
    const bool to_a = side == TTK_DEST_TO_SRCA;
    const struct ttg_binary binary = {eltwise_op(op), to_a ? NULL : &feed->a, to_a ? &feed->b : NULL, .dst = dst};
    struct ttg_tile *out = ttg_dst_update(engine, dst, 1);
    ttg_watch_binary(engine, &binary, out);
    eltwise(engine, &binary, out);
    ttg_feed_end(engine);
}

/* ---- Products ---- */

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

static void multiply(struct ttg_engine *engine, enum ttg_math_kind kind, const struct ttg_feed *feed,
                     bool transpose_right, uint32_t dst)
{
    const struct ttg_block_product product = {kind,         &feed->b, &feed->a,       feed->b.runs,
                                              feed->a.runs, dst,      transpose_right};
    const uint32_t products = product.rows * product.columns;
    ttg_dst_prepare_write(engine, dst, products);
    ttg_watch_product(engine, &product);
    if (!engine->skip_math && ttg_product_chain_add(engine, &product))
        return;
    struct ttg_tile *out = ttg_dst_update(engine, dst, products);
    if (!engine->skip_math)
        multiply_now(engine, out, &product);
}

void ttk_math_matmul(uint32_t dst, uint32_t columns, uint32_t rows)
{
    if (columns == 0 || rows == 0)
        return;
    ttg_self.products_pending = false; /* this call may add to them */
    struct ttg_engine *engine = TTG_MATH_ENTER();
    const struct ttg_feed *feed = take(engine, TTK_INIT_MATMUL, columns, rows);
    multiply(engine, TTG_MATH_MATMUL, feed, engine->fpu.mop.flags & TTK_TRANSPOSE_IN1, dst);
    ttg_feed_end(engine);
}

/* ---- Reductions ---- */

static void pool_tile(struct ttg_engine *engine, enum ttk_pool pool, enum ttk_reduce_dim dim,
                      struct ttg_pooling pooling)
{
    const struct ttg_source *data = pooling.data, *scaler = pooling.scaler;
    pooling.reduction = (struct ttg_reduction){
        .dim = ttg_reduced_dim(dim),
        .max = pool == TTK_POOL_MAX,
        .dst_cleared = *ttg_dst_state(engine, pooling.dst) == TTG_SLOT_CLEARED,
        .enforce_fp32 = ttg_dst_is_wide(engine->mode.dst_format) && engine->fpu.mop.flags & TTK_FP32_ACCUMULATION,
        .source = ttg_register_format(engine, data),
    };
    struct ttg_tile *out = ttg_dst_update(engine, pooling.dst, 1);
    ttg_watch_pooling(engine, &pooling);
    if (engine->skip_math)
        return;
    if (engine->math.from_l1.row_sums && dim == TTK_REDUCE_ROW && pool != TTK_POOL_MAX &&
        suit_shortcuts(engine, data, scaler)) {
        const struct ttg_l1_row_sums call = {data->bytes, scaler->bytes, data->format->format, scaler->format->format,
                                             pooling.reduction};
        engine->math.from_l1.row_sums(out, &call, engine->mode);
        return;
    }
    ttg_load_pooling(engine, &pooling);
    engine->math.reduce(out, &engine->storage.src_a, &engine->storage.src_b, &pooling.reduction, engine->mode);
}

static void pool_window(struct ttg_engine *engine, enum ttk_pool pool, const struct ttg_feed *feed, uint32_t dst)
{
    struct ttg_gathered_tile data_room, scaler_room;
    const struct ttg_source data = ttg_gather_tile(engine, &feed->a, &feed->window, &data_room);
    const struct ttg_source scaler = ttg_fill_up_tile(&feed->b, &scaler_room);
    pool_tile(engine, pool, TTK_REDUCE_COL,
              (struct ttg_pooling){&data, &scaler, dst, .window_faces = feed->window.faces});
}

void ttk_math_reduce(enum ttk_pool pool, enum ttk_reduce_dim dim, uint32_t faces, uint32_t dst)
{
    struct ttg_engine *engine = TTG_MATH_ENTER();
    const struct ttg_feed *feed = take(engine, TTK_INIT_REDUCE, pool, dim);
    if (feed->call.kind == TTG_MOP_WINDOW && (faces != feed->window.faces || dim != TTK_REDUCE_COL))
        ttg_fault(engine->thread, ttg_here(engine->thread, TTG_UNSUPPORTED),
                  "{0} must reduce the columns of the %u faces that were unpacked. Since ttnn 0.73, "
                  "TTGRID_FACE_GEOMETRY gives a CB's faces.",
                  feed->window.faces);
    if (feed->call.kind == TTG_MOP_WINDOW)
        pool_window(engine, pool, feed, dst);
    else if (feed->call.flags & TTK_SWAP_SOURCES)
        multiply(engine, TTG_MATH_REDUCE, feed, true, dst);
    else
        pool_tile(engine, pool, dim, (struct ttg_pooling){&feed->a, &feed->b, .dst = dst});
    *ttg_dst_state(engine, dst) = TTG_SLOT_REDUCED;
    ttg_feed_end(engine);
}
