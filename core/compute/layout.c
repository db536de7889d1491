/* Tilize and untilize, from buffer to buffer. Each tile or block goes through a DST cycle of its own. */
#include "chip/array.h"
#include "core/checks/compute_watch.h"
#include "core/compute/buffer_checks.h"
#include "core/compute/dst.h"
#include "core/compute/handshake.h"
#include "core/compute/matrix/matrix.h"
#include "core/compute/pack/pack.h"
#include "core/compute/setup.h"
#include "core/compute/unpack/unpack.h"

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

void ttk_tilize(uint32_t cb_in, uint32_t tiles, uint32_t cb_out, uint32_t first_in, uint32_t first_out)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER_AFTER(TTK_INIT_TILIZE, 0, 0);
    check_outside_cycle(engine);
    if (tiles == 0)
        return;
    const struct ttg_source rows = ttg_open_rows(engine, cb_in, tiles, first_in, TTG_TILE_SIDE);
    ttg_check_tile_pages(engine, cb_out);
    for (uint32_t i = 0; i < tiles; i++) {
        uint8_t tile[sizeof(struct ttg_tile)];
        if (!engine->skip_math)
            ttg_gather_tile(tile, &rows, i, TTG_FACE_SIDE, 4);
        ttg_unpack_to_dst(engine, &rows, tile, begin_cycle(engine));
        ttg_watch_tilize(engine, &rows, i);
        hand_over(engine);
        ttg_pack_tile_at(engine, 0, cb_out, ((uint64_t)first_out + i) * ttg_cb_page_stride(engine, cb_out));
        ttg_dst_release(engine);
    }
}

/* Room for so many words. It outlives the call, which a finding can leave at any point. */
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

void ttk_untilize(uint32_t cb_in, uint32_t tiles, uint32_t cb_out)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER_AFTER(TTK_INIT_UNTILIZE, 0, 0);
    check_outside_cycle(engine);
    if (tiles == 0)
        return;
    const struct ttg_source source = ttg_open_tiles(engine, TTK_SRCA, cb_in, 0, tiles, 1);
    const size_t words = (size_t)tiles * TTG_TILE_VALUES;
    uint32_t *rows = row_buffer(engine, 2 * words);
    const uint32_t *marks = ttg_watch_untilize(engine, &source, tiles, rows + words);
    for (uint32_t i = 0; i < tiles && !engine->skip_math; i++) {
        ttg_unpack_to_dst(engine, &source, source.bytes + (size_t)i * source.stride, &engine->storage.src_a);
        ttg_scatter_tile(rows, tiles, i, &engine->storage.src_a);
    }
    /* The rows go through DST 1024 values at a time, and the packer takes each lot for a tile. */
    for (size_t first = 0; first < words; first += TTG_TILE_VALUES) {
        struct ttg_tile *out = begin_cycle(engine);
        if (!engine->skip_math)
            memcpy(out, &rows[first], sizeof *out);
        ttg_watch_untilized_lot(engine, marks ? &marks[first] : NULL);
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
