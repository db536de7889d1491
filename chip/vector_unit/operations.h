/* What the vector unit's instructions are made of: pure operations on 32 lanes, with up to three operands a, b and c. A
 * condition is a mask, all ones or zero in each lane. */
#pragma once
#include "chip/math/words.h"
#include "chip/sfpu/elementary.h"
#include "chip/sfpu/mad.h"

enum { TTG_VU_LANES = 32, TTG_VU_GROUP = 8 /* the lanes of one row of DST */ };

#define TTG_VU_MANTISSA 0x007FFFFFU
#define TTG_VU_ONE 0x3F800000U

/* Each lane's result depends on that lane alone, and ttg_vu_lane gives it. */
/* clang-format off */
#define TTG_VU_LANEWISE(X)                                                                                             \
    X(AND) X(OR) X(XOR) X(ADD) X(SUBTRACT) X(SELECT) X(MERGE) X(SHIFT_LEFT) X(SHIFT_RIGHT) X(SHIFT) X(SHIFT_SIGNED)    \
    X(LEADING_ZEROS) X(MUL24_LOW) X(MUL24_HIGH) X(EQUAL) X(LESS) X(BELOW) X(MINIMUM) X(MAXIMUM) X(EXPONENT)            \
    X(FRACTION) X(SET_EXPONENT) X(ADD_EXPONENT) X(ABS_INTEGER) X(ABS_FLOAT) X(FLUSH) X(TO_SIGN_MAGNITUDE)              \
    X(FROM_SIGN_MAGNITUDE) X(TO_CELL) X(FROM_CELL) X(CUT_TO_FLOAT16) X(TO_FLOAT16_CELL) X(FROM_FLOAT16_CELL) X(CAST)   \
    X(CAST_RANDOMLY) X(ROUND_FLOAT) X(ROUND_TO_INTEGER) X(SCALE_DOWN) X(CAP) X(RECIPROCAL) X(EXPONENTIAL) X(ENTRY8)    \
    X(ENTRY16)
/* clang-format on */

enum ttg_vu_operation {
    /* These have an immediate. */
    TTG_VU_INPUT,    /* what that register held at the start */
    TTG_VU_CONSTANT, /* that word */
    TTG_VU_PATTERN,  /* a mask, from a bit for each lane */
    TTG_VU_LOAD,     /* from that place of DST */
    TTG_VU_STORE,    /* the bits of a that b has set, to that place */

    /* a * b + c. The last two are for a that is 1 or -1, and for c that is +0. */
    TTG_VU_MAD,
    TTG_VU_SUM,
    TTG_VU_PRODUCT,

    TTG_VU_ADVANCE, /* the random state a, after b steps */
    TTG_VU_ROTATE,  /* each group of a, by one lane upwards */
    TTG_VU_GATHER,  /* group n is that group of a (0 to 3) or of b (4 to 7) which digit n of c names, in hexadecimal */

#define TTG_VU_NAME(name) TTG_VU_##name,
    TTG_VU_LANEWISE(TTG_VU_NAME)
#undef TTG_VU_NAME
        TTG_VU_OPERATIONS
};

TTG_LANE_INLINE uint32_t ttg_vu_mask(bool condition) { return -(uint32_t)condition; }

/* Sign and magnitude, as an integer in the same order. */
TTG_LANE_INLINE int32_t ttg_vu_rank(uint32_t word) { return (int32_t)(word ^ (uint32_t)((int32_t)word >> 31) >> 1); }

TTG_LANE_INLINE uint32_t ttg_vu_negated_if(uint32_t word, uint32_t signed_word)
{
    const uint32_t negative = (uint32_t)((int32_t)signed_word >> 31);
    return (word ^ negative) - negative;
}

/* A conversion finds the top bit. Clearing the one below it keeps that from rounding up. */
TTG_LANE_INLINE uint32_t ttg_vu_leading_zeros(uint32_t word)
{
    const uint32_t rough = (union ttg_lane){.value = (float)(int32_t)(word & ~(word >> 1))}.bits;
    return ttg_lane_select((int32_t)word < 0, 0, (uint32_t)ttg_min(158 - ttg_exponent(rough), 32));
}

/* In halves, since few processors multiply vectors into 64 bits. */
TTG_LANE_INLINE uint32_t ttg_vu_high_product(uint32_t a, uint32_t b)
{
    const uint32_t middle = (a >> 12) * (b & 0xFFF) + (a & 0xFFF) * (b >> 12) + ((a & 0xFFF) * (b & 0xFFF) >> 12);
    return ((a >> 12) * (b >> 12) << 1) + (middle >> 11);
}

TTG_LANE_INLINE uint32_t ttg_vu_cast_randomly(uint32_t word, uint32_t random)
{
    const uint32_t magnitude = word & ~TTG_SIGN, zeros = ttg_vu_leading_zeros(magnitude) & 31;
    const uint32_t normal = magnitude << zeros, cut = ((157 - zeros) << 23) + (normal >> 8);
    return (word & TTG_SIGN) | ttg_lane_select(magnitude == 0, 0, cut + ((normal & 0xFE) > (random >> 9 & 0xFE)));
}

/* A rounding goes up if what it drops, as a fraction of 23 bits, reaches the threshold. */

TTG_LANE_INLINE uint32_t ttg_vu_round_float(uint32_t word, uint32_t threshold, uint32_t places)
{
    const uint32_t kept = word >> places, dropped = word << (32 - places) >> 9;
    const uint32_t rounded = (kept + ((int32_t)dropped >= (int32_t)threshold)) << places;
    return ttg_lane_select(ttg_exponent(word) == 255, word & ~TTG_VU_MANTISSA,
                           ttg_lane_select(ttg_exponent(word) == 0, 0, rounded));
}

TTG_LANE_INLINE uint32_t ttg_vu_scale_down(uint32_t word, uint32_t threshold, uint32_t places)
{
    const uint32_t magnitude = word & ~TTG_SIGN, dropped = magnitude << (31 - places) << 1 >> 9;
    const uint32_t rounded = (magnitude >> places) + ((int32_t)dropped >= (int32_t)threshold);
    return (word & TTG_SIGN) | (rounded - (rounded >> 31));
}

/* The limit's top bit says whether to keep the sign of a number that is not zero. */
TTG_LANE_INLINE uint32_t ttg_vu_cap(uint32_t word, uint32_t limit)
{
    const uint32_t magnitude = (uint32_t)ttg_min(ttg_lane_magnitude(word), ttg_lane_magnitude(limit));
    return magnitude | ttg_lane_select(magnitude != 0, word & limit & TTG_SIGN, 0);
}

TTG_LANE_INLINE uint32_t ttg_vu_round_to_integer(uint32_t word, uint32_t threshold, uint32_t limit)
{
    const int32_t power = ttg_exponent(word) - 127;
    const uint32_t places = (uint32_t)(23 - ttg_min(ttg_max(power, -1), 16));
    const uint32_t whole = ttg_vu_scale_down((word & ~TTG_EXPONENT) | 0x800000, threshold, places);
    return ttg_lane_select(power < -1, 0, ttg_vu_cap(whole, limit));
}

/* Blackhole's tables are these two functions, to seven bits. Both take a magnitude. */

TTG_LANE_INLINE uint32_t ttg_vu_reciprocal(uint32_t word)
{
    const float middle = (float)(int32_t)(word >> 16 & 127) + 128.5F;
    const uint32_t fraction = (uint32_t)(int32_t)(32768.0F / middle + 0.5F) - 128;
    const int32_t exponent = ttg_exponent(word);
    return ttg_lane_select(exponent == 0, TTG_EXPONENT,
                           ttg_lane_select(exponent >= 253, 0, (uint32_t)(253 - exponent) << 23 | fraction << 16));
}

TTG_LANE_INLINE uint32_t ttg_vu_exponential(uint32_t word)
{
    if (ttg_exponent(word) == 0)
        return TTG_VU_ONE;
    if (ttg_exponent(word) < 127 - 6 || ttg_exponent(word) > 127)
        return (word < TTG_VU_ONE ? 0x3F810000 : 0x40800000) | (word & 0xFFFF);
    const float power = (float)ttg_exp((union ttg_lane){.bits = word & TTG_BF16_MASK}.value);
    return ((union ttg_lane){.value = power}.bits & TTG_BF16_MASK) | (word & 0xFFFF);
}

TTG_LANE_INLINE uint32_t ttg_vu_entry8(uint32_t byte)
{
    return ttg_lane_select(byte == 255, 0, byte >> 7 << 31 | (127 - (byte >> 4 & 7)) << 23 | (byte & 15) << 19);
}

TTG_LANE_INLINE uint32_t ttg_vu_entry16(uint32_t half)
{
    const uint32_t exponent = half >> 10 & 31;
    return half >> 15 << 31 | ttg_lane_select(exponent == 31, 0, exponent + TTG_FP16_REBIAS) << 23 |
           (half & 0x3FF) << 13;
}

/* A Float16 lies in a cell as sign, fraction, exponent. */

TTG_LANE_INLINE uint32_t ttg_vu_float16_cell(uint32_t word)
{
    return (word >> 16 & 0x8000) | (word >> 8 & 0x7FE0) |
           (uint32_t)ttg_max(ttg_exponent(word) - (int32_t)TTG_FP16_REBIAS, 0);
}

TTG_LANE_INLINE uint32_t ttg_vu_float16_of_cell(uint32_t cell)
{
    return cell >> 15 << 31 | ttg_lane_select(cell & 31, (cell & 31) + TTG_FP16_REBIAS, 0) << 23 | (cell & 0x7FE0) << 8;
}

TTG_LANE_INLINE uint32_t ttg_vu_lane(enum ttg_vu_operation operation, uint32_t a, uint32_t b, uint32_t c)
{
    switch (operation) {
    case TTG_VU_AND:
        return a & b;
    case TTG_VU_OR:
        return a | b;
    case TTG_VU_XOR:
        return a ^ b;
    case TTG_VU_ADD:
        return a + b;
    case TTG_VU_SUBTRACT:
        return a - b;
    /* A merge is a write, which leaves c in the other lanes without reading it. */
    case TTG_VU_SELECT:
    case TTG_VU_MERGE:
        return (a & b) | (~a & c);

    case TTG_VU_SHIFT_LEFT:
        return a << (b & 31);
    case TTG_VU_SHIFT_RIGHT:
        return a >> (b & 31);
    case TTG_VU_SHIFT:
        return ttg_lane_select((int32_t)b < 0, a >> (-b & 31), a << (b & 31));
    case TTG_VU_SHIFT_SIGNED:
        return ttg_lane_select((int32_t)b < 0, (uint32_t)((int32_t)a >> (-b & 31)), a << (b & 31));
    case TTG_VU_LEADING_ZEROS:
        return ttg_vu_leading_zeros(a);
    case TTG_VU_MUL24_LOW:
        return a * b & TTG_VU_MANTISSA;
    case TTG_VU_MUL24_HIGH:
        return ttg_vu_high_product(a & TTG_VU_MANTISSA, b & TTG_VU_MANTISSA);

    case TTG_VU_EQUAL:
        return ttg_vu_mask(a == b);
    case TTG_VU_LESS:
        return ttg_vu_mask((int32_t)a < (int32_t)b);
    case TTG_VU_BELOW:
        return ttg_vu_mask(ttg_vu_rank(a) < ttg_vu_rank(b));
    case TTG_VU_MINIMUM:
        return ttg_lane_select(ttg_vu_rank(a) < ttg_vu_rank(b), a, b);
    case TTG_VU_MAXIMUM:
        return ttg_lane_select(ttg_vu_rank(a) < ttg_vu_rank(b), b, a);

    case TTG_VU_EXPONENT:
        return (uint32_t)ttg_exponent(a) - b;
    case TTG_VU_FRACTION:
        return (a & TTG_VU_MANTISSA) | b;
    case TTG_VU_SET_EXPONENT:
        return (a & ~TTG_EXPONENT) | (b << 23 & TTG_EXPONENT);
    case TTG_VU_ADD_EXPONENT:
        return ttg_lane_select(ttg_exponent(a) == 255, a, (a & ~TTG_EXPONENT) | ((a + (b << 23)) & TTG_EXPONENT));
    case TTG_VU_ABS_INTEGER:
        return ttg_vu_negated_if(a, a);
    case TTG_VU_ABS_FLOAT:
        return ttg_lane_select(ttg_lane_magnitude(a) > (int32_t)TTG_EXPONENT, a, a & ~TTG_SIGN);
    case TTG_VU_FLUSH:
        return ttg_lane_flush(a) & b;

    case TTG_VU_TO_SIGN_MAGNITUDE:
        return (a & TTG_SIGN) | ttg_vu_negated_if(a, a);
    case TTG_VU_FROM_SIGN_MAGNITUDE:
        return ttg_vu_negated_if(a & ~TTG_SIGN, a);
    case TTG_VU_TO_CELL:
        return ttg_cell_of_word(a);
    case TTG_VU_FROM_CELL:
        return ttg_word_of_cell(a);
    case TTG_VU_CUT_TO_FLOAT16:
        return ttg_cut_to_fp16(a);
    case TTG_VU_TO_FLOAT16_CELL:
        return ttg_vu_float16_cell(a);
    case TTG_VU_FROM_FLOAT16_CELL:
        return ttg_vu_float16_of_cell(a);

    case TTG_VU_CAST:
        return (a & TTG_SIGN) | (union ttg_lane){.value = (float)ttg_lane_magnitude(a)}.bits;
    case TTG_VU_CAST_RANDOMLY:
        return ttg_vu_cast_randomly(a, b);
    case TTG_VU_ROUND_FLOAT:
        return ttg_vu_round_float(a, b, c);
    case TTG_VU_ROUND_TO_INTEGER:
        return ttg_vu_round_to_integer(a, b, c);
    case TTG_VU_SCALE_DOWN:
        return ttg_vu_scale_down(a, b, c & 31);
    case TTG_VU_CAP:
        return ttg_vu_cap(a, b);

    case TTG_VU_RECIPROCAL:
        return ttg_vu_reciprocal(a & ~TTG_SIGN);
    case TTG_VU_EXPONENTIAL:
        return ttg_vu_exponential(a & ~TTG_SIGN);
    case TTG_VU_ENTRY8:
        return ttg_vu_entry8(a >> (b & 31) & 0xFF);
    case TTG_VU_ENTRY16:
        return ttg_vu_entry16(a >> (b & 31) & 0xFFFF);
    default:
        return 0;
    }
}

/* One step of a lane's random numbers. The bit that comes in is the inverted parity of four taps. */
TTG_LANE_INLINE uint32_t ttg_vu_next_random(uint32_t state)
{
    return (~(state ^ state << 10 ^ state << 30 ^ state << 31) & TTG_SIGN) | state >> 1;
}
