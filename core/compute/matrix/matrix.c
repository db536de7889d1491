/* The math processor's calls of the matrix unit. Each takes the unpacker's oldest feed. */
#include "core/checks/compute_watch.h"
#include "core/checks/operands.h"
#include "core/checks/slot_use.h"
#include "core/compute/dst.h"
#include "core/compute/matrix/faces.h"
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

static void note_words(struct ttg_engine *engine, uint32_t dst, struct ttg_slot_words words)
{
    engine->dst.words[engine->dst.math_base + dst] = words;
}

static void move_tile(struct ttg_engine *engine, const struct ttg_move *move)
{
    struct ttg_tile *out = move->source ? ttg_dst_overwrite(engine, move->dst) : ttg_dst_update(engine, move->dst, 1);
    ttg_watch_move(engine, move);
    if (engine->skip_math)
        return;
    if (move->source)
        ttg_unpack_to_dst(engine, move->source, move->source->bytes, move->way, out);
    ttg_rearrange(engine, move, out);
}

/* The source is a full tile by now. */
static void move_from_l1(struct ttg_engine *engine, struct ttg_move move)
{
    const uint32_t spared = ttg_faces_beyond(move.source->shape);
    const bool to_low_halves = move.source->format->format == TTG_UINT16 && ttg_dst_is_wide(engine->mode.dst_format) &&
                               move.way == TTG_MOVE_AS_COPY;
    if (to_low_halves && *ttg_dst_state(engine, move.dst) != TTG_SLOT_CLEARED && !move.transposes)
        move.way = TTG_MOVE_ONTO_VALUES;
    if (spared) {
        move.transposes &= ~(uint32_t)TTK_TRANSPOSE_FACES;
        ttg_spare_faces(engine, move.dst, spared);
    }
    move_tile(engine, &move);
    if (spared)
        ttg_restore_faces(engine, move.dst, spared);
    if (to_low_halves && move.way == TTG_MOVE_AS_COPY)
        note_words(engine, move.dst, (struct ttg_slot_words){TTG_WORDS_COPIED_UINT16, engine->thread->site});
    if (move.way == TTG_MOVE_AS_BFLOAT16)
        note_words(engine, move.dst, (struct ttg_slot_words){.kind = TTG_WORDS_NARROW});
}

static enum ttg_move_way way_of_move(const struct ttg_engine *engine, const struct ttg_mop *call,
                                     enum ttk_broadcast broadcast)
{
    if (call->flags & TTK_FAST_TILIZE)
        return engine->thread->chip->arch->narrow_fast_tilize ? TTG_MOVE_AS_BFLOAT16 : TTG_MOVE_PLAINLY;
    return broadcast == TTK_BCAST_NONE  ? TTG_MOVE_AS_COPY
           : broadcast == TTK_BCAST_ROW ? TTG_MOVE_PLAINLY
                                        : TTG_MOVE_BY_ADDING;
}

static void copy_lot(struct ttg_engine *engine, struct ttg_lot lot, uint32_t dst)
{
    struct ttg_tile *out = ttg_dst_overwrite(engine, dst);
    ttg_watch_lot(engine, lot, dst);
    if (!engine->skip_math)
        memcpy(out, lot.values, sizeof *out);
}

TTG_HOT void ttk_math_copy(enum ttk_broadcast broadcast, uint32_t dst)
{
    struct ttg_engine *engine = TTG_MATH_ENTER();
    const struct ttg_feed *feed = take(engine, TTK_INIT_UNARY_BCAST, 0, broadcast);
    const enum ttg_move_way way = way_of_move(engine, &feed->call, broadcast);
    struct ttg_full_operand full;
    if (feed->call.kind == TTG_MOP_UNTILIZE) {
        copy_lot(engine, feed->lot, dst);
    } else if (feed->call.kind == TTG_MOP_TILIZE) {
        full.source = ttg_gather_tile(engine, &feed->a, TTK_PAD_ZEROS, &full.room);
        move_from_l1(engine, (struct ttg_move){TTG_MATH_TILIZE, &full.source, dst, .way = way});
    } else if (feed->call.kind == TTG_MOP_TRANSPOSE) {
        move_from_l1(engine, (struct ttg_move){TTG_MATH_TRANSPOSE, ttg_as_full_tile(&feed->a, &full), dst,
                                               .transposes = WHOLE_TRANSPOSE});
    } else {
        if (broadcast != TTK_BCAST_NONE)
            ttg_check_unary_broadcast(engine, &feed->a, broadcast);
        move_from_l1(engine, (struct ttg_move){TTG_MATH_COPY, ttg_as_full_tile(&feed->a, &full), dst,
                                               feed->call.flags & WHOLE_TRANSPOSE, ttg_broadcast_kind(broadcast), way});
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
    return ttg_is_one_product(engine->mode) && a && b && a->format->kind == TTG_FLOAT && b->format->kind == TTG_FLOAT &&
           !engine->five_bit_exponents;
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
    ttg_arithmetic(engine, a ? a : b)
        ->eltwise(out, &engine->storage.src_a, &engine->storage.src_b, binary->op, binary->accumulate, engine->mode);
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

/* The shape is that of the first operand which comes from L1. */
static void run_binary(struct ttg_engine *engine, struct ttg_binary binary, struct ttg_tile_shape shape)
{
    struct ttg_full_operand full_a, full_b;
    const uint32_t spared = ttg_faces_beyond(shape);
    binary.a = ttg_as_full_tile(binary.a, &full_a);
    binary.b = ttg_as_full_tile(binary.b, &full_b);
    if (!binary.a || !binary.b)
        ttg_slots_see_use(engine, engine->dst.math_base + binary.dst);
    if (spared)
        ttg_spare_faces(engine, binary.dst, spared);
    const bool reads_slot = binary.accumulate || !binary.a || !binary.b;
    struct ttg_tile *out = reads_slot ? ttg_dst_update(engine, binary.dst, 1) : ttg_dst_overwrite(engine, binary.dst);
    ttg_watch_binary(engine, &binary, out);
    eltwise(engine, &binary, out);
    if (engine->fpu.mop.flags & TTK_COMPENSATED && binary.b && !engine->skip_math)
        add_correction(engine, binary.b, out);
    if (spared)
        ttg_restore_faces(engine, binary.dst, spared);
}

TTG_HOT void ttk_math_binary(enum ttk_binary_op op, enum ttk_broadcast broadcast, uint32_t dst)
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
    run_binary(engine, binary, feed->a.shape);
    ttg_feed_end(engine);
}

void ttk_math_dest_reuse(enum ttk_binary_op op, enum ttk_reuse side, uint32_t dst)
{
    struct ttg_engine *engine = TTG_MATH_ENTER();
    const struct ttg_feed *feed = take(engine, TTK_INIT_DEST_REUSE, op, side);
    const bool to_a = side == TTK_DEST_TO_SRCA;
    run_binary(engine, (struct ttg_binary){eltwise_op(op), to_a ? NULL : &feed->a, to_a ? &feed->b : NULL, .dst = dst},
               to_a ? feed->b.shape : feed->a.shape);
    ttg_feed_end(engine);
}

/* ---- Products ---- */

/* Fetches every `step`th tile of the next call's operands, from the `first` on. */
static void fetch_next_operands(const struct ttg_engine *engine, uint32_t first, uint32_t step)
{
    const struct ttg_feed *next = ttg_next_feed(engine);
    for (uint32_t i = first; next && i < next->a.runs + next->b.runs; i += step) {
        const struct ttg_source *source = i < next->a.runs ? &next->a : &next->b;
        const size_t run = i < next->a.runs ? i : i - next->a.runs;
        ttg_fetch_ahead(source->bytes + run * source->stride, source->run_bytes);
    }
}

/* Each call prepares its operands anew, in the same few places. Keeping them for later calls costs more: a block's
 * worth outgrows the host's cache. */
static void multiply_now(struct ttg_engine *engine, struct ttg_tile *out, const struct ttg_block_product *product)
{
    struct ttg_matmul_operand *left = &engine->storage.left, *rights = engine->storage.rights;
    const struct ttg_source *in0 = product->left, *in1 = product->right;
    const struct ttg_tile_math *math = ttg_arithmetic(engine, in1);
    for (size_t column = 0; column < product->columns; column++)
        math->prepare_right(&rights[column], in1->bytes + column * in1->stride, in1->format->format,
                            product->transpose_right, engine->mode);
    for (uint32_t row = 0; row < product->rows; row++) {
        math->prepare_left(left, in0->bytes + (size_t)row * in0->stride, in0->format->format, engine->mode);
        for (uint32_t column = 0; column < product->columns; column++) {
            fetch_next_operands(engine, row * product->columns + column, product->rows * product->columns);
            math->matmul(out++, left, &rights[column], engine->mode);
        }
    }
}

static void multiply(struct ttg_engine *engine, const struct ttg_block_product *product)
{
    const uint32_t products = product->rows * product->columns, dst = product->dst;
    ttg_dst_prepare_write(engine, dst, products);
    ttg_watch_product(engine, product);
    if (!engine->skip_math && ttg_product_chain_add(engine, product))
        return;
    struct ttg_tile *out = ttg_dst_update(engine, dst, products);
    if (!engine->skip_math)
        multiply_now(engine, out, product);
}

/* Tile by tile, with each face where it would be in a full tile. A transposed in1 is stored as its transpose. */
static void multiply_small_tiles(struct ttg_engine *engine, const struct ttg_block_product *block)
{
    const struct ttg_tile_shape in0 = block->left->shape, in1 = block->right->shape;
    const bool in1_is_tall = ttg_faces_in_a_row(in1) < in1.faces && in1.faces == 2;
    const bool is_narrow = ttg_tile_is_narrow(in1) && in0.height > TTG_FACE_SIDE;
    struct ttg_full_operand left, right;
    ttg_dst_prepare_write(engine, block->dst, block->rows * block->columns);
    for (uint32_t row = 0, dst = block->dst; row < block->rows; row++) {
        left.source = ttg_fill_up_tile(block->left, row, ttg_tile_is_narrow(in0) ? 2 : 1, &left.room);
        for (uint32_t column = 0; column < block->columns; column++, dst++) {
            const bool apart = in1.faces == 2 && in1_is_tall != block->transpose_right;
            right.source = ttg_fill_up_tile(block->right, column, apart ? 2 : 1, &right.room);
            if (is_narrow)
                ttg_swap_middle_faces(engine, dst);
            multiply(engine, &(struct ttg_block_product){block->kind, &left.source, &right.source, 1, 1, dst,
                                                         block->transpose_right});
            ttg_compute_finish_products(engine->thread);
            if (is_narrow)
                ttg_swap_middle_faces(engine, dst);
        }
    }
}

TTG_HOT void ttk_math_matmul(uint32_t dst, uint32_t columns, uint32_t rows)
{
    if (columns == 0 || rows == 0)
        return;
    ttg_self->products_pending = false; /* this call may add to them */
    struct ttg_engine *engine = TTG_MATH_ENTER();
    const struct ttg_feed *feed = take(engine, TTK_INIT_MATMUL, columns, rows);
    const struct ttg_block_product product = {TTG_MATH_MATMUL,
                                              &feed->b,
                                              &feed->a,
                                              feed->b.runs,
                                              feed->a.runs,
                                              dst,
                                              engine->fpu.mop.flags & TTK_TRANSPOSE_IN1};
    if (ttg_tile_is_full(feed->a.shape) && ttg_tile_is_full(feed->b.shape))
        multiply(engine, &product);
    else
        multiply_small_tiles(engine, &product);
    ttg_feed_end(engine);
}

/* ---- Reductions ---- */

static struct ttg_reduction reduction_of(struct ttg_engine *engine, enum ttk_pool pool, enum ttk_reduce_dim dim,
                                         const struct ttg_pooling *pooling)
{
    const struct ttg_format_info *data = pooling->data->format, *scaler = pooling->scaler->format;
    const struct ttg_tile_shape shape = pooling->window_faces ? TTG_FULL_TILE : pooling->data->shape;
    const enum ttg_slot_state state = *ttg_dst_state(engine, pooling->dst);
    /* A row's totals are added in SrcB, but a scalar's go on to SrcA, which on Wormhole leaves SrcB's format out. */
    const enum ttg_format through_b = ttg_format_through_srcb(engine, data, scaler);
    const bool by_data =
        dim == TTK_REDUCE_SCALAR && (!engine->thread->chip->arch->implied_formats || through_b == TTG_TF32);
    return (struct ttg_reduction){
        .dim = ttg_reduced_dim(dim),
        .max = pool == TTK_POOL_MAX,
        .dst_cleared = state == TTG_SLOT_CLEARED,
        .enforce_fp32 = ttg_dst_is_wide(engine->mode.dst_format) && engine->fpu.mop.flags & TTK_FP32_ACCUMULATION,
        .source = by_data ? ttg_register_format(engine, data) : through_b,
        .onto_values = state == TTG_SLOT_WRITTEN,
        .as_product = pooling->as_product,
        .one_face_high = shape.faces == ttg_faces_in_a_row(shape),
        .one_face_wide = ttg_faces_in_a_row(shape) == 1,
        .missing_rows = (uint8_t)(TTG_FACE_SIDE - shape.face_rows),
    };
}

static void pool_tile(struct ttg_engine *engine, enum ttk_pool pool, enum ttk_reduce_dim dim,
                      struct ttg_pooling pooling)
{
    const struct ttg_source *data = pooling.data, *scaler = pooling.scaler;
    pooling.reduction = reduction_of(engine, pool, dim, &pooling);
    struct ttg_tile *out = ttg_dst_update(engine, pooling.dst, 1);
    ttg_watch_pooling(engine, &pooling);
    if (engine->skip_math)
        return;
    if (engine->math.from_l1.row_sums && dim == TTK_REDUCE_ROW && pool != TTK_POOL_MAX &&
        suit_shortcuts(engine, data, scaler) && ttg_tile_is_full(data->shape)) {
        const struct ttg_l1_row_sums call = {data->bytes, scaler->bytes, data->format->format, scaler->format->format,
                                             pooling.reduction};
        engine->math.from_l1.row_sums(out, &call, engine->mode);
        return;
    }
    ttg_load_pooling(engine, &pooling);
    ttg_arithmetic(engine, data)
        ->reduce(out, &engine->storage.src_a, &engine->storage.src_b, &pooling.reduction, engine->mode);
}

static void pool_window(struct ttg_engine *engine, enum ttk_pool pool, const struct ttg_feed *feed, uint32_t dst)
{
    struct ttg_full_operand data, scaler;
    data.source = ttg_gather_tile(engine, &feed->a, feed->window.padding, &data.room);
    pool_tile(engine, pool, TTK_REDUCE_COL,
              (struct ttg_pooling){&data.source, ttg_as_full_tile(&feed->b, &scaler), dst,
                                   .window_faces = feed->window.faces});
}

static void reduce_tile(struct ttg_engine *engine, enum ttk_pool pool, enum ttk_reduce_dim dim,
                        const struct ttg_feed *feed, uint32_t dst)
{
    enum { RIGHT_FACES = 0xA };
    struct ttg_full_operand full_a, full_b;
    const struct ttg_source *a = ttg_as_full_tile(&feed->a, &full_a), *b = ttg_as_full_tile(&feed->b, &full_b);
    const bool swapped = feed->call.flags & TTK_SWAP_SOURCES;
    if (swapped && ttg_tile_is_full(b->shape)) {
        ttg_spare_faces(engine, dst, RIGHT_FACES);
        multiply(engine, &(struct ttg_block_product){TTG_MATH_REDUCE, b, a, 1, 1, dst, true});
        ttg_restore_faces(engine, dst, RIGHT_FACES);
    } else {
        pool_tile(engine, pool, dim,
                  (struct ttg_pooling){swapped ? b : a, swapped ? a : b, dst, .as_product = swapped});
    }
}

TTG_HOT void ttk_math_reduce(enum ttk_pool pool, enum ttk_reduce_dim dim, uint32_t faces, uint32_t dst)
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
    else
        reduce_tile(engine, pool, dim, feed, dst);
    *ttg_dst_state(engine, dst) = TTG_SLOT_REDUCED;
    if (dim == TTK_REDUCE_SCALAR)
        note_words(engine, dst, (struct ttg_slot_words){TTG_WORDS_SCALAR_REDUCED, engine->thread->site});
    ttg_feed_end(engine);
}
