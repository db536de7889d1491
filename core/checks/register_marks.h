/* Definedness in the compute engine. Each slot of DST and each source register has a tile of marks
 * (proto/shared/marks.h), one to a word. Every call does nothing in a run without marks, and next to nothing while its
 * operands are defined. */
#pragma once
#include "core/compute/pack/pack_layout.h"
#include "core/compute/unpack/source.h"
#include "core/compute/vector/sfpu_call.h"

/* The register of a slot of math's section, which must be in range. */
static inline uint32_t ttg_shadow_slot(const struct ttg_engine *engine, uint32_t slot)
{
    return engine->dst.math_base + slot;
}

/* The marks of a register, for the caller to move as it moves the values. NULL if all are defined. */
struct ttg_tile *ttg_marks(struct ttg_engine *engine, uint32_t reg);
/* The same, but never NULL, for a caller that may add marks. */
struct ttg_tile *ttg_marks_to_write(struct ttg_engine *engine, uint32_t reg);
/* The marks of a register whose values enter arithmetic at this site, or NULL. */
struct ttg_tile *ttg_marks_computed(struct ttg_engine *engine, uint32_t reg, uint32_t site);
void ttg_marks_clear(struct ttg_engine *engine, uint32_t reg);
void ttg_marks_copy(struct ttg_engine *engine, uint32_t to, uint32_t from);

/* Of two marks, one that is not zero if there is one. */
static inline uint32_t ttg_either(uint32_t first, uint32_t second) { return first ? first : second; }

/* Gives a register the marks of the `index`th tile of a source. */
void ttg_shadow_unpack(struct ttg_engine *engine, const struct ttg_source *source, uint32_t index, uint32_t reg);
/* Updates the marks of one tile's bytes. */
void ttg_shadow_pack(struct ttg_engine *engine, const struct ttg_pack *pack, uint32_t site, uint8_t *marks);

/* ---- Arithmetic, in math_marks.c. Slots are of math's section. Call them before the values change. ---- */

/* a and b are the values in the source registers. */
void ttg_shadow_eltwise(struct ttg_engine *engine, uint32_t dst, const struct ttg_tile *a, const struct ttg_tile *b,
                        enum ttg_eltwise_op op, bool accumulate);
void ttg_shadow_reduce(struct ttg_engine *engine, uint32_t dst, const struct ttg_tile *data,
                       const struct ttg_tile *scaler, const struct ttg_reduction *reduction);
void ttg_shadow_matmul(struct ttg_engine *engine, uint32_t dst, const struct ttg_source *left, uint32_t rows,
                       const struct ttg_source *right, uint32_t columns, bool transpose_right);

/* The second of `values` has been spread already. */
void ttg_shadow_sfpu(struct ttg_engine *engine, const struct ttg_sfpu_call *call,
                     const struct ttg_tile *const values[3]);

/* ---- The SFPU's work across a tile, in routine_marks.c ---- */

void ttg_shadow_welford_clear(struct ttg_engine *engine);
void ttg_shadow_welford_update(struct ttg_engine *engine, uint32_t dst, uint32_t first_row, uint32_t rows);
void ttg_shadow_welford_restore(struct ttg_engine *engine, uint32_t dst, uint32_t group);
void ttg_shadow_welford_store(struct ttg_engine *engine, bool to_row, uint32_t dst, uint32_t group);
/* After the routine has run, and so has checked its arguments. */
void ttg_shadow_routine(struct ttg_engine *engine, enum ttk_routine routine, uint32_t dst, uint32_t slots,
                        const uint32_t *arguments);
