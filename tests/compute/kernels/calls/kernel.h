/* Runs the case of all.h that the kernel's argument names, and has the words that the cases are written in. Those use
 * the worker's own calls where a name of the API might hide a fault. The includer says which languages it is. */
#pragma once
#include "../steps.h"

static uint32_t shown;

/* Gives the last cycle to the packer, unless the case has done so. */
static void hand_over(void)
{
    static bool done;
    if (!done)
        tile_regs_commit(), tile_regs_wait();
    done = true;
}

#define FIRSTS CB_A, CB_B, 0, 0
#define TWO_TILES CB_A, 2, CB_THREE_PAGES

static void add(void) { add_tiles_init(CB_A, CB_B), add_tiles(FIRSTS, 0); }
static void copy(void) { copy_tile_init(CB_A), copy_tile(CB_A, 1, 0); }

static void spoil(enum ttk_unit unit) { ttk_reconfig(unit, TTK_NO_CB, CB_BFP8); }
static void spoil_sources(void) { spoil(TTK_SRCA), spoil(TTK_SRCB); }

/* A form with the old buffer, which does nothing between equal formats, and one without. */
#define SETS(unit, call) spoil(unit), call(CB_BFP8, CB_A), call(CB_BFP8, CB_BFP8), add(), spoil(unit), call(CB_A), add()
#define SETS_BOTH(call)                                                                                                \
    spoil_sources(), call(CB_BFP8, CB_A, CB_BFP8, CB_B), add(), spoil_sources(), call(CB_A, CB_B), add()

#define ON_PACKER(...)                                                                                                 \
    tile_regs_commit(), tile_regs_wait(), cb_reserve_back(CB_THREE_PAGES, 3);                                          \
    __VA_ARGS__;                                                                                                       \
    tile_regs_release()
#define BETWEEN_CYCLES(...)                                                                                            \
    ON_PACKER();                                                                                                       \
    __VA_ARGS__
#define FULL_INIT(...)                                                                                                 \
    add(), tile_regs_commit(), tile_regs_wait(), tile_regs_release(), spoil_sources(), spoil(TTK_PACKER);              \
    __VA_ARGS__;                                                                                                       \
    tile_regs_acquire()
#define ADDS_WITH(call) ttk_pack_at(0, CB_THREE_PAGES, 0), call(true), ttk_pack_at(1, CB_THREE_PAGES, 0), call(false)

/* Starts another cycle, with a page of CB_THREE_PAGES in slot 0. */
static void reload(uint32_t page)
{
    cb_push_back(CB_THREE_PAGES, 3);
    cb_wait_front(CB_THREE_PAGES, 3);
    copy_tile_init(CB_THREE_PAGES);
    tile_regs_acquire();
    copy_tile(CB_THREE_PAGES, page, 0);
    cb_pop_front(CB_THREE_PAGES, 3);
}

static void in_place(enum ttk_sfpu_function function, uint32_t slot, uint32_t scalar)
{
    ttk_sfpu(function, TTK_ALL_FACES, slot, slot, 0, 0, scalar, 0, 0);
}
static void to_integer(uint32_t slot) { in_place(TTK_SFPU_cast_float_to_int32, slot, 0); }
static void show_integers(uint32_t slot) { in_place(TTK_SFPU_cast_int32_to_float, shown = slot, 0); }
#define ON_INTEGERS(...) to_integer(0), to_integer(1), to_integer(2), __VA_ARGS__, show_integers(0)

#ifdef __cplusplus
#include "cxx_words.h"
#endif

static void run_case(uint32_t which)
{
#define RUN(expected, ...)                                                                                             \
    if (which-- == 0) {                                                                                                \
        __VA_ARGS__;                                                                                                   \
    }
#define SKIP(...) which--;
#define ALL RUN
#include "all.h"
}

/* Each row of the SFPU's table that has a call of its own name, on the same tiles and scalars. */
static void run_sfpu_rows(void)
{
#define SCALARS_0
#define SCALARS_1 , BITS_OF_TWO
#define SCALARS_2 SCALARS_1, BITS_OF_HALF
#define SCALARS_3 SCALARS_2, BITS_OF_THREE
#define SLOTS_1 0
#define SLOTS_2 0, 1, 0
#define SLOTS_3 0, 1, 2, 0
#define WITH(name, ...) name(__VA_ARGS__)
#define RUN_ROW(name, tiles, scalars, ...)                                                                             \
    load_slots(3), name##_init(), WITH(name, SLOTS_##tiles SCALARS_##scalars), push_slots(CB_OUT, 1);
    TTK_SFPU_REGULAR(RUN_ROW)
#ifndef __cplusplus
    TTK_SFPU_VARIANTS(RUN_ROW)
#endif
}

void kernel_main(void)
{
    compute_kernel_hw_startup(CB_A, CB_B, CB_OUT);
    if (ttk_arg(false, 0) == EVERY_SFPU_ROW) {
        run_sfpu_rows();
        return;
    }
    cb_wait_front(CB_B, 4);
    load_slots(4);
    run_case(ttk_arg(false, 0));
    hand_over();
    cb_reserve_back(CB_OUT, 1);
    pack_tile(shown, CB_OUT);
    cb_push_back(CB_OUT, 1);
    tile_regs_release();
}
