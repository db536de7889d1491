/* Buffers that a client has placed itself, as tt-metal's host does. */
#pragma once
#include "daemon/memory/memory.h"

/* Stops at the first note that it refuses. */
bool ttg_memory_take_notes(struct ttg_client_memory *memory, const Ttg__Notes *notes, struct ttg_failure *failure);
