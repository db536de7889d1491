/* The exact product of ordinary tiles, in 32 registers of sixteen words.
 *
 * A SrcB face by a row of SrcA faces is two groups of lanes for each of two faces of outputs. The exponents of those
 * four share a word, as bytes in that order, so that one addition serves them all. */
#include "chip/math/vector/product.h"

enum { BLOCK_VECTORS = 2 * BLOCK_ROWS };

/* Word k of a row holds the exponent of value k twice, and then that of value k + 8 twice. */
void TUNED(note_left_exponents)(struct ttg_tile *exponents, const uint32_t *words)
{
    const integers top_bytes = _mm512_broadcast_i32x4(_mm_setr_epi32(0x03030303, 0x07070707, 0x0B0B0B0B, 0x0F0F0F0F));
#pragma GCC unroll 4
    for (size_t i = 0; i < TTG_TILE_VALUES; i += LANES) {
        const integers b = load_loose(words + i), fields = _mm512_shuffle_epi8(_mm512_add_epi32(b, b), top_bytes);
        const integers paired = _mm512_mask_blend_epi16(0xAAAAAAAA, fields, _mm512_shuffle_i64x2(fields, fields, 0x4E));
        store_loose(&exponents->bits[i], _mm512_sub_epi8(paired, _mm512_set1_epi8(127)));
    }
}

/* One vector for each lane of a group, first for the upper faces and then for the lower. */
void TUNED(note_right_exponents)(struct ttg_tile *exponents, const uint32_t *words)
{
    for (uint32_t lane = 0; lane < 2 * GROUP_LANES; lane++) {
        const uint32_t k = lane / GROUP_LANES * TTG_FACE_SIDE + lane % GROUP_LANES;
        integers fields = _mm512_setzero_si512();
        UNROLLED
        for (uint32_t byte = 0; byte < 4; byte++) {
            const floats a = load(words + ttg_tile_position(k + byte / 2 * GROUP_LANES, byte % 2 * TTG_FACE_SIDE));
            fields |= _mm512_rolv_epi32(as_words(power_of(a)), _mm512_set1_epi32((int32_t)(9 + 8 * byte)));
        }
        store_loose(&exponents->bits[lane * LANES], _mm512_sub_epi8(fields, _mm512_set1_epi8(127)));
    }
}

/* The largest exponent among each group's products, for BLOCK_ROWS rows of outputs. */
INLINE void find_largest_exponents(integers largest[BLOCK_ROWS], const uint32_t *b, const uint32_t *a)
{
    UNROLLED
    for (size_t r = 0; r < BLOCK_ROWS; r++)
        largest[r] = MM(set1_epi8)(EMPTY_GROUP);
    UNROLLED
    for (size_t k = 0; k < GROUP_LANES; k++) {
        integers columns = as_words(in_register(load(a + k * LANES)));
        UNROLLED
        for (size_t r = 0; r < BLOCK_ROWS; r++) {
            integers sums = MM(adds_epi8)(columns, as_words(splat_bits(b[r * TTG_FACE_SIDE + k])));
            largest[r] = as_words(in_register(as_floats(MM(max_epi8)(largest[r], sums))));
        }
    }
}

/* Keeps only the exponent. */
INLINE floats as_anchor(floats v) { return as_floats(as_words(power_of(v)) | _mm512_set1_epi32(1 << 22)); }

/* For each of the two groups, the anchors of BLOCK_ROWS whole rows of outputs. */
struct anchors {
    floats at[2][BLOCK_VECTORS];
};

INLINE void find_anchors(struct anchors *anchors, const uint32_t *b, const uint32_t *a)
{
    integers largest[BLOCK_ROWS];
    find_largest_exponents(largest, b, a);
    UNROLLED
    for (size_t r = 0; r < BLOCK_ROWS; r++) {
        const integers fields = _mm512_add_epi8(largest[r], _mm512_set1_epi8((char)(127 + ANCHOR_EXPONENT)));
        UNROLLED
        for (uint32_t byte = 0; byte < 4; byte++) {
            const floats field = as_floats(_mm512_rorv_epi32(fields, _mm512_set1_epi32((int32_t)(9 + 8 * byte))));
            anchors->at[byte / 2][2 * r + byte % 2] = as_anchor(field);
        }
    }
}

/* What one phase takes of BLOCK_ROWS rows of a SrcB face, and of a row of SrcA faces. */
struct pass {
    const float *b;
    const uint32_t *a;
    const struct anchors *anchors;
    uint32_t phase;
};

/* The anchors are those of both halves of the inner dimension, and `start` is the position of the first row. */
INLINE struct pass pass_at(const struct ttg_matmul_operand *left, const struct ttg_matmul_operand *right, size_t start,
                           const struct anchors anchors[2], uint32_t number)
{
    const uint32_t phase = number / 2;
    const size_t half = number % 2;
    return (struct pass){&left->pieces[phase / 2].values[start + half * TTG_FACE_VALUES],
                         &right->pieces[phase % 2].bits[half * 2 * TTG_FACE_VALUES], &anchors[half], phase};
}

/* Each multiply-add rounds its product onto the anchor's grid. */
INLINE void add_lane(floats sums[BLOCK_VECTORS], struct pass pass, size_t group, size_t lane)
{
    const size_t k = group * GROUP_LANES + lane;
    UNROLLED
    for (size_t i = 0; i < BLOCK_VECTORS && lane == 0; i++)
        sums[i] = pass.anchors->at[group][i];
    multiply_add_rows(sums, BLOCK_ROWS, pass.b + k, pass.a + k * TTG_FACE_SIDE);
}

/* Keeps the anchors in memory, as registers would not hold them all, and keeps the steps in their order. */
INLINE void end_step(floats *result) { __asm__ volatile("" : "+v"(*result)::"memory"); }

INLINE void run_wide_pass(uint32_t *dst, struct pass pass, bool defect)
{
    floats sums[2][BLOCK_VECTORS];
    UNROLLED
    for (size_t i = 0; i < TTG_FACE_SIDE; i++)
        add_lane(sums[i % 2], pass, i % 2, i / 2);
    end_step(&sums[0][0]);
    UNROLLED
    for (size_t i = 0; i < BLOCK_VECTORS; i++) {
        const floats first = in_register(pass.anchors->at[0][i]), second = in_register(pass.anchors->at[1][i]);
        const struct group groups[] = {{sums[0][i] - first, first}, {sums[1][i] - second, second}};
        store(dst + place_of_sum(i),
              accumulate32(in_register(load(dst + place_of_sum(i))), groups, 2, ttg_phase_offset(pass.phase), defect));
    }
}

/* The next three are accumulate16 in two halves. An instruction can round down here, so no nudge is needed. */
INLINE floats add_group(floats total, floats anchor, floats sum, struct pass pass)
{
    enum { DOWN = _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC, TO_OVER_HALF_A_STEP = (1 << 10) - (24 << 23 | 1 << 22) };
    const floats raised =
        _mm512_fmadd_round_ps(sum, power(-ttg_phase_offset(pass.phase)), add_bits(anchor, TO_OVER_HALF_A_STEP), DOWN);
    return _mm512_add_round_ps(total, raised, DOWN);
}

/* Returns the total so far, on top of its anchor. */
INLINE floats begin_total(floats old, floats first_sums, struct pass pass, size_t i)
{
    const floats first = in_register(pass.anchors->at[0][i]);
    const floats of_groups =
        add_bits(max_positive(first, pass.anchors->at[1][i]), -ttg_phase_offset(pass.phase) * (1 << 23));
    const floats anchor = max_positive(of_groups, add_bits(power_of(old), POWER_TO_ANCHOR));
    return add_group(_mm512_fmadd_ps(old, splat(AWAY), anchor), anchor, first_sums - first, pass);
}

INLINE floats end_total(floats total, floats second_sums, struct pass pass, size_t i)
{
    const floats anchor = as_anchor(total);
    return round_to_bf16(add_group(total, anchor, second_sums - pass.anchors->at[1][i], pass) - anchor);
}

/* While one group's multiply-adds keep the multipliers busy, the other ports add the group before it to the totals. */
INLINE void run_narrow_passes(uint32_t *dst, const struct ttg_matmul_operand *left,
                              const struct ttg_matmul_operand *right, size_t start, const struct anchors anchors[2],
                              uint32_t passes)
{
    _Static_assert((int)BLOCK_VECTORS == GROUP_LANES, "each lane has a vector of totals to go with it");
    floats sums[2][BLOCK_VECTORS], totals[BLOCK_VECTORS];
    struct pass pass = pass_at(left, right, start, anchors, 0);
    UNROLLED
    for (size_t i = 0; i < BLOCK_VECTORS; i++) {
        add_lane(sums[0], pass, 0, i);
        totals[i] = load(dst + place_of_sum(i));
    }
    for (uint32_t number = 1;; number++) {
        UNROLLED
        for (size_t i = 0; i < BLOCK_VECTORS; i++) {
            add_lane(sums[1], pass, 1, i);
            totals[i] = begin_total(totals[i], sums[0][i], pass, i);
            end_step(&totals[i]);
        }
        if (number == passes)
            break;
        const struct pass next = pass_at(left, right, start, anchors, number);
        UNROLLED
        for (size_t i = 0; i < BLOCK_VECTORS; i++) {
            add_lane(sums[0], next, 0, i);
            totals[i] = end_total(totals[i], sums[1][i], pass, i);
            end_step(&totals[i]);
        }
        pass = next;
    }
    UNROLLED
    for (size_t i = 0; i < BLOCK_VECTORS; i++)
        store(dst + place_of_sum(i), end_total(totals[i], sums[1][i], pass, i));
}

INLINE void multiply_tiles(struct ttg_tile *dst, const struct ttg_matmul_operand *left,
                           const struct ttg_matmul_operand *right, struct ttg_unit unit)
{
    for (uint32_t row = 0; row < TTG_TILE_SIDE; row += BLOCK_ROWS) {
        const size_t start = ttg_tile_position(row, 0);
        struct anchors anchors[2];
#pragma GCC unroll 1
        for (size_t half = 0; half < 2; half++)
            find_anchors(&anchors[half], &left->exponents.bits[start + half * TTG_FACE_VALUES],
                         &right->exponents.bits[half * GROUP_LANES * LANES]);
        if (!unit.dst32)
            run_narrow_passes(&dst->bits[start], left, right, start, anchors, 2U * unit.phases);
        for (uint32_t number = 0; number < 2U * unit.phases && unit.dst32; number++)
            run_wide_pass(&dst->bits[start], pass_at(left, right, start, anchors, number), unit.defect);
    }
}

void TUNED(ordinary_product)(struct ttg_tile *dst, const struct ttg_matmul_operand *left,
                             const struct ttg_matmul_operand *right, struct ttg_unit unit)
{
    if (unit.dst32)
        multiply_tiles(dst, left, right, (struct ttg_unit){unit.phases, true, unit.defect, false});
    else
        multiply_tiles(dst, left, right, (struct ttg_unit){.phases = unit.phases});
}
