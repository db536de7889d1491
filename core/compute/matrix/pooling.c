/* Pooling. The unpacker tilizes the rows of a window in one call, and the matrix unit reduces its tiles in others. */
#include <math.h>

#include "core/checks/compute_watch.h"
#include "core/compute/dst.h"
#include "core/compute/setup.h"
#include "core/compute/unpack/unpack.h"

static void check_window(struct ttg_engine *engine, const struct ttk_window *window)
{
    struct ttg_thread *thread = engine->thread;
    if ((window->faces != 2 && window->faces != 4) || window->face_rows - 1 >= TTG_FACE_SIDE)
        ttg_fault(thread, ttg_here(thread, TTG_UNSUPPORTED),
                  "{0} unpacks %u faces of %u rows. A window has 2 or 4 faces of 1 to 16 rows.", window->faces,
                  window->face_rows);
    if (window->face_rows < TTG_FACE_SIDE && window->padding == TTK_PAD_NONE)
        ttg_fault(
            thread, ttg_here(thread, TTG_UNSUPPORTED),
            "{0} unpacks faces of %u rows, and leaves the rest of SrcA as it was. Ask for minus infinity or zeros.",
            window->face_rows);
    ttg_engine_check_argument(engine, "number of tiles", window->tiles,
                              TTG_WINDOW_TILES + 1 - (engine->unpacker.window_tiles - engine->fpu.window_tiles));
}

static void unpack_data(struct ttg_engine *engine, struct ttg_source rows, uint32_t index,
                        const struct ttk_window *window, struct ttg_tile *data)
{
    uint8_t tile[sizeof *data] = {0};
    ttg_gather_tile(tile, &rows, index, window->face_rows, window->faces);
    rows.bytes = tile;
    ttg_unpack_operand(engine, &rows, TTG_BROADCAST_NONE, 0, data);
    for (uint32_t i = 0; window->padding == TTK_PAD_MINUS_INFINITY && i < window->faces * TTG_FACE_VALUES; i++)
        if (i % TTG_FACE_VALUES >= window->face_rows * TTG_FACE_SIDE)
            data->values[i] = -INFINITY;
}

void ttk_unpack_window(uint32_t cb, uint32_t cb_scaler, uint32_t scaler_tile, const struct ttk_window *window)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER_AFTER(TTK_INIT_WINDOW_UNPACK, 0, 0);
    check_window(engine, window);
    if (window->tiles == 0)
        return;
    const struct ttg_source rows = ttg_open_rows(engine, cb, window->tiles, 0, window->face_rows * window->faces / 2);
    struct ttg_tile padded;
    const struct ttg_source scaler = ttg_open_scaler(engine, cb_scaler, scaler_tile, &padded);
    ttg_require_floats(engine, &rows);
    for (uint32_t i = 0; i < window->tiles; i++) {
        struct ttg_window_tile *tile = &engine->storage.window[engine->unpacker.window_tiles++ % TTG_WINDOW_TILES];
        unpack_data(engine, rows, i, window, &tile->data);
        ttg_unpack_operand(engine, &scaler, TTG_BROADCAST_NONE, 0, &tile->scaler);
        ttg_repeat_first_row(&tile->scaler, window->faces);
        tile->format = ttg_register_format(engine, &rows);
        tile->faces = window->faces;
        ttg_watch_window_unpack(engine, &rows, i, &scaler, window, tile);
    }
}

static const struct ttg_window_tile *take_tile(struct ttg_engine *engine, enum ttk_reduce_dim dim, uint32_t faces)
{
    struct ttg_thread *thread = engine->thread;
    if (engine->fpu.window_tiles == engine->unpacker.window_tiles)
        ttg_fault(thread, ttg_here(thread, TTG_UNSUPPORTED),
                  "{0} reduces a tile that no unpack_tilizeA_B_block before it has unpacked.");
    const struct ttg_window_tile *tile = &engine->storage.window[engine->fpu.window_tiles++ % TTG_WINDOW_TILES];
    if (faces != tile->faces || dim != TTK_REDUCE_COL)
        ttg_fault(thread, ttg_here(thread, TTG_UNSUPPORTED),
                  "{0} must reduce the columns of the %u faces that were unpacked. Since ttnn 0.73, "
                  "TTGRID_FACE_GEOMETRY gives a CB's faces.",
                  tile->faces);
    return tile;
}

void ttk_reduce_window(enum ttk_pool pool, enum ttk_reduce_dim dim, uint32_t faces, uint32_t dst)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER_AFTER(TTK_INIT_REDUCE_MATH, pool, dim);
    const struct ttg_window_tile *tile = take_tile(engine, dim, faces);
    const struct ttg_reduction reduction = {.dim = TTG_DIM_COLUMN,
                                            .max = pool == TTK_POOL_MAX,
                                            .dst_cleared = *ttg_dst_state(engine, dst) == TTG_SLOT_CLEARED,
                                            .source = tile->format};
    struct ttg_tile *out = ttg_dst_update(engine, dst, 1);
    ttg_watch_window_reduce(engine, tile, dst, &reduction);
    if (!engine->skip_math)
        engine->math.reduce(out, &tile->data, &tile->scaler, &reduction, engine->mode);
    *ttg_dst_state(engine, dst) = TTG_SLOT_REDUCED;
}
