/* What the worker exports to compute kernels. Kernels use ttgrid/compute.h or tt-metal's headers, which wrap these.
 *
 * `cb` is a circular buffer's index, `tile` counts pages from its read pointer, and `dst` is a DST slot. */
#pragma once
#include "ttk/common.h"
#include "ttk/sfpu_list.h"

enum { TTK_NO_CB = 0xFF };

enum ttk_binary_op { TTK_ADD, TTK_SUB, TTK_MUL };
enum ttk_broadcast { TTK_BCAST_NONE, TTK_BCAST_COL, TTK_BCAST_ROW, TTK_BCAST_SCALAR };
enum ttk_reuse { TTK_REUSE_NONE, TTK_DEST_TO_SRCA, TTK_DEST_TO_SRCB };
enum ttk_pool { TTK_POOL_SUM, TTK_POOL_AVG, TTK_POOL_MAX };
enum ttk_reduce_dim { TTK_REDUCE_ROW, TTK_REDUCE_COL, TTK_REDUCE_SCALAR };
enum ttk_padding { TTK_PAD_NONE, TTK_PAD_ZEROS, TTK_PAD_MINUS_INFINITY };

/* Circular buffers. Waits and pops belong to the unpack stream, reserves and pushes to the pack stream. */

TTK_API void ttk_compute_cb_wait_front(uint32_t cb, uint32_t pages);
TTK_API void ttk_compute_cb_pop_front(uint32_t cb, uint32_t pages);
TTK_API void ttk_compute_cb_reserve_back(uint32_t cb, uint32_t pages);
TTK_API void ttk_compute_cb_push_back(uint32_t cb, uint32_t pages);
TTK_API uint32_t ttk_compute_tile_address(uint32_t cb, uint32_t tile);

/* The DST handshake. Acquire and commit belong to the math stream, wait and release to the pack stream. */

TTK_API void ttk_dst_acquire(void);
TTK_API void ttk_dst_commit(void);
TTK_API void ttk_dst_wait(void);
TTK_API void ttk_dst_release(void);
/* The number of slots that this kernel may use: 4, 8 or 16. */
TTK_API uint32_t ttk_dst_capacity(void);
/* Prints a slot as 32 rows. */
TTK_API void ttk_dst_print(uint32_t dst);

/* Set-up */

/* Says that a buffer's tiles are not 32x32. Only calls that take rows may then use it. */
TTK_API void ttk_declare_small_tiles(uint32_t cb, uint32_t height, uint32_t width);

/* The part that all full inits share: sets the three formats, resets the packer's modes and restarts DST. */
TTK_API void ttk_configure(uint32_t cb_srca, uint32_t cb_srcb, uint32_t cb_out);

enum ttk_unit { TTK_SRCA, TTK_SRCB, TTK_PACKER };
/* Gives a unit the format of new_cb, unless old_cb has that format too. TTK_NO_CB as old_cb always applies. */
TTK_API void ttk_reconfig(enum ttk_unit unit, uint32_t old_cb, uint32_t new_cb);

/* Each kind names the `op` and `variant` that it takes; the rest are 0. */
enum ttk_init_kind {
    TTK_INIT_COPY,
    TTK_INIT_COPY_UNPACK, /* _UNPACK and _MATH kinds set up one unit alone */
    TTK_INIT_COPY_MATH,
    TTK_INIT_TRANSPOSE,
    TTK_INIT_UNARY_BCAST,   /* -, ttk_broadcast */
    TTK_INIT_BINARY,        /* ttk_binary_op, ttk_broadcast */
    TTK_INIT_BINARY_UNPACK, /* -, ttk_broadcast */
    TTK_INIT_BINARY_MATH,   /* ttk_binary_op, ttk_broadcast */
    TTK_INIT_DEST_REUSE,    /* ttk_binary_op, ttk_reuse */
    TTK_INIT_MATMUL,
    TTK_INIT_REDUCE,        /* ttk_pool, ttk_reduce_dim */
    TTK_INIT_REDUCE_UNPACK, /* the same */
    TTK_INIT_REDUCE_MATH,   /* the same */
    TTK_INIT_REDUCE_MASK,   /* -, ttk_reduce_dim */
    TTK_INIT_TRANSPOSE_DEST,
    TTK_INIT_TILIZE,
    TTK_INIT_UNTILIZE,
    TTK_INIT_PACK_UNTILIZE,
    TTK_INIT_SFPU, /* ttk_sfpu_function */
    TTK_UNINIT_REDUCE,
    TTK_UNINIT_TILIZE,
    TTK_UNINIT_UNTILIZE,
    TTK_UNINIT_PACK_UNTILIZE,
    TTK_INIT_WINDOW_UNPACK, /* ends with TTK_UNINIT_TILIZE */
    TTK_INIT_KIND_COUNT
};
enum ttk_init_flag {
    TTK_ACC_TO_DEST = 1,            /* binary: add and subtract accumulate */
    TTK_TRANSPOSE_FACES = 2,        /* copy, binary: swap the two off-diagonal faces */
    TTK_TRANSPOSE_WITHIN_FACES = 4, /* copy, binary: transpose each face */
    TTK_TRANSPOSE_IN1 = 8,          /* matmul */
    TTK_FP32_ACCUMULATION = 16,     /* reduce: row totals keep the width of a 32-bit DST */
    TTK_SWAP_SOURCES = 32, /* reduce: a row sum takes the data through SrcB, and keeps its totals in column 0 */
    TTK_KEEP_FACES = 64,   /* transpose of DST: each face stays where it is */
    TTK_COMPENSATED = 128, /* binary: column 16 of B is then added to every column */
};
TTK_API void ttk_init(enum ttk_init_kind kind, uint32_t op, uint32_t variant, uint32_t flags);

/* The matrix unit */

TTK_API void ttk_copy(uint32_t cb, uint32_t tile, uint32_t dst, uint32_t count);
TTK_API void ttk_transpose(uint32_t cb, uint32_t tile, uint32_t dst);
TTK_API void ttk_transpose_dest(uint32_t dst);
TTK_API void ttk_unary_bcast(enum ttk_broadcast broadcast, uint32_t cb, uint32_t tile, uint32_t dst);
TTK_API void ttk_binary(enum ttk_binary_op op, enum ttk_broadcast broadcast, uint32_t cb_a, uint32_t cb_b,
                        uint32_t tile_a, uint32_t tile_b, uint32_t dst, uint32_t broadcast_row);
TTK_API void ttk_binary_dest_reuse(enum ttk_binary_op op, enum ttk_reuse side, uint32_t cb, uint32_t tile,
                                   uint32_t dst);
/* DST[dst + r * columns + c] += in0[tile0 + r * in0_stride] x in1[tile1 + c] */
TTK_API void ttk_matmul(uint32_t cb_in0, uint32_t cb_in1, uint32_t tile0, uint32_t tile1, uint32_t dst,
                        uint32_t columns, uint32_t rows, uint32_t in0_stride);
TTK_API void ttk_reduce(enum ttk_pool pool, enum ttk_reduce_dim dim, uint32_t cb, uint32_t cb_scaler, uint32_t tile,
                        uint32_t scaler_tile, uint32_t dst);

/* Rows of `tiles` * 32 values. Each tile gets 2 or 4 faces, whose rows after `face_rows` are padding. */
struct ttk_window {
    uint32_t tiles, faces, face_rows;
    enum ttk_padding padding;
};
/* The first row of the scaler serves every face. */
TTK_API void ttk_unpack_window(uint32_t cb, uint32_t cb_scaler, uint32_t scaler_tile, const struct ttk_window *window);
/* Reduces the next tile of those. */
TTK_API void ttk_reduce_window(enum ttk_pool pool, enum ttk_reduce_dim dim, uint32_t faces, uint32_t dst);

/* The packer */

/* Packs `count` slots into the pages after those packed since the last push. */
TTK_API void ttk_pack(uint32_t dst, uint32_t cb, uint32_t count);
/* Packs into the given page after the write pointer. */
TTK_API void ttk_pack_at(uint32_t dst, uint32_t cb, uint32_t page);
TTK_API void ttk_pack_l1_acc(bool enable);
/* The low 4 bits are the mode, the high 16 a bfloat16 threshold. */
TTK_API void ttk_pack_relu(uint32_t config);

/* A block of DST slots, and its place in the row-major rows that it is packed into. */
struct ttk_untilize_block {
    uint32_t first_dst;
    uint32_t block_columns; /* in tiles, as are the next two */
    uint32_t block_rows;
    uint32_t full_columns;
    uint32_t block_index; /* counts blocks from the left */
    uint32_t face_rows;   /* 16 for whole tiles */
    uint32_t faces;       /* 4 */
    uint32_t row_values;  /* 32 */
};
TTK_API void ttk_pack_untilize_dest(uint32_t cb, const struct ttk_untilize_block *block);

/* Changes of layout from buffer to buffer. These run their own DST cycles. */

TTK_API void ttk_tilize(uint32_t cb_in, uint32_t tiles, uint32_t cb_out, uint32_t first_in, uint32_t first_out);
TTK_API void ttk_untilize(uint32_t cb_in, uint32_t tiles, uint32_t cb_out);
TTK_API void ttk_pack_untilize(uint32_t cb_in, uint32_t cb_out, const struct ttk_untilize_block *block);

/* The SFPU */

/* The faces that an SFPU function changes, as a bit for each. */
enum { TTK_FIRST_FACE = 1, TTK_TOP_FACES = 3, TTK_LEFT_FACES = 5, TTK_ALL_FACES = 15 };
/* Added to the faces: run on the pack side and its section; and, times a ttk_broadcast, spread the second operand. */
enum { TTK_ON_PACKER = 16, TTK_BROADCAST_Y = 32 };
/* Likewise, times 1 to 7: only so many of each face's 8 vectors, which are four rows' even columns, then their odd
 * ones. */
enum { TTK_FIRST_VECTORS = 128 };

TTK_INLINE uint32_t ttk_float_bits(float value)
{
    const union {
        float value;
        uint32_t bits;
    } word = {value};
    return word.bits;
}

/* Operands beyond those of the function's row in ttk/sfpu_list.h are ignored. */
TTK_API void ttk_sfpu(enum ttk_sfpu_function function, uint32_t mode, uint32_t dst_out, uint32_t dst_x, uint32_t dst_y,
                      uint32_t dst_z, uint32_t a, uint32_t b, uint32_t c);

/* The SFPU's work across the values of a tile. Comments give the arguments; those that are floats are passed as bits.
 */
enum ttk_routine {
    TTK_CUMSUM,            /* whether to start from 0. Sums down the columns, carrying on from the last tile. */
    TTK_EMA,               /* alpha, beta. Down the columns, DST[dst + 1] = alpha * the row before + beta * DST[dst]. */
    TTK_CLEAR_CARRY,       /* of those two */
    TTK_SCATTER_ROWS,      /* the address of 32 bytes. Adds each row to the row of DST[dst + 1] that its byte names. */
    TTK_ROTATE_PAIRS,      /* multiplies neighbouring columns, as a complex number, by i */
    TTK_FOLD_COLUMNS,      /* adds the integers of every fourth row into rows 0 to 3 */
    TTK_FOLD_ROWS,         /* adds the integers of columns c, c + 1, c + 16 and c + 17 into even columns c */
    TTK_POOL_COLUMNS,      /* a ttk_pool or 3 for the minimum, a format. The result is in row 0. */
    TTK_POOL_ROWS,         /* the same, and a number of slots. The result is in column 0 of the first. */
    TTK_SEED,              /* seed, stream */
    TTK_RANDOM,            /* from, scale */
    TTK_DROPOUT,           /* the probability times 2^31, scale */
    TTK_TOPK_SORT,         /* order, last phase, first phase, end step, first step */
    TTK_TOPK_MERGE,        /* order, round, k, the mask of the rank tags to renew or 0 */
    TTK_TOPK_REBUILD,      /* order, round, log2 k, skip the second tile */
    TTK_SUM_SHIFTED,       /* first row, rows, whether the first row is the anchor */
    TTK_FINISH_MEAN,       /* one over the count */
    TTK_SUM_SQUARES,       /* first row, rows */
    TTK_SAVE_ANCHOR,       /* group */
    TTK_RESTORE_ANCHOR,    /* group */
    TTK_COMBINE_BLOCK,     /* one over the total count, this block's count. Updates a saved state. */
    TTK_COMBINE_LANES,     /* group, one over a column's count, whether to average the variance */
    TTK_SPLIT_MEAN_TO_ROW, /* the anchor goes to row 0, and the anchor less the mean to row 16 */
    TTK_VARIANCE_TO_ROW,   /* one over the count */
    TTK_TOPK_STAMP,        /* largest, mask, first rank. Tags each value with its row. */
    TTK_TOPK_FUSE,         /* largest. Tags two tiles of values with the indices in the next two. */
    TTK_TOPK_DEFUSE,       /* largest. Moves one tile's tags to DST[dst + 2]. */
    TTK_MAX_WITH_INDEX,    /* the slot of the indices, rows, whether they are row-major, accumulate, chunk */
    TTK_ROUND_STOCHASTICALLY, /* to bfloat16 */
    TTK_ADD_TOP_ROWS,         /* two slots, whether they hold integers. Adds their rows 0 to 3. */
    TTK_MULTIPLY_VECTORS,     /* a running product through each face */
    TTK_SOLVE_TRIANGLE,       /* the slot of the right-hand side, the address of L, its format, whether it is negated */
    TTK_ROUTINE_COUNT
};
/* The order of a top-k routine. Ties go by index, in the direction of the whole sort. */
enum { TTK_SORT_ASCENDING = 1, TTK_TIES_ASCENDING = 0x100, TTK_TIES_DESCENDING = 0x200, TTK_KEYS_ONLY = 0x400 };
enum { TTK_ROUTINE_ARGUMENTS = 5 };
TTK_API void ttk_sfpu_routine(enum ttk_routine routine, uint32_t dst, const uint32_t arguments[TTK_ROUTINE_ARGUMENTS]);

/* Welford's running mean and M2 of each of 32 columns. `reciprocals` holds the float bits of 1 / (i + 1); when
 * `reciprocal_count` is 0 they are computed. */

TTK_API void ttk_welford_clear(void);
TTK_API void ttk_welford_update(uint32_t dst, uint32_t first_sample, uint32_t first_row, uint32_t rows,
                                const uint32_t *reciprocals, uint32_t reciprocal_count);
TTK_API void ttk_welford_save(uint32_t dst, uint32_t group);
TTK_API void ttk_welford_restore(uint32_t dst, uint32_t group);
/* Writes the means to DST[dst] and the variances to DST[dst + 1]: in row 0, or else in the layout of a saved group. */
TTK_API void ttk_welford_finalize(bool to_row, uint32_t dst, uint32_t group, uint32_t last_sample,
                                  const uint32_t *reciprocals, uint32_t reciprocal_count);
