/* Whether a tensor holds anything. */
#pragma once
#include "daemon/memory/memory.h"

/* False if neither the host nor a program has given it a value. A copy of unwritten memory is no value. */
bool ttg_buffer_is_written(const struct ttg_client_memory *memory, const struct ttg_buffer *buffer);

/* The first page that is known to hold nothing, or the number of pages. Only checked programs tell pages apart. */
uint32_t ttg_buffer_first_gap(const struct ttg_client_memory *memory, const struct ttg_buffer *buffer);

/* After a run, in which a write to the buffer was `seen` or not. Unless every store was `watched`, the program may have
 * written any buffer in L1 whose address it was given. */
void ttg_buffer_note_run(struct ttg_buffer *buffer, const Ttg__Run *run, bool seen, bool watched);
