/* Runs instructions of the vector unit on a DST of its own. */
#pragma once
#include "chip/math/tile_math.h"
#include "chip/vector_unit/builder.h"
#include "chip/vector_unit/opcodes.h"

struct rig {
    struct ttg_vu_machine machine, marks;
    struct ttg_vu_builder builder;
    struct ttg_vu_state state;
    struct ttg_tile dst[TTG_DST_SLOTS], dst_marks[TTG_DST_SLOTS];
    struct ttg_tile_math math;
    bool marked;
};

/* Returns NULL if the host lacks the instruction set. There is one rig, which this resets. */
struct rig *rig_open(enum ttg_isa isa, enum ttg_mad_kind kind, enum ttg_dst_format format);

/* Returns what was refused, or "". */
const char *rig_run(struct rig *rig, const uint32_t *words, size_t count);
#define RUN(rig, ...) rig_run(rig, (const uint32_t[]){__VA_ARGS__}, sizeof(uint32_t[]){__VA_ARGS__} / sizeof(uint32_t))

/* The usual fields, and those of loads, stores and immediates. */
#define OP(name, high, c, d, mode)                                                                                     \
    ((uint32_t)TTG_OP_##name << 24 | ((high)&0xFFFU) << 12 | (c) << 8 | (d) << 4 | (mode))
#define MOVE(name, reg, format, low) ((uint32_t)TTG_OP_##name << 24 | (reg) << 20 | (format) << 16 | (low))

static inline uint32_t *lanes_of(struct rig *rig, uint32_t reg) { return rig->machine.cells[reg].lanes; }
