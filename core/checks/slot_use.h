/* A DST index that is off. A slot that nothing wrote holds zeros, and kernels use those. They also compute tiles that
 * they drop. But a section in which both happen has put a result in one slot and taken it from another. */
#pragma once
#include "core/compute/engine.h"

/* Slots are counted from the start of DST. */

/* The matrix unit's call writes these slots. Unless it `adds`, what they held is lost. */
void ttg_slots_see_result(struct ttg_engine *engine, uint32_t first, uint32_t count, bool adds);

/* The vector unit, the packer or an operation on DST takes the slot's values. Call it before the slot is claimed. */
void ttg_slots_see_use(struct ttg_engine *engine, uint32_t slot);

/* The vector unit writes the slot. It may be scratch, so it counts only if the section packs nothing but blank slots.
 */
void ttg_slots_see_vector_result(struct ttg_engine *engine, uint32_t slot);

/* For work that may use any slot of math's section. */
void ttg_slots_see_any_use(struct ttg_engine *engine);

void ttg_slots_see_release(struct ttg_engine *engine, uint32_t section_base);
