#include "core/compute/pack/pack.h"

#include "core/compute/buffer_checks.h"
#include "core/compute/dst.h"
#include "core/compute/pack/pack_queue.h"
#include "core/compute/setup.h"

static const struct ttg_format_info *output_format(struct ttg_engine *engine, uint32_t cb)
{
    const struct ttg_format_info *format = ttg_unit_format(engine, TTK_PACKER, cb);
    if (engine->packer.settings.accumulate && format->kind != TTG_FLOAT && format->value_bytes != 4)
        ttg_fault(
            engine->thread, ttg_engine_blame(engine, TTG_L1_ACC_MISUSE, engine->packer.accumulate_site),
            "{0} accumulates into CB %u, but the packer has no adder for %s. Accumulation went on at {1}. Keep the "
            "partial sums in Float16_b or Float32.",
            cb, format->metal_name);
    return format;
}

/* Completes a pack of `bytes` at `offset` from the write pointer, and queues it. */
static void queue_pack(struct ttg_engine *engine, struct ttg_pack *pack, uint32_t dst,
                       const struct ttg_format_info *format, uint64_t offset, uint64_t bytes)
{
    struct ttg_thread *thread = engine->thread;
    struct ttg_cb_use *use = &engine->cbs[pack->cb];
    const uint64_t page = offset / thread->cbs[pack->cb].page_bytes;
    pack->slot = ttg_dst_pack_slot(engine, dst);
    pack->page = page < INT32_MAX ? (uint32_t)page : INT32_MAX;
    ttg_check_write_extent(engine, pack->cb, pack->page, offset, bytes);
    pack->address = ttg_cb_write_address(thread, pack->cb) + (uint32_t)offset;
    pack->mask_site = engine->packer.mask_site;
    pack->accumulate_site = engine->packer.accumulate_site;
    pack->settings = engine->packer.settings;
    pack->settings.format = pack->settings.accumulate && format->format == TTG_UINT32 ? TTG_INT32 : format->format;
    use->produces = true;
    engine->packer.last_cb = pack->cb;
    if (pack->page >= use->reserved)
        ttg_engine_note_style(engine, TTG_CB_OUTSIDE_WINDOW, "packs into a page that no cb_reserve_back covers");
    ttg_pack_queue_add(engine, &(struct ttg_pack_step){.kind = TTG_STEP_PACK, .site = thread->site, .pack = *pack});
}

void ttg_pack_tile_at(struct ttg_engine *engine, uint32_t dst, uint32_t cb, uint64_t offset)
{
    ttg_require_pack_mode(engine, false);
    const struct ttg_format_info *format = output_format(engine, cb);
    queue_pack(engine, &(struct ttg_pack){.cb = cb}, dst, format, offset, format->tile_bytes);
}

void ttg_pack_next_tile(struct ttg_engine *engine, uint32_t dst, uint32_t cb, uint32_t advance)
{
    struct ttg_thread *thread = engine->thread;
    uint32_t *packed = &thread->cb_pointers[cb].fifo_wr_tile_ptr;
    ttg_pack_tile_at(engine, dst, cb, (uint64_t)*packed << thread->cb_pointer_shift);
    *packed += advance >> thread->cb_pointer_shift;
}

void ttg_pack_rows(struct ttg_engine *engine, uint32_t cb, const struct ttk_untilize_block *block)
{
    struct ttg_thread *thread = engine->thread;
    ttg_require_pack_mode(engine, true);
    const struct ttg_format_info *format = output_format(engine, cb);
    if (format->kind == TTG_BLOCK_FLOAT)
        ttg_fault(thread, ttg_here(thread, TTG_CB_BAD_CONFIG),
                  "{0} packs rows into CB %u, but %s exists only in tiles.", cb, format->metal_name);
    if (block->face_rows - 1 >= TTG_FACE_SIDE || block->row_values - 1 >= TTG_TILE_SIDE || block->faces - 1 >= 4 ||
        block->faces == 3 || block->full_columns - 1 >= UINT16_MAX || block->block_index > UINT16_MAX)
        ttg_fault(thread, ttg_here(thread, TTG_UNSUPPORTED),
                  "{0} untilizes %u faces of %u rows into rows of %u tiles, %u values each. A tile has 1, 2 or 4 faces "
                  "of 1 to 16 rows, and 1 to 32 values in a row.",
                  block->faces, block->face_rows, block->full_columns, block->row_values);

    const uint32_t tile_width = block->faces == 1 ? TTG_FACE_SIDE : TTG_TILE_SIDE;
    struct ttg_pack pack = {.cb = cb, .face_rows = block->face_rows, .face_lines = block->faces == 4 ? 2 : 1};
    pack.row_values = block->row_values < tile_width ? block->row_values : tile_width;
    const uint32_t row_bytes = pack.row_values * format->value_bytes;
    pack.row_stride = block->full_columns * row_bytes;
    const uint64_t bytes = (uint64_t)(pack.face_rows * pack.face_lines - 1) * pack.row_stride + row_bytes;
    for (uint32_t row = 0; row < block->block_rows; row++) {
        for (uint32_t column = 0; column < block->block_columns; column++) {
            const uint64_t offset = (uint64_t)row * block->full_columns * ttg_cb_page_stride(engine, cb) +
                                    ((uint64_t)block->block_index * block->block_columns + column) * row_bytes;
            queue_pack(engine, &pack, block->first_dst + row * block->block_columns + column, format, offset, bytes);
        }
    }
}

void ttk_pack(uint32_t dst, uint32_t cb, uint32_t count)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    ttg_check_tile_pages(engine, cb);
    for (uint32_t i = 0; i < count; i++)
        ttg_pack_next_tile(engine, dst + i, cb, ttg_cb_page_stride(engine, cb));
}

void ttk_pack_at(uint32_t dst, uint32_t cb, uint32_t page)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    ttg_check_tile_pages(engine, cb);
    ttg_pack_tile_at(engine, dst, cb, (uint64_t)page * ttg_cb_page_stride(engine, cb));
}

void ttk_pack_untilize_dest(uint32_t cb, const struct ttk_untilize_block *block)
{
    ttg_pack_rows(TTG_ENGINE_ENTER(), cb, block);
}

void ttk_pack_l1_acc(bool enable)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    if (enable && !engine->packer.settings.accumulate)
        engine->packer.accumulate_site = engine->thread->site;
    engine->packer.settings.accumulate = enable;
}

void ttk_pack_relu(uint32_t config)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    ttg_engine_check_argument(engine, "ReLU mode", config & 0xF, TTG_RELU_MAX_THRESHOLD + 1);
    if (config >> 31)
        ttg_fault(engine->thread, ttg_here(engine->thread, TTG_UNSUPPORTED),
                  "{0} gives the packer's ReLU a negative threshold.");
    engine->packer.settings.relu = (enum ttg_relu)(config & 0xF);
    engine->packer.settings.relu_threshold = (uint16_t)(config >> 16);
}
