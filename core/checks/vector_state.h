/* Who left what in the vector unit, and whether its reader can have meant that. Sets have a bit for each part of the
 * state (core/checks/watch_state.h), and so have arrays of values. */
#pragma once
#include "core/compute/engine.h"

void ttg_vector_note_writes(struct ttg_engine *engine, const struct ttg_vector_call *call, uint64_t parts,
                            const uint32_t *values);
/* The call leaves values of its own work there, which the model does not have. */
void ttg_vector_note_spoiled(struct ttg_engine *engine, const struct ttg_vector_call *call, uint64_t parts);

/* Reports the first of the parts that nothing has set, and returns whether there is none. */
bool ttg_vector_check_set(struct ttg_engine *engine, const struct ttg_vector_call *call, uint64_t parts);

/* Reports the first of those that are set and that hold something else than the call needs. `needed` is NULL unless the
 * call is a function of the table, which runs no instructions. */
void ttg_vector_check_reads(struct ttg_engine *engine, const struct ttg_vector_call *call, uint64_t parts,
                            const uint32_t *needed);
/* For registers that the call adds to. Raw code does that to junk too, so it takes a loss of what was left for it. */
void ttg_vector_check_sums(struct ttg_engine *engine, const struct ttg_vector_call *call, uint64_t parts);
