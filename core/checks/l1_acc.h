/* What the packer has written to L1 in this program, which tells whether it may accumulate there. */
#pragma once
#include "core/compute/pack/pack_layout.h"

/* Reports l1-acc-misuse if the pack does not suit what its bytes hold, and records it. */
void ttg_l1_acc_note_pack(struct ttg_engine *engine, const struct ttg_pack *pack, uint32_t address, uint32_t bytes,
                          uint32_t site);

/* The unpacker has read these bytes, so any sum in them has been put to use. */
void ttg_l1_acc_note_read(struct ttg_engine *engine, uint32_t address, uint32_t bytes);
