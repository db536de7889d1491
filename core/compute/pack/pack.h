/* The packer's calls. */
#pragma once
#include "core/compute/engine.h"

/* These check the call and queue its packs. */
void ttg_pack_tile_at(struct ttg_engine *engine, uint32_t dst, uint32_t cb, uint64_t offset);
/* Packs after what has been packed since the last push, and moves that place on by `advance` bytes. */
void ttg_pack_next_tile(struct ttg_engine *engine, uint32_t dst, uint32_t cb, uint32_t advance);
void ttg_pack_rows(struct ttg_engine *engine, uint32_t cb, const struct ttk_untilize_block *block);
