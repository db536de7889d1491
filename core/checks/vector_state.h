/* Who left what in the vector unit, and whether its reader can have meant that. */
#pragma once
#include "core/compute/engine.h"
#include "core/compute/vector/list.h"

void ttg_note_vector_call(struct ttg_engine *engine, const struct ttg_vector_call *call);

/* After a list has run. */
void ttg_check_vector_state(struct ttg_engine *engine, const struct ttg_vector_call *call,
                            const struct ttg_translation *translation, const struct ttg_vu_vector *registers);

/* `slots` has a bit for each word of the caller's replay buffer. The check returns whether all have been recorded. */
void ttg_note_replay_recorded(struct ttg_engine *engine, const struct ttg_vector_call *call, uint32_t slots);
bool ttg_check_replay(struct ttg_engine *engine, const struct ttg_vector_call *call, uint32_t slots);
