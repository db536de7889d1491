/* The vector unit's work as whole functions, which stand in for tt-metal's own where there is no tree. */
#pragma once
#include "ttk/engine.h"
#include "ttk/sfpu_list.h"
#include "ttk/vector.h"

/* The faces that an SFPU function changes, as a bit for each. */
enum { TTK_FIRST_FACE = 1, TTK_TOP_FACES = 3, TTK_LEFT_FACES = 5, TTK_ALL_FACES = 15 };
/* Added to the faces, times a ttk_broadcast: spread the second operand. */
enum { TTK_BROADCAST_Y = 32 };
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

/* Math and the packer may each call it, on their own section. Operands beyond those of the function's row in
 * ttk/sfpu_list.h are ignored. */
TTK_API void ttk_sfpu_apply(enum ttk_sfpu_function function, uint32_t mode, uint32_t dst_out, uint32_t dst_x,
                            uint32_t dst_y, uint32_t dst_z, uint32_t a, uint32_t b, uint32_t c);

/* What an init and its function do to the unit's state is their footprint. Each ttk_sfpu_function has one, and so has
 * this work across the values of a tile. */
enum {
    TTK_SFPU_sum_float_columns = TTK_SFPU_FUNCTION_COUNT,
    TTK_SFPU_sum_float_rows,
    TTK_SFPU_sum_int_columns,
    TTK_SFPU_sum_int_rows,
    TTK_SFPU_max_float_columns,
    TTK_SFPU_max_float_rows,
    TTK_SFPU_max_int_columns,
    TTK_SFPU_max_int_rows,
    TTK_SFPU_min_float_columns,
    TTK_SFPU_min_float_rows,
    TTK_SFPU_min_int_columns,
    TTK_SFPU_min_int_rows,
    TTK_SFPU_average_float_columns,
    TTK_SFPU_cumsum,
    TTK_SFPU_welford,
    TTK_SFPU_topk,
    TTK_SFPU_max_with_index,
    TTK_SFPU_add_top_rows,
    TTK_SFPU_broadcast_column,
    TTK_SFPU_broadcast_row,
    TTK_SFPU_random,
    TTK_SFPU_FOOTPRINTS
};
/* Tells the checks which of tt-metal's inits or functions the caller stands in for. */
TTK_API void ttk_sfpu_stand_in(enum ttk_vector_role role, uint32_t footprint);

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
TTK_API void ttk_math_routine(enum ttk_routine routine, uint32_t dst, const uint32_t arguments[TTK_ROUTINE_ARGUMENTS]);

/* Welford's running mean and M2 of each of 32 columns. `reciprocals` holds the float bits of 1 / (i + 1); when
 * `reciprocal_count` is 0 they are computed. */

TTK_API void ttk_math_welford_clear(void);
TTK_API void ttk_math_welford_update(uint32_t dst, uint32_t first_sample, uint32_t first_row, uint32_t rows,
                                     const uint32_t *reciprocals, uint32_t reciprocal_count);
TTK_API void ttk_math_welford_save(uint32_t dst, uint32_t group);
TTK_API void ttk_math_welford_restore(uint32_t dst, uint32_t group);
/* Writes the means to DST[dst] and the variances to DST[dst + 1]: in row 0, or else in the layout of a saved group. */
TTK_API void ttk_math_welford_finalize(bool to_row, uint32_t dst, uint32_t group, uint32_t last_sample,
                                       const uint32_t *reciprocals, uint32_t reciprocal_count);
