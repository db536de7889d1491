/* Who left what in the vector unit, and whether its reader can have meant that. */
#pragma once
#include "core/compute/engine.h"
#include "core/compute/vector/list.h"

/* After a list has run. */
void ttg_check_vector_state(struct ttg_engine *engine, const struct ttg_vector_call *call,
                            const struct ttg_translation *translation, const struct ttg_vu_vector *registers);

/* Whether it is one of tt-metal's functions that are known to work on each value alone. */
bool ttg_vector_is_elementwise(struct ttg_engine *engine, const struct ttg_vector_call *call);

/* `slots` has a bit for each word of the caller's replay buffer. The check returns whether all have been recorded. */
void ttg_note_replay_recorded(struct ttg_engine *engine, const struct ttg_vector_call *call, uint32_t slots);
bool ttg_check_replay(struct ttg_engine *engine, const struct ttg_vector_call *call, uint32_t slots);

/* The functions of the table run no instructions, so these say what tt-metal's would have done. */

void ttg_note_table_init(struct ttg_engine *engine, enum ttk_sfpu_function function);
void ttg_check_table_function(struct ttg_engine *engine, enum ttk_sfpu_function function);
/* A call of Welford's method or of a scan, which builds on what the last one left unless it starts afresh. */
void ttg_check_table_state(struct ttg_engine *engine, enum ttg_vector_state_kind kind, bool afresh);
