/* A chain of block products in plain floats, straight from bfloat16 tiles.
 *
 * The block is cut into strips of five or six rows, and a strip into panels of 16 columns. A panel's sums stay in
 * registers for the whole chain. The left operand is widened one strip at a time, and the right one as it is loaded.
 * Each panel also fetches a little of what follows. */
#include "chip/math/avx2/panel.h"
#include "chip/math/vector/chain.h"

struct strip {
    alignas(CACHE_LINE) float values[TTG_CHAIN_STEPS][2][PANEL_ROWS][TTG_FACE_SIDE];
};

/* A strip of five rows takes its last one twice. */
static void widen_strip(struct strip *strip, const struct ttg_product_chain *chain, uint32_t first, uint32_t rows,
                        uint32_t mask)
{
    size_t offsets[PANEL_ROWS];
    for (uint32_t i = 0; i < PANEL_ROWS; i++)
        offsets[i] = row_offset(chain, first + (i < rows ? i : rows - 1));
    const __m256i kept = _mm256_set1_epi16((int16_t)(mask >> 16)), zero = _mm256_setzero_si256();
    for (uint32_t step = 0, steps = chain->steps; step < steps; step++) {
        const uint8_t *tile = chain->left[step];
        UNROLLED
        for (size_t i = 0; i < 2 * PANEL_ROWS; i++) {
            const __m256i halves = _mm256_and_si256(load_loose(tile + offsets[i / 2] + i % 2 * FACE_BYTES), kept);
            __m256i *row = (__m256i *)strip->values[step][i % 2][i / 2];
            row[0] = _mm256_unpacklo_epi16(zero, halves);
            row[1] = _mm256_unpackhi_epi16(zero, halves);
        }
    }
}

static void list_right_faces(const uint8_t **faces, const struct ttg_product_chain *chain)
{
    for (size_t panel = 0; panel < 2 * (size_t)chain->columns; panel++)
        for (uint32_t step = 0; step < chain->steps; step++)
            *faces++ = chain->right[step] + panel / 2 * chain->right_stride + panel % 2 * FACE_BYTES;
    *faces = chain->right[0];
}

/* The last two panels fetch the next strip's faces, and those before them a later strip's. Each step also fetches two
 * lines of the columns that follow the block. */
static void aim_prefetches(struct ttg_panels *panels, const struct ttg_product_chain *chain, uint32_t index,
                           uint32_t first, uint32_t rows)
{
    enum { FACE_LINES = FACE_BYTES / CACHE_LINE };
    for (uint32_t i = 0; i < 4; i++)
        panels->left_ahead[i] = row_offset(chain, first + (i < 2 ? 1 : 3) * rows + 1) + i % 2 * FACE_BYTES;
    panels->right_ahead = (size_t)chain->columns * chain->right_stride + 2 * index / FACE_LINES % 2 * 2 * FACE_BYTES +
                          2 * index % FACE_LINES * CACHE_LINE;
    const size_t fetched = index * panels->count * panels->steps * CACHE_LINE;
    panels->upcoming = fetched < chain->upcoming_bytes ? chain->upcoming + fetched : (uintptr_t)panels->strip;
}

static void multiply_by_panels(struct ttg_tile *dst, const struct ttg_product_chain *chain, struct ttg_math_mode mode)
{
    static ttg_panels_fn *const kernels[2][2] = {{ttg_panels_of_5, ttg_panels_of_6},
                                                 {ttg_cut_panels_of_5, ttg_cut_panels_of_6}};
    struct strip strip;
    const uint8_t *right_faces[2 * TTG_CHAIN_TILES * TTG_CHAIN_STEPS + 1];
    const int32_t unit = ttg_dst_is_wide(mode.dst_format) ? 1 : 1 << 16;
    struct ttg_panels panels = {.half = _mm256_set1_epi32(unit / 2),
                                .kept = _mm256_set1_epi32(-unit),
                                .strip = strip.values[0][0][0],
                                .left = chain->left,
                                .right = right_faces,
                                .steps = chain->steps,
                                .count = 2 * (size_t)chain->columns,
                                .right_mask = (ttg_a_mask(mode.phases) >> 16) * 0x10001,
                                .from_zero = chain->from_zero};
    if (!chain->follows_on)
        fetch_first_operands(chain);
    list_right_faces(right_faces, chain);
    for (uint32_t first = 0, all_rows = chain->rows * TTG_TILE_SIDE, rows, index = 0; first < all_rows; first += rows) {
        /* Enough strips of five to leave no shorter one, which would not keep the multipliers busy. */
        rows = (all_rows - first) % PANEL_ROWS ? PANEL_ROWS - 1 : PANEL_ROWS;
        widen_strip(&strip, chain, first, rows, ttg_b_mask(mode.phases));
        for (uint32_t i = 0, row = first; i < rows; i++, row++)
            panels.dst[i] = dst_row(dst, chain, row);
        aim_prefetches(&panels, chain, index++, first, rows);
        kernels[panels.right_mask != UINT32_MAX][rows == PANEL_ROWS](&panels);
    }
}

static void multiply_by_tiles(struct ttg_tile *dst, const struct ttg_product_chain *chain, struct ttg_math_mode mode)
{
    struct ttg_tile left, rights[TTG_CHAIN_TILES];
    if (chain->from_zero)
        memset(dst, 0, sizeof *dst * chain->rows * chain->columns);
    for (uint32_t step = 0; step < chain->steps; step++) {
        for (size_t column = 0; column < chain->columns; column++) {
            const uint8_t *tile = chain->right[step] + column * chain->right_stride;
            VARIANT(unpack_cut)(rights[column].bits, tile, TTG_BFLOAT16, ttg_a_mask(mode.phases));
        }
        for (size_t row = 0; row < chain->rows; row++) {
            const uint8_t *tile = chain->left[step] + row * chain->left_stride;
            VARIANT(unpack_cut)(left.bits, tile, TTG_BFLOAT16, ttg_b_mask(mode.phases));
            for (size_t column = 0; column < chain->columns; column++)
                TUNED(fast_pass)
            (&dst[row * chain->columns + column], &left, &rights[column], !ttg_dst_is_wide(mode.dst_format));
        }
    }
}

void TUNED(fast_chain)(struct ttg_tile *dst, const struct ttg_product_chain *chain, struct ttg_math_mode mode)
{
    enum { STEPS_THAT_REPAY_A_PANEL = 3 };
    (chain->steps < STEPS_THAT_REPAY_A_PANEL ? multiply_by_tiles : multiply_by_panels)(dst, chain, mode);
}
