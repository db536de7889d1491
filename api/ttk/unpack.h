/* The unpack processor's calls. Each but the first three gives math operands, which one call of ttk/math.h takes. */
#pragma once
#include "ttk/engine.h"

TTK_API void ttk_unpack_wait(uint32_t cb, uint32_t pages);
TTK_API void ttk_unpack_pop(uint32_t cb, uint32_t pages);
/* For a tree, whose transposes have the init of a copy: checks that the last init was not for one of them. */
TTK_API void ttk_unpack_expect_copy(void);

/* One tile. `kind` and `variant` are those of the init that it needs: a copy, transpose, unary broadcast or reuse of
 * DST. A copy transposes if its init says so. */
TTK_API void ttk_unpack_a(enum ttk_init_kind kind, uint32_t variant, uint32_t cb, uint32_t tile);
TTK_API void ttk_unpack_ab(enum ttk_broadcast broadcast, uint32_t cb_a, uint32_t cb_b, uint32_t tile_a, uint32_t tile_b,
                           uint32_t broadcast_row);

/* The tiles of one side of a product. */
struct ttk_factor {
    uint32_t cb, first, count, step;
};
/* A column of in0 for SrcB, and a row of in1 for SrcA. */
TTK_API void ttk_unpack_matmul(const struct ttk_factor *in0, const struct ttk_factor *in1);
TTK_API void ttk_unpack_reduce(enum ttk_pool pool, enum ttk_reduce_dim dim, uint32_t cb, uint32_t cb_scaler,
                               uint32_t tile, uint32_t scaler_tile);

/* Gives `count` copies their tiles, out of rows that are `width` tiles wide. The first begins `first` tiles' widths
 * after the read pointer. */
TTK_API void ttk_unpack_tilize(uint32_t cb, uint32_t width, uint32_t first, uint32_t count);
/* Lays a row of tiles out as rows of values, and gives `tiles` copies 1024 of those each. */
TTK_API void ttk_unpack_untilize(uint32_t cb, uint32_t tiles);

enum ttk_padding { TTK_PAD_NONE, TTK_PAD_ZEROS, TTK_PAD_MINUS_INFINITY };
/* Rows of `tiles` * 32 values. Each tile gets 2 or 4 faces, whose rows after `face_rows` are padding. */
struct ttk_window {
    uint32_t tiles, faces, face_rows;
    enum ttk_padding padding;
};
/* Gives a reduction to each of those tiles. The first row of the scaler serves every face. */
TTK_API void ttk_unpack_window(uint32_t cb, uint32_t cb_scaler, uint32_t scaler_tile, const struct ttk_window *window);
