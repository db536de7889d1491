/* The handshake by which math and pack share the sections of DST. */
#pragma once
#include "core/compute/engine.h"

/* Math blocks until the packer has finished with its section, and the packer until math has committed one. */
void ttg_dst_acquire(struct ttg_engine *engine);
void ttg_dst_wait(struct ttg_engine *engine);

/* For math that touches DST with no acquire. */
void ttg_dst_await_section(struct ttg_engine *engine);

/* Reports what a kernel that returns leaves undone. */
void ttg_dst_end(struct ttg_engine *engine);
