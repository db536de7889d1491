/* Habits of tt-metal's own kernels that a strict reading of its API would report. Each works on the chip, so a check
 * that would object asks here first. tests/compute/habits.c has a test of the same name for each, which also shows that
 * the fault beside it is still found. */
#pragma once
#include "core/compute/engine.h"

/* Kernels read whole tiles from a short shard or a last, partial tile, and drop the surplus. Only a warning. */
static inline bool ttg_habit_drops_what_lies_past_the_end(const struct ttg_cb_config *cb, uint64_t page_address)
{
    return cb->on_tensor || page_address < (uint64_t)cb->address + cb->bytes;
}

/* Pooling of 16 channels pushes half a row at a time, but the host describes its buffer as whole rows, so the packer
 * writes those. Each row covers the surplus of the one before, and the last runs over the end. Only a warning. */
static inline bool ttg_habit_packs_half_a_row_too_much(const struct ttg_cb_config *cb,
                                                       const struct ttg_format_info *format, uint64_t bytes,
                                                       uint64_t surplus)
{
    return cb->page_bytes == TTG_FACE_SIDE * format->value_bytes && bytes == 2 * surplus && surplus == cb->page_bytes;
}

/* With pages of one row, kernels tilize 32 rows and wait only for those that exist. */
static inline bool ttg_habit_waits_only_for_its_rows(const struct ttg_cb_config *cb,
                                                     const struct ttg_format_info *format)
{
    return cb->page_bytes != ttg_tile_bytes(format, cb->tile);
}

/* Sampling keeps the scalar of a broadcast in a page that is far smaller than a tile. */
static inline bool ttg_habit_keeps_a_scalar_in_a_small_page(const struct ttg_cb_config *cb,
                                                            const struct ttg_format_info *format)
{
    return format->value_bytes && cb->page_bytes >= TTG_FACE_SIDE * format->value_bytes &&
           cb->page_bytes < ttg_tile_bytes(format, cb->tile);
}

/* A mixture of experts packs floats into its own UInt16 buffer, and multiplies by them. Their bits pass unchanged. */
static inline bool ttg_habit_keeps_floats_as_uint16(const struct ttg_cb_use *use) { return use->produces; }

/* Kernels with optional inputs name their buffers in inits whether or not they exist. Those set no format. */
static inline bool ttg_habit_inits_an_absent_buffer(const struct ttg_engine *engine, uint32_t cb)
{
    return cb >= TTG_MAX_CBS || engine->thread->cbs[cb].pages == 0;
}

/* Kernels move Float32 and 32-bit integers under each other's format, since the words pass unchanged. Only a warning.
 */
static inline bool ttg_habit_mixes_formats_of_32_bits(const struct ttg_format_info *set,
                                                      const struct ttg_format_info *actual)
{
    return set->value_bytes == 4 && actual->value_bytes == 4;
}

/* Norms and softmax finish a reduction on the SFPU, which fills the tile, and rely on the mask to clear the rest. */
static inline bool ttg_habit_finishes_a_reduction_on_the_sfpu(enum ttg_slot_state operand)
{
    return operand == TTG_SLOT_REDUCED;
}

/* Without SFPLOADMACRO, which cards use, the approximate exp rounds a multiply-add to a 16-bit integer at once. */
static inline bool ttg_habit_rounds_at_once_for_the_simulator(uint32_t early_word)
{
    return (early_word & 0xFF00000E) == 0x8E000006;
}

/* Integer and Float32 reductions run on the SFPU alone, and set the packer's mask without an init of the matrix unit.
 */
static inline bool ttg_habit_masks_a_reduction_of_the_sfpu(struct ttg_slot_words words)
{
    return words.kind == TTG_WORDS_OF_VECTORS_ALONE;
}

/* Kernels skip tile_regs_acquire for a section's first use, which cannot collide with the packer. Only a warning. */
static inline bool ttg_habit_skips_the_first_acquire(const struct ttg_dst *dst)
{
    return dst->commits - dst->commits_at_restart < dst->sections;
}

/* Kernels accumulate onto a tensor's shard, or onto what a reader has loaded, and never pack a first term. */
static inline bool ttg_habit_accumulates_onto_given_values(const struct ttg_cb_config *cb, bool packed_before,
                                                           bool filled_by_others)
{
    return filled_by_others || (cb->on_tensor && !packed_before);
}

/* Matmuls push a finished sum for the writer and later pack over it. Whether it was taken is not known here. */
static inline bool ttg_habit_leaves_a_sum_to_the_writer(const struct ttg_cb_use *use, bool drained_by_others)
{
    return drained_by_others || !use->consumes;
}

/* Attention adds -10000 or less where it means minus infinity, so the sum does not depend on the other term. */
static inline bool ttg_habit_masks_with_a_large_number(float addend) { return addend <= -8192.0F; }
