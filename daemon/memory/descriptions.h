/* Checking what a client says of a buffer or a tile. */
#pragma once
#include "plan/failure.h"
#include "plan/plan.h"
#include "proto/wire/ttgrid.pb-c.h"

/* Fills in the pages, format and shape of a buffer that has its name. */
bool ttg_buffer_read(const struct ttg_chip *chip, const Ttg__Buffer *request, struct ttg_buffer *buffer,
                     struct ttg_failure *failure);

/* given may be NULL. */
bool ttg_tile_read(const Ttg__TileShape *given, struct ttg_tile_shape *tile, struct ttg_failure *failure);
