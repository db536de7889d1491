/* The compute thread's circular-buffer calls. */
#pragma once
#include "core/compute/engine.h"

/* The unpack side calls this before it touches a page. */
void ttg_finish_deferred_waits(struct ttg_engine *engine);
/* The same, if one of them is on this CB, whose address the kernel is about to learn. */
void ttg_finish_waits_on(struct ttg_engine *engine, uint32_t cb);
