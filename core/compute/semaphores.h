/* The semaphores between unpack, math and pack, for calls and raw instructions alike. */
#pragma once
#include "core/compute/engine.h"

void ttg_trisc_semaphore_init(struct ttg_engine *engine, uint32_t index, uint32_t value, uint32_t maximum);
void ttg_trisc_semaphore(struct ttg_engine *engine, enum ttk_semaphore_op op, uint32_t index);
