/* Conversions and rearrangements for which compilers do not find good shuffles. */
#include "chip/math/vector/vector.h"

void TUNED(transpose_face)(uint32_t *restrict out, const uint32_t *restrict face)
{
    for (size_t row = 0; row < TTG_FACE_SIDE; row += LANES) {
        for (size_t column = 0; column < TTG_FACE_SIDE; column += 4) {
            floats columns[4];
            load_columns(columns, face + row * TTG_FACE_SIDE + column, sizeof *face * TTG_FACE_SIDE);
            UNROLLED
            for (size_t i = 0; i < 4; i++)
                store(out + (column + i) * TTG_FACE_SIDE + row, columns[i]);
        }
    }
}

void TUNED(unpack_codes)(uint32_t *restrict words, const uint8_t *exponents, const uint8_t *codes)
{
    for (size_t row = 0; row < TTG_FACE_ROWS; row++) {
        int32_t scale = (exponents[row] - 133) * (1 << 23);
        UNROLLED
        for (size_t half = 0; half < ROW_VECTORS; half++, words += LANES, codes += LANES) {
            floats code = as_floats(load_signed_bytes(codes));
            integers magnitude = as_words(keep(code, 127));
            floats word = keep(add_bits(MM(cvtepi32_ps)(magnitude), scale), ~TTG_SIGN);
            /* A sign that has been extended fills the exponent field too. */
            floats is_zero = (floats)((signed_words)magnitude == 0);
            floats infinity = MM(and_ps)(is_zero, keep(code, TTG_EXPONENT));
            store(words, MM(or_ps)(MM(or_ps)(MM(andnot_ps)(is_zero, word), infinity), keep(code, TTG_SIGN)));
        }
    }
}

void TUNED(pack_bf16)(void *restrict l1, const struct ttg_tile *restrict dst)
{
    const integers sign = MM(set1_epi16)(INT16_MIN);
    for (size_t i = 0; i < TTG_TILE_VALUES; i += 2 * LANES) {
        floats first = load(&dst->bits[i]), second = load(&dst->bits[i + LANES]);
        integers signs = MM_WHOLE(and)(MM(packs_epi32)(as_words(first), as_words(second)), sign);
        integers magnitudes = MM(packus_epi32)(MM(srli_epi32)(as_words(add_bits(keep(first, ~TTG_SIGN), 0x8000)), 16),
                                               MM(srli_epi32)(as_words(add_bits(keep(second, ~TTG_SIGN), 0x8000)), 16));
        magnitudes = MM(min_epu16)(magnitudes, MM(set1_epi16)(TTG_EXPONENT >> 16));
        integers normal = (integers)((signed_halves)magnitudes > 0x7F);
        integers halves = MM_WHOLE(and)(MM_WHOLE(or)(magnitudes, signs), normal);
        store_loose((ttg_loose16 *)l1 + i, in_order(halves));
    }
}

/* Rounds two vectors of sums to the nearest bfloat16, ties to even. */
INLINE integers narrow_sums(const floats sums[2])
{
    integers halves[2];
    for (size_t i = 0; i < 2; i++) {
        const integers odd = as_words(keep(as_floats(MM(srli_epi32)(as_words(sums[i]), 16)), 1));
        halves[i] = MM(srli_epi32)(MM(add_epi32)(as_words(add_bits(sums[i], 0x7FFF)), odd), 16);
    }
    return MM(packus_epi32)(halves[0], halves[1]);
}

/* Matmul does this for every block of K, so a run with special values is left to the general code. They all show in
 * the sum: it is infinite, a NaN, minus zero or below 2^-100. Any other is too large for a denormal to have changed it.
 */
void TUNED(add_bf16)(void *restrict l1, const uint32_t *restrict words, size_t count)
{
    enum { PARTS = 4, PART = 2 * LANES, RUN = PARTS * PART, LEAST = (127 - 100) << 7, INFINITE = TTG_EXPONENT >> 16 };
    ttg_loose16 *halves = l1;
    for (; count > 0; count -= RUN, halves += RUN, words += RUN) {
        integers parts[PARTS], farthest = MM_WHOLE(setzero)();
        UNROLLED
        for (size_t part = 0; part < PARTS; part++) {
            floats sums[2];
            for (size_t i = 0; i < 2; i += ROW_VECTORS)
                widen_face_row(&sums[i], halves + part * PART + i * LANES);
            for (size_t i = 0; i < 2; i++)
                sums[i] += load(words + part * PART + i * LANES);
            parts[part] = narrow_sums(sums);
            const integers magnitude = parts[part] & MM(set1_epi16)(INT16_MAX);
            const integers above_least = MM(sub_epi16)(magnitude, MM(set1_epi16)(LEAST));
            const integers is_zero = (integers)((signed_halves)parts[part] == 0);
            farthest = MM(max_epu16)(farthest, MM_WHOLE(andnot)(is_zero, above_least));
        }
        if (!all_zero(MM(subs_epu16)(farthest, MM(set1_epi16)(INFINITE - 1 - LEAST)))) {
            VARIANT(add_bf16)(halves, words, RUN);
            continue;
        }
        UNROLLED
        for (size_t part = 0; part < PARTS; part++)
            store_loose(halves + part * PART, in_order(parts[part]));
    }
}

/* Here too, the sums show any special value. */
size_t TUNED(add_plain_floats)(void *restrict l1, const struct ttg_tile *restrict dst)
{
    enum { RUN_VECTORS = 8, LOWEST_SUM = -100, HIGHEST_SUM = 127 };
    ttg_loose32 *wholes = l1;
    for (size_t first = 0; first < TTG_TILE_VALUES; first += (size_t)RUN_VECTORS * LANES) {
        floats sums[RUN_VECTORS];
        struct range range = empty_range();
        integers least = MM_WHOLE(setzero)(); /* as integers, among which minus zero is the least of all */
        UNROLLED
        for (size_t i = 0; i < RUN_VECTORS; i++) {
            sums[i] = as_floats(load_loose(wholes + first + i * LANES)) + load(&dst->bits[first + i * LANES]);
            widen(&range, sums[i]);
            least = MM(min_epi32)(least, as_words(sums[i]));
        }
        if (!within(range, LOWEST_SUM, HIGHEST_SUM) || !all_zero((integers)((signed_words)least == INT32_MIN)))
            return first;
        UNROLLED
        for (size_t i = 0; i < RUN_VECTORS; i++)
            store_loose(wholes + first + i * LANES, as_words(sums[i]));
    }
    return TTG_TILE_VALUES;
}
