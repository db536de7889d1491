/* Tilize and untilize, from buffer to buffer. Each tile or block goes through a DST cycle of its own. */
#pragma once
#include "core/compute/unpack/unpack.h"

/* Copies tile `index` of some rows into the first `face_rows` rows of 2 or 4 faces, and leaves the rest of the tile. */
void ttg_gather_tile(uint8_t *tile, const struct ttg_source *rows, uint32_t index, uint32_t face_rows, uint32_t faces);
