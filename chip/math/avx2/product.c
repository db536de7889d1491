/* The exact product of ordinary tiles, in 16 registers of eight words. A block of rows goes through three loops:
 * anchors, sums of groups, and totals. */
#include "chip/math/avx2/block.h"

enum { MOST_PHASES = 4 };
_Static_assert(EMPTY_GROUP == -89 && ANCHOR_EXPONENT == 13, "block.S has these");

INLINE size_t place_of_part(size_t part) { return ttg_tile_position(0, (uint32_t)part * LANES); }

/* The exponent fields of two rows, in the upper bytes of the halves of each word. */
INLINE integers paired_fields(const uint32_t *lower, const uint32_t *upper)
{
    const integers halves = _mm256_blend_epi16(load_loose(upper), _mm256_srli_epi32(load_loose(lower), 16), 0x55);
    return _mm256_add_epi16(halves, halves);
}

/* A word has the exponents of one column of a block, as bytes in the order of the rows. */
void TUNED(note_left_exponents)(struct ttg_tile *exponents, const uint32_t *words)
{
    for (uint32_t row = 0; row < TTG_TILE_SIDE; row += BLOCK_ROWS) {
        UNROLLED
        for (size_t part = 0; part < ROW; part++) {
            const uint32_t *b = words + ttg_tile_position(row, 0) + place_of_part(part);
            const integers even = _mm256_srli_epi16(paired_fields(b, b + 2 * TTG_FACE_SIDE), 8);
            const integers odd = paired_fields(b + TTG_FACE_SIDE, b + 3 * TTG_FACE_SIDE) & _mm256_set1_epi16(-256);
            store_loose(&exponents->bits[row / BLOCK_ROWS * TTG_TILE_SIDE + part * LANES],
                        _mm256_sub_epi8(even | odd, _mm256_set1_epi8(127)));
        }
    }
}

/* Each exponent fills its word, once for each row of a block. */
void TUNED(note_right_exponents)(struct ttg_tile *exponents, const uint32_t *words)
{
    const integers top_bytes =
        _mm256_broadcastsi128_si256(_mm_setr_epi32(0x03030303, 0x07070707, 0x0B0B0B0B, 0x0F0F0F0F));
#pragma GCC unroll 8
    for (size_t i = 0; i < TTG_TILE_VALUES; i += LANES) {
        const integers a = load_loose(words + i), fields = _mm256_shuffle_epi8(_mm256_add_epi32(a, a), top_bytes);
        store_loose(&exponents->bits[i], _mm256_sub_epi8(fields, _mm256_set1_epi8(127)));
    }
}

INLINE void add_wide_totals(uint32_t *dst, const struct ttg_group_vectors *anchors,
                            const struct ttg_group_vectors *sums, struct ttg_unit unit)
{
    UNROLLED
    for (uint32_t phase = 0; phase < unit.phases; phase++) {
#pragma GCC unroll 1
        for (size_t step = 0; step < 2 * BLOCK_ROWS; step++) {
            const size_t group = step / BLOCK_ROWS * 2, row = step % BLOCK_ROWS;
            const floats *sum = &sums[phase].at[group][row * ROW], *anchor = &anchors->at[group][row * ROW];
            UNROLLED
            for (size_t part = 0; part < ROW; part++) {
                const struct group groups[] = {{sum[part], anchor[part]},
                                               {sum[part + OUTPUTS], anchor[part + OUTPUTS]}};
                uint32_t *total = dst + row * TTG_FACE_SIDE + place_of_part(part);
                store(total, add_to_dst(in_register(load(total)), groups, 2, phase, unit));
            }
        }
    }
}

/* Scaling makes a zero into a value too small to count, so the last step has none. */
INLINE void choose_roundings(uint32_t *roundings, uint32_t steps)
{
    for (uint32_t step = 0; step < steps; step++) {
        const int32_t scale = ANCHOR_EXPONENT + ttg_phase_offset((step + 1) / 2) - ttg_phase_offset(step / 2);
        roundings[step] = 0x8000 + (step + 1 < steps ? (uint32_t)scale << 23 : 0);
    }
}

INLINE void multiply_tiles(struct ttg_tile *dst, const struct ttg_matmul_operand *left,
                           const struct ttg_matmul_operand *right, struct ttg_unit unit)
{
    ttg_sum_groups_fn *const one = unit.dst32 ? ttg_sum_wide_phase : ttg_sum_narrow_phase;
    ttg_sum_groups_fn *const two = unit.dst32 ? ttg_sum_wide_phases : ttg_sum_narrow_phases;
    const uint32_t bias = (power_bits(0) + POWER_TO_ANCHOR + (unit.dst32 ? 0 : TTG_SIGN)) >> 16;
    struct ttg_group_vectors anchors, sums[MOST_PHASES];
    uint32_t roundings[2 * MOST_PHASES];
    choose_roundings(roundings, 2U * unit.phases);
    for (uint32_t row = 0; row < TTG_TILE_SIDE; row += BLOCK_ROWS) {
        const size_t start = ttg_tile_position(row, 0);
        ttg_find_anchors(&anchors, &left->exponents.bits[row / BLOCK_ROWS * TTG_TILE_SIDE], right->exponents.bits,
                         bias << 16 | bias);
        for (uint32_t phase = 0; phase < unit.phases; phase += 2)
            (phase + 1 < unit.phases ? two : one)(&sums[phase], &anchors, &left->pieces[phase / 2].values[start],
                                                  right->pieces[0].bits);
        if (unit.dst32)
            add_wide_totals(&dst->bits[start], &anchors, sums, unit);
        else
            ttg_add_narrow_totals(&dst->bits[start], &anchors, sums, roundings, (size_t)2 * unit.phases,
                                  power(-ttg_phase_offset(unit.phases - 1U))[0]);
    }
}

void TUNED(ordinary_product)(struct ttg_tile *dst, const struct ttg_matmul_operand *left,
                             const struct ttg_matmul_operand *right, struct ttg_unit unit)
{
    FOR_MODE(unit, multiply_tiles(dst, left, right, unit));
}
