/* The checks that the compute thread keeps to the pages that its circular-buffer calls gave it. */
#pragma once
#include "core/compute/engine.h"

static inline const struct ttg_cb_block *ttg_shared_cb(const struct ttg_engine *engine, uint32_t cb)
{
    return &engine->thread->view.block->cbs[cb];
}

/* The distance between pages, which a kernel may have changed. */
static inline uint32_t ttg_cb_page_stride(const struct ttg_engine *engine, uint32_t cb)
{
    return engine->thread->cb_pointers[cb].fifo_page_size << engine->thread->cb_pointer_shift;
}

/* Fails with cb-bad-config unless the CB is declared, and returns its format. */
const struct ttg_format_info *ttg_buffer_format(struct ttg_engine *engine, uint32_t cb);

/* Reports cb-bad-config if a page cannot hold a tile. */
void ttg_check_tile_pages(struct ttg_engine *engine, uint32_t cb);

/* Check an access of `bytes` at `offset` from the read or write pointer, whose last page is `page`. */
void ttg_check_read(struct ttg_engine *engine, uint32_t cb, uint32_t page, uint64_t offset, uint64_t bytes);
void ttg_check_write_extent(struct ttg_engine *engine, uint32_t cb, uint32_t page, uint64_t offset, uint64_t bytes);

/* Whether anything but the packer may have put values into the CB's memory. */
bool ttg_filled_by_others(const struct ttg_engine *engine, uint32_t cb);

/* Whether a data-movement thread takes pages out of the CB's memory. */
bool ttg_drained_by_others(const struct ttg_engine *engine, uint32_t cb);
