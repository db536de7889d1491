/* Operations on fewer than four faces. The arithmetic takes full tiles, so the rest of a slot is put back after it. */
#pragma once
#include "core/compute/unpack/source.h"

/* Returns the source itself, or a full tile of it in `room`. The source may be NULL. */
struct ttg_full_operand {
    struct ttg_source source;
    struct ttg_gathered_tile room;
};
static inline const struct ttg_source *ttg_as_full_tile(const struct ttg_source *source, struct ttg_full_operand *full)
{
    if (!source || ttg_tile_is_full(source->shape))
        return source;
    full->source = ttg_fill_up_tile(source, 0, 1, &full->room);
    return &full->source;
}

/* A bit for each face that such a tile leaves alone. */
static inline uint32_t ttg_faces_beyond(struct ttg_tile_shape shape) { return 0xFU >> shape.faces << shape.faces; }

/* Saves those faces of a slot with their marks, and puts them back. */
void ttg_spare_faces(struct ttg_engine *engine, uint32_t dst, uint32_t faces);
void ttg_restore_faces(struct ttg_engine *engine, uint32_t dst, uint32_t faces);

/* Takes a narrow tile's lower face from its place in a slot to the one that it has in a full tile, or back. */
void ttg_swap_middle_faces(struct ttg_engine *engine, uint32_t dst);
