#include "core/compute/unpack/unpack.h"

#include "core/checks/l1_acc.h"
#include "core/compute/buffers.h"
#include "core/compute/rounding.h"
#include "core/compute/setup.h"

/* Maps and logs `count` runs of `bytes`, the first of them at `offset` from the read pointer. */
static void open_runs(struct ttg_engine *engine, struct ttg_source *source, enum ttk_unit unit, uint64_t offset,
                      uint32_t bytes, uint32_t count)
{
    struct ttg_thread *thread = engine->thread;
    const uint64_t address = ttg_cb_read_address(thread, source->cb) + offset;
    source->bytes = ttg_l1(thread, address, (uint64_t)source->stride * (count - 1) + bytes);
    source->address = (uint32_t)address;
    ttg_l1_acc_note_read(source->address, source->stride * (count - 1) + bytes);
    if (source->format->format == TTG_FLOAT32 && !(thread->launch->compute.unpack_to_dest >> source->cb & 1))
        ttg_rounding_note_register(engine, source->cb);
    if (thread->options.events)
        TTG_LOG_EVENT(thread,
                      (struct ttg_event){
                          .kind = TTG_EVENT_UNPACK,
                          .stream = TTG_STREAM_UNPACK,
                          .site = thread->site,
                          .tiles = {source->cb, source->address, bytes, count, source->stride, unit == TTK_SRCB, 0},
                      });
}

static uint32_t saturated(uint64_t value) { return value < INT32_MAX ? (uint32_t)value : INT32_MAX; }

struct ttg_source ttg_open_tiles(struct ttg_engine *engine, enum ttk_unit unit, uint32_t cb, uint32_t tile,
                                 uint32_t count, uint32_t step)
{
    ttg_finish_deferred_waits(engine);
    ttg_check_tile_pages(engine, cb);
    const uint64_t page_bytes = ttg_page_stride(engine, cb);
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
    /* With pages of one row, kernels wait only for the rows that exist. */
    const uint32_t page_bytes = engine->thread->cbs[cb].page_bytes;
    const uint64_t last_needed = page_bytes == source.format->tile_bytes ? offset + bytes - 1 : offset;
    ttg_check_read(engine, cb, saturated(last_needed / page_bytes), offset, bytes);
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

enum ttg_format ttg_register_format(const struct ttg_engine *engine, const struct ttg_source *source)
{
    return source->format->format == TTG_FLOAT32 && ttg_dst_is_wide(engine->mode.dst_format) ? TTG_TF32 : TTG_BFLOAT16;
}

void ttg_unpack_operand(struct ttg_engine *engine, const struct ttg_source *source, enum ttg_broadcast broadcast,
                        uint32_t row, struct ttg_tile *out)
{
    ttg_require_floats(engine, source);
    if (!engine->skip_math)
        engine->math.unpack_broadcast(out, source->bytes, source->format->format, ttg_register_format(engine, source),
                                      broadcast, row);
}

void ttg_unpack_to_dst(struct ttg_engine *engine, const struct ttg_source *source, const void *bytes,
                       struct ttg_tile *out)
{
    const struct ttg_format_info *format = source->format;
    if (format->kind == TTG_INTEGER && format->value_bytes == 4 && !ttg_dst_is_wide(engine->mode.dst_format))
        ttg_report(engine->thread, TTG_WARNING, ttg_here(engine->thread, TTG_FORMAT_MISMATCH),
                   "{0} copies %s values from CB %u to a 16-bit DST. On the chip they need fp32_dest_acc_en.",
                   format->metal_name, source->cb);
    if (engine->skip_math)
        return;
    const bool whole_floats = format->format == TTG_FLOAT32 && ttg_dst_is_wide(engine->mode.dst_format) &&
                              engine->thread->launch->compute.unpack_to_dest >> source->cb & 1;
    engine->math.unpack(out, bytes, format->format, whole_floats ? TTG_FLOAT32 : ttg_register_format(engine, source));
    if (!whole_floats && format->kind != TTG_INTEGER)
        engine->math.move(out, out, engine->mode.dst_format);
}
