/* The pack processor's calls. */
#pragma once
#include "ttk/engine.h"

TTK_API void ttk_pack_reserve(uint32_t cb, uint32_t pages);
TTK_API void ttk_pack_push(uint32_t cb, uint32_t pages);

/* Waits for a section of DST that math has committed; clears it and hands it back. */
TTK_API void ttk_pack_wait(void);
TTK_API void ttk_pack_release(void);

/* Packs `count` slots into the pages after those packed since the last push. */
TTK_API void ttk_pack_tiles(uint32_t dst, uint32_t cb, uint32_t count);
/* Packs into the given page after the write pointer. */
TTK_API void ttk_pack_tile_at(uint32_t dst, uint32_t cb, uint32_t page);
/* Packs the 1024 values of an untilize after the last ones, whatever the size of a page. */
TTK_API void ttk_pack_untilized(uint32_t dst, uint32_t cb);
/* Packs the first `rows` rows of 16 values of a slot, face after face, into the given page. */
TTK_API void ttk_pack_face_rows(uint32_t dst, uint32_t cb, uint32_t page, uint32_t rows);

/* A block of DST slots, and its place in the row-major rows that it is packed into. */
struct ttk_untilize_block {
    uint32_t first_dst;
    uint32_t block_columns; /* in tiles, as are the next two */
    uint32_t block_rows;
    uint32_t full_columns;
    uint32_t block_index; /* counts blocks from the left */
    uint32_t face_rows;   /* 16 for whole tiles */
    uint32_t faces;       /* 4; or 0, for the faces and rows of the buffer's tiles */
    uint32_t row_values;  /* 32 */
};
TTK_API void ttk_pack_as_rows(uint32_t cb, const struct ttk_untilize_block *block);

TTK_API void ttk_pack_set_l1_acc(bool enable);
/* The low 4 bits are the mode, the high 16 a bfloat16 threshold. */
TTK_API void ttk_pack_set_relu(uint32_t config);
