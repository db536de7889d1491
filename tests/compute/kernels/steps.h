/* Steps that the scenarios share, in the spelling that C and C++ have in common. */
#pragma once
#include "scenarios.h"

enum { BITS_OF_HALF = 0x3F000000, BITS_OF_ONE = 0x3F800000, BITS_OF_TWO = 0x40000000, BITS_OF_THREE = 0x40400000 };

/* Ends a DST cycle by pushing its first `count` slots. */
static inline void push_slots(uint32_t cb, uint32_t count)
{
    tile_regs_commit();
    tile_regs_wait();
    for (uint32_t slot = 0; slot < count; slot++) {
        cb_reserve_back(cb, 1);
        pack_tile(slot, cb);
        cb_push_back(cb, 1);
    }
    tile_regs_release();
}

static inline void wait_for_inputs(uint32_t a_tiles, uint32_t b_tiles)
{
    cb_wait_front(CB_A, a_tiles);
    cb_wait_front(CB_B, b_tiles);
}

/* Copies the front tile of one buffer to the back of another. */
static inline void relay(uint32_t from, uint32_t to)
{
    copy_tile_init(from);
    cb_wait_front(from, 1);
    tile_regs_acquire();
    copy_tile(from, 0, 0);
    cb_pop_front(from, 1);
    push_slots(to, 1);
}

/* Begins a DST cycle with the first tiles of CB_A in the first slots. */
static inline void load_slots(uint32_t count)
{
    copy_tile_init(CB_A);
    cb_wait_front(CB_A, count);
    tile_regs_acquire();
    for (uint32_t slot = 0; slot < count; slot++)
        copy_tile(CB_A, slot, slot);
}

#ifdef __cplusplus
/* Pushes what a function leaves in slot 0, given three tiles of CB_A. */
template <typename Function>
static void emit(Function function)
{
    load_slots(3);
    function();
    push_slots(CB_OUT, 1);
}
#endif

#ifdef TTGRID_API_COMPUTE
constexpr uint32_t ONE_OVER_32 = 0x3D000000;

static inline void two_passes(uint32_t slot)
{
    two_pass_stats_update_shifted_rows<TwoPassAccumulation::ShiftedSum, TwoPassAnchor::Initialise>(slot, 0, 32);
    two_pass_stats_finish_shifted_mean<true, true>(ONE_OVER_32);
    two_pass_stats_update_rows(slot, 0, 32);
}
#endif
