/* The destination registers, and the handshake by which math and pack share their sections. Every read and write of
 * DST goes through here. */
#pragma once
#include "core/compute/engine.h"

void ttg_dst_begin(struct ttg_engine *engine, bool full_sync);
/* Fails if the pack side waits for a section that math has not committed, and says what math did instead. */
void ttg_dst_check_committed(struct ttg_engine *engine, const char *what_math_did);
void ttg_dst_end(struct ttg_engine *engine);

void ttg_dst_acquire(struct ttg_engine *engine);
void ttg_dst_commit(struct ttg_engine *engine);
void ttg_dst_wait(struct ttg_engine *engine);
void ttg_dst_release(struct ttg_engine *engine);
/* A full init's part: both sides go back to the first section. */
void ttg_dst_restart(struct ttg_engine *engine);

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

/* The packer's access. The first checks the call, and turns a slot of its section into one of the whole of DST. */

uint32_t ttg_dst_pack_slot(struct ttg_engine *engine, uint32_t slot);
const struct ttg_tile *ttg_dst_contents(const struct ttg_engine *engine, uint32_t absolute_slot);
struct ttg_tile *ttg_dst_modify(struct ttg_engine *engine, uint32_t absolute_slot);
void ttg_dst_clear_section(struct ttg_engine *engine, uint32_t base);
