#include "core/compute/matrix/pooling.h"

#include <math.h>
#include <string.h>

#include "core/checks/register_marks.h"
#include "core/compute/dst.h"
#include "core/compute/layout.h"
#include "core/compute/setup.h"

enum { QUEUE_TILES = 2 * TTG_DST_SLOTS };

struct operand {
    struct ttg_tile values, marks;
};

/* On the chip, the unpacker would wait with these until math had taken the one before. */
static struct unpacked {
    struct operand data, scaler;
    enum ttg_format format;
    uint32_t faces;
} queue[QUEUE_TILES];
static uint32_t unpacked_count, reduced_count;

void ttg_pooling_reset(void) { unpacked_count = reduced_count = 0; }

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
                              QUEUE_TILES + 1 - (unpacked_count - reduced_count));
}

static void keep_marks(struct operand *operand)
{
    operand->marks = *ttg_marks_to_write(TTG_SHADOW_SPARE);
    ttg_marks_clear(TTG_SHADOW_SPARE);
}

static void unpack_data(struct ttg_engine *engine, struct ttg_source rows, uint32_t index,
                        const struct ttk_window *window, struct operand *data)
{
    static uint8_t tile[4 * TTG_TILE_VALUES];
    memset(tile, 0, sizeof tile);
    ttg_gather_tile(tile, &rows, index, window->face_rows, window->faces);
    rows.bytes = tile;
    ttg_unpack_operand(engine, &rows, TTG_BROADCAST_NONE, 0, &data->values);
    for (uint32_t i = 0; window->padding == TTK_PAD_MINUS_INFINITY && i < window->faces * TTG_FACE_VALUES; i++)
        if (i % TTG_FACE_VALUES >= window->face_rows * TTG_FACE_SIDE)
            data->values.values[i] = -INFINITY;
    if (!engine->thread->shadow)
        return;
    memset(tile, TTG_DEFINED, sizeof tile);
    rows.bytes = engine->thread->shadow + rows.address;
    ttg_gather_tile(tile, &rows, index, window->face_rows, window->faces);
    ttg_shadow_unpack_bytes(engine, rows.format, tile, TTG_SHADOW_SPARE);
    keep_marks(data);
}

/* The first row serves every face. A scaler of zero takes the missing faces out of a sum and of a maximum. */
static void repeat_first_row(struct ttg_tile *tile, uint32_t faces)
{
    memset(&tile->bits[TTG_FACE_SIDE], 0, sizeof *tile - TTG_FACE_SIDE * sizeof *tile->bits);
    for (uint32_t face = 1; face < faces; face++)
        memcpy(&tile->bits[face * TTG_FACE_VALUES], tile->bits, TTG_FACE_SIDE * sizeof *tile->bits);
}

static void unpack_scaler(struct ttg_engine *engine, const struct ttg_source *source, uint32_t faces,
                          struct operand *scaler)
{
    ttg_unpack_operand(engine, source, TTG_BROADCAST_NONE, 0, &scaler->values);
    repeat_first_row(&scaler->values, faces);
    if (!engine->thread->shadow)
        return;
    ttg_shadow_unpack(engine, source, 0, TTG_SHADOW_SPARE);
    keep_marks(scaler);
    repeat_first_row(&scaler->marks, faces);
}

void ttk_unpack_window(uint32_t cb, uint32_t cb_scaler, uint32_t scaler_tile, const struct ttk_window *window)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    ttg_require_init(engine, TTK_INIT_WINDOW_UNPACK, 0, 0);
    check_window(engine, window);
    if (window->tiles == 0)
        return;
    const struct ttg_source rows = ttg_open_rows(engine, cb, window->tiles, 0, window->face_rows * window->faces / 2);
    const struct ttg_source scaler = ttg_open_tiles(engine, TTK_SRCB, cb_scaler, scaler_tile, 1, 1);
    for (uint32_t i = 0; i < window->tiles; i++) {
        struct unpacked *tile = &queue[unpacked_count++ % QUEUE_TILES];
        unpack_data(engine, rows, i, window, &tile->data);
        unpack_scaler(engine, &scaler, window->faces, &tile->scaler);
        tile->format = ttg_register_format(engine, &rows);
        tile->faces = window->faces;
    }
}

static const struct unpacked *take_tile(struct ttg_engine *engine, enum ttk_reduce_dim dim, uint32_t faces)
{
    struct ttg_thread *thread = engine->thread;
    if (reduced_count == unpacked_count)
        ttg_fault(thread, ttg_here(thread, TTG_UNSUPPORTED),
                  "{0} reduces a tile that no unpack_tilizeA_B_block before it has unpacked.");
    const struct unpacked *tile = &queue[reduced_count++ % QUEUE_TILES];
    if (faces != tile->faces || dim != TTK_REDUCE_COL)
        ttg_fault(thread, ttg_here(thread, TTG_UNSUPPORTED),
                  "{0} must reduce the columns of the %u faces that were unpacked. In the second generation, "
                  "TTGRID_FACE_GEOMETRY gives a CB's faces.",
                  tile->faces);
    return tile;
}

void ttk_reduce_window(enum ttk_pool pool, enum ttk_reduce_dim dim, uint32_t faces, uint32_t dst)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    ttg_require_init(engine, TTK_INIT_REDUCE_MATH, pool, dim);
    const struct unpacked *tile = take_tile(engine, dim, faces);
    const struct ttg_reduction reduction = {.dim = TTG_DIM_COLUMN,
                                            .max = pool == TTK_POOL_MAX,
                                            .dst_cleared = *ttg_dst_state(engine, dst) == TTG_SLOT_CLEARED,
                                            .source = tile->format};
    struct ttg_tile *out = ttg_dst_update(engine, dst, 1);
    if (engine->thread->shadow) {
        *ttg_marks_to_write(TTG_SHADOW_SRCA) = tile->data.marks;
        *ttg_marks_to_write(TTG_SHADOW_SRCB) = tile->scaler.marks;
        ttg_shadow_reduce(engine, dst, &tile->data.values, &tile->scaler.values, &reduction);
    }
    if (!engine->skip_math)
        engine->math.reduce(out, &tile->data.values, &tile->scaler.values, &reduction, engine->mode);
    *ttg_dst_state(engine, dst) = TTG_SLOT_REDUCED;
    ttg_engine_log_math(engine, TTG_MATH_REDUCE, 1, 0);
}
