#include "core/compute/unpack/unpack.h"

#include "core/checks/compute_watch.h"
#include "core/compute/buffer_checks.h"
#include "core/compute/buffers.h"
#include "core/compute/habits.h"
#include "core/compute/setup.h"

/* Maps and logs `count` runs of `bytes`, the first of them at `offset` from the read pointer. */
static void open_runs(struct ttg_engine *engine, struct ttg_source *source, enum ttk_unit unit, uint64_t offset,
                      uint32_t bytes, uint32_t count)
{
    struct ttg_thread *thread = engine->thread;
    const uint64_t address = ttg_cb_read_address(thread, source->cb) + offset;
    source->bytes = ttg_l1(thread, address, (uint64_t)source->stride * (count - 1) + bytes);
    source->address = (uint32_t)address;
    ttg_watch_unpack(engine, source, unit, bytes, count);
}

static uint32_t saturated(uint64_t value) { return value < INT32_MAX ? (uint32_t)value : INT32_MAX; }

struct ttg_source ttg_open_tiles(struct ttg_engine *engine, enum ttk_unit unit, uint32_t cb, uint32_t tile,
                                 uint32_t count, uint32_t step)
{
    ttg_finish_deferred_waits(engine);
    ttg_check_tile_pages(engine, cb);
    const uint64_t page_bytes = ttg_cb_page_stride(engine, cb);
    const uint32_t last = saturated(tile + (uint64_t)(count - 1) * step);
    struct ttg_source source = {
        .cb = cb, .stride = saturated(page_bytes * step), .format = ttg_unit_format(engine, unit, cb)};
    ttg_check_read(engine, cb, last, last * page_bytes, ttg_buffer_format(engine, cb)->tile_bytes);
    open_runs(engine, &source, unit, tile * page_bytes, source.format->tile_bytes, count);
    return source;
}

struct ttg_source ttg_open_rows(struct ttg_engine *engine, uint32_t cb, uint32_t tiles, uint32_t first, uint32_t rows)
{
    ttg_finish_deferred_waits(engine);
    struct ttg_source source = {.cb = cb, .format = ttg_unit_format(engine, TTK_SRCA, cb)};
    if (source.format->kind == TTG_BLOCK_FLOAT)
        ttg_fault(engine->thread, ttg_here(engine->thread, TTG_CB_BAD_CONFIG),
                  "{0} reads CB %u as rows, but %s exists only in tiles.", cb, source.format->metal_name);
    const uint64_t tile_row_bytes = TTG_TILE_SIDE * source.format->value_bytes;
    const uint64_t offset = (first % tiles + (uint64_t)(first - first % tiles) * TTG_TILE_SIDE) * tile_row_bytes;
    const uint32_t bytes = saturated(tiles * tile_row_bytes * rows);
    const struct ttg_cb_config *config = &engine->thread->cbs[cb];
    const uint64_t last_needed = ttg_habit_waits_only_for_its_rows(config, source.format) ? offset : offset + bytes - 1;
    ttg_check_read(engine, cb, saturated(last_needed / config->page_bytes), offset, bytes);
    source.stride = bytes / rows;
    open_runs(engine, &source, TTK_SRCA, offset, source.stride, rows);
    return source;
}

void ttg_require_floats(struct ttg_engine *engine, const struct ttg_source *source)
{
    if (source->format->kind == TTG_INTEGER)
        ttg_fault(
            engine->thread, ttg_here(engine->thread, TTG_UNSUPPORTED),
            "{0} gives the matrix unit CB %u, which holds %s. Copy integers to DST and use an SFPU function, such "
            "as add_int_tile.",
            source->cb, source->format->metal_name);
}

struct ttg_source ttg_open_operand(struct ttg_engine *engine, enum ttk_unit unit, uint32_t cb, uint32_t tile)
{
    const struct ttg_source source = ttg_open_tiles(engine, unit, cb, tile, 1, 1);
    ttg_require_floats(engine, &source);
    return source;
}

struct ttg_source ttg_open_scaler(struct ttg_engine *engine, uint32_t cb, uint32_t tile, struct ttg_tile *whole)
{
    if (ttg_buffer_format(engine, cb)->kind != TTG_FLOAT || !engine->cbs[cb].small_tile.height)
        return ttg_open_operand(engine, TTK_SRCB, cb, tile);
    struct ttg_source source = {.cb = cb, .format = ttg_unit_format(engine, TTK_SRCB, cb)};
    const uint64_t offset = (uint64_t)tile * ttg_cb_page_stride(engine, cb);
    const uint32_t bytes = TTG_FACE_SIDE * source.format->value_bytes;
    ttg_check_read(engine, cb, tile, offset, bytes);
    open_runs(engine, &source, TTK_SRCB, offset, bytes, 1);
    *whole = (struct ttg_tile){0};
    source.bytes = memcpy(whole, source.bytes, bytes);
    return source;
}
