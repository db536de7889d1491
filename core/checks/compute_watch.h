/* The observers of a compute call, behind one function for each kind: its checks, the marks of its values, the tally of
 * its rounding, its event, and the news that the kernel has made progress. None changes a value. Unless it says
 * otherwise, call one when the operands are open and the slot is claimed, and before the slot changes. */
#pragma once
#include "core/compute/matrix/operations.h"
#include "core/compute/pack/pack_layout.h"
#include "core/compute/vector/sfpu_call.h"

/* The unpacker opens a source and gives a feed, and math takes it. */
void ttg_watch_unpack(struct ttg_engine *engine, const struct ttg_source *source, enum ttk_unit unit);
void ttg_watch_feed(struct ttg_engine *engine, const struct ttg_feed *feed);
void ttg_watch_take(struct ttg_engine *engine, const struct ttg_feed *feed);

void ttg_watch_move(struct ttg_engine *engine, const struct ttg_move *move);
void ttg_watch_binary(struct ttg_engine *engine, const struct ttg_binary *binary, const struct ttg_tile *slot);
void ttg_watch_product(struct ttg_engine *engine, const struct ttg_block_product *product);
void ttg_watch_pooling(struct ttg_engine *engine, const struct ttg_pooling *pooling);

/* Lays out the tiles' marks in `rows` as their values will be, and returns that, or NULL if there are none. */
const uint32_t *ttg_watch_untilize(struct ttg_engine *engine, const struct ttg_source *source, uint32_t *rows);
void ttg_watch_lot(struct ttg_engine *engine, struct ttg_lot lot, uint32_t dst);

void ttg_watch_sfpu(struct ttg_engine *engine, const struct ttg_sfpu_call *call,
                    const struct ttg_tile *const values[3]);

/* After a list of the vector unit's instructions has run. */
void ttg_watch_vector_work(struct ttg_engine *engine, uint32_t cycles);

/* These come after the work, which has checked the arguments. */
void ttg_watch_routine(struct ttg_engine *engine, enum ttk_routine routine, uint32_t dst, uint32_t slots,
                       const uint32_t *arguments, uint32_t cycles);
void ttg_watch_welford_clear(struct ttg_engine *engine);
void ttg_watch_welford_update(struct ttg_engine *engine, uint32_t dst, uint32_t first_row, uint32_t rows);
void ttg_watch_welford_restore(struct ttg_engine *engine, uint32_t dst, uint32_t group);
void ttg_watch_welford_store(struct ttg_engine *engine, bool to_row, uint32_t dst, uint32_t group);

void ttg_watch_pack(struct ttg_engine *engine, const struct ttg_pack *pack, struct ttg_pack_runs runs);
void ttg_watch_release(struct ttg_engine *engine, uint32_t section_base, uint32_t site);
