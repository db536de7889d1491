/* The pack processor's calls. Every write of L1 by the compute engine ends here. */
#include "chip/math/words.h"
#include "core/checks/compute_watch.h"
#include "core/checks/finite.h"
#include "core/compute/buffer_checks.h"
#include "core/compute/dst.h"
#include "core/compute/dst_storage.h"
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
    if (engine->packer.settings.accumulate && format->format == TTG_FP8_E4M3)
        ttg_fault(engine->thread, ttg_here(engine->thread, TTG_UNSUPPORTED),
                  "{0} accumulates into CB %u, which holds Fp8_e4m3. ttgrid does not model that.", cb);
    return format;
}

/* The packer takes a UInt16 from the upper half of a word, but the table of true functions leaves it in the lower. So
 * did a copy before ttnn 0.74, to all effect. */
static bool has_uint16_in_low_halves(const struct ttg_engine *engine, uint32_t slot, const struct ttg_tile *tile)
{
    const struct ttg_slot_words words = ttg_dst_words(&engine->dst, slot);
    if (words.kind == TTG_WORDS_OF_TABLE || words.kind == TTG_WORDS_COPIED_UINT16)
        return true;
    uint32_t bits = 0;
    for (size_t i = 0; engine->sfpu.uses_table && i < TTG_TILE_VALUES; i++)
        bits |= tile->bits[i];
    return bits != 0 && bits <= UINT16_MAX;
}

static const struct ttg_tile *words_to_pack(struct ttg_engine *engine, const struct ttg_pack *pack)
{
    const struct ttg_tile *tile = ttg_dst_contents(engine, pack->slot);
    if (pack->settings.format != TTG_UINT16 || !ttg_dst_is_wide(engine->mode.dst_format) ||
        !has_uint16_in_low_halves(engine, pack->slot, tile))
        return tile;
    for (size_t i = 0; i < TTG_TILE_VALUES; i++)
        engine->storage.src_a.bits[i] = ttg_word_of_cell(tile->bits[i]);
    return &engine->storage.src_a;
}

static void write_l1(struct ttg_engine *engine, const struct ttg_pack *pack)
{
    const struct ttg_pack_runs runs = ttg_pack_runs(pack);
    uint8_t *l1 = ttg_l1(engine->thread, pack->address, (uint64_t)(runs.count - 1) * pack->row_stride + runs.bytes);
    ttg_watch_pack(engine, pack, runs);
    if (engine->skip_math)
        return;
    if (ttg_is_whole_tile(pack)) {
        engine->math.pack(l1, words_to_pack(engine, pack), &pack->settings);
        ttg_finite_watch_pack(engine, pack, l1);
        return;
    }
    uint8_t tile[sizeof(struct ttg_tile)];
    if (pack->settings.accumulate) {
        memset(tile, 0, sizeof tile);
        ttg_move_rows(pack, tile, l1, false);
    }
    engine->math.pack(tile, words_to_pack(engine, pack), &pack->settings);
    ttg_finite_watch_pack(engine, pack, tile);
    ttg_move_rows(pack, tile, l1, true);
}

/* Completes a pack of `bytes` at `offset` from the write pointer, and carries it out. */
static void pack_slot(struct ttg_engine *engine, struct ttg_pack *pack, uint32_t dst,
                      const struct ttg_format_info *format, uint64_t offset, uint64_t bytes)
{
    struct ttg_thread *thread = engine->thread;
    struct ttg_cb_use *use = &engine->cbs[pack->cb];
    const uint64_t page = offset / thread->cbs[pack->cb].page_bytes;
    pack->slot = ttg_dst_pack_slot(engine, dst);
    pack->page = page < INT32_MAX ? (uint32_t)page : INT32_MAX;
    ttg_check_write_extent(engine, pack->cb, pack->page, offset, bytes);
    pack->address = ttg_cb_write_address(thread, pack->cb) + (uint32_t)offset;
    pack->format = format;
    pack->settings = engine->packer.settings;
    pack->settings.format = pack->settings.accumulate && format->format == TTG_UINT32 ? TTG_INT32 : format->format;
    if (ttg_dst_words(&engine->dst, pack->slot).kind == TTG_WORDS_NARROW && ttg_dst_is_wide(engine->mode.dst_format)) {
        pack->settings.dst_format = TTG_DST_BFLOAT16;
        pack->settings.precise = true;
    }
    use->produces = true;
    engine->packer.last_cb = pack->cb;
    if (pack->page >= use->reserved)
        ttg_engine_note_style(engine, TTG_CB_OUTSIDE_WINDOW, "packs into a page that no cb_reserve_back covers");
    write_l1(engine, pack);
}

static void pack_tile_at(struct ttg_engine *engine, uint32_t dst, uint32_t cb, uint64_t offset)
{
    ttg_require_pack_mode(engine, false);
    const struct ttg_format_info *format = output_format(engine, cb);
    const struct ttg_tile_shape shape = engine->thread->cbs[cb].tile;
    struct ttg_pack pack = {.cb = cb, .shape = ttg_tile_is_full(shape) ? (struct ttg_tile_shape){0} : shape};
    pack_slot(engine, &pack, dst, format, offset, ttg_moved_bytes(format, shape));
}

/* Packs after what has been packed since the last push, and moves that place on by `advance` bytes. */
static void pack_next_tile(struct ttg_engine *engine, uint32_t dst, uint32_t cb, uint32_t advance)
{
    struct ttg_thread *thread = engine->thread;
    uint32_t *packed = &thread->cb_pointers[cb].fifo_wr_tile_ptr;
    pack_tile_at(engine, dst, cb, (uint64_t)*packed << thread->cb_pointer_shift);
    *packed += advance >> thread->cb_pointer_shift;
}

static const struct ttg_format_info *row_format(struct ttg_engine *engine, uint32_t cb)
{
    const struct ttg_format_info *format = output_format(engine, cb);
    if (format->kind == TTG_BLOCK_FLOAT)
        ttg_fault(engine->thread, ttg_here(engine->thread, TTG_CB_BAD_CONFIG),
                  "{0} packs rows into CB %u, but %s exists only in tiles.", cb, format->metal_name);
    return format;
}

static void check_untilize_init(struct ttg_engine *engine, const struct ttk_untilize_block *block)
{
    const struct ttg_packer *packer = &engine->packer;
    if (packer->untilizes && packer->block_columns && !engine->thread->launch->stock &&
        (packer->block_columns != block->block_columns || packer->full_columns != block->full_columns))
        ttg_report(engine->thread, TTG_ERROR, ttg_engine_blame(engine, TTG_INIT_MISMATCH, packer->mode_site),
                   "{0} untilizes a block of %u into rows of %u tiles, but the packer's program is that of the init at "
                   "{1}, for %u and %u. Give both the same widths.",
                   block->block_columns, block->full_columns, packer->block_columns, packer->full_columns);
}

void ttk_pack_as_rows(uint32_t cb, const struct ttk_untilize_block *block)
{
    struct ttg_engine *engine = TTG_PACK_ENTER();
    struct ttg_thread *thread = engine->thread;
    ttg_require_pack_mode(engine, true);
    const struct ttg_format_info *format = row_format(engine, cb);
    const struct ttg_tile_shape shape = thread->cbs[cb].tile;
    const uint32_t faces = block->faces ? block->faces : shape.faces;
    const uint32_t face_rows = block->faces ? block->face_rows : shape.face_rows;
    if (face_rows - 1 >= TTG_FACE_SIDE || block->row_values - 1 >= TTG_TILE_SIDE || faces > 4 || faces == 3 ||
        block->full_columns - 1 >= UINT16_MAX || block->block_index > UINT16_MAX)
        ttg_fault(thread, ttg_here(thread, TTG_UNSUPPORTED),
                  "{0} untilizes %u faces of %u rows into rows of %u tiles, %u values each. A tile has 1, 2 or 4 faces "
                  "of 1 to 16 rows, and 1 to 32 values in a row.",
                  faces, face_rows, block->full_columns, block->row_values);

    check_untilize_init(engine, block);
    const uint32_t tile_width = faces == 1 ? TTG_FACE_SIDE : TTG_TILE_SIDE;
    struct ttg_pack pack = {.cb = cb, .face_rows = face_rows, .face_lines = faces == 4 ? 2 : 1};
    pack.row_values = block->row_values < tile_width ? block->row_values : tile_width;
    const uint32_t row_bytes = pack.row_values * format->value_bytes;
    pack.row_stride = block->full_columns * row_bytes;
    const uint64_t bytes = (uint64_t)(pack.face_rows * pack.face_lines - 1) * pack.row_stride + row_bytes;
    for (uint32_t row = 0; row < block->block_rows; row++) {
        for (uint32_t column = 0; column < block->block_columns; column++) {
            const uint64_t offset = (uint64_t)row * block->full_columns * ttg_cb_page_stride(engine, cb) +
                                    ((uint64_t)block->block_index * block->block_columns + column) * row_bytes;
            pack_slot(engine, &pack, block->first_dst + row * block->block_columns + column, format, offset, bytes);
        }
    }
}

TTG_HOT void ttk_pack_tiles(uint32_t dst, uint32_t cb, uint32_t count)
{
    struct ttg_engine *engine = TTG_PACK_ENTER();
    ttg_check_tile_pages(engine, cb);
    for (uint32_t i = 0; i < count; i++)
        pack_next_tile(engine, dst + i, cb, ttg_cb_page_stride(engine, cb));
}

TTG_HOT void ttk_pack_tile_at(uint32_t dst, uint32_t cb, uint32_t page)
{
    struct ttg_engine *engine = TTG_PACK_ENTER();
    ttg_check_tile_pages(engine, cb);
    pack_tile_at(engine, dst, cb, (uint64_t)page * ttg_cb_page_stride(engine, cb));
}

void ttk_pack_untilized(uint32_t dst, uint32_t cb)
{
    struct ttg_engine *engine = TTG_PACK_ENTER();
    pack_next_tile(engine, dst, cb, ttg_buffer_format(engine, cb)->tile_bytes);
}

void ttk_pack_face_rows(uint32_t dst, uint32_t cb, uint32_t page, uint32_t rows)
{
    struct ttg_engine *engine = TTG_PACK_ENTER();
    const struct ttg_format_info *format = row_format(engine, cb);
    ttg_engine_check_argument(engine, "number of rows", rows, TTG_TILE_VALUES / TTG_FACE_SIDE + 1);
    struct ttg_pack pack = {.cb = cb, .leading_bytes = rows * TTG_FACE_SIDE * format->value_bytes};
    if (rows > 0)
        pack_slot(engine, &pack, dst, format, (uint64_t)page * ttg_cb_page_stride(engine, cb), pack.leading_bytes);
}

void ttk_pack_set_l1_acc(bool enable)
{
    struct ttg_engine *engine = TTG_PACK_ENTER();
    if (enable && !engine->packer.settings.accumulate)
        engine->packer.accumulate_site = engine->thread->site;
    engine->packer.settings.accumulate = enable;
    engine->packer.switches_accumulation = true;
}

void ttk_pack_set_relu(uint32_t config)
{
    struct ttg_engine *engine = TTG_PACK_ENTER();
    ttg_engine_check_argument(engine, "ReLU mode", config & 0xF, TTG_RELU_MAX_THRESHOLD + 1);
    if (config >> 31)
        ttg_fault(engine->thread, ttg_here(engine->thread, TTG_UNSUPPORTED),
                  "{0} gives the packer's ReLU a negative threshold.");
    engine->packer.settings.relu = (enum ttg_relu)(config & 0xF);
    engine->packer.settings.relu_threshold = (uint16_t)(config >> 16);
}
