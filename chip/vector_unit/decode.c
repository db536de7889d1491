/* The vector unit's instructions, from their words. */
#include "chip/vector_unit/builder.h"
#include "chip/vector_unit/opcodes.h"

enum { CHIP_STACK_DEPTH = 8, INDEX_REGISTER = 7, FIRST_BACK_DOOR = 12 };

/* The fields of most instructions: c is the source, and d the destination, which is often a source too. */
struct fields {
    uint32_t immediate, a, b, c, d, mode;
};

static struct fields fields_of(uint32_t word)
{
    const uint32_t immediate = (uint32_t)((int32_t)(word << 8) >> 20);
    return (struct fields){immediate, word >> 16 & 15, word >> 12 & 15, word >> 8 & 15, word >> 4 & 15, word & 15};
}

static void refuse_mode(struct ttg_vu_builder *builder, uint32_t mode)
{
    ttg_vu_refuse(builder, "%s in mode %u", ttg_instruction_name(builder->word), mode);
}

static ttg_vu_value read_register(struct ttg_vu_builder *builder, uint32_t reg)
{
    if (builder->late >> reg & 1 && !builder->summary.early_reader) {
        builder->summary.early_reader = builder->word;
        builder->summary.late_writer = builder->previous_word;
    }
    return ttg_vu_read(builder, reg);
}

/* For an instruction that takes values from lanes that may not be enabled. */
static ttg_vu_value read_all_lanes(struct ttg_vu_builder *builder, uint32_t reg)
{
    read_register(builder, reg);
    return builder->cells[reg];
}

static ttg_vu_value of_c(struct ttg_vu_builder *builder, enum ttg_vu_operation operation, struct fields f, uint32_t b)
{
    return ttg_vu_with(builder, operation, read_register(builder, f.c), b);
}

/* ---- Loads and stores ---- */

static struct ttg_vu_access access_of(const struct ttg_vu_builder *builder, uint32_t word)
{
    return (struct ttg_vu_access){word & 0x3FF, word >> 16 & 15,
                                  builder->state.blackhole ? word >> 13 & 7 : word >> 14 & 3};
}

static void store(struct ttg_vu_builder *builder, uint32_t reg, struct ttg_vu_access access)
{
    /* Such a word goes to the templates of SFPLOADMACRO, and does not run. */
    if (reg >= FIRST_BACK_DOOR && !(builder->state.control.lane_settings[0] & TTG_VU_NO_BACK_DOOR))
        ttg_vu_apply_address_mode(builder, access.mode);
    else
        ttg_vu_store(builder, access, read_register(builder, reg));
}

static ttg_vu_value immediate_value(struct ttg_vu_builder *builder, uint32_t mode, uint32_t half, ttg_vu_value old)
{
    switch (mode) {
    case 0:
        return ttg_vu_word(builder, half << 16);
    case 1:
        return ttg_vu_word(builder, half >> 15 << 31 | ((half & 0x7FFF) + (TTG_FP16_REBIAS << 10)) << 13);
    case 2:
        return ttg_vu_word(builder, half);
    case 4:
        return ttg_vu_word(builder, (half ^ 0x8000) - 0x8000);
    case 8:
    case 10:
        return ttg_vu_apply(&builder->graph, TTG_VU_MERGE, ttg_vu_word(builder, mode == 8 ? TTG_BF16_MASK : 0xFFFF),
                            ttg_vu_word(builder, mode == 8 ? half << 16 : half), old);
    default:
        refuse_mode(builder, mode);
        return TTG_VU_ZERO;
    }
}

/* ---- Multiply-adds, whose modes 4 and 8 let each lane of L7 name the first source and the destination ---- */

static ttg_vu_value lanes_that_name(struct ttg_vu_builder *builder, ttg_vu_value names, uint32_t reg)
{
    return ttg_vu_with(builder, TTG_VU_EQUAL, names, reg);
}

static ttg_vu_value register_names(struct ttg_vu_builder *builder)
{
    return ttg_vu_with(builder, TTG_VU_AND, read_register(builder, INDEX_REGISTER), 15);
}

static ttg_vu_value first_factor(struct ttg_vu_builder *builder, struct fields f)
{
    if (!(f.mode & 4))
        return read_register(builder, f.a);
    const ttg_vu_value names = register_names(builder);
    ttg_vu_value value = TTG_VU_ZERO;
    for (uint32_t reg = 0; reg < TTG_VU_REGISTERS; reg++) {
        const ttg_vu_value others = ttg_vu_inverted_if(builder, true, lanes_that_name(builder, names, reg));
        value = ttg_vu_apply(&builder->graph, TTG_VU_MERGE, others, value, ttg_vu_read(builder, reg));
    }
    return value;
}

/* Blackhole waits for such a result by itself. */
static void write_late(struct ttg_vu_builder *builder, uint32_t d, uint32_t mode, ttg_vu_value value)
{
    if (!(mode & 8)) {
        ttg_vu_write(builder, d, value);
        builder->pending = (uint16_t)(d < TTG_VU_WRITABLE && !builder->state.blackhole ? 1U << d : 0);
        return;
    }
    const ttg_vu_value names = register_names(builder);
    for (uint32_t reg = 0; reg < TTG_VU_WRITABLE; reg++) {
        const ttg_vu_value lanes = lanes_that_name(builder, names, reg);
        ttg_vu_write(builder, reg,
                     ttg_vu_apply(&builder->graph, TTG_VU_MERGE, lanes, value, ttg_vu_read(builder, reg)));
    }
}

static void multiply_add(struct ttg_vu_builder *builder, struct fields f)
{
    const ttg_vu_value a = first_factor(builder, f), b = read_register(builder, f.b), c = read_register(builder, f.c);
    write_late(builder, f.d, f.mode, ttg_vu_multiply_add(builder, a, b, c, f.mode));
}

static void with_bfloat16(struct ttg_vu_builder *builder, struct fields f, bool adds)
{
    const ttg_vu_value number = ttg_vu_word(builder, builder->word >> 8 << 16), one = ttg_vu_word(builder, TTG_VU_ONE);
    const bool negates = builder->state.blackhole && f.mode & 2;
    const ttg_vu_value d = ttg_vu_with(builder, TTG_VU_XOR, read_register(builder, f.d), negates ? TTG_SIGN : 0);
    write_late(builder, f.d, f.mode, ttg_vu_multiply_add(builder, number, adds ? one : d, adds ? d : TTG_VU_ZERO, 0));
}

static void look_up(struct ttg_vu_builder *builder, uint32_t d, uint32_t mode, bool bytes)
{
    ttg_vu_value slopes[3], intercepts[3];
    for (uint32_t i = 0; i < 3; i++) {
        slopes[i] = read_register(builder, i);
        intercepts[i] = ttg_vu_read(builder, 4 + i);
    }
    const ttg_vu_value value = read_register(builder, 3);
    write_late(builder, d, mode,
               bytes ? ttg_vu_lut8(builder, value, slopes, mode)
                     : ttg_vu_lut(builder, value, slopes, intercepts, mode));
}

/* ---- Instructions that may set the flags ---- */

static void write_and_test(struct ttg_vu_builder *builder, struct fields f, ttg_vu_value value, bool tests,
                           ttg_vu_value condition)
{
    ttg_vu_write(builder, f.d, value);
    const bool inverts = f.mode & 8;
    if (f.d < TTG_VU_WRITABLE && (tests || inverts))
        ttg_vu_set_flags(builder,
                         ttg_vu_inverted_if(builder, inverts, tests ? condition : builder->cells[TTG_VU_FLAGS]));
}

static void add_integers(struct ttg_vu_builder *builder, struct fields f)
{
    const ttg_vu_value other = f.mode & 1 ? ttg_vu_word(builder, f.immediate) : read_register(builder, f.d);
    const ttg_vu_value sum =
        ttg_vu_binary(builder, f.mode % 4 == 2 ? TTG_VU_SUBTRACT : TTG_VU_ADD, read_register(builder, f.c), other);
    write_and_test(builder, f, sum, !(f.mode & 4), ttg_vu_with(builder, TTG_VU_LESS, sum, 0));
}

static void extract_exponent(struct ttg_vu_builder *builder, struct fields f)
{
    const ttg_vu_value exponent = of_c(builder, TTG_VU_EXPONENT, f, f.mode & 1 ? 0 : 127);
    write_and_test(builder, f, exponent, f.mode & 2, ttg_vu_with(builder, TTG_VU_LESS, exponent, 0));
}

static void count_zeros(struct ttg_vu_builder *builder, struct fields f)
{
    const ttg_vu_value bits = of_c(builder, TTG_VU_AND, f, f.mode & 4 ? ~TTG_SIGN : UINT32_MAX);
    const ttg_vu_value any = ttg_vu_inverted_if(builder, true, ttg_vu_with(builder, TTG_VU_EQUAL, bits, 0));
    write_and_test(builder, f, ttg_vu_with(builder, TTG_VU_LEADING_ZEROS, bits, 0), f.mode & 2, any);
}

static void test(struct ttg_vu_builder *builder, struct fields f)
{
    if (builder->state.control.ignores_flags || f.mode & 8) {
        ttg_vu_set_flags(builder, TTG_VU_ZERO);
    } else if (f.mode & 1) {
        ttg_vu_set_flags(builder, f.immediate & 1 ? TTG_VU_ALL_ONES : TTG_VU_ZERO);
    } else {
        const ttg_vu_value holds = of_c(builder, f.mode & 2 ? TTG_VU_EQUAL : TTG_VU_LESS, f, 0);
        ttg_vu_set_flags(builder, ttg_vu_inverted_if(builder, f.mode == 2 || f.mode == 4, holds));
    }
}

static void compare(struct ttg_vu_builder *builder, struct fields f, bool inverts)
{
    const ttg_vu_value below =
        ttg_vu_binary(builder, TTG_VU_BELOW, read_all_lanes(builder, f.c), read_all_lanes(builder, f.d));
    const ttg_vu_value holds = ttg_vu_inverted_if(builder, inverts, below);
    const uint32_t depth = builder->state.control.depth;
    if (f.mode & 8)
        ttg_vu_write(builder, f.d, holds);
    if (f.mode & 1)
        ttg_vu_set_flags(builder, holds);
    if (f.mode & 2 && depth > 0) {
        ttg_vu_value *top = &builder->cells[TTG_VU_STACK + depth - 1];
        *top = ttg_vu_binary(builder, f.mode & 4 ? TTG_VU_OR : TTG_VU_AND, *top, holds);
    }
}

static void enable_flags(struct ttg_vu_builder *builder, struct fields f)
{
    bool *ignores = &builder->state.control.ignores_flags;
    *ignores = f.mode & 2 ? !(f.immediate & 1) : *ignores != (f.mode & 1);
    builder->cells[TTG_VU_FLAGS] = f.mode & 8 && !(f.immediate & 2) ? TTG_VU_ZERO : TTG_VU_ALL_ONES;
}

/* The other modes of SFPPOPC and SFPPUSHC, which leave the stack as deep as it is. */
static ttg_vu_value combine_flags(struct ttg_vu_builder *builder, uint32_t mode, ttg_vu_value a, ttg_vu_value b)
{
    if (mode <= 2)
        return ttg_vu_inverted_if(builder, mode == 2, b);
    if (mode >= 14)
        return mode == 14 ? TTG_VU_ALL_ONES : TTG_VU_ZERO;
    if (mode >= 11)
        return ttg_vu_inverted_if(builder, mode != 11, mode == 13 ? a : ttg_vu_binary(builder, TTG_VU_XOR, a, b));
    const ttg_vu_value first = ttg_vu_inverted_if(builder, mode >= 7, a);
    return ttg_vu_binary(builder, mode & 1 ? TTG_VU_AND : TTG_VU_OR, first,
                         ttg_vu_inverted_if(builder, (mode - 3) & 2, b));
}

static void use_stack(struct ttg_vu_builder *builder, uint32_t mode, bool pushes)
{
    const struct ttg_vu_control *control = &builder->state.control;
    ttg_vu_value *flags = &builder->cells[TTG_VU_FLAGS], *top = &builder->cells[TTG_VU_STACK + control->depth - 1];
    const bool needs_top = pushes || mode < 13;
    if (mode == 0 && pushes)
        ttg_vu_push_flags(builder, CHIP_STACK_DEPTH);
    else if (mode == 0)
        ttg_vu_pop_flags(builder);
    else if (control->ignores_flags || control->stacked_ignoring || (needs_top && control->depth == 0) ||
             (pushes && !builder->state.blackhole))
        refuse_mode(builder, mode);
    else if (!pushes)
        *flags = combine_flags(builder, mode, *flags, *top);
    else if (mode == 13)
        *top = *flags = ttg_vu_inverted_if(builder, true, *flags);
    else
        *top = combine_flags(builder, mode, *top, *flags);
}

/* ---- Moves ---- */

static void move(struct ttg_vu_builder *builder, struct fields f)
{
    if (f.mode == 2 && f.d < TTG_VU_WRITABLE)
        builder->cells[f.d] = read_all_lanes(builder, f.c);
    else if (!(f.mode & 8))
        ttg_vu_write(builder, f.d, of_c(builder, TTG_VU_XOR, f, f.mode & 1 ? TTG_SIGN : 0));
    else if (f.c == 9)
        ttg_vu_write(builder, f.d, ttg_vu_draw(builder));
    else
        ttg_vu_refuse(builder, "SFPMOV from the unit's configuration");
}

static void exchange(struct ttg_vu_builder *builder, ttg_vu_value lanes, uint32_t c, uint32_t d, uint32_t limit)
{
    const ttg_vu_value from_c = ttg_vu_read(builder, c), from_d = ttg_vu_read(builder, d);
    if (c < limit)
        ttg_vu_write(builder, c, ttg_vu_apply(&builder->graph, TTG_VU_SELECT, lanes, from_d, from_c));
    if (d < limit)
        ttg_vu_write(builder, d, ttg_vu_apply(&builder->graph, TTG_VU_SELECT, lanes, from_c, from_d));
}

static void swap(struct ttg_vu_builder *builder, struct fields f)
{
    static const uint8_t groups_with_maximum[16] = {0, 0, 0xC, 0xA, 0x6, 0xE, 0xD, 0xB, 0x7, 0xF};
    const uint32_t groups = groups_with_maximum[f.mode];
    const ttg_vu_value c = read_register(builder, f.c), d = read_register(builder, f.d);
    uint32_t indexed = 0;
    for (size_t i = 0; i < TTG_VU_GROUP; i++)
        indexed += builder->state.control.lane_settings[i] & TTG_VU_SWAPS_INDICES ? 1 : 0;
    if (f.mode > 9 || indexed % TTG_VU_GROUP != 0)
        refuse_mode(builder, f.mode);

    if (f.mode != 0 && !indexed) {
        ttg_vu_write(builder, f.c, ttg_vu_extreme(builder, c, d, groups ^ 15));
        ttg_vu_write(builder, f.d, ttg_vu_extreme(builder, c, d, groups));
        return;
    }
    const ttg_vu_value lanes = f.mode == 0 ? TTG_VU_ALL_ONES : ttg_vu_out_of_order(builder, c, d, groups);
    exchange(builder, lanes, f.c, f.d, indexed ? 4 : TTG_VU_WRITABLE);
    if (indexed)
        exchange(builder, lanes, 4 + f.c % 4, 4 + f.d % 4, TTG_VU_WRITABLE);
}

static void transpose(struct ttg_vu_builder *builder)
{
    ttg_vu_value old[TTG_VU_WRITABLE];
    for (uint32_t reg = 0; reg < TTG_VU_WRITABLE; reg++)
        old[reg] = builder->cells[reg];
    for (uint32_t reg = 0; reg < TTG_VU_WRITABLE; reg++)
        ttg_vu_write(builder, reg, ttg_vu_transposed(builder, &old[reg & 4], reg % 4));
}

/* L0 to L2 take the next register's value, and L3 a new one. */
static void move_down(struct ttg_vu_builder *builder, ttg_vu_value last)
{
    for (uint32_t reg = 0; reg < 3; reg++)
        ttg_vu_write(builder, reg, ttg_vu_read(builder, reg + 1));
    ttg_vu_write(builder, 3, last);
}

static void shift2(struct ttg_vu_builder *builder, struct fields f)
{
    if (f.mode == 0) {
        move_down(builder, TTG_VU_ZERO);
    } else if (f.mode == 1) {
        move_down(builder, ttg_vu_apply(&builder->graph, TTG_VU_GATHER, builder->cells[0], TTG_VU_ZERO,
                                        ttg_vu_word(builder, 0x4321)));
    } else if (f.mode == 2) {
        move_down(builder, ttg_vu_shift_lanes(builder, read_all_lanes(builder, f.c), true));
    } else if (f.mode == 3 || (f.mode == 4 && builder->state.blackhole)) {
        write_late(builder, f.d, 0, ttg_vu_shift_lanes(builder, read_all_lanes(builder, f.c), f.mode == 3));
    } else if (f.mode == 5 || f.mode == 6) {
        const ttg_vu_value left = f.mode == 5 ? read_register(builder, f.c) : ttg_vu_word(builder, f.immediate);
        ttg_vu_write(builder, f.d, ttg_vu_shift(builder, read_register(builder, f.b), left, false));
    } else {
        refuse_mode(builder, f.mode); /* Wormhole's mode 4 shifts in junk */
    }
}

/* ---- Configuration ---- */

static void set_lanes(struct ttg_vu_builder *builder, ttg_vu_value value, uint32_t mode, uint32_t columns)
{
    const uint32_t bits = builder->graph.nodes[value].immediate, how = mode & 6;
    if (!ttg_vu_is_constant(&builder->graph, value) || ttg_vu_enabled(builder) != TTG_VU_ALL_ONES)
        ttg_vu_refuse(builder, "SFPCONFIG of lane settings that depend on data");
    builder->summary.sets_lanes = true;
    for (uint32_t i = 0; i < TTG_VU_GROUP; i++) {
        const uint32_t old = builder->state.control.lane_settings[i];
        const uint32_t next = how == 0 ? bits : how == 2 ? old | bits : how == 4 ? old & bits : old ^ bits;
        if (next & ~(uint32_t)(TTG_VU_NO_BACK_DOOR | TTG_VU_SWAPS_INDICES | TTG_VU_INVERTS_ORDER))
            ttg_vu_refuse(builder, "SFPCONFIG of the lane settings 0x%X", next);
        if (columns >> i & 1)
            builder->state.control.lane_settings[i] = (uint16_t)next;
    }
}

/* The destinations below 11 belong to SFPLOADMACRO, which is refused where it is used. */
static void configure(struct ttg_vu_builder *builder, struct fields f)
{
    static const float defaults[] = {-1, 1 / 65536.0F, -0.67487759F, -0.34484843F};
    const uint32_t half = builder->word >> 8 & 0xFFFF;
    uint32_t columns = 0;
    for (uint32_t i = 0; i < TTG_VU_GROUP; i++)
        columns |= f.mode & 8 ? (half >> 2 * i & 1) << i : 1U << i;
    if (f.d < TTG_VU_FIRST_PROGRAMMABLE)
        return;
    const bool settings = f.d == TTG_VU_LANE_NUMBERS;
    const ttg_vu_value value =
        !(f.mode & 1)
            ? read_all_lanes(builder, 0)
            : ttg_vu_word(builder, settings ? half : ttg_float_bits(defaults[f.d - TTG_VU_FIRST_PROGRAMMABLE]));
    if (settings)
        set_lanes(builder, value, f.mode, columns);
    else
        ttg_vu_configure(builder, f.d, value, columns);
}

/* ---- Instructions that only write d ---- */

static ttg_vu_value bitwise(struct ttg_vu_builder *builder, enum ttg_vu_operation operation, struct fields f)
{
    const uint32_t other = builder->state.blackhole && operation != TTG_VU_XOR && f.mode & 1 ? f.b : f.d;
    return ttg_vu_binary(builder, operation, read_register(builder, other), read_register(builder, f.c));
}

static ttg_vu_value set_field(struct ttg_vu_builder *builder, struct fields f, uint32_t field, uint32_t places)
{
    const ttg_vu_value source = f.mode & 1 ? ttg_vu_word(builder, f.immediate << places) : read_register(builder, f.d);
    return ttg_vu_copy_field(builder, read_register(builder, f.c), source, field);
}

static ttg_vu_value shift(struct ttg_vu_builder *builder, struct fields f)
{
    if (f.mode > 1 && !builder->state.blackhole)
        refuse_mode(builder, f.mode);
    const ttg_vu_value left = f.mode & 1 ? ttg_vu_word(builder, f.immediate) : read_register(builder, f.c);
    return ttg_vu_shift(builder, read_register(builder, (f.mode & 5) == 5 ? f.c : f.d), left, f.mode & 2);
}

static ttg_vu_value round_register(struct ttg_vu_builder *builder, struct fields f)
{
    const ttg_vu_value places = f.mode & 8 ? ttg_vu_word(builder, builder->word >> 16 & 31) : ttg_vu_read(builder, f.b);
    return ttg_vu_round(builder, read_register(builder, f.c), places, f.mode, builder->word >> 21 & 7);
}

static ttg_vu_value multiply_integers(struct ttg_vu_builder *builder, struct fields f)
{
    if (f.c != 9)
        ttg_vu_refuse(builder, "SFPMUL24 with an addend");
    const ttg_vu_value a = first_factor(builder, f);
    return ttg_vu_binary(builder, f.mode & 1 ? TTG_VU_MUL24_HIGH : TTG_VU_MUL24_LOW, a, read_register(builder, f.b));
}

static ttg_vu_value result_of(struct ttg_vu_builder *builder, enum ttg_opcode opcode, struct fields f)
{
    switch (opcode) {
    case TTG_OP_SFPAND:
        return bitwise(builder, TTG_VU_AND, f);
    case TTG_OP_SFPOR:
        return bitwise(builder, TTG_VU_OR, f);
    case TTG_OP_SFPXOR:
        return bitwise(builder, TTG_VU_XOR, f);
    case TTG_OP_SFPNOT:
        return of_c(builder, TTG_VU_XOR, f, UINT32_MAX);
    case TTG_OP_SFPSHFT:
        return shift(builder, f);
    case TTG_OP_SFPABS:
        return of_c(builder, f.mode & 1 ? TTG_VU_ABS_FLOAT : TTG_VU_ABS_INTEGER, f, 0);
    case TTG_OP_SFPEXMAN:
        return of_c(builder, TTG_VU_FRACTION, f, f.mode & 1 ? 0 : 0x800000);
    case TTG_OP_SFPDIVP2:
        return of_c(builder, f.mode & 1 ? TTG_VU_ADD_EXPONENT : TTG_VU_SET_EXPONENT, f, f.immediate);
    case TTG_OP_SFPSETSGN:
        return set_field(builder, f, TTG_SIGN, 31);
    case TTG_OP_SFPSETMAN:
        return set_field(builder, f, TTG_VU_MANTISSA, 11);
    case TTG_OP_SFPSETEXP:
        return f.mode & 3 ? set_field(builder, f, TTG_EXPONENT, 23)
                          : ttg_vu_binary(builder, TTG_VU_SET_EXPONENT, read_register(builder, f.c),
                                          read_register(builder, f.d));
    case TTG_OP_SFPCAST:
        return ttg_vu_cast(builder, read_register(builder, f.c), f.mode);
    case TTG_OP_SFP_STOCH_RND:
        return round_register(builder, f);
    case TTG_OP_SFPARECIP:
        return ttg_vu_approximate(builder, read_register(builder, f.c), ttg_vu_read(builder, f.b), f.mode);
    default:
        ttg_vu_refuse(builder, "%s", ttg_instruction_name(builder->word));
        return TTG_VU_ZERO;
    }
}

static void run(struct ttg_vu_builder *builder, uint32_t word)
{
    const struct fields f = fields_of(word);
    const uint32_t reg = word >> 20 & 15, format = word >> 16 & 15;
    const enum ttg_opcode opcode = ttg_opcode_of(word);
    if (opcode >= TTG_OP_SFPLE && opcode <= TTG_OP_SFPARECIP && !builder->state.blackhole)
        ttg_vu_refuse(builder, "%s on Wormhole", ttg_instruction_name(word));
    switch (opcode) {
    case TTG_OP_NOP:
    case TTG_OP_DMANOP:
    case TTG_OP_SFPNOP:
    case TTG_OP_STALLWAIT:
        break;
    case TTG_OP_SETRWC:
        ttg_vu_set_counter(builder, word);
        break;
    case TTG_OP_INCRWC:
        ttg_vu_step_counter(builder, word);
        break;
    case TTG_OP_SETC16:
        ttg_vu_set_option(builder, word >> 16 & 0xFF, (uint16_t)word);
        break;

    case TTG_OP_SFPLOAD:
        ttg_vu_write(builder, reg, ttg_vu_load(builder, access_of(builder, word), ttg_vu_read(builder, reg)));
        break;
    case TTG_OP_SFPLOADI:
        ttg_vu_write(builder, reg, immediate_value(builder, format, word & 0xFFFF, ttg_vu_read(builder, reg)));
        break;
    case TTG_OP_SFPSTORE:
        store(builder, reg, access_of(builder, word));
        break;

    case TTG_OP_SFPMAD:
    case TTG_OP_SFPADD:
    case TTG_OP_SFPMUL:
        multiply_add(builder, f);
        break;
    case TTG_OP_SFPADDI:
    case TTG_OP_SFPMULI:
        with_bfloat16(builder, f, opcode == TTG_OP_SFPADDI);
        break;
    case TTG_OP_SFPLUT:
        look_up(builder, reg, format, true);
        break;
    case TTG_OP_SFPLUTFP32:
        look_up(builder, f.d, f.mode, false);
        break;
    case TTG_OP_SFPMUL24:
        write_late(builder, f.d, f.mode, multiply_integers(builder, f));
        break;

    case TTG_OP_SFPIADD:
        add_integers(builder, f);
        break;
    case TTG_OP_SFPEXEXP:
        extract_exponent(builder, f);
        break;
    case TTG_OP_SFPLZ:
        count_zeros(builder, f);
        break;
    case TTG_OP_SFPSETCC:
        test(builder, f);
        break;
    case TTG_OP_SFPGT:
    case TTG_OP_SFPLE:
        compare(builder, f, opcode == TTG_OP_SFPLE);
        break;
    case TTG_OP_SFPENCC:
        enable_flags(builder, f);
        break;
    case TTG_OP_SFPCOMPC:
        ttg_vu_complement_flags(builder);
        break;
    case TTG_OP_SFPPUSHC:
    case TTG_OP_SFPPOPC:
        use_stack(builder, f.mode, opcode == TTG_OP_SFPPUSHC);
        break;

    case TTG_OP_SFPMOV:
        move(builder, f);
        break;
    case TTG_OP_SFPSWAP:
        swap(builder, f);
        break;
    case TTG_OP_SFPTRANSP:
        transpose(builder);
        break;
    case TTG_OP_SFPSHFT2:
        shift2(builder, f);
        break;
    case TTG_OP_SFPCONFIG:
        configure(builder, f);
        break;
    default:
        ttg_vu_write(builder, f.d, result_of(builder, opcode, f));
        break;
    }
}

void ttg_vu_decode(struct ttg_vu_builder *builder, uint32_t word)
{
    builder->previous_word = builder->word;
    builder->word = word;
    builder->late = builder->pending;
    builder->pending = 0;
    run(builder, word);
    /* A swap takes two cycles, of which an SFPNOP may have the second. */
    const bool stalls = ttg_opcode_of(builder->previous_word) == TTG_OP_SFPSWAP && ttg_opcode_of(word) != TTG_OP_SFPNOP;
    builder->summary.cycles += 1 + stalls;
}
