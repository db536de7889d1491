/* Runs that leave out some of the engine's rounding, to show whether it is what makes a result wrong. Such a run ends
 * with a note that names the line where that rounding would mostly have happened. */
#pragma once
#include "core/compute/engine.h"

/* The fidelity that math has when an init asks for this one. */
uint8_t ttg_rounding_choose_phases(const struct ttg_engine *engine, uint32_t phases);

/* Widens the engine as the launch asks. */
void ttg_rounding_begin(struct ttg_engine *engine);
void ttg_rounding_end(struct ttg_engine *engine);

/* The call in progress does this much arithmetic, or takes Float32 values through a source register. */
void ttg_rounding_note_math(struct ttg_engine *engine, bool multiplies, uint32_t tiles);
void ttg_rounding_note_register(struct ttg_engine *engine, uint32_t cb);

/* A run that leaves out all rounding has the true function in place of an approximation. */
enum ttk_sfpu_function ttg_rounding_choose_function(struct ttg_engine *engine, enum ttk_sfpu_function function);
