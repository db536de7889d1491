/* The handshake by which math and pack share the sections of DST. */
#pragma once
#include "core/compute/engine.h"

void ttg_dst_acquire(struct ttg_engine *engine);
void ttg_dst_commit(struct ttg_engine *engine);
void ttg_dst_wait(struct ttg_engine *engine);
void ttg_dst_release(struct ttg_engine *engine);
/* A full init's part: both sides go back to the first section. */
void ttg_dst_restart(struct ttg_engine *engine);

/* Blocks until the packer has finished with math's section. */
void ttg_dst_await_section(struct ttg_engine *engine);

/* Reports what a kernel that returns leaves undone. */
void ttg_dst_end(struct ttg_engine *engine);
