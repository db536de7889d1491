/* The elementwise functions of the SFPU. */
#pragma once
#include "core/compute/pack/pack_queue.h"

void ttg_sfpu_run_on_packer(struct ttg_engine *engine, const struct ttg_packer_sfpu *call, uint32_t site);
