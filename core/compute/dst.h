/* The slots of DST as calls name them, from the start of a section. */
#pragma once
#include "core/compute/engine.h"

/* Math's access to the slots of its section. Each checks the range, and blocks until the section is free. */

const struct ttg_tile *ttg_dst_read(struct ttg_engine *engine, uint32_t slot);
/* For a caller that writes every value. */
struct ttg_tile *ttg_dst_overwrite(struct ttg_engine *engine, uint32_t slot);
/* For a caller that builds on the old values of `count` neighbouring slots. */
struct ttg_tile *ttg_dst_update(struct ttg_engine *engine, uint32_t slot, uint32_t count);
/* If all of those slots are cleared, hands them to a caller that writes every value. Otherwise returns NULL. */
struct ttg_tile *ttg_dst_claim_cleared(struct ttg_engine *engine, uint32_t slot, uint32_t count);
/* Only checks that they can be written. */
void ttg_dst_prepare_write(struct ttg_engine *engine, uint32_t slot, uint32_t count);
enum ttg_slot_state *ttg_dst_state(struct ttg_engine *engine, uint32_t slot);

/* Checks a call of the pack side, and turns a slot of its section into one of the whole of DST. */
uint32_t ttg_dst_pack_slot(struct ttg_engine *engine, uint32_t slot);
