/* The chip's multiply-add (chip/sfpu/mad.h) from the host's float arithmetic, for numbers of moderate size. Each
 * function does one vector of the unit, and returns false if its result may be wrong. The host must flush denormals. */
#pragma once
#include "chip/math/vector/vector.h"
#include "chip/vector_unit/operations.h"

INLINE signed_words to_integers(floats whole) { return (signed_words)MM(cvtps_epi32)(whole); }
INLINE floats to_floats(signed_words v) { return MM(cvtepi32_ps)((integers)v); }
INLINE signed_words signs_of(floats v) { return (signed_words)keep(v, TTG_SIGN); }
INLINE signed_words magnitudes_of(floats v) { return (signed_words)keep(v, ~TTG_SIGN); }

/* It wraps, as the lanes that are out of range need. */
INLINE signed_words plus(signed_words a, integers b) { return (signed_words)MM(add_epi32)((integers)a, b); }

/* The integer below, with bit 0 set if there was a fraction. That is the chip's sticky bit, for either sign. */
INLINE signed_words sticky(signed_words whole, floats rest)
{
    return plus(whole, to_integers_down(rest)) | (plus(whole, to_integers_up(rest)) & 1);
}

/* Both terms are scaled so that the one with the larger exponent has the 27 or 28 bits that the chip keeps. Their sum
 * is then an integer, whose conversion rounds as the chip does. */
INLINE bool quick_mad(uint32_t *out, const uint32_t *as, const uint32_t *bs, const uint32_t *cs, bool blackhole)
{
    struct range range = empty_range();
    UNROLLED
    for (size_t i = 0; i < TTG_VU_LANES; i += LANES) {
        const floats a = load(as + i), b = load(bs + i), c = load(cs + i);
        /* Twice the larger term's power of two, since a product's exponent of 0 still counts. */
        const floats a_power = keep(a, TTG_EXPONENT), c_power = keep(c, TTG_EXPONENT);
        const integers power =
            MM(max_epu32)(as_words((a_power + a_power) * keep(b, TTG_EXPONENT)), as_words(c_power + c_power));
        widen(&range, as_floats(power));
        const floats up = as_floats(MM(sub_epi32)(as_words(splat_bits(281U << 23)), power));
        const floats down = add_bits(as_floats(power), -(27 << 23));

        const floats product = a * b, error = MM(fmsub_ps)(a, b, product), scaled = product * up, addend = c * up;
        const signed_words nearest = to_integers(scaled);
        const signed_words survives = magnitudes_of(addend) >= (int32_t)TTG_VU_ONE;
        const signed_words sum = plus(sticky(nearest, MM(fmadd_ps)(error, up, scaled - to_floats(nearest))),
                                      (integers)(sticky((signed_words){0}, addend) & survives));

        if (blackhole) {
            const signed_words both_negative = signs_of(c) & ((signed_words)a ^ (signed_words)b);
            store(out + i, (floats)((signed_words)MM(fmadd_ps)(to_floats(sum), down, splat(0)) | both_negative));
        } else {
            /* Wormhole loses bit 1 of a sum that it shifts by two places. */
            const signed_words size = (signed_words)MM(abs_epi32)((integers)sum);
            const floats result = MM(fmadd_ps)(to_floats(size & ~(size >> 27 & 2)), down, splat(0));
            store(out + i, (floats)((signed_words)result | signs_of((floats)sum)));
        }
    }
    /* Lower, a product's error could underflow. */
    return within(range, -46, 126);
}

/* Only one term has lost bits, so this is IEEE's sum but for Wormhole's zero, which is always positive. */
INLINE bool quick_sum(uint32_t *out, const uint32_t *as, const uint32_t *bs, const uint32_t *cs, bool blackhole)
{
    signed_words special = {0};
    UNROLLED
    for (size_t i = 0; i < TTG_VU_LANES; i += LANES) {
        const floats sum = MM(fmadd_ps)(load(as + i), load(bs + i), load(cs + i));
        const signed_words magnitude = magnitudes_of(sum);
        special |= magnitude >= (int32_t)TTG_EXPONENT;
        store(out + i, blackhole ? sum : (floats)((signed_words)sum & (magnitude != 0)));
    }
    return all_zero((integers)special);
}

/* Likewise IEEE's product, unless that is special or underflows. */
INLINE bool quick_product(uint32_t *out, const uint32_t *as, const uint32_t *bs)
{
    signed_words special = {0};
    UNROLLED
    for (size_t i = 0; i < TTG_VU_LANES; i += LANES) {
        const floats a = load(as + i), b = load(bs + i), product = MM(fmadd_ps)(a, b, splat(0));
        const signed_words magnitude = magnitudes_of(product);
        special |= (magnitude >= (int32_t)TTG_EXPONENT) | ((magnitude < 2 << 23) & (a != 0) & (b != 0));
        store(out + i, product);
    }
    return all_zero((integers)special);
}
