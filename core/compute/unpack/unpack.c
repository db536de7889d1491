/* The unpack processor's calls. Every read of L1 by the compute engine starts here. */
#include "chip/array.h"
#include "core/checks/compute_watch.h"
#include "core/checks/operands.h"
#include "core/compute/buffer_checks.h"
#include "core/compute/dst_storage.h"
#include "core/compute/habits.h"
#include "core/compute/setup.h"
#include "core/compute/unpack/feeds.h"

static uint32_t saturated(uint64_t value) { return value < INT32_MAX ? (uint32_t)value : INT32_MAX; }

/* Maps and logs the source's runs, the first of them at `offset` from the read pointer. */
static void open_runs(struct ttg_engine *engine, struct ttg_source *source, enum ttk_unit unit, uint64_t offset)
{
    struct ttg_thread *thread = engine->thread;
    const uint64_t address = ttg_cb_read_address(thread, source->cb) + offset;
    source->bytes = ttg_l1(thread, address, (uint64_t)source->stride * (source->runs - 1) + source->run_bytes);
    source->marks = thread->shadow ? thread->shadow + address : NULL;
    source->address = (uint32_t)address;
    ttg_watch_unpack(engine, source, unit);
}

/* Opens that part of each tile which has this shape. */
static void open_parts(struct ttg_engine *engine, struct ttg_source *source, enum ttk_unit unit,
                       struct ttk_factor tiles, struct ttg_tile_shape shape)
{
    const uint64_t page_bytes = ttg_cb_page_stride(engine, tiles.cb);
    const uint32_t last = saturated(tiles.first + (uint64_t)(tiles.count - 1) * tiles.step);
    source->cb = tiles.cb;
    source->format = ttg_unit_format(engine, unit, tiles.cb);
    source->shape = shape;
    source->stride = saturated(page_bytes * tiles.step);
    source->run_bytes = ttg_moved_bytes(source->format, shape);
    source->runs = tiles.count;
    ttg_check_read(engine, tiles.cb, last, last * page_bytes,
                   source->format->format == engine->thread->cbs[tiles.cb].format
                       ? source->run_bytes
                       : ttg_moved_bytes(ttg_buffer_format(engine, tiles.cb), shape));
    open_runs(engine, source, unit, tiles.first * page_bytes);
}

static void open_tiles(struct ttg_engine *engine, struct ttg_source *source, enum ttk_unit unit,
                       struct ttk_factor tiles)
{
    ttg_check_tile_pages(engine, tiles.cb);
    open_parts(engine, source, unit, tiles, engine->thread->cbs[tiles.cb].tile);
}

static struct ttk_factor one_tile(uint32_t cb, uint32_t tile) { return (struct ttk_factor){cb, tile, 1, 1}; }

static void open_first_row(struct ttg_engine *engine, struct ttg_source *source, uint32_t cb, uint32_t tile)
{
    open_parts(engine, source, TTK_SRCB, one_tile(cb, tile), (struct ttg_tile_shape){1, TTG_FACE_SIDE, 1, 1, false});
}

static void open_operand(struct ttg_engine *engine, struct ttg_feed *feed, enum ttk_unit unit, struct ttk_factor tiles)
{
    open_tiles(engine, unit == TTK_SRCA ? &feed->a : &feed->b, unit, tiles);
}

static void give_operands(struct ttg_engine *engine, struct ttg_feed *feed)
{
    ttg_check_operands(engine, feed);
    ttg_feed_give(engine, feed);
}

/* ---- Tiles ---- */

/* Only SrcB can broadcast, except that 32-bit values bypass it under SrcA's settings. */
static enum ttk_unit unit_of_move(struct ttg_engine *engine, const struct ttg_mop *call, uint32_t cb)
{
    if (call->kind != TTG_MOP_UNARY_BCAST)
        return TTK_SRCA;
    const struct ttg_format_info *format = ttg_buffer_format(engine, cb);
    return format->value_bytes == 4 && engine->formats[TTK_SRCA].format == format ? TTK_SRCA : TTK_SRCB;
}

TTG_HOT void ttk_unpack_a(enum ttk_init_kind kind, uint32_t variant, uint32_t cb, uint32_t tile)
{
    struct ttg_engine *engine = TTG_UNPACK_ENTER();
    if (kind == TTK_INIT_DEST_REUSE && variant == TTK_REUSE_NONE)
        ttg_fault(engine->thread, ttg_here(engine->thread, TTG_UNSUPPORTED),
                  "{0} reuses DST without saying for which operand. Pass DEST_TO_SRCA or DEST_TO_SRCB.");
    if (kind != TTK_INIT_COPY && kind != TTK_INIT_TRANSPOSE && kind != TTK_INIT_UNARY_BCAST &&
        kind != TTK_INIT_DEST_REUSE)
        ttg_fault(engine->thread, ttg_here(engine->thread, TTG_UNSUPPORTED),
                  "{0} unpacks one tile for an operation that takes others.");
    struct ttg_feed *feed = ttg_feed_begin(engine, ttg_unpacker_call(engine, kind, 0, variant));
    if (kind == TTK_INIT_DEST_REUSE) {
        open_operand(engine, feed, variant == TTK_DEST_TO_SRCA ? TTK_SRCB : TTK_SRCA, one_tile(cb, tile));
        give_operands(engine, feed);
        return;
    }
    open_tiles(engine, &feed->a, unit_of_move(engine, &feed->call, cb), one_tile(cb, tile));
    ttg_feed_give(engine, feed);
}

TTG_HOT void ttk_unpack_ab(enum ttk_broadcast broadcast, uint32_t cb_a, uint32_t cb_b, uint32_t tile_a, uint32_t tile_b,
                           uint32_t broadcast_row)
{
    struct ttg_engine *engine = TTG_UNPACK_ENTER();
    ttg_engine_check_argument(engine, "row to broadcast", broadcast_row, TTG_TILE_SIDE);
    struct ttg_feed *feed = ttg_feed_begin(engine, ttg_unpacker_call(engine, TTK_INIT_BINARY, 0, broadcast));
    open_operand(engine, feed, TTK_SRCA, one_tile(cb_a, tile_a));
    if (broadcast == TTK_BCAST_SCALAR && tile_b == 0 &&
        ttg_habit_keeps_a_scalar_in_a_small_page(ttg_cb(engine->thread, cb_b), ttg_buffer_format(engine, cb_b)))
        open_first_row(engine, &feed->b, cb_b, tile_b);
    else
        open_operand(engine, feed, TTK_SRCB, one_tile(cb_b, tile_b));
    feed->broadcast_row = broadcast_row;
    give_operands(engine, feed);
}

static void give_factors(struct ttg_engine *engine, struct ttg_feed *feed, struct ttk_factor left,
                         struct ttk_factor right)
{
    open_operand(engine, feed, TTK_SRCB, left);
    open_operand(engine, feed, TTK_SRCA, right);
    feed->banks = left.count > right.count ? left.count : right.count;
    give_operands(engine, feed);
}

TTG_HOT void ttk_unpack_matmul(const struct ttk_factor *in0, const struct ttk_factor *in1)
{
    struct ttg_engine *engine = TTG_UNPACK_ENTER();
    const struct ttg_mop call = ttg_unpacker_call(engine, TTK_INIT_MATMUL, in1->count, in0->count);
    if (in0->count == 0 || in1->count == 0)
        return;
    if ((uint64_t)in0->count * in1->count > engine->dst.capacity)
        ttg_dst_fail_range(engine, "writes", (uint64_t)in0->count * in1->count - 1);
    if (in0->count > in1->count)
        ttg_check_matmul_depth(engine, &call, in0->step);
    give_factors(engine, ttg_feed_begin(engine, call), *in0, *in1);
}

TTG_HOT void ttk_unpack_reduce(enum ttk_pool pool, enum ttk_reduce_dim dim, uint32_t cb, uint32_t cb_scaler,
                               uint32_t tile, uint32_t scaler_tile)
{
    struct ttg_engine *engine = TTG_UNPACK_ENTER();
    struct ttg_feed *feed = ttg_feed_begin(engine, ttg_unpacker_call(engine, TTK_INIT_REDUCE, pool, dim));
    if (feed->call.flags & TTK_SWAP_SOURCES) {
        give_factors(engine, feed, one_tile(cb, tile), one_tile(cb_scaler, scaler_tile));
        return;
    }
    open_operand(engine, feed, TTK_SRCA, one_tile(cb, tile));
    open_operand(engine, feed, TTK_SRCB, one_tile(cb_scaler, scaler_tile));
    give_operands(engine, feed);
}

/* ---- Rows ---- */

/* `count` tiles' worth of rows that are `width` tiles wide, from `first` tiles' widths after the read pointer. */
struct rows {
    uint32_t cb, width, first, count;
    struct ttg_tile_shape shape;
};

static uint32_t row_bytes_of_tile(const struct ttg_source *rows)
{
    return ttg_faces_in_a_row(rows->shape) * TTG_FACE_SIDE * rows->format->value_bytes;
}

static struct ttg_source open_rows(struct ttg_engine *engine, struct rows rows)
{
    struct ttg_source source = {
        .cb = rows.cb, .format = ttg_unit_format(engine, TTK_SRCA, rows.cb), .shape = rows.shape};
    if (source.format->kind == TTG_BLOCK_FLOAT)
        ttg_fault(engine->thread, ttg_here(engine->thread, TTG_CB_BAD_CONFIG),
                  "{0} reads CB %u as rows, but %s exists only in tiles.", rows.cb, source.format->metal_name);
    const uint64_t tile_row_bytes = row_bytes_of_tile(&source), offset = rows.first * tile_row_bytes;
    source.stride = saturated(rows.width * tile_row_bytes);
    source.run_bytes = saturated(rows.count * tile_row_bytes);
    source.runs = rows.shape.faces / ttg_faces_in_a_row(rows.shape) * rows.shape.face_rows;
    const uint64_t bytes = (uint64_t)source.stride * (source.runs - 1) + source.run_bytes;
    const struct ttg_cb_config *config = &engine->thread->cbs[rows.cb];
    const uint64_t last_needed = ttg_habit_waits_only_for_its_rows(config, source.format) ? offset : offset + bytes - 1;
    ttg_check_read(engine, rows.cb, saturated(last_needed / config->page_bytes), offset, bytes);
    open_runs(engine, &source, TTK_SRCA, offset);
    return source;
}

/* The part of the rows that makes one tile. */
static struct ttg_source rows_of_tile(struct ttg_source rows, uint32_t index)
{
    rows.run_bytes = row_bytes_of_tile(&rows);
    const size_t offset = (size_t)index * rows.run_bytes;
    rows.bytes += offset;
    rows.marks = rows.marks ? rows.marks + offset : NULL;
    rows.address += (uint32_t)offset;
    return rows;
}

void ttk_unpack_tilize(uint32_t cb, uint32_t width, uint32_t first, uint32_t count)
{
    struct ttg_engine *engine = TTG_UNPACK_ENTER();
    const struct ttg_mop call = ttg_unpacker_call(engine, TTK_INIT_TILIZE, width, 0);
    struct ttg_source rows = {0};
    for (uint32_t i = 0; i < count; i++) {
        struct ttg_feed *feed = ttg_feed_begin(engine, call);
        if (i == 0)
            rows = open_rows(engine, (struct rows){cb, width, first, count, ttg_cb(engine->thread, cb)->tile});
        ttg_check_tilize_shape(engine, rows.shape, call.flags & TTK_FAST_TILIZE);
        feed->a = rows_of_tile(rows, i);
        ttg_feed_give(engine, feed);
    }
}

/* Room for so many words. It outlives the call, since math takes from it later. */
static uint32_t *row_buffer(struct ttg_engine *engine, size_t words)
{
    struct ttg_engine_storage *storage = &engine->storage;
    if (words > storage->untilized_room) {
        if (!TTG_GROW(storage->untilized_rows, storage->untilized_room, words - storage->untilized_room))
            ttg_engine_fail_out_of_memory(engine);
        storage->untilized_room = words;
    }
    return storage->untilized_rows;
}

void ttk_unpack_untilize(uint32_t cb, uint32_t tiles)
{
    struct ttg_engine *engine = TTG_UNPACK_ENTER();
    const struct ttg_mop call = ttg_unpacker_call(engine, TTK_INIT_UNTILIZE, 0, 0);
    if (tiles == 0)
        return;
    ttg_feeds_drain(engine); /* they may lie in the row buffer */
    struct ttg_source source;
    open_tiles(engine, &source, TTK_SRCA, (struct ttk_factor){cb, 0, tiles, 1});
    if (!ttg_tile_is_full(source.shape))
        ttg_fault(engine->thread, ttg_here(engine->thread, TTG_UNSUPPORTED),
                  "{0} untilizes the %ux%u tiles of CB %u in the unpacker, which takes only 32x32. Use "
                  "pack_untilize_block.",
                  source.shape.height, source.shape.width, cb);
    const size_t words = (size_t)tiles * TTG_TILE_VALUES;
    uint32_t *rows = row_buffer(engine, 2 * words);
    const uint32_t *marks = ttg_watch_untilize(engine, &source, rows + words);
    for (uint32_t i = 0; i < tiles && !engine->skip_math; i++) {
        struct ttg_tile tile;
        ttg_unpack_to_dst(engine, &source, source.bytes + (size_t)i * source.stride, TTG_MOVE_AS_COPY, &tile);
        ttg_scatter_tile(rows, tiles, i, &tile);
    }
    for (size_t first = 0; first < words; first += TTG_TILE_VALUES) {
        struct ttg_feed *feed = ttg_feed_begin(engine, call);
        feed->lot = (struct ttg_lot){&rows[first], marks ? &marks[first] : NULL};
        ttg_feed_give(engine, feed);
    }
}

static void check_window(struct ttg_thread *thread, const struct ttk_window *window)
{
    if ((window->faces != 2 && window->faces != 4) || window->face_rows - 1 >= TTG_FACE_SIDE)
        ttg_fault(thread, ttg_here(thread, TTG_UNSUPPORTED),
                  "{0} unpacks %u faces of %u rows. A window has 2 or 4 faces of 1 to 16 rows.", window->faces,
                  window->face_rows);
    if (window->face_rows < TTG_FACE_SIDE && window->padding == TTK_PAD_NONE)
        ttg_fault(
            thread, ttg_here(thread, TTG_UNSUPPORTED),
            "{0} unpacks faces of %u rows, and leaves the rest of SrcA as it was. Ask for minus infinity or zeros.",
            window->face_rows);
}

/* Of a small tile only the first row is read. */
static struct ttg_source open_scaler(struct ttg_engine *engine, uint32_t cb, uint32_t tile)
{
    struct ttg_source source;
    if (ttg_buffer_format(engine, cb)->kind == TTG_FLOAT && !ttg_tile_is_full(engine->thread->cbs[cb].tile))
        open_first_row(engine, &source, cb, tile);
    else
        open_tiles(engine, &source, TTK_SRCB, one_tile(cb, tile));
    return source;
}

void ttk_unpack_window(uint32_t cb, uint32_t cb_scaler, uint32_t scaler_tile, const struct ttk_window *window)
{
    struct ttg_engine *engine = TTG_UNPACK_ENTER();
    const struct ttg_mop call = ttg_unpacker_call(engine, TTK_INIT_WINDOW, 0, 0);
    check_window(engine->thread, window);
    const struct ttg_tile_shape shape = {TTG_TILE_SIDE, TTG_TILE_SIDE, (uint8_t)window->face_rows,
                                         (uint8_t)window->faces, false};
    struct ttg_source rows = {0}, scaler = {0};
    for (uint32_t i = 0; i < window->tiles; i++) {
        struct ttg_feed *feed = ttg_feed_begin(engine, call);
        if (i == 0) {
            rows = open_rows(engine, (struct rows){cb, window->tiles, 0, window->tiles, shape});
            scaler = open_scaler(engine, cb_scaler, scaler_tile);
        }
        feed->a = rows_of_tile(rows, i);
        feed->b = scaler;
        feed->window = *window;
        feed->banks = window->faces;
        give_operands(engine, feed);
    }
}
