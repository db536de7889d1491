#include "core/checks/operands.h"

#include "core/compute/dst_storage.h"
#include "core/compute/habits.h"
#include "core/compute/unpack/source.h"

/* What tt-metal ships works on the chips of its release, some of whose libraries differed in these things. The built-in
 * kernels run only here, and get the values that they mean. */
static bool is_users(const struct ttg_engine *engine)
{
    return !engine->thread->launch->stock && !engine->thread->launch->builtin;
}

static bool is_8_bit(const struct ttg_source *source) { return source->format->value_bytes == 1; }

static void check_format(struct ttg_engine *engine, const struct ttg_source *source)
{
    struct ttg_thread *thread = engine->thread;
    const struct ttg_format_info *format = source->format;
    const struct ttg_blame blame = ttg_here(thread, TTG_FORMAT_MISMATCH);
    if (format->kind == TTG_INTEGER && format->value_bytes == 4)
        ttg_fault(
            thread, ttg_here(thread, TTG_UNSUPPORTED),
            "{0} gives the matrix unit CB %u, which holds %s. Copy such integers to DST and use an SFPU function, "
            "such as add_int_tile.",
            source->cb, format->metal_name);
    if (format->format == TTG_FP8_E4M3)
        ttg_fault(thread, ttg_here(thread, TTG_UNSUPPORTED),
                  "{0} gives the matrix unit CB %u, which holds Fp8_e4m3. ttgrid only copies, tilizes and packs that "
                  "format. Copy it to a buffer of Float16_b first.",
                  source->cb);
    if (is_8_bit(source) && !ttg_dst_is_wide(engine->mode.dst_format))
        ttg_fault(thread, blame,
                  "{0} computes on CB %u, which holds %s. The results are Int32, and do not fit a 16-bit DST. Turn on "
                  "fp32_dest_acc_en.",
                  source->cb, format->metal_name);
    if (format->format == TTG_UINT16 && is_users(engine) && !ttg_habit_keeps_floats_as_uint16(&engine->cbs[source->cb]))
        ttg_report(thread, TTG_ERROR, blame,
                   "{0} gives the matrix unit CB %u, which holds UInt16. It takes their bits for floats. Copy them to "
                   "DST and use an SFPU function, such as add_int_tile.",
                   source->cb);
    if (format->format == TTG_FLOAT32 && is_users(engine) && ttg_goes_straight_to_dst(engine, source))
        ttg_report(thread, TTG_ERROR, blame,
                   "{0} gives the matrix unit CB %u, which unpack_to_dest_mode sends straight to DST. Whole Float32 "
                   "values do not fit a source register, and the chip garbles them. Use another index for the same "
                   "memory, or leave this one out of unpack_to_dest_mode.",
                   source->cb);
}

static void check_integer_mode(struct ttg_engine *engine, const struct ttg_feed *feed)
{
    struct ttg_thread *thread = engine->thread;
    const struct ttg_mop *call = &feed->call;
    const bool both = feed->a.runs && feed->b.runs;
    if (both && is_8_bit(&feed->a) != is_8_bit(&feed->b))
        ttg_fault(thread, ttg_here(thread, TTG_FORMAT_MISMATCH),
                  "{0} combines CB %u (%s) with CB %u (%s). The matrix unit takes two floats or two 8-bit integers.",
                  feed->a.cb, feed->a.format->metal_name, feed->b.cb, feed->b.format->metal_name);
    const bool stays_in_dst = call->kind != TTG_MOP_REDUCE || call->flags & TTK_SWAP_SOURCES ||
                              (call->op != TTK_POOL_MAX && call->variant == TTK_REDUCE_COL);
    if (!both || !stays_in_dst || call->kind == TTG_MOP_WINDOW)
        ttg_fault(
            thread, ttg_here(thread, TTG_UNSUPPORTED),
            "{0} computes on 8-bit integers in a way that ttgrid does not model. It has elementwise operations on "
            "two buffers, matmuls, and sums of columns or, since ttnn 0.74, of rows.");
}

static void check_broadcast_shape(struct ttg_engine *engine, struct ttg_tile_shape shape, enum ttk_broadcast broadcast)
{
    if (ttg_tile_is_narrow(shape) && shape.faces > 1 && (broadcast == TTK_BCAST_ROW || broadcast == TTK_BCAST_COL))
        ttg_fault(engine->thread, ttg_here(engine->thread, TTG_UNSUPPORTED),
                  "{0} broadcasts a row or a column over tiles of 32x16, which tt-metal's library cannot do.");
}

static void check_product_shapes(struct ttg_engine *engine, struct ttg_tile_shape in0, struct ttg_tile_shape in1)
{
    if (in0.width != in1.height || (ttg_tile_is_narrow(in0) && (in0.height < TTG_TILE_SIDE || ttg_tile_is_narrow(in1))))
        ttg_fault(engine->thread, ttg_here(engine->thread, TTG_UNSUPPORTED),
                  "{0} multiplies tiles of %ux%u by tiles of %ux%u. tt-metal's library multiplies any that are 32 wide "
                  "by 32x32 or 32x16, and 32x16 by 16x32.",
                  in0.height, in0.width, in1.height, in1.width);
}

void ttg_check_unusual_operands(struct ttg_engine *engine, const struct ttg_feed *feed)
{
    const struct ttg_source *a = feed->a.runs ? &feed->a : &feed->b, *b = feed->b.runs ? &feed->b : a;
    check_format(engine, a);
    check_format(engine, b);
    if (is_8_bit(a) || is_8_bit(b))
        check_integer_mode(engine, feed);
    if (feed->call.kind == TTG_MOP_MATMUL)
        check_product_shapes(engine, b->shape, a->shape);
    if (feed->call.kind != TTG_MOP_BINARY)
        return;
    check_broadcast_shape(engine, a->shape, feed->call.variant);
    if (feed->call.variant == TTK_BCAST_ROW && feed->broadcast_row != 0 && b->format->kind == TTG_BLOCK_FLOAT)
        ttg_report(engine->thread, TTG_ERROR, ttg_here(engine->thread, TTG_FORMAT_MISMATCH),
                   "{0} broadcasts row %u of CB %u, which holds %s. The chip moves the tile's address to that row, and "
                   "so takes values for exponents. Use row 0, or a format without shared exponents.",
                   feed->broadcast_row, b->cb, b->format->metal_name);
}

void ttg_check_unary_broadcast(struct ttg_engine *engine, const struct ttg_source *source, enum ttk_broadcast broadcast)
{
    const struct ttg_format_info *format = source->format;
    check_broadcast_shape(engine, source->shape, broadcast);
    if (broadcast != TTK_BCAST_ROW || !ttg_dst_is_wide(engine->mode.dst_format) || !is_users(engine) ||
        format->format == TTG_UINT16 || ttg_goes_straight_to_dst(engine, source))
        return;
    const struct ttg_format_info *deciding =
        engine->thread->chip->arch->implied_formats ? format : engine->fpu.srca_format;
    if (deciding && deciding->format != TTG_FLOAT32)
        ttg_report(engine->thread, TTG_ERROR, ttg_here(engine->thread, TTG_FORMAT_MISMATCH),
                   "{0} broadcasts a row into a 32-bit DST with SrcA set for %s. The chip then writes 16-bit rows, and "
                   "most of the tile is garbage. Use add_tiles_bcast_rows onto zeros, or a Float32 buffer.",
                   deciding->metal_name);
}

void ttg_check_tilize_shape(struct ttg_engine *engine, struct ttg_tile_shape shape, bool fast)
{
    if (engine->thread->chip->arch->one_packer && is_users(engine) &&
        (ttg_tile_is_narrow(shape) || (fast && shape.height < TTG_TILE_SIDE)))
        ttg_report(engine->thread, TTG_ERROR, ttg_here(engine->thread, TTG_FORMAT_MISMATCH),
                   "{0} tilizes into tiles of %ux%u, which tt-metal's library garbles on %s. Use tilize_block, and "
                   "tiles that are 32 wide.",
                   shape.height, shape.width, engine->thread->chip->arch->name);
}

/* tt-metal gives a tile of fewer than 32 rows room for 16 exponents. Wormhole always packs two faces of it. */
static void check_packed_shape(struct ttg_engine *engine, const struct ttg_pack *pack)
{
    const struct ttg_format_info *format = pack->format;
    if (pack->shape.height == TTG_FACE_SIDE && pack->shape.face_rows == TTG_FACE_SIDE &&
        format->kind == TTG_BLOCK_FLOAT && (pack->shape.faces > 1 || !pack->settings.one_packer))
        ttg_report(
            engine->thread, TTG_ERROR, ttg_here(engine->thread, TTG_FORMAT_MISMATCH),
            "{0} packs a 16x%u tile of %s into CB %u. The chip then writes exponents and values over each other. "
            "Use another height of tile, or a format without shared exponents.",
            pack->shape.width, format->metal_name, pack->cb);
    const struct ttg_tile_shape shape = engine->thread->cbs[pack->cb].tile;
    if (pack->face_rows == TTG_FACE_SIDE && ttg_tile_is_narrow(shape) && is_users(engine) &&
        (shape.faces > 1 || !pack->settings.one_packer))
        ttg_report(engine->thread, TTG_ERROR, ttg_here(engine->thread, TTG_FORMAT_MISMATCH),
                   "{0} untilizes tiles of %ux16 into CB %u, and tt-metal's library puts their rows in the wrong "
                   "places. Use tiles that are 32 wide.",
                   shape.height, pack->cb);
}

void ttg_check_pack(struct ttg_engine *engine, const struct ttg_pack *pack)
{
    check_packed_shape(engine, pack);
    const struct ttg_slot_words words = ttg_dst_words(&engine->dst, pack->slot);
    if (words.kind == TTG_WORDS_ORDINARY || !is_users(engine))
        return;
    if (words.kind == TTG_WORDS_COPIED_UINT16 && pack->settings.format == TTG_UINT16)
        ttg_report(engine->thread, TTG_ERROR, ttg_engine_blame(engine, TTG_FORMAT_MISMATCH, words.site),
                   "{0} packs UInt16 values that {1} has copied to a 32-bit DST. The copy fills the low half of each "
                   "word and the packer takes the high half, so the chip packs zeros. Turn fp32_dest_acc_en off.");
    if (words.kind == TTG_WORDS_SCALAR_REDUCED && pack->settings.edge_mask == TTG_DIM_NONE)
        ttg_report(engine->thread, TTG_WARNING, ttg_engine_blame(engine, TTG_INIT_MISMATCH, words.site),
                   "{0} packs the scalar reduction of {1} without its mask. On the chip, the rest of row 0 then holds "
                   "left-overs of earlier operations. Call reduce_uninit after the pack.");
}
