/* The math processor's calls of the matrix unit. They wait for the operands that ttk/unpack.h gives. */
#pragma once
#include "ttk/engine.h"

TTK_API void ttk_math_acquire(void);
TTK_API void ttk_math_commit(void);
/* Makes DST 32 or 16 bits wide for all three, once every section has been released. The others must be waiting. */
TTK_API void ttk_math_set_wide_dst(bool wide);

/* Takes a copy, a transpose, a unary broadcast, or a tile of a tilize or an untilize. */
TTK_API void ttk_math_copy(enum ttk_broadcast broadcast, uint32_t dst);
/* Takes nothing. */
TTK_API void ttk_math_transpose_dest(uint32_t dst);
TTK_API void ttk_math_binary(enum ttk_binary_op op, enum ttk_broadcast broadcast, uint32_t dst);
TTK_API void ttk_math_dest_reuse(enum ttk_binary_op op, enum ttk_reuse side, uint32_t dst);
/* DST[dst + r * columns + c] += in0[r] x in1[c] */
TTK_API void ttk_math_matmul(uint32_t dst, uint32_t columns, uint32_t rows);
/* Takes a tile and its scaler, or one tile of a window, which must have so many faces. */
TTK_API void ttk_math_reduce(enum ttk_pool pool, enum ttk_reduce_dim dim, uint32_t faces, uint32_t dst);

/* Gives a word to the values of a slot from the `first` on, face after face. */
TTK_API void ttk_math_fill_from(uint32_t dst, uint32_t first, uint32_t word);
/* Transposes the face of DST that has this row, which counts as an address of the vector unit does. */
TTK_API void ttk_math_transpose_face(uint32_t row);

/* Prints a slot as 32 rows. */
TTK_API void ttk_math_print(uint32_t dst);
