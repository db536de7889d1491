#include "core/compute/layout.h"

#include <stdlib.h>
#include <string.h>

#include "core/checks/register_marks.h"
#include "core/compute/buffers.h"
#include "core/compute/dst.h"
#include "core/compute/matrix/matrix.h"
#include "core/compute/pack/pack.h"
#include "core/compute/setup.h"

static struct ttg_tile *begin_cycle(struct ttg_engine *engine)
{
    ttg_dst_acquire(engine);
    return ttg_dst_overwrite(engine, 0);
}

static void hand_over(struct ttg_engine *engine)
{
    ttg_dst_commit(engine);
    ttg_dst_wait(engine);
}

/* The cycles clear the sections that they pass through. */
static void check_outside_cycle(struct ttg_engine *engine)
{
    const struct ttg_dst *dst = &engine->dst;
    if (dst->acquired && !dst->acquire_pending)
        ttg_report(engine->thread, TTG_WARNING, ttg_engine_blame(engine, TTG_DST_HANDSHAKE, dst->acquire_site),
                   "{0} runs DST cycles of its own, which clear what has been computed since the acquire at {1}. Call "
                   "it outside tile_regs_acquire and tile_regs_release.");
}

void ttg_gather_tile(uint8_t *tile, const struct ttg_source *rows, uint32_t index, uint32_t face_rows, uint32_t faces)
{
    const size_t value_bytes = rows->format->value_bytes;
    for (uint32_t row = 0; row < face_rows * faces / 2; row++)
        for (uint32_t column = 0; column < TTG_TILE_SIDE; column += TTG_FACE_SIDE)
            memcpy(tile +
                       ttg_tile_position(row < face_rows ? row : row - face_rows + TTG_FACE_SIDE, column) * value_bytes,
                   rows->bytes + (size_t)row * rows->stride + (index * TTG_TILE_SIDE + column) * value_bytes,
                   TTG_FACE_SIDE * value_bytes);
}

static void tilize_marks(struct ttg_engine *engine, struct ttg_source rows, uint32_t index)
{
    static uint8_t marks[4 * TTG_TILE_VALUES];
    rows.bytes = engine->thread->shadow + rows.address;
    ttg_gather_tile(marks, &rows, index, TTG_FACE_SIDE, 4);
    ttg_shadow_unpack_bytes(engine, rows.format, marks, ttg_shadow_slot(engine, 0));
}

void ttk_tilize(uint32_t cb_in, uint32_t tiles, uint32_t cb_out, uint32_t first_in, uint32_t first_out)
{
    static uint8_t tile[4 * TTG_TILE_VALUES];
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    ttg_require_init(engine, TTK_INIT_TILIZE, 0, 0);
    check_outside_cycle(engine);
    if (tiles == 0)
        return;
    const struct ttg_source rows = ttg_open_rows(engine, cb_in, tiles, first_in, TTG_TILE_SIDE);
    ttg_check_tile_pages(engine, cb_out);
    for (uint32_t i = 0; i < tiles; i++) {
        if (!engine->skip_math)
            ttg_gather_tile(tile, &rows, i, TTG_FACE_SIDE, 4);
        ttg_unpack_to_dst(engine, &rows, tile, begin_cycle(engine));
        if (engine->thread->shadow)
            tilize_marks(engine, rows, i);
        ttg_engine_log_math(engine, TTG_MATH_TILIZE, 1, 0);
        hand_over(engine);
        ttg_pack_tile_at(engine, 0, cb_out, ((uint64_t)first_out + i) * ttg_page_stride(engine, cb_out));
        ttg_dst_release(engine);
    }
}

/* Room for the values of a row of tiles. It outlives the call, which a finding can leave at any point. */
static uint32_t *row_buffer(struct ttg_engine *engine, uint32_t tiles)
{
    static uint32_t *values;
    static uint32_t capacity;
    if (tiles > capacity) {
        free(values);
        values = malloc((size_t)tiles * TTG_TILE_VALUES * sizeof *values);
        capacity = values ? tiles : 0;
    }
    if (!values)
        ttg_fault(engine->thread, ttg_here(engine->thread, TTG_WORKER_LOST), "The host ran out of memory at {0}.");
    return values;
}

static void scatter_tile(uint32_t *rows, uint32_t tiles, uint32_t index, const struct ttg_tile *tile)
{
    for (uint32_t row = 0; row < TTG_TILE_SIDE; row++)
        for (uint32_t column = 0; column < TTG_TILE_SIDE; column += TTG_FACE_SIDE)
            memcpy(&rows[((size_t)row * tiles + index) * TTG_TILE_SIDE + column],
                   &tile->bits[ttg_tile_position(row, column)], TTG_FACE_SIDE * sizeof *rows);
}

/* Lays out the marks as the values are. Returns whether there are any. */
static bool untilize_marks(struct ttg_engine *engine, const struct ttg_source *source, uint32_t tiles, uint32_t *rows)
{
    bool any = false;
    for (uint32_t i = 0; i < tiles && engine->thread->shadow; i++) {
        ttg_shadow_unpack(engine, source, i, TTG_SHADOW_SPARE);
        any |= ttg_marks(TTG_SHADOW_SPARE) != NULL;
        scatter_tile(rows, tiles, i, ttg_marks_to_write(TTG_SHADOW_SPARE));
    }
    return any;
}

void ttk_untilize(uint32_t cb_in, uint32_t tiles, uint32_t cb_out)
{
    static struct ttg_tile tile;
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    ttg_require_init(engine, TTK_INIT_UNTILIZE, 0, 0);
    check_outside_cycle(engine);
    if (tiles == 0)
        return;
    const struct ttg_source source = ttg_open_tiles(engine, TTK_SRCA, cb_in, 0, tiles, 1);
    uint32_t *rows = row_buffer(engine, 2 * tiles), *marks = rows + (size_t)tiles * TTG_TILE_VALUES;
    const bool marked = untilize_marks(engine, &source, tiles, marks);
    for (uint32_t i = 0; i < tiles && !engine->skip_math; i++) {
        ttg_unpack_to_dst(engine, &source, source.bytes + (size_t)i * source.stride, &tile);
        scatter_tile(rows, tiles, i, &tile);
    }
    /* The rows go through DST 1024 values at a time, and the packer takes each lot for a tile. */
    for (uint32_t i = 0; i < tiles; i++) {
        struct ttg_tile *out = begin_cycle(engine);
        if (!engine->skip_math)
            memcpy(out, &rows[(size_t)i * TTG_TILE_VALUES], sizeof *out);
        if (marked)
            memcpy(ttg_marks_to_write(ttg_shadow_slot(engine, 0)), &marks[(size_t)i * TTG_TILE_VALUES], sizeof *out);
        ttg_engine_log_math(engine, TTG_MATH_TILIZE, 1, 0);
        hand_over(engine);
        ttg_pack_next_tile(engine, 0, cb_out, ttg_buffer_format(engine, cb_out)->tile_bytes);
        ttg_dst_release(engine);
    }
}

void ttk_pack_untilize(uint32_t cb_in, uint32_t cb_out, const struct ttk_untilize_block *block)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    check_outside_cycle(engine);
    struct ttk_untilize_block one_row = *block;
    one_row.block_rows = 1;
    /* As on the chip, neither side advances between the rounds. */
    for (uint32_t round = 0; round < block->block_rows; round++) {
        ttg_dst_acquire(engine);
        ttg_copy_tiles(engine, cb_in, 0, 0, block->block_columns);
        hand_over(engine);
        ttg_pack_rows(engine, cb_out, &one_row);
        ttg_dst_release(engine);
    }
}
