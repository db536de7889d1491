/* The observers of a compute call, behind one function for each kind: its checks, the marks of its values, the tally of
 * its rounding, its event, and the news that the kernel has made progress. None changes a value. Unless it says
 * otherwise, call one when the operands are open and the slot is claimed, and before the slot changes. */
#pragma once
#include "core/compute/matrix/operations.h"
#include "core/compute/pack/pack_layout.h"
#include "core/compute/vector/sfpu_call.h"

/* `count` runs of `bytes` are read. */
void ttg_watch_unpack(struct ttg_engine *engine, const struct ttg_source *source, enum ttk_unit unit, uint32_t bytes,
                      uint32_t count);

void ttg_watch_move(struct ttg_engine *engine, const struct ttg_move *move);
void ttg_watch_binary(struct ttg_engine *engine, const struct ttg_binary *binary, const struct ttg_tile *slot);
void ttg_watch_product(struct ttg_engine *engine, const struct ttg_block_product *product);
void ttg_watch_pooling(struct ttg_engine *engine, const struct ttg_pooling *pooling);

void ttg_watch_window_unpack(struct ttg_engine *engine, const struct ttg_source *rows, uint32_t index,
                             const struct ttg_source *scaler, const struct ttk_window *window,
                             struct ttg_window_tile *tile);
void ttg_watch_window_reduce(struct ttg_engine *engine, const struct ttg_window_tile *tile, uint32_t dst,
                             const struct ttg_reduction *reduction);

/* Tile `index` of the rows goes to slot 0. */
void ttg_watch_tilize(struct ttg_engine *engine, const struct ttg_source *rows, uint32_t index);
/* Lays out the tiles' marks in `rows` as their values will be, and returns that, or NULL if there are none. */
const uint32_t *ttg_watch_untilize(struct ttg_engine *engine, const struct ttg_source *source, uint32_t tiles,
                                   uint32_t *rows);
/* 1024 of those values go to slot 0. */
void ttg_watch_untilized_lot(struct ttg_engine *engine, const uint32_t *marks);

void ttg_watch_sfpu(struct ttg_engine *engine, const struct ttg_sfpu_call *call,
                    const struct ttg_tile *const values[3]);

/* These come after the work, which has checked the arguments. */
void ttg_watch_routine(struct ttg_engine *engine, enum ttk_routine routine, uint32_t dst, uint32_t slots,
                       const uint32_t *arguments, uint32_t cycles);
void ttg_watch_welford_clear(struct ttg_engine *engine);
void ttg_watch_welford_update(struct ttg_engine *engine, uint32_t dst, uint32_t first_row, uint32_t rows);
void ttg_watch_welford_restore(struct ttg_engine *engine, uint32_t dst, uint32_t group);
void ttg_watch_welford_store(struct ttg_engine *engine, bool to_row, uint32_t dst, uint32_t group);

/* The pack side runs these later than their calls, which were at `site`. */
void ttg_watch_pack(struct ttg_engine *engine, const struct ttg_pack *pack, struct ttg_pack_runs runs, uint32_t site);
void ttg_watch_release(struct ttg_engine *engine, uint32_t section_base, uint32_t site);
