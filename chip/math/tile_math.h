/* The arithmetic of the unpacker, the matrix unit and the packer, as a table of pure functions on whole tiles.
 * docs/numerics.md describes the results. The caller keeps all state: DST, the source tiles and the settings.
 * The functions expect the default floating-point rounding mode. L1 pointers need no alignment. */
#pragma once
#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>

#include "chip/format.h"

enum { TTG_DST_SLOTS = 16 }; /* of a 16-bit DST */

/* A tile of SrcA, SrcB or DST, in face order (ttg_tile_position). A float is its binary32 pattern, so in a 16-bit DST
 * the low half of every word must be zero, unless it holds Float16. An 8-bit integer is a word of sign and magnitude,
 * and a UInt16 is a cell (words.h). A cleared DST tile is all zeros. A smaller tile takes the first faces. */
struct ttg_tile {
    alignas(64) union {
        uint32_t bits[TTG_TILE_VALUES];
        float values[TTG_TILE_VALUES];
    };
};

struct ttg_math_mode {
    uint8_t phases; /* 1 LoFi, 2 HiFi2, 3 HiFi3, 4 HiFi4 */
    enum ttg_dst_format dst_format;
};

/* Named as reductions are: TTG_DIM_ROW is one value for each row, held in column 0, and TTG_DIM_COLUMN is one value
 * for each column, held in row 0. */
enum ttg_dim { TTG_DIM_NONE, TTG_DIM_ROW, TTG_DIM_COLUMN, TTG_DIM_SCALAR };

/* Named as tt-metal's BroadcastType: ROW copies one row to all rows, COLUMN copies column 0 to all columns. */
enum ttg_broadcast { TTG_BROADCAST_NONE, TTG_BROADCAST_ROW, TTG_BROADCAST_COLUMN, TTG_BROADCAST_SCALAR };

enum ttg_eltwise_op { TTG_ELTWISE_ADD, TTG_ELTWISE_SUB, TTG_ELTWISE_MUL };

struct ttg_reduction {
    enum ttg_dim dim;       /* not TTG_DIM_NONE */
    bool max;               /* otherwise a sum */
    bool dst_cleared;       /* nothing has written the tile since DST was released: a maximum ignores its zeros */
    bool enforce_fp32;      /* enforce_fp32_accumulation; only with a 32-bit DST */
    enum ttg_format source; /* what totals are cut to when they pass through a source register */
    bool onto_values;       /* something other than a reduction wrote the tile last */
    bool as_product;        /* a row sum multiplies each face of the data, in SrcB, by the scaler's transposed face */
    bool one_face_high, one_face_wide;
    uint8_t missing_rows; /* at the bottom of each face */
};

static inline uint32_t ttg_faces_across(const struct ttg_reduction *reduction) { return 2U - reduction->one_face_wide; }

static inline uint32_t ttg_faces_reduced(const struct ttg_reduction *reduction)
{
    return ttg_faces_across(reduction) * (2U - reduction->one_face_high);
}

enum { TTG_SCRATCH_ROW = 4 };

/* The codes are those of llk_pack_relu_config. */
enum ttg_relu { TTG_RELU_NONE, TTG_RELU_ZERO, TTG_RELU_MIN_THRESHOLD, TTG_RELU_MAX_THRESHOLD };

struct ttg_pack_settings {
    enum ttg_format format; /* of L1 */
    enum ttg_dim edge_mask; /* writes zeros outside the result of such a reduction */
    enum ttg_relu relu;
    uint16_t relu_threshold; /* a non-negative bfloat16, or Float16 if DST is */
    enum ttg_dst_format dst_format;
    bool precise;    /* bfp8_pack_precise */
    bool accumulate; /* adds to L1; only for TTG_INT32 and the formats of kind TTG_FLOAT */
    bool one_packer; /* which then masks every face alike */
};

/* A mask works face by face, so that of a row reduction also keeps column 16. */
static inline bool ttg_passes_edge_mask(const struct ttg_pack_settings *settings, uint32_t position)
{
    const enum ttg_dim kept = settings->edge_mask;
    const uint32_t faces = settings->one_packer || kept == TTG_DIM_ROW ? 4 : kept == TTG_DIM_COLUMN ? 2 : 1;
    return kept == TTG_DIM_NONE ||
           (position / TTG_FACE_VALUES < faces && (kept == TTG_DIM_COLUMN || position % TTG_FACE_SIDE == 0) &&
            (kept == TTG_DIM_ROW || position % TTG_FACE_VALUES < TTG_FACE_SIDE));
}

/* One matmul operand, split as the table that prepared it wants. It is valid for that table, side and mode only.
 * The fields are private to chip/math. */
struct ttg_matmul_operand {
    struct ttg_tile pieces[2];
    struct ttg_tile exponents;
    bool ordinary; /* every value is zero or of moderate size */
};

/* An elementwise operation on two bfloat16 or Float32 tiles that are still in L1. */
struct ttg_l1_eltwise {
    const void *a, *b;
    enum ttg_format a_format, b_format;
    enum ttg_eltwise_op op;
    enum ttg_broadcast broadcast; /* of b */
    uint32_t row;                 /* that TTG_BROADCAST_ROW copies */
};

/* The sums of a tile's rows. It and the scaler are bfloat16 or Float32, and still in L1. */
struct ttg_l1_row_sums {
    const void *data, *scaler;
    enum ttg_format data_format, scaler_format;
    struct ttg_reduction reduction;
};

enum { TTG_CHAIN_STEPS = 16, TTG_CHAIN_TILES = 16 /* rows times columns */ };

/* Inner steps of one block, over bfloat16 tiles that are still in L1. */
struct ttg_product_chain {
    uint32_t rows, columns, steps;
    const uint8_t *left[TTG_CHAIN_STEPS], *right[TTG_CHAIN_STEPS]; /* each step's first tiles */
    uint32_t left_stride, right_stride;                            /* bytes from one tile of a step to the next */
    bool from_zero;                                                /* DST is cleared, and need not hold zeros */
    bool follows_on;    /* its operands are those that the last chain fetched ahead: the next columns or rows */
    uintptr_t upcoming; /* what the caller may use next, to be brought into the cache; it need not be mapped */
    uint32_t upcoming_bytes;
};

/* Shortcuts from L1 to DST, for any fidelity but HiFi3. They give the bits of unpacking and then calling eltwise
 * without `accumulate`, reduce, or matmul for each step. They are NULL in a table that has no quicker way. */
struct ttg_shortcuts {
    void (*eltwise)(struct ttg_tile *dst, const struct ttg_l1_eltwise *call, struct ttg_math_mode mode);
    void (*row_sums)(struct ttg_tile *dst, const struct ttg_l1_row_sums *call, struct ttg_math_mode mode);
    void (*matmul_chain)(struct ttg_tile *dst, const struct ttg_product_chain *chain, struct ttg_math_mode mode);
};

struct ttg_vu_machine;
struct ttg_vu_program;

struct ttg_tile_math {
    const char *isa_name; /* one of ttg_isa_names */

    /* L1 to a source tile. `target` matters to Float32 alone, which it cuts to TTG_BFLOAT16, TTG_FLOAT16 or
     * TTG_TF32, or leaves whole as TTG_FLOAT32 (unpack-to-dest). For that and for 32-bit integers, pass a DST tile. */
    void (*unpack)(struct ttg_tile *out, const void *l1, enum ttg_format format, enum ttg_format target);

    /* A float source tile to DST, as copy_tile, transpose_wh_tile and unary_bcast end. dst may be source. */
    void (*move)(struct ttg_tile *dst, const struct ttg_tile *source, enum ttg_dst_format format);

    /* DST to a source tile of format TTG_BFLOAT16, TTG_FLOAT16 or TTG_TF32, as dest reuse begins. out may be dst. */
    void (*narrow)(struct ttg_tile *out, const struct ttg_tile *dst, enum ttg_format target);

    /* These two move whole words, in place. `row` is the row that TTG_BROADCAST_ROW copies. */
    void (*transpose)(struct ttg_tile *tile);
    void (*broadcast)(struct ttg_tile *tile, enum ttg_broadcast kind, uint32_t row);

    /* The same as unpack and then broadcast, but it reads only the values that are kept. */
    void (*unpack_broadcast)(struct ttg_tile *out, const void *l1, enum ttg_format format, enum ttg_format target,
                             enum ttg_broadcast kind, uint32_t row);

    /* dst = a op b, or with `accumulate` dst += a op b. Without it dst is not read and may be a or b. mul_tiles always
     * accumulates, but passing false for a cleared tile gives the same bits sooner. a is SrcA and b is SrcB. */
    void (*eltwise)(struct ttg_tile *dst, const struct ttg_tile *a, const struct ttg_tile *b, enum ttg_eltwise_op op,
                    bool accumulate, struct ttg_math_mode mode);

    /* Pools one tile into dst. Only row 0 of each face of the scaler is read. */
    void (*reduce)(struct ttg_tile *dst, const struct ttg_tile *data, const struct ttg_tile *scaler,
                   const struct ttg_reduction *reduction, struct ttg_math_mode mode);

    /* L1 to a matmul operand, in any float format. Left is in0 (SrcB) and right is in1 (SrcA). */
    void (*prepare_left)(struct ttg_matmul_operand *out, const void *l1, enum ttg_format format,
                         struct ttg_math_mode mode);
    void (*prepare_right)(struct ttg_matmul_operand *out, const void *l1, enum ttg_format format, bool transpose,
                          struct ttg_math_mode mode);

    /* dst += left x right */
    void (*matmul)(struct ttg_tile *dst, const struct ttg_matmul_operand *left, const struct ttg_matmul_operand *right,
                   struct ttg_math_mode mode);

    struct ttg_shortcuts from_l1;

    /* The vector unit, for ttg_vu_run. */
    void (*vector_steps)(struct ttg_vu_machine *machine, const struct ttg_vu_program *program);

    /* DST to the bytes of one tile. Integer formats take the words as integers, all others as floats. */
    void (*pack)(void *l1, const struct ttg_tile *dst, const struct ttg_pack_settings *settings);
};

/* A processor that has one of these sets has all before it. */
enum ttg_isa { TTG_ISA_AUTO, TTG_ISA_PORTABLE, TTG_ISA_AVX2, TTG_ISA_AVX512, TTG_ISAS };
extern const char *const ttg_isa_names[TTG_ISAS];

/* The matrix unit has a mode for each. */
enum ttg_operands { TTG_WIDE_EXPONENTS, TTG_FLOAT16_OPERANDS, TTG_INT8_OPERANDS, TTG_OPERAND_KINDS };

struct ttg_math_choice {
    enum ttg_isa isa;
    bool fast;   /* plain float arithmetic in the matrix unit, in place of the chip's */
    bool defect; /* Wormhole's: a sum of exactly minus one unit comes out 2^27 times too large */
    enum ttg_operands operands;
};

/* Fills the table. If this processor lacks the instruction set asked for, takes its best and returns false. */
bool ttg_tile_math_init(struct ttg_tile_math *math, struct ttg_math_choice choice);

/* Fills the table with arithmetic that no chip has: float32 throughout. Its mode must be HiFi4 with a 32-bit DST. */
void ttg_tile_math_init_unrounded(struct ttg_tile_math *math, enum ttg_isa isa);
