/* Checking what a client says of a buffer or a tile. */
#pragma once
#include "plan/failure.h"
#include "plan/plan.h"
#include "proto/wire/ttgrid.pb-c.h"

/* A buffer that has no place yet, or NULL. */
struct ttg_buffer *ttg_buffer_read(const struct ttg_chip *chip, const Ttg__Buffer *request, uint32_t id,
                                   struct ttg_failure *failure);
void ttg_buffer_destroy(struct ttg_buffer *buffer);

/* given may be NULL. */
bool ttg_tile_read(const Ttg__TileShape *given, struct ttg_tile_shape *tile, struct ttg_failure *failure);
