/* The exact sum of a face's rows, each weighted by a scaler. */
#include "chip/math/vector/accumulate.h"

enum { MOST_PHASES = 4 };

struct scaler {
    alignas(floats) float powers[TTG_FACE_SIDE];
    alignas(floats) float pieces[MOST_PHASES][TTG_FACE_SIDE];
};

/* Sums one group of rows, for LANES columns and all phases. */
INLINE void sum_group(struct group (*out)[2], const uint32_t *columns, const struct scaler *scaler, size_t group,
                      uint32_t phases, struct range *range)
{
    size_t first = group * GROUP_LANES;
    floats largest = splat(0);
    UNROLLED
    for (size_t k = first; k < first + GROUP_LANES; k++) {
        floats a = load(columns + k * TTG_FACE_SIDE);
        widen(range, a);
        largest = max_positive(largest, power_of(a) * splat(scaler->powers[k]));
    }
    floats anchor = anchor_of(largest);
    floats sums[MOST_PHASES] = {anchor, anchor, anchor, anchor};
    UNROLLED
    for (size_t k = first; k < first + GROUP_LANES; k++) {
        floats a = load(columns + k * TTG_FACE_SIDE);
        floats pieces[] = {true_a_piece(a, false), true_a_piece(a, true)};
        UNROLLED
        for (uint32_t phase = 0; phase < phases; phase++)
            sums[phase] = MM(fmadd_ps)(pieces[phase % 2], splat(scaler->pieces[phase][k]), sums[phase]);
    }
    UNROLLED
    for (uint32_t phase = 0; phase < phases; phase++)
        out[phase][group] = (struct group){sums[phase] - anchor, anchor};
}

/* Returns false, with the totals untouched, if a value is extreme. */
INLINE bool ordinary_pool(uint32_t *totals, const uint32_t *face, const uint32_t *scaler_row, struct ttg_unit unit)
{
    /* The scaler carries the nudge and the offset of SrcA's low piece, which spares the data both. */
    struct scaler scaler;
    for (size_t i = 0; i < TTG_FACE_SIDE; i += LANES) {
        floats b = load(scaler_row + i);
        MM(store_ps)(&scaler.powers[i], power_of(b));
        UNROLLED
        for (uint32_t phase = 0; phase < unit.phases; phase++) {
            const floats scaled = b_piece(b, phase & 2) * (splat(AWAY) * power(ttg_phase_offset(phase & 1)));
            MM(store_ps)(&scaler.pieces[phase][i], scaled);
        }
    }

    struct range operands = range_of(scaler_row, TTG_FACE_SIDE);
    struct group groups[ROW_VECTORS][MOST_PHASES][2];
#pragma GCC unroll 1
    for (size_t i = 0; i < 2 * ROW_VECTORS; i++)
        sum_group(groups[i / 2], face + i / 2 * LANES, &scaler, i % 2, unit.phases, &operands);
    if (!ordinary_operands(operands) || !ordinary_dst(range_of(totals, TTG_FACE_SIDE)))
        return false;

    UNROLLED
    for (uint32_t phase = 0; phase < unit.phases; phase++) {
        UNROLLED
        for (size_t i = 0; i < ROW_VECTORS; i++)
            store(totals + i * LANES, add_to_dst(load(totals + i * LANES), groups[i][phase], 2, phase, unit));
    }
    return true;
}

void TUNED(pool)(uint32_t *totals, const uint32_t *face, const uint32_t *scaler, struct ttg_unit unit)
{
    bool done = false;
    FOR_MODE(unit, done = ordinary_pool(totals, face, scaler, unit));
    if (!done && !TUNED(small_pool)(totals, face, scaler, unit))
        VARIANT(pool)(totals, face, scaler, unit);
}
