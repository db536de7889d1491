/* The one line by which each piece of the vector unit's work tells the checks what it has read and written. */
#pragma once
#include "core/compute/engine.h"
#include "core/compute/vector/list.h"

/* After a list has run. The translation is no good afterwards. */
void ttg_watch_vector_list(struct ttg_engine *engine, const struct ttg_vector_call *call,
                           const struct ttg_translation *translation, const struct ttg_vu_vector *registers);

/* `slots` has a bit for each word of the caller's replay buffer. The second returns whether all have been recorded. */
void ttg_watch_recording(struct ttg_engine *engine, const struct ttg_vector_call *call, uint32_t slots,
                         const struct ttg_listed *buffer);
bool ttg_watch_replay(struct ttg_engine *engine, const struct ttg_vector_call *call, uint32_t slots);

/* The functions of the table run no instructions, so these say what tt-metal's would have done. */

void ttg_watch_table_call(struct ttg_engine *engine, uint32_t footprint, bool is_init);

enum ttg_kept_state { TTG_KEEPS_STATISTICS, TTG_KEEPS_CARRY };
/* A call of Welford's method or of a scan, which builds on what the last one left unless it starts afresh. */
void ttg_watch_table_state(struct ttg_engine *engine, enum ttg_kept_state kind, bool afresh);
