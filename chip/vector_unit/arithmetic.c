#include "chip/vector_unit/builder.h"

enum { KEEPS_SIGN = 4 };

static ttg_vu_value choose(struct ttg_vu_builder *builder, ttg_vu_value condition, ttg_vu_value yes, ttg_vu_value no)
{
    return ttg_vu_apply(&builder->graph, TTG_VU_SELECT, condition, yes, no);
}

ttg_vu_value ttg_vu_multiply_add(struct ttg_vu_builder *builder, ttg_vu_value a, ttg_vu_value b, ttg_vu_value c,
                                 uint32_t mode)
{
    if (mode & 3 && !builder->state.blackhole)
        ttg_vu_refuse(builder, "SFPMAD with a negated operand on Wormhole");
    ttg_vu_value *negated = ttg_vu_is_constant(&builder->graph, b) ? &b : &a;
    *negated = ttg_vu_with(builder, TTG_VU_XOR, *negated, mode & 1 ? TTG_SIGN : 0);
    c = ttg_vu_with(builder, TTG_VU_XOR, c, mode & 2 ? TTG_SIGN : 0);
    return ttg_vu_apply(&builder->graph, TTG_VU_MAD, a, b, c);
}

ttg_vu_value ttg_vu_shift(struct ttg_vu_builder *builder, ttg_vu_value value, ttg_vu_value left, bool is_signed)
{
    if (is_signed || !ttg_vu_is_constant(&builder->graph, left))
        return ttg_vu_binary(builder, is_signed ? TTG_VU_SHIFT_SIGNED : TTG_VU_SHIFT, value, left);
    const uint32_t places = builder->graph.nodes[left].immediate;
    return places & TTG_SIGN ? ttg_vu_with(builder, TTG_VU_SHIFT_RIGHT, value, -places)
                             : ttg_vu_binary(builder, TTG_VU_SHIFT_LEFT, value, left);
}

ttg_vu_value ttg_vu_cast(struct ttg_vu_builder *builder, ttg_vu_value value, uint32_t mode)
{
    static const enum ttg_vu_operation operations[] = {TTG_VU_CAST, TTG_VU_CAST_RANDOMLY, TTG_VU_ABS_INTEGER,
                                                       TTG_VU_TO_SIGN_MAGNITUDE};
    if (mode > (builder->state.blackhole ? 3U : 1U))
        ttg_vu_refuse(builder, "SFPCAST in mode %u", mode);
    return ttg_vu_binary(builder, operations[mode % 4], value, mode == 1 ? ttg_vu_draw(builder) : TTG_VU_ZERO);
}

ttg_vu_value ttg_vu_round(struct ttg_vu_builder *builder, ttg_vu_value value, ttg_vu_value places, uint32_t mode,
                          uint32_t rounding)
{
    enum { NEAREST, STOCHASTIC, TOWARDS_ZERO };
    static const uint32_t limits[] = {0, 0, 255, TTG_SIGN | 127, 255, TTG_SIGN | 127, 65535, TTG_SIGN | 32767};
    struct ttg_vu_graph *graph = &builder->graph;
    if (rounding > (builder->state.blackhole ? TOWARDS_ZERO : STOCHASTIC))
        ttg_vu_refuse(builder, "SFP_STOCH_RND with rounding %u", rounding);
    ttg_vu_value threshold = ttg_vu_word(builder, rounding == NEAREST ? 0x400000 : TTG_VU_MANTISSA);
    if (rounding == STOCHASTIC)
        threshold = ttg_vu_binary(builder, TTG_VU_AND, ttg_vu_draw(builder), threshold);
    else
        ttg_vu_skip_random(builder);

    mode %= 8;
    if (mode <= 1) {
        /* In a 32-bit DST such a rounding is no narrowing for the store, but a part of the function. */
        if (builder->state.unrounded && !ttg_dst_is_wide(builder->state.dst_format))
            return value;
        return ttg_vu_apply(graph, TTG_VU_ROUND_FLOAT, value, threshold, ttg_vu_word(builder, mode ? 16 : 13));
    }
    if (mode == 4 || mode == 5)
        return ttg_vu_with(builder, TTG_VU_CAP, ttg_vu_apply(graph, TTG_VU_SCALE_DOWN, value, threshold, places),
                           limits[mode]);
    return ttg_vu_apply(graph, TTG_VU_ROUND_TO_INTEGER, value, threshold, ttg_vu_word(builder, limits[mode]));
}

ttg_vu_value ttg_vu_approximate(struct ttg_vu_builder *builder, ttg_vu_value value, ttg_vu_value sign, uint32_t mode)
{
    const ttg_vu_value size = ttg_vu_with(builder, mode <= 1 ? TTG_VU_RECIPROCAL : TTG_VU_EXPONENTIAL, value, 0);
    if (mode == 1)
        return choose(builder, ttg_vu_with(builder, TTG_VU_LESS, sign, 0), size, value);
    return ttg_vu_copy_field(builder, size, value, TTG_SIGN);
}

/* ---- Tables, of the ranges below 1, below 2 and beyond ---- */

struct ranges {
    ttg_vu_value value, magnitude, below_1, below_2;
};

static struct ranges ranges_of(struct ttg_vu_builder *builder, ttg_vu_value value)
{
    const ttg_vu_value magnitude = ttg_vu_with(builder, TTG_VU_AND, value, ~TTG_SIGN);
    return (struct ranges){value, magnitude, ttg_vu_with(builder, TTG_VU_LESS, magnitude, ttg_float_bits(1)),
                           ttg_vu_with(builder, TTG_VU_LESS, magnitude, ttg_float_bits(2))};
}

static ttg_vu_value look_up(struct ttg_vu_builder *builder, struct ranges ranges, const ttg_vu_value table[3])
{
    return choose(builder, ranges.below_1, table[0], choose(builder, ranges.below_2, table[1], table[2]));
}

static ttg_vu_value line(struct ttg_vu_builder *builder, struct ranges ranges, ttg_vu_value slope,
                         ttg_vu_value intercept, uint32_t mode)
{
    const ttg_vu_value result = ttg_vu_apply(&builder->graph, TTG_VU_MAD, slope, ranges.magnitude, intercept);
    return mode & KEEPS_SIGN ? ttg_vu_copy_field(builder, result, ranges.value, TTG_SIGN) : result;
}

ttg_vu_value ttg_vu_lut8(struct ttg_vu_builder *builder, ttg_vu_value value, const ttg_vu_value lines[3], uint32_t mode)
{
    const struct ranges ranges = ranges_of(builder, value);
    const ttg_vu_value pair = look_up(builder, ranges, lines), slope = ttg_vu_with(builder, TTG_VU_ENTRY8, pair, 8);
    return line(builder, ranges, slope, ttg_vu_with(builder, TTG_VU_ENTRY8, pair, 0), mode);
}

ttg_vu_value ttg_vu_lut(struct ttg_vu_builder *builder, ttg_vu_value value, const ttg_vu_value slopes[3],
                        const ttg_vu_value intercepts[3], uint32_t mode)
{
    enum { LATER_CUT = 1, HALVES = 2, THREE_PAIRS = 8 };
    const struct ranges ranges = ranges_of(builder, value);
    const ttg_vu_value first = look_up(builder, ranges, slopes);
    if (!(mode & HALVES))
        return line(builder, ranges, first, look_up(builder, ranges, intercepts), mode);
    if (mode & THREE_PAIRS) {
        const ttg_vu_value slope = ttg_vu_with(builder, TTG_VU_ENTRY16, first, 16);
        return line(builder, ranges, slope, ttg_vu_with(builder, TTG_VU_ENTRY16, first, 0), mode);
    }
    /* Each range is cut in two, and the upper part has the high halves. */
    const ttg_vu_value cuts[] = {ttg_vu_word(builder, ttg_float_bits(0.5F)), ttg_vu_word(builder, ttg_float_bits(1.5F)),
                                 ttg_vu_word(builder, ttg_float_bits(mode & LATER_CUT ? 4 : 3))};
    const ttg_vu_value lower = ttg_vu_binary(builder, TTG_VU_LESS, ranges.magnitude, look_up(builder, ranges, cuts));
    const ttg_vu_value half = choose(builder, lower, TTG_VU_ZERO, ttg_vu_word(builder, 16));
    const ttg_vu_value slope = ttg_vu_binary(builder, TTG_VU_ENTRY16, first, half);
    return line(builder, ranges, slope,
                ttg_vu_binary(builder, TTG_VU_ENTRY16, look_up(builder, ranges, intercepts), half), mode);
}

/* ---- Order, and moves between lanes ---- */

static uint32_t lanes_with_maximum(struct ttg_vu_builder *builder, uint32_t groups)
{
    builder->summary.swaps |= !builder->summary.sets_lanes;
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < TTG_VU_GROUP; i++)
        lanes ^= builder->state.control.lane_settings[i] & TTG_VU_INVERTS_ORDER ? 0x01010101U << i : 0;
    for (uint32_t i = 0; i < 4; i++)
        lanes ^= groups >> i & 1 ? 0xFFU << i * TTG_VU_GROUP : 0;
    return lanes;
}

ttg_vu_value ttg_vu_out_of_order(struct ttg_vu_builder *builder, ttg_vu_value c, ttg_vu_value d, uint32_t groups)
{
    const ttg_vu_value reversed = ttg_vu_pattern(&builder->graph, lanes_with_maximum(builder, groups));
    return ttg_vu_binary(builder, TTG_VU_XOR, ttg_vu_binary(builder, TTG_VU_BELOW, c, d), reversed);
}

ttg_vu_value ttg_vu_extreme(struct ttg_vu_builder *builder, ttg_vu_value c, ttg_vu_value d, uint32_t groups)
{
    const uint32_t lanes = lanes_with_maximum(builder, groups);
    if (lanes == 0 || lanes == UINT32_MAX)
        return ttg_vu_binary(builder, lanes ? TTG_VU_MAXIMUM : TTG_VU_MINIMUM, c, d);
    return choose(builder, ttg_vu_out_of_order(builder, c, d, groups), c, d);
}

ttg_vu_value ttg_vu_transposed(struct ttg_vu_builder *builder, const ttg_vu_value four[4], uint32_t group)
{
    struct ttg_vu_graph *graph = &builder->graph;
    const ttg_vu_value of_each = ttg_vu_word(builder, 0x40 + 0x11 * group);
    const ttg_vu_value low = ttg_vu_apply(graph, TTG_VU_GATHER, four[0], four[1], of_each);
    const ttg_vu_value high = ttg_vu_apply(graph, TTG_VU_GATHER, four[2], four[3], of_each);
    return ttg_vu_apply(graph, TTG_VU_GATHER, low, high, ttg_vu_word(builder, 0x5410));
}

ttg_vu_value ttg_vu_shift_lanes(struct ttg_vu_builder *builder, ttg_vu_value value, bool rotates)
{
    const ttg_vu_value rotated = ttg_vu_with(builder, TTG_VU_ROTATE, value, 0);
    return rotates ? rotated : ttg_vu_binary(builder, TTG_VU_AND, rotated, ttg_vu_pattern(&builder->graph, 0xFEFEFEFE));
}
