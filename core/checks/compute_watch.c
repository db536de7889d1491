#include "core/checks/compute_watch.h"

#include "core/checks/cb_window.h"
#include "core/checks/l1_acc.h"
#include "core/checks/operands.h"
#include "core/checks/register_marks.h"
#include "core/checks/slot_use.h"
#include "core/checks/vector_watch.h"
#include "core/compute/dst_storage.h"
#include "core/compute/habits.h"
#include "core/compute/rounding.h"
#include "core/own_work.h"

enum { VECTORS_PER_FACE = 8, WELFORD_ROW_CYCLES = 12, WELFORD_MOVE_CYCLES = 16 };

static void note_math(struct ttg_engine *engine, enum ttg_math_kind kind, uint32_t tiles, uint32_t sfpu_cycles)
{
    struct ttg_thread *thread = engine->thread;
    const bool multiplies = kind == TTG_MATH_MULTIPLY || kind == TTG_MATH_MATMUL || kind == TTG_MATH_REDUCE;
    ttg_note_progress(thread);
    if (thread->stream == TTG_STREAM_MATH && (multiplies || kind == TTG_MATH_ADD || kind == TTG_MATH_SFPU))
        ttg_rounding_note_math(engine, multiplies, tiles);
    if (thread->options.events)
        TTG_LOG_EVENT(thread,
                      (struct ttg_event){
                          .kind = TTG_EVENT_MATH,
                          .stream = (uint8_t)thread->stream,
                          .site = thread->site,
                          .math = {kind, tiles, multiplies ? engine->mode.phases : 1, sfpu_cycles, engine->watch.fed},
                      });
    engine->watch.fed = false;
}

/* ---- The unpacker and the matrix unit ---- */

static void note_read(struct ttg_engine *engine, const struct ttg_source *source)
{
    if (source->runs > 0 && !engine->thread->skips_checks)
        ttg_l1_acc_note_read(engine, source->address, source->stride * (source->runs - 1) + source->run_bytes);
}

void ttg_watch_unpack(struct ttg_engine *engine, const struct ttg_source *source, enum ttk_unit unit)
{
    struct ttg_thread *thread = engine->thread;
    note_read(engine, source);
    if (source->format->format == TTG_FLOAT32 && !(thread->launch->compute.unpack_to_dest >> source->cb & 1))
        ttg_rounding_note_register(engine, source->cb);
    if (thread->options.events)
        TTG_LOG_EVENT(thread, (struct ttg_event){
                                  .kind = TTG_EVENT_UNPACK,
                                  .stream = TTG_STREAM_UNPACK,
                                  .site = thread->site,
                                  .tiles = {source->cb, source->address, source->run_bytes, source->runs,
                                            source->stride, unit == TTK_SRCB, 0},
                              });
}

void ttg_watch_feed(struct ttg_engine *engine, const struct ttg_feed *feed)
{
    /* The time of a tilize or an untilize includes its unpacking. */
    const size_t bytes =
        feed->call.kind == TTG_MOP_TILIZE ? 0 : ttg_source_bytes(&feed->a) + ttg_source_bytes(&feed->b);
    if (engine->thread->options.events)
        TTG_LOG_EVENT(engine->thread, (struct ttg_event){.kind = TTG_EVENT_FEED,
                                                         .stream = TTG_STREAM_UNPACK,
                                                         .site = feed->call.site,
                                                         .feed_bytes = (uint32_t)bytes});
}

void ttg_watch_take(struct ttg_engine *engine, const struct ttg_feed *feed)
{
    engine->watch.fed = true;
    if (!feed->detached) { /* a sum may have been packed there since the unpacker's call */
        note_read(engine, &feed->a);
        note_read(engine, &feed->b);
    }
}

static void check_fits_dst(struct ttg_engine *engine, const struct ttg_source *source)
{
    const struct ttg_format_info *format = source->format;
    if (format->kind == TTG_INTEGER && format->value_bytes == 4 && !ttg_dst_is_wide(engine->mode.dst_format))
        ttg_report(engine->thread, TTG_WARNING, ttg_here(engine->thread, TTG_FORMAT_MISMATCH),
                   "{0} copies %s values from CB %u to a 16-bit DST. On the chip they need fp32_dest_acc_en.",
                   format->metal_name, source->cb);
}

void ttg_watch_move(struct ttg_engine *engine, const struct ttg_move *move)
{
    const uint32_t reg = ttg_shadow_slot(engine, move->dst);
    ttg_slots_see_result(engine, reg, 1, !move->source);
    if (move->source) {
        check_fits_dst(engine, move->source);
        ttg_shadow_unpack(engine, move->source, 0, reg);
    }
    if (ttg_marks(engine, reg))
        ttg_rearrange(engine, move, ttg_marks(engine, reg));
    note_math(engine, move->kind, 1, 0);
}

/* Gives a source register the marks of its operand, or of the slot. Returns them, or NULL if there are none. */
static struct ttg_tile *load_marks(struct ttg_engine *engine, uint32_t reg, const struct ttg_source *source,
                                   uint32_t dst)
{
    if (source)
        ttg_shadow_unpack(engine, source, 0, reg);
    else
        ttg_marks_copy(engine, reg, ttg_shadow_slot(engine, dst));
    return ttg_marks(engine, reg);
}

void ttg_watch_binary(struct ttg_engine *engine, const struct ttg_binary *binary, const struct ttg_tile *slot)
{
    if (engine->thread->shadow) {
        struct ttg_tile *a = load_marks(engine, TTG_SHADOW_SRCA, binary->a, binary->dst);
        struct ttg_tile *b = load_marks(engine, TTG_SHADOW_SRCB, binary->b, binary->dst);
        if (a)
            ttg_transpose_parts(engine, a, binary->transposes);
        if (b)
            engine->math.broadcast(b, binary->broadcast, binary->row);
        if (a || b) /* a zero or a mask among the values can clear a mark */
            ttg_load_binary(engine, binary, slot);
        ttg_shadow_eltwise(engine, binary->dst, &engine->storage.src_a, &engine->storage.src_b, binary->op,
                           binary->accumulate);
    }
    ttg_slots_see_result(engine, ttg_shadow_slot(engine, binary->dst), 1,
                         binary->accumulate || !binary->a || !binary->b);
    note_math(engine, binary->op == TTG_ELTWISE_MUL ? TTG_MATH_MULTIPLY : TTG_MATH_ADD, 1, 0);
}

void ttg_watch_product(struct ttg_engine *engine, const struct ttg_block_product *product)
{
    if (engine->thread->shadow)
        ttg_shadow_matmul(engine, product->dst, product->left, product->rows, product->right, product->columns,
                          product->transpose_right);
    ttg_slots_see_result(engine, ttg_shadow_slot(engine, product->dst), product->rows * product->columns, true);
    if (product->kind == TTG_MATH_MATMUL)
        engine->watch.product_slots |= ((1U << product->rows * product->columns) - 1)
                                       << (engine->dst.math_base + product->dst);
    note_math(engine, product->kind, product->rows * product->columns, 0);
}

void ttg_watch_pooling(struct ttg_engine *engine, const struct ttg_pooling *pooling)
{
    if (engine->thread->shadow) {
        const struct ttg_tile *data = load_marks(engine, TTG_SHADOW_SRCA, pooling->data, pooling->dst);
        struct ttg_tile *scaler = load_marks(engine, TTG_SHADOW_SRCB, pooling->scaler, pooling->dst);
        if (scaler && pooling->window_faces)
            ttg_repeat_first_row(scaler, pooling->window_faces);
        if (data || scaler || ttg_marks(engine, ttg_shadow_slot(engine, pooling->dst))) {
            ttg_load_pooling(engine, pooling);
            ttg_shadow_reduce(engine, pooling->dst, &engine->storage.src_a, &engine->storage.src_b,
                              &pooling->reduction);
        }
    }
    ttg_slots_see_result(engine, ttg_shadow_slot(engine, pooling->dst), 1, true);
    note_math(engine, TTG_MATH_REDUCE, 1, 0);
}

/* ---- Rows ---- */

const uint32_t *ttg_watch_untilize(struct ttg_engine *engine, const struct ttg_source *source, uint32_t *rows)
{
    check_fits_dst(engine, source);
    bool any = false;
    for (uint32_t i = 0; i < source->runs && engine->thread->shadow; i++) {
        ttg_shadow_unpack(engine, source, i, TTG_SHADOW_SPARE);
        any |= ttg_marks(engine, TTG_SHADOW_SPARE) != NULL;
        ttg_scatter_tile(rows, source->runs, i, ttg_marks_to_write(engine, TTG_SHADOW_SPARE));
    }
    return any ? rows : NULL;
}

void ttg_watch_lot(struct ttg_engine *engine, struct ttg_lot lot, uint32_t dst)
{
    if (lot.marks)
        memcpy(ttg_marks_to_write(engine, ttg_shadow_slot(engine, dst)), lot.marks, sizeof(struct ttg_tile));
    else
        ttg_marks_clear(engine, ttg_shadow_slot(engine, dst));
    note_math(engine, TTG_MATH_TILIZE, 1, 0);
}

/* ---- The SFPU ---- */

void ttg_watch_sfpu(struct ttg_engine *engine, const struct ttg_sfpu_call *call, const struct ttg_tile *const values[3])
{
    if (engine->thread->shadow)
        ttg_shadow_sfpu(engine, call, values);
    const uint32_t vectors = VECTORS_PER_FACE * (uint32_t)__builtin_popcount(call->faces);
    note_math(engine, TTG_MATH_SFPU, 1, vectors * ttg_sfpu_functions[call->function].cycles);
}

void ttg_watch_vector_work(struct ttg_engine *engine, uint32_t cycles)
{
    /* The host's code for SFPI stands for the instructions themselves. */
    if (engine->thread->options.time)
        ttg_own_work_take(engine->thread, &(struct ttg_event){0});
    note_math(engine, TTG_MATH_SFPU, 1, cycles);
}

void ttg_watch_routine(struct ttg_engine *engine, enum ttk_routine routine, uint32_t dst, uint32_t slots,
                       const uint32_t *arguments, uint32_t cycles)
{
    if (routine == TTK_CUMSUM || routine == TTK_EMA || routine == TTK_CLEAR_CARRY)
        ttg_watch_table_state(engine, TTG_KEEPS_CARRY,
                              routine == TTK_CLEAR_CARRY || (routine == TTK_CUMSUM && arguments[0]));
    else if (routine == TTK_SUM_SHIFTED || routine == TTK_SUM_SQUARES)
        ttg_watch_table_state(engine, TTG_KEEPS_STATISTICS, routine == TTK_SUM_SHIFTED && arguments[2]);
    ttg_slots_see_any_use(engine);
    ttg_shadow_routine(engine, routine, dst, slots, arguments);
    if (slots)
        note_math(engine, TTG_MATH_SFPU, 1, cycles);
}

void ttg_watch_welford_clear(struct ttg_engine *engine)
{
    ttg_watch_table_state(engine, TTG_KEEPS_STATISTICS, true);
    ttg_shadow_welford_clear(engine);
}

void ttg_watch_welford_update(struct ttg_engine *engine, uint32_t dst, uint32_t first_row, uint32_t rows)
{
    ttg_watch_table_state(engine, TTG_KEEPS_STATISTICS, false);
    ttg_slots_see_any_use(engine);
    ttg_shadow_welford_update(engine, dst, first_row, rows);
    note_math(engine, TTG_MATH_SFPU, 1, rows * WELFORD_ROW_CYCLES);
}

void ttg_watch_welford_restore(struct ttg_engine *engine, uint32_t dst, uint32_t group)
{
    ttg_watch_table_state(engine, TTG_KEEPS_STATISTICS, true);
    ttg_slots_see_any_use(engine);
    ttg_shadow_welford_restore(engine, dst, group);
    note_math(engine, TTG_MATH_SFPU, 1, WELFORD_MOVE_CYCLES);
}

void ttg_watch_welford_store(struct ttg_engine *engine, bool to_row, uint32_t dst, uint32_t group)
{
    ttg_watch_table_state(engine, TTG_KEEPS_STATISTICS, false);
    ttg_shadow_welford_store(engine, to_row, dst, group);
    note_math(engine, TTG_MATH_SFPU, 1, WELFORD_MOVE_CYCLES);
}

/* ---- The packer ---- */

static void write_marks(struct ttg_engine *engine, const struct ttg_pack *pack, uint32_t site)
{
    uint8_t tile[4 * TTG_TILE_VALUES];
    uint8_t *marks = engine->thread->shadow + pack->address;
    if (ttg_is_whole_tile(pack)) {
        ttg_shadow_pack(engine, pack, site, marks);
        return;
    }
    if (pack->settings.accumulate) {
        memset(tile, TTG_DEFINED, sizeof tile);
        ttg_move_rows(pack, tile, marks, false);
    }
    ttg_shadow_pack(engine, pack, site, tile);
    ttg_move_rows(pack, tile, marks, true);
}

/* The reduce mask is a fault only where it destroys values that no reduction produced. */
static void check_mask(struct ttg_engine *engine, const struct ttg_pack *pack, uint32_t site)
{
    const enum ttg_dim kept = pack->settings.edge_mask;
    if (kept == TTG_DIM_NONE || engine->dst.states[pack->slot] != TTG_SLOT_WRITTEN || engine->skip_math ||
        ttg_habit_masks_a_reduction_of_the_sfpu(ttg_dst_words(&engine->dst, pack->slot)))
        return;
    const struct ttg_tile *tile = ttg_dst_contents(engine, pack->slot);
    for (uint32_t at = 0; at < TTG_TILE_VALUES; at++) {
        if (tile->bits[at] != 0 && !ttg_passes_edge_mask(&pack->settings, at)) {
            ttg_report(engine->thread, TTG_ERROR, (struct ttg_blame){TTG_INIT_MISMATCH, site, engine->packer.mask_site},
                       "{0} packs a tile that is not the result of a reduction, under the mask that reduce_init set at "
                       "{1}. Most of it becomes zero. Call reduce_uninit first.");
            return;
        }
    }
}

void ttg_watch_pack(struct ttg_engine *engine, const struct ttg_pack *pack, struct ttg_pack_runs runs)
{
    struct ttg_thread *thread = engine->thread;
    const uint32_t site = thread->site;
    ttg_note_progress(thread);
    if (thread->skips_checks)
        return;
    ttg_window_use(thread, (struct ttg_page_use){TTG_CB_PRODUCER, pack->cb, pack->page, pack->address, site});
    check_mask(engine, pack, site);
    ttg_slots_see_use(engine, pack->slot);
    ttg_check_pack(engine, pack);
    for (uint32_t run = 0; run < runs.count; run++)
        ttg_l1_acc_note_pack(engine, pack, pack->address + run * pack->row_stride, runs.bytes, site);
    if (thread->options.events)
        TTG_LOG_EVENT(thread, (struct ttg_event){
                                  .kind = TTG_EVENT_PACK,
                                  .stream = TTG_STREAM_PACK,
                                  .site = site,
                                  .tiles = {pack->cb, pack->address, runs.bytes, runs.count, pack->row_stride, 0,
                                            pack->settings.accumulate},
                              });
    if (thread->shadow)
        write_marks(engine, pack, site);
}

void ttg_watch_release(struct ttg_engine *engine, uint32_t section_base, uint32_t site)
{
    if (engine->thread->options.events)
        TTG_LOG_EVENT(engine->thread,
                      (struct ttg_event){.kind = TTG_EVENT_DST_RELEASE, .stream = TTG_STREAM_PACK, .site = site});
    ttg_slots_see_release(engine, section_base);
    engine->watch.product_slots &= ~(((1U << engine->dst.capacity) - 1) << section_base);
    engine->watch.finite[section_base != 0] = (struct ttg_finite_watch){0};
    for (uint32_t slot = 0; slot < engine->dst.capacity; slot++)
        ttg_marks_clear(engine, section_base + slot);
}
