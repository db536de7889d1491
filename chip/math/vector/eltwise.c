/* Exact addition, subtraction and multiplication. A run of values that holds an extreme one takes the general code. */
#include "chip/math/vector/accumulate.h"

enum { RUN_VECTORS = 4, RUN = RUN_VECTORS * LANES };

/* With nothing to accumulate onto, only the exponent of the result matters, and it may range more widely. */
enum { LOWEST_RESULT = -100, HIGHEST_RESULT = 100 };

/* `sign` is 1 or -1. */
INLINE floats sum_on_grid(floats a, floats b, float sign, floats anchor)
{
    return MM(fmadd_ps)(b, splat(sign * AWAY), MM(fmadd_ps)(a, splat(AWAY), anchor)) - anchor;
}

INLINE floats add(floats a, floats b, float sign, bool dst32, struct range *range)
{
    floats largest = max_positive(power_of(a), power_of(b));
    widen(range, largest);
    /* The least anchor rounds denormals to zero. */
    floats sum = sum_on_grid(a, b, sign, add_bits(max_positive(largest, power(LOWEST_RESULT)), POWER_TO_ANCHOR));
    return dst32 ? sum : round_to_bf16(sum);
}

/* After phase 0 the total sets the grid, and a later product, being 5 bits or more below it, cannot absorb a nudge. */
INLINE floats add_phase(floats total, floats a, floats b, uint32_t phase)
{
    floats anchor = add_bits(power_of(total), POWER_TO_ANCHOR);
    floats nudged = MM(fmadd_ps)(true_a_piece(a, phase & 1), true_b_piece(b, phase & 2), power_of(total) * power(-24));
    return round_to_bf16((total + anchor + nudged) - anchor);
}

/* A 32-bit DST that starts at zero holds every partial sum exactly. A 16-bit one gets only phase 0 here. */
INLINE floats multiply(floats a, floats b, struct ttg_unit unit)
{
    floats a_high = keep(a, TTG_A_HIGH_MASK), b_high = keep(b, TTG_B_HIGH_MASK);
    if (!unit.dst32)
        return round_to_bf16(a_high * b_high);
    floats total = (unit.phases == 1 ? a_high : keep(a, TTG_A_WHOLE_MASK)) *
                   (unit.phases == 4 ? keep(b, TTG_B_WHOLE_MASK) : b_high);
    return unit.phases == 3 ? MM(fmadd_ps)(a_high, true_b_piece(b, true), total) : total;
}

/* A run advances a phase at a time, because each step waits long for the one before. */
INLINE void multiply_run(floats *totals, const uint32_t *a, const uint32_t *b, struct ttg_unit unit,
                         struct range *range)
{
    uint32_t steps = unit.dst32 ? 1 : unit.phases;
    UNROLLED
    for (uint32_t phase = 0; phase < steps; phase++) {
        UNROLLED
        for (size_t i = 0; i < RUN_VECTORS; i++) {
            floats x = load(a + i * LANES), y = load(b + i * LANES);
            totals[i] = phase == 0 ? multiply(x, y, unit) : add_phase(totals[i], x, y, phase);
        }
        __asm__ volatile("" ::: "memory"); /* splitting again is cheaper than spilling the pieces */
    }
    UNROLLED
    for (size_t i = 0; i < RUN_VECTORS; i++) {
        floats scale = power_of(load(a + i * LANES)) * power_of(load(b + i * LANES));
        widen(range, scale);
        totals[i] = zero_with(totals[i], as_words(scale));
    }
}

INLINE floats add_onto(floats old, floats a, floats b, float sign, struct ttg_unit unit)
{
    floats anchor = anchor_of(max_positive(power_of(a), power_of(b)));
    return add_to_dst(old, &(struct group){sum_on_grid(a, b, sign, anchor), anchor}, 1, 0, unit);
}

INLINE void multiply_onto(floats *totals, const uint32_t *a_run, const uint32_t *b_run, struct ttg_unit unit)
{
    UNROLLED
    for (uint32_t phase = 0; phase < unit.phases; phase++) {
        UNROLLED
        for (size_t i = 0; i < RUN_VECTORS; i++) {
            floats a = load(a_run + i * LANES), b = load(b_run + i * LANES);
            struct group lane = {a_piece(a, phase & 1) * b_piece(b, phase & 2), anchor_of(power_of(a) * power_of(b))};
            totals[i] = add_to_dst(totals[i], &lane, 1, phase, unit);
        }
    }
}

/* These two return false if the results cannot be trusted. */
INLINE bool compute_run(floats *results, const uint32_t *a, const uint32_t *b, enum ttg_eltwise_op op,
                        struct ttg_unit unit)
{
    struct range range = empty_range();
    if (op == TTG_ELTWISE_MUL) {
        multiply_run(results, a, b, unit, &range);
    } else {
        UNROLLED
        for (size_t i = 0; i < RUN_VECTORS; i++)
            results[i] =
                add(load(a + i * LANES), load(b + i * LANES), op == TTG_ELTWISE_SUB ? -1.0F : 1.0F, unit.dst32, &range);
    }
    return within(range, LOWEST_RESULT, HIGHEST_RESULT);
}

INLINE bool accumulate_run(floats *results, const uint32_t *dst, const uint32_t *a, const uint32_t *b,
                           enum ttg_eltwise_op op, struct ttg_unit unit)
{
    struct range operands = range_of(a, RUN);
    UNROLLED
    for (size_t i = 0; i < RUN_VECTORS; i++) {
        widen(&operands, load(b + i * LANES));
        results[i] = load(dst + i * LANES);
    }
    if (!ordinary_operands(operands) || !ordinary_dst(range_of(dst, RUN)))
        return false;
    if (op == TTG_ELTWISE_MUL) {
        multiply_onto(results, a, b, unit);
        return true;
    }
    UNROLLED
    for (size_t i = 0; i < RUN_VECTORS; i++)
        results[i] =
            add_onto(results[i], load(a + i * LANES), load(b + i * LANES), op == TTG_ELTWISE_SUB ? -1.0F : 1.0F, unit);
    return true;
}

INLINE void all_runs(uint32_t *dst, const uint32_t *a, const uint32_t *b, size_t count, enum ttg_eltwise_op op,
                     bool accumulate, struct ttg_unit unit)
{
    /* A bit for each run left to the general code, whose call would cost this loop its registers. */
    uint32_t extreme_runs = 0;
    for (size_t at = 0; at < count; at += RUN) {
        floats results[RUN_VECTORS];
        if (accumulate ? accumulate_run(results, dst + at, a + at, b + at, op, unit)
                       : compute_run(results, a + at, b + at, op, unit)) {
            UNROLLED
            for (size_t i = 0; i < RUN_VECTORS; i++)
                store(dst + at + i * LANES, results[i]);
        } else {
            extreme_runs |= 1U << at / RUN;
        }
    }
    for (; extreme_runs; extreme_runs &= extreme_runs - 1) {
        size_t at = (size_t)__builtin_ctz(extreme_runs) * RUN;
        VARIANT(eltwise)(dst + at, a + at, b + at, RUN, op, accumulate, unit);
    }
}

void TUNED(eltwise)(uint32_t *dst, const uint32_t *a, const uint32_t *b, size_t count, enum ttg_eltwise_op op,
                    bool accumulate, struct ttg_unit unit)
{
    if (op == TTG_ELTWISE_MUL && accumulate)
        FOR_MODE(unit, all_runs(dst, a, b, count, TTG_ELTWISE_MUL, true, unit));
    else if (op == TTG_ELTWISE_MUL)
        FOR_MODE(unit, all_runs(dst, a, b, count, TTG_ELTWISE_MUL, false, unit));
    else if (accumulate)
        all_runs(dst, a, b, count, op, true, unit);
    else if (unit.dst32)
        all_runs(dst, a, b, count, op, false, (struct ttg_unit){.phases = 1, .dst32 = true});
    else
        all_runs(dst, a, b, count, op, false, (struct ttg_unit){.phases = 1, .dst32 = false});
}
