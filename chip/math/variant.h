/* What the files of chip/math call in one another.
 *
 * The files beside this one are portable C, written without branches in their inner loops. They are compiled once as
 * they are and once more for each of AVX2 and AVX-512, where the compiler vectorizes them; VARIANT keeps the sets of
 * names apart. The files in vector/, which serve both widths, replace the functions declared TUNABLE with hand-written
 * ones that give the same bits, and TUNED names the better of the two. They also hold the shortcuts of fast math, which
 * have no portable form. avx2/ and avx512/ hold what depends on the number and width of the registers. */
#pragma once
#include "chip/math/tile_math.h"
#include "chip/math/words.h"

#if defined(TTG_VARIANT_AVX512)
#define VARIANT(name) ttg_avx512_##name
#elif defined(TTG_VARIANT_AVX2)
#define VARIANT(name) ttg_avx2_##name
#else
#define VARIANT(name) ttg_portable_##name
#endif

#if defined(TTG_VARIANT_AVX512) || defined(TTG_VARIANT_AVX2)
#define HAS_TUNED_CODE
#define TUNED(name) VARIANT(tuned_##name)
#define TUNABLE(name) VARIANT(name), TUNED(name)
#else
#define TUNED(name) VARIANT(name)
#define TUNABLE(name) VARIANT(name)
#endif

#define INLINE static inline __attribute__((always_inline))

/* The matrix unit adds this many products at a time. */
enum { GROUP_LANES = 8 };

/* A mode, with the part of it that is fixed when the table is filled. */
struct ttg_unit {
    uint8_t phases;
    bool dst32;
    bool defect;
    bool float16; /* of DST and the operands. Only the portable code has it. */
};

/* How far the products of a fidelity phase lie below those of phase 0, in bits. */
static inline int32_t ttg_phase_offset(uint32_t phase) { return (phase & 1 ? 5 : 0) + (phase & 2 ? 7 : 0); }

/* All phases but HiFi3's last fit one product of cut operands. That one is SrcA's high piece by SrcB's low piece. */
static inline uint32_t ttg_a_mask(uint32_t phases) { return phases == 1 ? TTG_A_HIGH_MASK : TTG_A_WHOLE_MASK; }
static inline uint32_t ttg_b_mask(uint32_t phases) { return phases == 4 ? TTG_B_WHOLE_MASK : TTG_B_HIGH_MASK; }

static inline enum ttg_format ttg_source_format(bool dst32) { return dst32 ? TTG_TF32 : TTG_BFLOAT16; }

static inline uint32_t ttg_source_mask(enum ttg_format target)
{
    return target == TTG_BFLOAT16                        ? TTG_BF16_MASK
           : target == TTG_TF32 || target == TTG_FLOAT16 ? TTG_TF32_MASK
                                                         : UINT32_MAX;
}

/* totals[c] += the sum over k of scaler[k] * face[k][c], for 16 columns. */
typedef void ttg_pool_fn(uint32_t *totals, const uint32_t *face, const uint32_t *scaler, struct ttg_unit unit);
typedef void ttg_eltwise_fn(uint32_t *dst, const uint32_t *a, const uint32_t *b, size_t count, enum ttg_eltwise_op op,
                            bool accumulate, struct ttg_unit unit);
typedef void ttg_prepare_fn(struct ttg_matmul_operand *operand, uint32_t phases);
typedef void ttg_product_fn(struct ttg_tile *dst, const struct ttg_matmul_operand *left,
                            const struct ttg_matmul_operand *right, struct ttg_unit unit);
typedef void ttg_fast_pass_fn(struct ttg_tile *dst, const struct ttg_tile *left, const struct ttg_tile *right,
                              bool round);
typedef void ttg_transpose_face_fn(uint32_t *restrict out, const uint32_t *restrict face);
typedef void ttg_unpack_codes_fn(uint32_t *restrict words, const uint8_t *exponents, const uint8_t *codes);
typedef void ttg_pack_bf16_fn(void *restrict l1, const struct ttg_tile *restrict dst);
typedef void ttg_add_bf16_fn(void *restrict l1, const uint32_t *restrict words, size_t count);
typedef size_t ttg_add_plain_fn(void *restrict l1, const struct ttg_tile *restrict dst);

/* unpack.c and pack.c */
void VARIANT(unpack)(struct ttg_tile *out, const void *l1, enum ttg_format format, enum ttg_format target);
void VARIANT(unpack_cut)(uint32_t *restrict words, const void *restrict l1, enum ttg_format format, uint32_t mask);
void VARIANT(pack)(void *l1, const struct ttg_tile *dst, const struct ttg_pack_settings *settings);
ttg_unpack_codes_fn TUNABLE(unpack_codes); /* one Bfp8_b code for each value */
ttg_pack_bf16_fn TUNABLE(pack_bf16);       /* the early conversion and a store */
ttg_add_bf16_fn TUNABLE(add_bf16);         /* adds a multiple of 128 words that hold bfloat16 values */
/* Adds a tile to Float32 for as long as no value needs any conversion. Returns how many it has added. */
ttg_add_plain_fn TUNABLE(add_plain_floats);

/* moves.c */
void VARIANT(move)(struct ttg_tile *dst, const struct ttg_tile *source, enum ttg_dst_format format);
void VARIANT(narrow)(struct ttg_tile *out, const struct ttg_tile *dst, enum ttg_format target);
void VARIANT(transpose)(struct ttg_tile *tile);
void VARIANT(broadcast)(struct ttg_tile *tile, enum ttg_broadcast kind, uint32_t row);
void VARIANT(unpack_broadcast)(struct ttg_tile *out, const void *l1, enum ttg_format format, enum ttg_format target,
                               enum ttg_broadcast kind, uint32_t row);
ttg_transpose_face_fn TUNABLE(transpose_face);

/* exact.c. Eltwise counts are multiples of 64. A prepare function finds the unpacked operand in pieces[0]. */
ttg_pool_fn TUNABLE(pool);
ttg_eltwise_fn TUNABLE(eltwise);
ttg_prepare_fn TUNABLE(prepare_left), TUNABLE(prepare_right);
ttg_product_fn TUNABLE(product);

/* fast.c */
ttg_pool_fn VARIANT(fast_pool);
ttg_eltwise_fn VARIANT(fast_eltwise);
void VARIANT(fast_prepare_left)(struct ttg_matmul_operand *out, const void *l1, enum ttg_format format,
                                struct ttg_math_mode mode);
void VARIANT(fast_prepare_right)(struct ttg_matmul_operand *out, const void *l1, enum ttg_format format, bool transpose,
                                 struct ttg_math_mode mode);
ttg_product_fn VARIANT(fast_product);
ttg_fast_pass_fn TUNABLE(fast_pass);

/* Only where there is tuned code. */
void TUNED(fast_l1_eltwise)(struct ttg_tile *dst, const struct ttg_l1_eltwise *call, struct ttg_math_mode mode);
void TUNED(fast_l1_row_sums)(struct ttg_tile *dst, const struct ttg_l1_row_sums *call, struct ttg_math_mode mode);
void TUNED(fast_chain)(struct ttg_tile *dst, const struct ttg_product_chain *chain, struct ttg_math_mode mode);

/* integers.c */
void VARIANT(use_integers)(struct ttg_tile_math *math);

/* reduce.c */
void VARIANT(reduce)(struct ttg_tile *dst, const struct ttg_tile *data, const struct ttg_tile *scaler,
                     const struct ttg_reduction *reduction, struct ttg_unit unit, ttg_pool_fn *sum);
void VARIANT(turn_row_totals)(uint32_t *totals, const struct ttg_reduction *reduction, bool dst32);

/* ../vector_unit/steps.c */
void VARIANT(vector_steps)(struct ttg_vu_machine *machine, const struct ttg_vu_program *program);

/* table.c */
void ttg_portable_fill(struct ttg_tile_math *math, struct ttg_math_choice choice);
void ttg_avx2_fill(struct ttg_tile_math *math, struct ttg_math_choice choice);
void ttg_avx512_fill(struct ttg_tile_math *math, struct ttg_math_choice choice);
