/* The packer itself. Every write of L1 by the compute engine ends here. */
#pragma once
#include "core/compute/pack/pack_layout.h"

void ttg_pack_run(struct ttg_engine *engine, const struct ttg_pack *pack, uint32_t site);
