/* SFPLOAD and SFPSTORE, and the counters that they address DST by. */
#include "chip/vector_unit/builder.h"

enum format {
    DEFAULT,
    FLOAT16,
    BFLOAT16,
    FLOAT32,
    INT32,
    INT8,
    UINT16,
    HIGH16,
    INT16,
    LOW16,
    INT32_ALL_LANES,
    ZEROS,
    INT32_CONVERTED,
    INT8_CONVERTED,
    LOW16_ONLY,
    HIGH16_ONLY,
};

/* An address mode. */
enum { STEP_BITS = 0x3FF, FROM_SAVED = 1 << 10, CLEARS = 1 << 11, THEN_SAVES = 1 << 12 };

static uint16_t wrapped(uint32_t address) { return address % TTG_VU_ROWS; }

void ttg_vu_apply_address_mode(struct ttg_vu_builder *builder, uint32_t mode)
{
    struct ttg_vu_addressing *own = &builder->state.addressing;
    if (!builder->state.blackhole && (own->mode_base || own->bias))
        mode += 4;
    mode %= TTG_VU_ADDRESS_MODES;
    builder->summary.modes_used |= (uint8_t)(1U << mode & ~(uint32_t)builder->summary.modes_set);

    const uint32_t bits = own->modes[mode], step = bits & STEP_BITS;
    own->counter = bits & CLEARS ? 0 : wrapped(step + (bits & FROM_SAVED ? own->saved_counter : own->counter));
    if (bits & (FROM_SAVED | CLEARS | THEN_SAVES))
        own->saved_counter = own->counter;
    own->bias = own->bias_steps[mode] & 16 ? 0 : (own->bias + own->bias_steps[mode]) & 1;
}

void ttg_vu_set_counter(struct ttg_vu_builder *builder, uint32_t word)
{
    struct ttg_vu_addressing *own = &builder->state.addressing;
    const bool from_saved = word >> 20 & 1, from_counter = word >> 21 & 1;
    if (word & 4 || from_counter)
        own->counter = own->saved_counter = wrapped((word >> 14 & 15) + (from_counter ? own->counter
                                                                         : from_saved ? own->saved_counter
                                                                                      : 0U));
}

void ttg_vu_step_counter(struct ttg_vu_builder *builder, uint32_t word)
{
    struct ttg_vu_addressing *own = &builder->state.addressing;
    if (word >> 20 & 1)
        own->counter = own->saved_counter = wrapped(own->saved_counter + (word >> 14 & 15));
    else
        own->counter = wrapped(own->counter + (word >> 14 & 15));
}

/* The other options of a processor concern the matrix unit or the packer. */
void ttg_vu_set_option(struct ttg_vu_builder *builder, uint32_t option, uint16_t value)
{
    struct ttg_vu_addressing *own = &builder->state.addressing;
    const bool blackhole = builder->state.blackhole;
    const uint32_t mode = option - (blackhole ? 28 : 23), bias_mode = option - (blackhole ? 47 : 48);
    if (mode < TTG_VU_ADDRESS_MODES) {
        own->modes[mode] = value;
        builder->summary.modes_set |= (uint8_t)(1U << mode);
    } else if (bias_mode < TTG_VU_ADDRESS_MODES) {
        own->bias_steps[bias_mode] = value;
    } else if (option == 2 && !blackhole) {
        own->mode_base = value & 1;
    }
}

/* ---- Both widths, whichever DST has. Sixteen bits travel as a bfloat16 would, in the upper half of a word. ---- */

static bool is_wide(const struct ttg_vu_builder *builder) { return ttg_dst_is_wide(builder->state.dst_format); }

static ttg_vu_value unary(struct ttg_vu_builder *builder, enum ttg_vu_operation operation, ttg_vu_value a)
{
    return ttg_vu_binary(builder, operation, a, TTG_VU_ZERO);
}

static ttg_vu_value load16(struct ttg_vu_builder *builder, uint32_t address)
{
    if (!is_wide(builder))
        return ttg_vu_load_words(&builder->graph, address, TTG_VU_AS_STORED);
    const ttg_vu_value word = ttg_vu_load_words(&builder->graph, address, TTG_VU_HALF_OF_WORD);
    return address & 8 ? unary(builder, TTG_VU_FROM_CELL, word) : ttg_vu_with(builder, TTG_VU_AND, word, TTG_BF16_MASK);
}

static ttg_vu_value load_cell(struct ttg_vu_builder *builder, uint32_t address)
{
    return unary(builder, TTG_VU_TO_CELL, load16(builder, address));
}

static ttg_vu_value load32(struct ttg_vu_builder *builder, uint32_t address)
{
    if (is_wide(builder))
        return ttg_vu_load_words(&builder->graph, address, TTG_VU_AS_STORED);
    const ttg_vu_value high = ttg_vu_load_words(&builder->graph, address, TTG_VU_HIGH_CELL);
    const ttg_vu_value low = ttg_vu_load_words(&builder->graph, address, TTG_VU_LOW_CELL);
    return ttg_vu_copy_field(builder, unary(builder, TTG_VU_TO_CELL, low), high, TTG_BF16_MASK);
}

static void put(struct ttg_vu_builder *builder, uint32_t address, enum ttg_vu_view view, ttg_vu_value value,
                uint32_t bits)
{
    const ttg_vu_value mask = ttg_vu_with(builder, TTG_VU_AND, ttg_vu_enabled(builder), bits);
    builder->summary.stored_from |=
        ttg_vu_sources(&builder->graph.nodes[value]) | ttg_vu_sources(&builder->graph.nodes[mask]);
    ttg_vu_store_words(&builder->graph, address, view, value, mask);
}

static void store16(struct ttg_vu_builder *builder, uint32_t address, ttg_vu_value upper)
{
    if (!is_wide(builder))
        put(builder, address, TTG_VU_AS_STORED, upper, UINT32_MAX);
    else if (address & 8)
        put(builder, address, TTG_VU_HALF_OF_WORD, unary(builder, TTG_VU_TO_CELL, upper), ~TTG_BF16_MASK);
    else
        put(builder, address, TTG_VU_HALF_OF_WORD, upper, TTG_BF16_MASK);
}

/* It takes the low half. */
static void store_cell(struct ttg_vu_builder *builder, uint32_t address, ttg_vu_value cell)
{
    store16(builder, address, unary(builder, TTG_VU_FROM_CELL, cell));
}

static void store32(struct ttg_vu_builder *builder, uint32_t address, ttg_vu_value word)
{
    if (is_wide(builder)) {
        put(builder, address, TTG_VU_AS_STORED, word, UINT32_MAX);
        return;
    }
    put(builder, address, TTG_VU_HIGH_CELL, ttg_vu_with(builder, TTG_VU_AND, word, TTG_BF16_MASK), UINT32_MAX);
    put(builder, address, TTG_VU_LOW_CELL, unary(builder, TTG_VU_FROM_CELL, word), UINT32_MAX);
}

/* ---- Formats ---- */

static enum format format_of(struct ttg_vu_builder *builder, struct ttg_vu_access access, const char *instruction)
{
    const struct ttg_vu_state *state = &builder->state;
    if (access.format == INT32_ALL_LANES)
        ttg_vu_refuse(builder, "%s in format %u", instruction, access.format);
    if (access.format == DEFAULT)
        return is_wide(builder) ? FLOAT32 : state->dst_format == TTG_DST_FLOAT16 ? FLOAT16 : BFLOAT16;
    if (state->blackhole && access.format == INT32_CONVERTED)
        return INT32;
    return access.format;
}

static uint32_t address_of(const struct ttg_vu_builder *builder, struct ttg_vu_access access)
{
    return wrapped(access.address + builder->state.addressing.counter + builder->state.addressing.offset_rest);
}

/* A Float16 DST holds values, and not cells. */
static bool holds_float16(const struct ttg_vu_builder *builder) { return builder->state.dst_format == TTG_DST_FLOAT16; }

static ttg_vu_value load_integer(struct ttg_vu_builder *builder, uint32_t address, uint32_t places, uint32_t magnitudes)
{
    const ttg_vu_value upper = load16(builder, address);
    const ttg_vu_value field = ttg_vu_with(builder, TTG_VU_SHIFT_RIGHT, unary(builder, TTG_VU_TO_CELL, upper), places);
    return ttg_vu_copy_field(builder, ttg_vu_with(builder, TTG_VU_AND, field, magnitudes), upper, TTG_SIGN);
}

static ttg_vu_value load_as(struct ttg_vu_builder *builder, enum format format, uint32_t address, ttg_vu_value old)
{
    struct ttg_vu_graph *graph = &builder->graph;
    switch (format) {
    case FLOAT16:
        return holds_float16(builder) ? load16(builder, address)
                                      : unary(builder, TTG_VU_FROM_FLOAT16_CELL, load_cell(builder, address));
    case BFLOAT16:
        return load16(builder, address);
    case FLOAT32:
    case INT32:
        return load32(builder, address);
    case INT32_CONVERTED:
        return unary(builder, TTG_VU_FROM_SIGN_MAGNITUDE, load32(builder, address));
    case INT8:
        return load_integer(builder, address, 5, builder->state.blackhole ? 0xFF : 0x7F);
    case INT8_CONVERTED:
        return builder->state.blackhole
                   ? load_integer(builder, address, 5, 0x3FF)
                   : unary(builder, TTG_VU_FROM_SIGN_MAGNITUDE, load_integer(builder, address, 5, 0x3FF));
    case INT16:
        return load_integer(builder, address, 0, 0x7FFF);
    case UINT16:
    case LOW16:
        return load_cell(builder, address);
    case HIGH16:
        return ttg_vu_with(builder, TTG_VU_SHIFT_LEFT, load_cell(builder, address), 16);
    case LOW16_ONLY:
        return ttg_vu_apply(graph, TTG_VU_MERGE, ttg_vu_word(builder, ~TTG_BF16_MASK), load_cell(builder, address),
                            old);
    case HIGH16_ONLY:
        return ttg_vu_apply(graph, TTG_VU_MERGE, ttg_vu_word(builder, TTG_BF16_MASK),
                            ttg_vu_with(builder, TTG_VU_SHIFT_LEFT, load_cell(builder, address), 16), old);
    default:
        return TTG_VU_ZERO;
    }
}

ttg_vu_value ttg_vu_load(struct ttg_vu_builder *builder, struct ttg_vu_access access, ttg_vu_value old)
{
    const ttg_vu_value value =
        load_as(builder, format_of(builder, access, "SFPLOAD"), address_of(builder, access), old);
    ttg_vu_apply_address_mode(builder, access.mode);
    return value;
}

static void store_signed_cell(struct ttg_vu_builder *builder, uint32_t address, ttg_vu_value cell, ttg_vu_value sign)
{
    store16(builder, address, ttg_vu_copy_field(builder, unary(builder, TTG_VU_FROM_CELL, cell), sign, TTG_SIGN));
}

/* Ten bits of magnitude, over a fixed exponent. */
static void store_small_integer(struct ttg_vu_builder *builder, uint32_t address, ttg_vu_value value)
{
    const ttg_vu_value magnitude = ttg_vu_with(builder, TTG_VU_SHIFT_LEFT, value, 5);
    store_signed_cell(builder, address, ttg_vu_with(builder, TTG_VU_OR, magnitude, 16), value);
}

static void store_float16(struct ttg_vu_builder *builder, uint32_t address, ttg_vu_value value)
{
    const ttg_vu_value cut = unary(builder, TTG_VU_CUT_TO_FLOAT16, value);
    if (holds_float16(builder))
        store16(builder, address, builder->state.unrounded ? value : cut);
    else
        store_cell(builder, address, unary(builder, TTG_VU_TO_FLOAT16_CELL, cut));
}

static void store_cells(struct ttg_vu_builder *builder, uint32_t address, ttg_vu_value high, ttg_vu_value low)
{
    store32(builder, address, ttg_vu_copy_field(builder, low, unary(builder, TTG_VU_FROM_CELL, high), TTG_BF16_MASK));
}

void ttg_vu_store(struct ttg_vu_builder *builder, struct ttg_vu_access access, ttg_vu_value value)
{
    const uint32_t address = address_of(builder, access);
    const bool converts = !builder->state.blackhole;
    switch (format_of(builder, access, "SFPSTORE")) {
    case FLOAT16:
        store_float16(builder, address, value);
        break;
    case BFLOAT16:
        store16(builder, address,
                ttg_vu_with(builder, TTG_VU_FLUSH, value, builder->state.unrounded ? UINT32_MAX : TTG_BF16_MASK));
        break;
    case FLOAT32:
        store32(builder, address, ttg_vu_with(builder, TTG_VU_FLUSH, value, UINT32_MAX));
        break;
    case INT32:
        store32(builder, address, value);
        break;
    case INT32_CONVERTED:
        store32(builder, address, unary(builder, TTG_VU_TO_SIGN_MAGNITUDE, value));
        break;
    case INT8:
        store_small_integer(builder, address, value);
        break;
    case INT8_CONVERTED:
        store_small_integer(builder, address, converts ? unary(builder, TTG_VU_TO_SIGN_MAGNITUDE, value) : value);
        break;
    case INT16:
        store_signed_cell(builder, address, value, value);
        break;
    case UINT16:
    case LOW16_ONLY:
        store_cell(builder, address, value);
        break;
    case HIGH16_ONLY:
        store_cell(builder, address, ttg_vu_with(builder, TTG_VU_SHIFT_RIGHT, value, 16));
        break;
    case HIGH16:
        store_cells(builder, address, ttg_vu_with(builder, TTG_VU_SHIFT_RIGHT, value, 16), value);
        break;
    case LOW16:
        store_cells(builder, address, value, ttg_vu_with(builder, TTG_VU_SHIFT_RIGHT, value, 16));
        break;
    default:
        store16(builder, address, TTG_VU_ZERO);
        break;
    }
    ttg_vu_apply_address_mode(builder, access.mode);
}
