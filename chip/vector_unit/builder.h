/* Translates the vector unit's instructions into a graph. decode.c takes them as words, and SFPI takes them through the
 * functions here, with values in place of registers. */
#pragma once
#include "chip/vector_unit/graph.h"

enum { TTG_VU_ADDRESS_MODES = 8 };

/* What each processor has for itself. */
struct ttg_vu_addressing {
    uint16_t counter, saved_counter;
    uint16_t offset_rest; /* the low four bits of the offset. A program is run at the others. */
    uint16_t mode_base, bias;
    uint16_t modes[TTG_VU_ADDRESS_MODES], bias_steps[TTG_VU_ADDRESS_MODES];
};

/* The settings of a lane that are modelled. */
enum { TTG_VU_NO_BACK_DOOR = 2, TTG_VU_SWAPS_INDICES = 4, TTG_VU_INVERTS_ORDER = 0x100 };

/* What the processors share, besides the cells of the machine. Zeros are what a kernel finds. */
struct ttg_vu_control {
    uint32_t stacked_ignoring;
    uint16_t lane_settings[TTG_VU_GROUP];
    uint8_t depth;      /* of the flag stack */
    bool ignores_flags; /* so every lane is enabled */
    bool flags_in_cell; /* otherwise all are set */
    uint8_t no_padding;
};

/* Everything that a translation depends on, and that it may change. It has no padding, and compares as bytes. */
struct ttg_vu_state {
    struct ttg_vu_control control;
    struct ttg_vu_addressing addressing;
    bool blackhole;
    uint8_t dst_format; /* a ttg_dst_format, as the kernel was built */
    bool unrounded;     /* floats keep their 32 bits, even in a 16-bit DST */
    uint8_t no_padding[3];
};
_Static_assert(sizeof(struct ttg_vu_state) == 72, "a field has been added, or padding");

/* What the instructions do, for those who watch. Sets have a bit for each register or address mode. */
struct ttg_vu_summary {
    uint32_t cycles;
    uint16_t stored_from; /* the registers whose first values reach DST */
    uint16_t multiplied;  /* likewise, a multiply-add */
    uint16_t written, sources[TTG_VU_REGISTERS];
    uint16_t made_constant; /* those that end up with one word in every lane, whatever they held */
    uint32_t constants[TTG_VU_REGISTERS];
    uint8_t modes_used, modes_set;      /* used before they are set */
    bool swaps, sets_lanes;             /* likewise for the settings of the lanes, which only SFPSWAP heeds */
    uint32_t early_reader, late_writer; /* the first instruction that read a result too early, and the one before it */
};

struct ttg_vu_builder {
    struct ttg_vu_graph graph;
    struct ttg_vu_state state;
    struct ttg_vu_summary summary;
    char refusal[96]; /* the first thing that is not modelled, or empty */

    ttg_vu_value first[TTG_VU_ARGUMENTS], cells[TTG_VU_ARGUMENTS];
    uint32_t owed_random_steps;
    uint32_t word, previous_word;
    uint16_t late, pending; /* registers whose results the last instruction, and this one, deliver a cycle late */
};

/* Returns false if memory is short. The builder is the caller's to free with ttg_vu_graph_free in either case. */
bool ttg_vu_begin(struct ttg_vu_builder *builder, const struct ttg_vu_state *state);
/* Returns what ttg_vu_schedule does. `results` are changed. */
int ttg_vu_finish(struct ttg_vu_builder *builder, ttg_vu_value *results, uint32_t count,
                  struct ttg_vu_program *program);

void ttg_vu_refuse(struct ttg_vu_builder *builder, const char *format, ...) __attribute__((format(printf, 2, 3)));

static inline ttg_vu_value ttg_vu_word(struct ttg_vu_builder *builder, uint32_t word)
{
    return ttg_vu_constant(&builder->graph, word);
}

static inline ttg_vu_value ttg_vu_binary(struct ttg_vu_builder *builder, enum ttg_vu_operation operation,
                                         ttg_vu_value a, ttg_vu_value b)
{
    return ttg_vu_apply(&builder->graph, operation, a, b, TTG_VU_ZERO);
}

/* With a constant for b. */
static inline ttg_vu_value ttg_vu_with(struct ttg_vu_builder *builder, enum ttg_vu_operation operation, ttg_vu_value a,
                                       uint32_t b)
{
    return ttg_vu_binary(builder, operation, a, ttg_vu_word(builder, b));
}

static inline ttg_vu_value ttg_vu_inverted_if(struct ttg_vu_builder *builder, bool inverts, ttg_vu_value value)
{
    return ttg_vu_with(builder, TTG_VU_XOR, value, inverts ? UINT32_MAX : 0);
}

/* The bits of `source` that `field` has set, and the rest of `value`. */
static inline ttg_vu_value ttg_vu_copy_field(struct ttg_vu_builder *builder, ttg_vu_value value, ttg_vu_value source,
                                             uint32_t field)
{
    return ttg_vu_apply(&builder->graph, TTG_VU_SELECT, ttg_vu_word(builder, field), source, value);
}

/* ---- Registers and flags, in builder.c ---- */

ttg_vu_value ttg_vu_enabled(const struct ttg_vu_builder *builder);
/* Right in the enabled lanes only. */
ttg_vu_value ttg_vu_read(struct ttg_vu_builder *builder, uint32_t reg);
/* Writes the enabled lanes, if it is one of the first eight. */
void ttg_vu_write(struct ttg_vu_builder *builder, uint32_t reg, ttg_vu_value value);
/* SFPCONFIG, for those of the eight lanes of a group that have a bit in `columns`. */
void ttg_vu_configure(struct ttg_vu_builder *builder, uint32_t reg, ttg_vu_value value, uint32_t columns);

/* Sets the flags of the enabled lanes. */
void ttg_vu_set_flags(struct ttg_vu_builder *builder, ttg_vu_value condition);
void ttg_vu_push_flags(struct ttg_vu_builder *builder, uint32_t limit);
void ttg_vu_pop_flags(struct ttg_vu_builder *builder);
void ttg_vu_complement_flags(struct ttg_vu_builder *builder);

/* The enabled lanes step their random numbers. The first also gives what they were. */
ttg_vu_value ttg_vu_draw(struct ttg_vu_builder *builder);
void ttg_vu_skip_random(struct ttg_vu_builder *builder);

/* ---- DST, in transfers.c ---- */

struct ttg_vu_access {
    uint32_t address, format, mode;
};

/* `old` is for the formats that replace half of a register. */
ttg_vu_value ttg_vu_load(struct ttg_vu_builder *builder, struct ttg_vu_access access, ttg_vu_value old);
void ttg_vu_store(struct ttg_vu_builder *builder, struct ttg_vu_access access, ttg_vu_value value);
void ttg_vu_apply_address_mode(struct ttg_vu_builder *builder, uint32_t mode);
/* The fields of SETRWC, INCRWC and SETC16. */
void ttg_vu_set_counter(struct ttg_vu_builder *builder, uint32_t word);
void ttg_vu_step_counter(struct ttg_vu_builder *builder, uint32_t word);
void ttg_vu_set_option(struct ttg_vu_builder *builder, uint32_t option, uint16_t value);

/* ---- Instructions of several operations, in arithmetic.c. A mode is that of the instruction. ---- */

ttg_vu_value ttg_vu_multiply_add(struct ttg_vu_builder *builder, ttg_vu_value a, ttg_vu_value b, ttg_vu_value c,
                                 uint32_t mode);
ttg_vu_value ttg_vu_shift(struct ttg_vu_builder *builder, ttg_vu_value value, ttg_vu_value left, bool is_signed);
ttg_vu_value ttg_vu_cast(struct ttg_vu_builder *builder, ttg_vu_value value, uint32_t mode);
ttg_vu_value ttg_vu_round(struct ttg_vu_builder *builder, ttg_vu_value value, ttg_vu_value places, uint32_t mode,
                          uint32_t rounding);
ttg_vu_value ttg_vu_approximate(struct ttg_vu_builder *builder, ttg_vu_value value, ttg_vu_value sign, uint32_t mode);
ttg_vu_value ttg_vu_lut8(struct ttg_vu_builder *builder, ttg_vu_value value, const ttg_vu_value lines[3],
                         uint32_t mode);
ttg_vu_value ttg_vu_lut(struct ttg_vu_builder *builder, ttg_vu_value value, const ttg_vu_value slopes[3],
                        const ttg_vu_value intercepts[3], uint32_t mode);
/* Where SFPSWAP exchanges c and d, so that d gets the minimum, or the maximum in the groups with a bit set. */
ttg_vu_value ttg_vu_out_of_order(struct ttg_vu_builder *builder, ttg_vu_value c, ttg_vu_value d, uint32_t groups);
/* What d gets. */
ttg_vu_value ttg_vu_extreme(struct ttg_vu_builder *builder, ttg_vu_value c, ttg_vu_value d, uint32_t groups);
/* That group of each of the four. */
ttg_vu_value ttg_vu_transposed(struct ttg_vu_builder *builder, const ttg_vu_value four[4], uint32_t group);
ttg_vu_value ttg_vu_shift_lanes(struct ttg_vu_builder *builder, ttg_vu_value value, bool rotates);

/* ---- Words, in decode.c ---- */

void ttg_vu_decode(struct ttg_vu_builder *builder, uint32_t word);
