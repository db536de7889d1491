/* A chain of block products in plain floats, straight from bfloat16 tiles.
 *
 * The block is cut into strips of eight rows, and a strip into panels as wide as a tile. A panel's sums stay in
 * registers for the whole chain. The left operand is widened one strip at a time, and the right one as it is loaded.
 *
 * VDPBF16PS does two such multiply-adds in a row, first that of each word's upper half. On AMD's processors it takes
 * the time of one, so there the operands are paired instead of widened. */
#include "chip/math/vector/chain.h"

enum { STRIP_ROWS = 8, PANEL_SUMS = 2 * STRIP_ROWS, FACE_ROW_BYTES = 2 * TTG_FACE_SIDE };

/* Half of a step fetches this much of each thing that follows, one line for every few rows of the right operand. */
enum {
    SHARE_BYTES = STRIP_ROWS * FACE_ROW_BYTES,
    SHARE_LINES = SHARE_BYTES / CACHE_LINE,
    ROWS_PER_LINE = TTG_FACE_SIDE / SHARE_LINES,
};

struct strip {
    alignas(CACHE_LINE) float values[TTG_CHAIN_STEPS][2][STRIP_ROWS][TTG_FACE_SIDE];
};

/* The offsets are in bytes, from each step's first tile. */
struct panel {
    uint32_t *dst;
    size_t right, next_right; /* of this panel and of the one after it */
    size_t later_left;        /* of a strip that follows */
    size_t later_right;       /* of a part of the columns that follow the block */
    uintptr_t upcoming;
};

INLINE floats swap_middle_quarters(floats v) { return _mm512_shuffle_f32x4(v, v, 0xD8); }

/* A face's row with its middle quarters swapped. In order it would take two operations from the multipliers' ports. */
INLINE floats load_swapped(const uint8_t *row)
{
    const integers places = _mm512_setr_epi32(0, 1, 2, 3, 0, 1, 2, 3, 4, 5, 6, 7, 4, 5, 6, 7);
    const integers bytes =
        _mm512_add_epi32(_mm512_mullo_epi32(places, _mm512_set1_epi32(0x02020000)), _mm512_set1_epi32(0x01008080));
    return as_floats(_mm512_shuffle_epi8(_mm512_broadcast_i64x4(_mm256_loadu_si256((const void *)row)), bytes));
}

static void widen_strip(struct strip *strip, const struct ttg_product_chain *chain, size_t offset, uint32_t mask)
{
    for (uint32_t step = 0, steps = chain->steps; step < steps; step++) {
        const uint8_t *rows = chain->left[step] + offset;
        UNROLLED
        for (size_t i = 0; i < (size_t)2 * STRIP_ROWS; i++) {
            floats values;
            widen_face_row(&values, rows + i % 2 * FACE_BYTES + i / 2 * FACE_ROW_BYTES);
            _mm512_store_ps(strip->values[step][i % 2][i / 2], keep(values, mask));
        }
    }
}

static void pair_strip(struct strip *strip, const struct ttg_product_chain *chain, size_t offset, uint32_t mask)
{
    const __m256i both = _mm256_set1_epi16((int16_t)(mask >> 16));
    for (uint32_t step = 0, steps = chain->steps; step < steps; step++) {
        const uint8_t *rows = chain->left[step] + offset;
        UNROLLED
        for (size_t i = 0; i < (size_t)2 * STRIP_ROWS; i++) {
            const __m256i row = _mm256_loadu_si256((const void *)(rows + i % 2 * FACE_BYTES + i / 2 * FACE_ROW_BYTES));
            _mm256_store_si256((void *)strip->values[step][i % 2][i / 2], _mm256_rol_epi32(row & both, 16));
        }
    }
}

/* Two rows of a face, the first in the upper halves, with the columns as load_swapped has them. */
INLINE floats load_paired(const uint8_t *rows, uint32_t mask)
{
    const integers columns = _mm512_setr_epi32(0, 1, 2, 3, 8, 9, 10, 11, 4, 5, 6, 7, 12, 13, 14, 15);
    const integers places =
        _mm512_add_epi32(_mm512_mullo_epi32(columns, _mm512_set1_epi32(0x10001)), _mm512_set1_epi32(TTG_FACE_SIDE));
    return keep(as_floats(_mm512_permutexvar_epi16(places, load_loose(rows))), (mask & TTG_BF16_MASK) | mask >> 16);
}

INLINE void multiply_add_pairs(floats *sums, const float *left, const uint8_t *right, uint32_t right_mask,
                               const uint8_t *next)
{
    UNROLLED
    for (size_t k = 0; k < ROWS_PER_LINE; k += 2) {
        const floats rows[] = {load_paired(right + k * FACE_ROW_BYTES, right_mask),
                               load_paired(right + k * FACE_ROW_BYTES + FACE_BYTES, right_mask)};
        __builtin_prefetch(next + k * CACHE_LINE);
        __builtin_prefetch(next + (k + 1) * CACHE_LINE);
        UNROLLED
        for (size_t i = 0; i < PANEL_SUMS; i++)
            __asm__("vdpbf16ps %2, %1, %0"
                    : "+v"(sums[i])
                    : "v"(splat(left[i / 2 * TTG_FACE_SIDE + k / 2])), "v"(rows[i % 2]));
    }
}

/* Adds ROWS_PER_LINE columns of the strip, times as many rows of a right tile. */
INLINE void multiply_add_columns(floats *sums, const float *left, const uint8_t *right, uint32_t right_mask,
                                 const uint8_t *next)
{
    UNROLLED
    for (size_t k = 0; k < ROWS_PER_LINE; k++) {
        const floats row[] = {keep(load_swapped(right + k * FACE_ROW_BYTES), right_mask),
                              keep(load_swapped(right + k * FACE_ROW_BYTES + FACE_BYTES), right_mask)};
        __builtin_prefetch(next + k * CACHE_LINE);
        UNROLLED
        for (size_t i = 0; i < PANEL_SUMS; i++)
            sums[i] = in_register(_mm512_fmadd_ps(splat(left[i / 2 * TTG_FACE_SIDE + k]), row[i % 2], sums[i]));
    }
}

INLINE void multiply_panel(const struct panel *panel, const struct strip *strip, const struct ttg_product_chain *chain,
                           uint32_t right_mask, bool dst32, bool paired)
{
    floats sums[PANEL_SUMS];
    UNROLLED
    for (size_t i = 0; i < PANEL_SUMS; i++)
        sums[i] = chain->from_zero ? splat(0) : swap_middle_quarters(load(panel->dst + place_of_sum(i)));
    for (uint32_t step = 0; step < chain->steps; step++) {
        const uint8_t *right = chain->right[step] + panel->right;
        const uint8_t *next =
            step + 1 < chain->steps ? chain->right[step + 1] + panel->right : chain->right[0] + panel->next_right;
#pragma GCC unroll 1
        for (size_t half = 0; half < 2; half++, right += (size_t)2 * FACE_BYTES, next += (size_t)2 * FACE_BYTES) {
            const uint8_t *later[] = {chain->left[step] + panel->later_left + half * FACE_BYTES,
                                      chain->right[step] + panel->later_right + half * SHARE_BYTES,
                                      (const uint8_t *)(panel->upcoming + ((size_t)2 * step + half) * SHARE_BYTES)};
#pragma GCC unroll 1 /* longer code falls out of the micro-op cache when the core is shared */
            for (size_t line = 0, k = 0; line < SHARE_LINES; line++, k += ROWS_PER_LINE) {
                UNROLLED
                for (size_t i = 0; i < sizeof later / sizeof *later; i++)
                    __builtin_prefetch(later[i] + line * CACHE_LINE, 0, 2);
                const float *left = strip->values[step][half][0];
                if (paired)
                    multiply_add_pairs(sums, left + k / 2, right + k * FACE_ROW_BYTES, right_mask,
                                       next + k * CACHE_LINE);
                else
                    multiply_add_columns(sums, left + k, right + k * FACE_ROW_BYTES, right_mask, next + k * CACHE_LINE);
            }
        }
        UNROLLED
        for (size_t i = 0; i < PANEL_SUMS; i++)
            sums[i] = dst32 ? sums[i] : round_to_bf16(sums[i]);
    }
    UNROLLED
    for (size_t i = 0; i < PANEL_SUMS; i++)
        store(panel->dst + place_of_sum(i), swap_middle_quarters(sums[i]));
}

INLINE void run_chain(struct ttg_tile *dst, const struct ttg_product_chain *chain, struct ttg_math_mode mode,
                      bool paired)
{
    struct strip strip;
    size_t fetched = 0;
    if (!chain->follows_on)
        fetch_first_operands(chain);
    for (uint32_t first = 0; first < chain->rows * TTG_TILE_SIDE; first += STRIP_ROWS) {
        (paired ? pair_strip : widen_strip)(&strip, chain, row_offset(chain, first), ttg_b_mask(mode.phases));
        for (size_t column = 0; column < chain->columns; column++, fetched += (size_t)2 * SHARE_BYTES * chain->steps) {
            const struct panel panel = {
                .dst = dst_row(dst + column, chain, first),
                .right = column * chain->right_stride,
                .next_right = column + 1 < chain->columns ? (column + 1) * chain->right_stride : 0,
                .later_left = row_offset(chain, first + (column % 2 ? 4U : 1U) * STRIP_ROWS),
                .later_right = (column + chain->columns) * chain->right_stride + first / STRIP_ROWS % 4 * FACE_BYTES,
                .upcoming = fetched < chain->upcoming_bytes ? chain->upcoming + fetched : (uintptr_t)&strip};
            if (mode.phases == 1)
                multiply_panel(&panel, &strip, chain, TTG_A_HIGH_MASK, ttg_dst_is_wide(mode.dst_format), paired);
            else
                multiply_panel(&panel, &strip, chain, UINT32_MAX, ttg_dst_is_wide(mode.dst_format), paired);
        }
    }
}

void TUNED(fast_chain)(struct ttg_tile *dst, const struct ttg_product_chain *chain, struct ttg_math_mode mode)
{
    if (__builtin_cpu_is("amd") && __builtin_cpu_supports("avx512bf16"))
        run_chain(dst, chain, mode, true);
    else
        run_chain(dst, chain, mode, false);
}
