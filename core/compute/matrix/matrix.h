/* The operations of the matrix unit. */
#pragma once
#include "core/compute/engine.h"

/* copy_tile, for the calls that run their own DST cycles. */
void ttg_copy_tiles(struct ttg_engine *engine, uint32_t cb, uint32_t tile, uint32_t dst, uint32_t count);
