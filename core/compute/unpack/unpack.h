/* The unpacker. Every read of L1 by the compute engine starts here. */
#pragma once
#include "core/compute/unpack/source.h"

/* Opens `count` tiles, `step` pages apart, starting `tile` pages after the read pointer. */
struct ttg_source ttg_open_tiles(struct ttg_engine *engine, enum ttk_unit unit, uint32_t cb, uint32_t tile,
                                 uint32_t count, uint32_t step);

/* Opens `rows` rows of `tiles` * 32 values. `first` counts the tiles' worth of values that come before them. */
struct ttg_source ttg_open_rows(struct ttg_engine *engine, uint32_t cb, uint32_t tiles, uint32_t first, uint32_t rows);

/* Opens a pooling window's scaler. Of a small tile only the first row is read, and `whole` then stands in for it. */
struct ttg_source ttg_open_scaler(struct ttg_engine *engine, uint32_t cb, uint32_t tile, struct ttg_tile *whole);

/* Fails unless the matrix unit can compute on the source's format. */
void ttg_require_floats(struct ttg_engine *engine, const struct ttg_source *source);

/* Opens one tile for the matrix unit. */
struct ttg_source ttg_open_operand(struct ttg_engine *engine, enum ttk_unit unit, uint32_t cb, uint32_t tile);
