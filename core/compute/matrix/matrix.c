#include "core/compute/matrix/matrix.h"

#include <string.h>

#include "core/checks/register_marks.h"
#include "core/compute/buffers.h"
#include "core/compute/dst.h"
#include "core/compute/matrix/product_chain.h"
#include "core/compute/setup.h"

static struct ttg_tile src_a, src_b;

static enum ttg_eltwise_op eltwise_op(enum ttk_binary_op op)
{
    return op == TTK_ADD ? TTG_ELTWISE_ADD : op == TTK_SUB ? TTG_ELTWISE_SUB : TTG_ELTWISE_MUL;
}

static void log_eltwise(struct ttg_engine *engine, enum ttk_binary_op op)
{
    ttg_engine_log_math(engine, op == TTK_MUL ? TTG_MATH_MULTIPLY : TTG_MATH_ADD, 1, 0);
}

/* A whole transpose is a swap of the off-diagonal faces and a transpose of each face. */
static void transpose_words(struct ttg_engine *engine, struct ttg_tile *tile, uint32_t flags)
{
    const bool faces = flags & TTK_TRANSPOSE_FACES;
    const bool within_faces = flags & TTK_TRANSPOSE_WITHIN_FACES;
    if (within_faces)
        engine->math.transpose(tile);
    if (faces != within_faces) {
        uint32_t face[TTG_FACE_VALUES];
        memcpy(face, &tile->bits[TTG_FACE_VALUES], sizeof face);
        memcpy(&tile->bits[TTG_FACE_VALUES], &tile->bits[2 * TTG_FACE_VALUES], sizeof face);
        memcpy(&tile->bits[2 * TTG_FACE_VALUES], face, sizeof face);
    }
}

/* These two move the values of a register, and its marks with them. */
static void transpose_parts(struct ttg_engine *engine, struct ttg_tile *tile, uint32_t reg, uint32_t flags)
{
    if (!engine->skip_math)
        transpose_words(engine, tile, flags);
    if (ttg_marks(reg))
        transpose_words(engine, ttg_marks(reg), flags);
}

static void spread(struct ttg_engine *engine, struct ttg_tile *tile, uint32_t reg, enum ttg_broadcast kind,
                   uint32_t row)
{
    engine->math.broadcast(tile, kind, row);
    if (ttg_marks(reg))
        engine->math.broadcast(ttg_marks(reg), kind, row);
}

static struct ttg_tile *load(struct ttg_engine *engine, enum ttk_unit unit, uint32_t cb, uint32_t tile, uint32_t dst)
{
    const struct ttg_source source = ttg_open_tiles(engine, unit, cb, tile, 1, 1);
    struct ttg_tile *out = ttg_dst_overwrite(engine, dst);
    ttg_unpack_to_dst(engine, &source, source.bytes, out);
    ttg_shadow_unpack(engine, &source, 0, ttg_shadow_slot(engine, dst));
    return out;
}

void ttg_copy_tiles(struct ttg_engine *engine, uint32_t cb, uint32_t tile, uint32_t dst, uint32_t count)
{
    ttg_require_init(engine, TTK_INIT_COPY, 0, 0);
    for (uint32_t i = 0; i < count; i++) {
        transpose_parts(engine, load(engine, TTK_SRCA, cb, tile + i, dst + i), ttg_shadow_slot(engine, dst + i),
                        engine->setup.unpack.flags);
        ttg_engine_log_math(engine, TTG_MATH_COPY, 1, 0);
    }
}

void ttk_copy(uint32_t cb, uint32_t tile, uint32_t dst, uint32_t count)
{
    ttg_copy_tiles(TTG_ENGINE_ENTER(), cb, tile, dst, count);
}

void ttk_transpose(uint32_t cb, uint32_t tile, uint32_t dst)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    ttg_require_init(engine, TTK_INIT_TRANSPOSE, 0, 0);
    transpose_parts(engine, load(engine, TTK_SRCA, cb, tile, dst), ttg_shadow_slot(engine, dst),
                    TTK_TRANSPOSE_FACES | TTK_TRANSPOSE_WITHIN_FACES);
    ttg_engine_log_math(engine, TTG_MATH_TRANSPOSE, 1, 0);
}

void ttk_transpose_dest(uint32_t dst)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    ttg_require_init(engine, TTK_INIT_TRANSPOSE_DEST, 0, 0);
    const uint32_t faces = engine->setup.math.flags & TTK_KEEP_FACES ? 0 : TTK_TRANSPOSE_FACES;
    transpose_parts(engine, ttg_dst_update(engine, dst, 1), ttg_shadow_slot(engine, dst),
                    faces | TTK_TRANSPOSE_WITHIN_FACES);
    ttg_engine_log_math(engine, TTG_MATH_TRANSPOSE, 1, 0);
}

void ttk_unary_bcast(enum ttk_broadcast broadcast, uint32_t cb, uint32_t tile, uint32_t dst)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    ttg_require_init(engine, TTK_INIT_UNARY_BCAST, 0, broadcast);
    /* Only SrcB can broadcast, except that 32-bit values bypass it under SrcA's settings. */
    const struct ttg_format_info *format = ttg_buffer_format(engine, cb);
    const bool bypasses = format->value_bytes == 4 && engine->setup.formats[TTK_SRCA].format == format;
    struct ttg_tile *out = load(engine, broadcast == TTK_BCAST_NONE || bypasses ? TTK_SRCA : TTK_SRCB, cb, tile, dst);
    if (!engine->skip_math && broadcast != TTK_BCAST_NONE)
        spread(engine, out, ttg_shadow_slot(engine, dst), ttg_broadcast_kind(broadcast), 0);
    ttg_engine_log_math(engine, TTG_MATH_COPY, 1, 0);
}

/* Checks an operand of the matrix unit, and takes its marks to the source register. */
static struct ttg_source open_operand(struct ttg_engine *engine, enum ttk_unit unit, uint32_t cb, uint32_t tile)
{
    const struct ttg_source source = ttg_open_tiles(engine, unit, cb, tile, 1, 1);
    ttg_require_floats(engine, &source);
    ttg_shadow_unpack(engine, &source, 0, unit == TTK_SRCA ? TTG_SHADOW_SRCA : TTG_SHADOW_SRCB);
    return source;
}

static void unpack(struct ttg_engine *engine, enum ttk_unit unit, uint32_t cb, uint32_t tile)
{
    const struct ttg_source source = open_operand(engine, unit, cb, tile);
    ttg_unpack_operand(engine, &source, TTG_BROADCAST_NONE, 0, unit == TTK_SRCA ? &src_a : &src_b);
}

/* The second step of subtracting a mean that is split into an anchor and a correction. */
static void add_correction(struct ttg_engine *engine, const struct ttg_source *split_mean, struct ttg_tile *out)
{
    ttg_unpack_operand(engine, split_mean, TTG_BROADCAST_NONE, 0, &src_b);
    engine->math.transpose(&src_b);
    engine->math.broadcast(&src_b, TTG_BROADCAST_ROW, TTG_FACE_SIDE);
    engine->math.transpose(&src_b);
    memset(&src_a, 0, sizeof src_a);
    engine->math.eltwise(out, &src_a, &src_b, TTG_ELTWISE_ADD, true, engine->mode);
}

/* Whether arithmetic can take two operands straight from L1. */
static bool suit_shortcuts(const struct ttg_engine *engine, const struct ttg_source *a, const struct ttg_source *b)
{
    return a->format->kind == TTG_FLOAT && b->format->kind == TTG_FLOAT && !engine->skip_math &&
           !ttg_marks(TTG_SHADOW_SRCA) && !ttg_marks(TTG_SHADOW_SRCB);
}

static bool takes_shortcut(const struct ttg_engine *engine, const struct ttg_source *a, const struct ttg_source *b)
{
    return engine->math.from_l1.eltwise && suit_shortcuts(engine, a, b) &&
           !(engine->setup.unpack.flags & (TTK_TRANSPOSE_FACES | TTK_TRANSPOSE_WITHIN_FACES)) &&
           !(engine->setup.math.flags & TTK_COMPENSATED);
}

void ttk_binary(enum ttk_binary_op op, enum ttk_broadcast broadcast, uint32_t cb_a, uint32_t cb_b, uint32_t tile_a,
                uint32_t tile_b, uint32_t dst, uint32_t broadcast_row)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    ttg_require_init(engine, TTK_INIT_BINARY, op, broadcast);
    ttg_engine_check_argument(engine, "row to broadcast", broadcast_row, TTG_TILE_SIDE);
    const enum ttg_broadcast kind = ttg_broadcast_kind(broadcast);
    const struct ttg_source a = open_operand(engine, TTK_SRCA, cb_a, tile_a);
    const struct ttg_source b = open_operand(engine, TTK_SRCB, cb_b, tile_b);
    const bool accumulate = (op == TTK_MUL || engine->setup.math.flags & TTK_ACC_TO_DEST) &&
                            *ttg_dst_state(engine, dst) != TTG_SLOT_CLEARED;
    struct ttg_tile *out = accumulate ? ttg_dst_update(engine, dst, 1) : ttg_dst_overwrite(engine, dst);
    if (!accumulate && takes_shortcut(engine, &a, &b)) {
        const struct ttg_l1_eltwise call = {a.bytes,        b.bytes, a.format->format, b.format->format,
                                            eltwise_op(op), kind,    broadcast_row};
        engine->math.from_l1.eltwise(out, &call, engine->mode);
    } else if (!engine->skip_math) {
        ttg_unpack_operand(engine, &a, TTG_BROADCAST_NONE, 0, &src_a);
        ttg_unpack_operand(engine, &b, kind, broadcast_row, &src_b);
        if (ttg_marks(TTG_SHADOW_SRCB))
            engine->math.broadcast(ttg_marks(TTG_SHADOW_SRCB), kind, broadcast_row);
        transpose_parts(engine, &src_a, TTG_SHADOW_SRCA, engine->setup.unpack.flags);
        ttg_shadow_eltwise(engine, dst, &src_a, &src_b, eltwise_op(op), accumulate);
        engine->math.eltwise(out, &src_a, &src_b, eltwise_op(op), accumulate, engine->mode);
        if (engine->setup.math.flags & TTK_COMPENSATED)
            add_correction(engine, &b, out);
    }
    log_eltwise(engine, op);
}

void ttk_binary_dest_reuse(enum ttk_binary_op op, enum ttk_reuse side, uint32_t cb, uint32_t tile, uint32_t dst)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    ttg_require_init(engine, TTK_INIT_DEST_REUSE, op, side);
    if (side == TTK_REUSE_NONE)
        ttg_fault(engine->thread, ttg_here(engine->thread, TTG_UNSUPPORTED),
                  "{0} reuses DST without saying for which operand. Pass DEST_TO_SRCA or DEST_TO_SRCB.");
    const bool to_a = side == TTK_DEST_TO_SRCA;
    unpack(engine, to_a ? TTK_SRCB : TTK_SRCA, cb, tile);
    struct ttg_tile *out = ttg_dst_update(engine, dst, 1);
    if (!engine->skip_math) {
        /* Both moves out of DST take their width from SrcA's format. */
        const struct ttg_format_info *format = engine->setup.formats[TTK_SRCA].format;
        const bool wide = ttg_dst_is_wide(engine->mode.dst_format) && format && format->format == TTG_FLOAT32;
        engine->math.narrow(to_a ? &src_a : &src_b, out, wide ? TTG_TF32 : TTG_BFLOAT16);
        ttg_marks_copy(to_a ? TTG_SHADOW_SRCA : TTG_SHADOW_SRCB, ttg_shadow_slot(engine, dst));
        ttg_shadow_eltwise(engine, dst, &src_a, &src_b, eltwise_op(op), false);
        engine->math.eltwise(out, &src_a, &src_b, eltwise_op(op), false, engine->mode);
    }
    log_eltwise(engine, op);
}

/* The tiles of one side of a product. */
struct factor {
    uint32_t cb, first, count, step;
};

/* Each call prepares its operands anew, in the same few places. Keeping them for later calls costs more: a block's
 * worth outgrows the host's cache. */
static void multiply_now(struct ttg_engine *engine, struct ttg_tile *out, const struct ttg_block_product *product)
{
    static struct ttg_matmul_operand left, rights[TTG_DST_SLOTS];
    const struct ttg_source *in0 = product->left, *in1 = product->right;
    for (size_t column = 0; column < product->columns; column++)
        engine->math.prepare_right(&rights[column], in1->bytes + column * in1->stride, in1->format->format,
                                   product->transpose_right, engine->mode);
    for (size_t row = 0; row < product->rows; row++) {
        engine->math.prepare_left(&left, in0->bytes + row * in0->stride, in0->format->format, engine->mode);
        for (size_t column = 0; column < product->columns; column++)
            engine->math.matmul(out++, &left, &rights[column], engine->mode);
    }
}

static void multiply(struct ttg_engine *engine, struct factor left, struct factor right, bool transpose_right,
                     uint32_t dst)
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
    const struct ttg_block_product product = {&in0, &in1, left.count, right.count, dst, transpose_right};
    if (!engine->skip_math) {
        ttg_shadow_matmul(engine, dst, &in0, left.count, &in1, right.count, transpose_right);
        if (ttg_product_chain_add(engine, &product))
            return;
    }
    struct ttg_tile *out = ttg_dst_update(engine, dst, (uint32_t)products);
    if (!engine->skip_math)
        multiply_now(engine, out, &product);
}

void ttk_matmul(uint32_t cb_in0, uint32_t cb_in1, uint32_t tile0, uint32_t tile1, uint32_t dst, uint32_t columns,
                uint32_t rows, uint32_t in0_stride)
{
    ttg_self.products_pending = false; /* this call may add to them */
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    ttg_require_init(engine, TTK_INIT_MATMUL, 0, 0);
    multiply(engine, (struct factor){cb_in0, tile0, rows, in0_stride}, (struct factor){cb_in1, tile1, columns, 1},
             engine->setup.math.flags & TTK_TRANSPOSE_IN1, dst);
    ttg_engine_log_math(engine, TTG_MATH_MATMUL, rows * columns, 0);
}

static void pool_tile(struct ttg_engine *engine, enum ttk_pool pool, enum ttk_reduce_dim dim,
                      const struct ttg_source *data, const struct ttg_source *scaler, uint32_t dst)
{
    const struct ttg_reduction reduction = {
        .dim = ttg_reduced_dim(dim),
        .max = pool == TTK_POOL_MAX,
        .dst_cleared = *ttg_dst_state(engine, dst) == TTG_SLOT_CLEARED,
        .enforce_fp32 = ttg_dst_is_wide(engine->mode.dst_format) && engine->setup.math.flags & TTK_FP32_ACCUMULATION,
        .source = ttg_register_format(engine, data),
    };
    struct ttg_tile *out = ttg_dst_update(engine, dst, 1);
    if (engine->math.from_l1.row_sums && reduction.dim == TTG_DIM_ROW && !reduction.max &&
        suit_shortcuts(engine, data, scaler) && !ttg_marks(ttg_shadow_slot(engine, dst))) {
        const struct ttg_l1_row_sums call = {data->bytes, scaler->bytes, data->format->format, scaler->format->format,
                                             reduction};
        engine->math.from_l1.row_sums(out, &call, engine->mode);
        return;
    }
    ttg_unpack_operand(engine, data, TTG_BROADCAST_NONE, 0, &src_a);
    ttg_unpack_operand(engine, scaler, TTG_BROADCAST_NONE, 0, &src_b);
    ttg_shadow_reduce(engine, dst, &src_a, &src_b, &reduction);
    if (!engine->skip_math)
        engine->math.reduce(out, &src_a, &src_b, &reduction, engine->mode);
}

void ttk_reduce(enum ttk_pool pool, enum ttk_reduce_dim dim, uint32_t cb, uint32_t cb_scaler, uint32_t tile,
                uint32_t scaler_tile, uint32_t dst)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    ttg_require_init(engine, TTK_INIT_REDUCE, pool, dim);
    if (engine->setup.math.flags & TTK_SWAP_SOURCES) {
        multiply(engine, (struct factor){cb, tile, 1, 1}, (struct factor){cb_scaler, scaler_tile, 1, 1}, true, dst);
    } else {
        const struct ttg_source data = open_operand(engine, TTK_SRCA, cb, tile);
        const struct ttg_source scaler = open_operand(engine, TTK_SRCB, cb_scaler, scaler_tile);
        pool_tile(engine, pool, dim, &data, &scaler, dst);
    }
    *ttg_dst_state(engine, dst) = TTG_SLOT_REDUCED;
    ttg_engine_log_math(engine, TTG_MATH_REDUCE, 1, 0);
}
