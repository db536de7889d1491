/* Runs an elementwise SFPU function, for math or for the pack side. */
#pragma once
#include "core/compute/vector/sfpu_call.h"

void ttg_sfpu_run(struct ttg_engine *engine, const struct ttg_sfpu_call *call);
