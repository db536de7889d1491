/* With the option check_finite: which call of a compute kernel made the first infinity or NaN that it packs. The daemon
 * decides whether that matters. */
#pragma once
#include "core/compute/pack/pack_layout.h"

void ttg_finite_note_change(struct ttg_engine *engine, uint32_t absolute_slot);
void ttg_finite_note_pack(struct ttg_engine *engine, const struct ttg_pack *pack, const uint8_t *tile);

/* Before the call in progress changes a slot. */
static inline void ttg_finite_watch_change(struct ttg_engine *engine, uint32_t absolute_slot)
{
    if (engine->thread->options.check_finite)
        ttg_finite_note_change(engine, absolute_slot);
}

/* After a pack, with the full tile that it made. */
static inline void ttg_finite_watch_pack(struct ttg_engine *engine, const struct ttg_pack *pack, const uint8_t *tile)
{
    if (engine->thread->options.check_finite)
        ttg_finite_note_pack(engine, pack, tile);
}
