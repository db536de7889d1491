/* Whether a tensor holds anything. */
#pragma once
#include "daemon/memory/memory.h"

/* False if neither the host nor a program has given it a value. A copy of unwritten memory is no value. */
bool ttg_buffer_is_written(const struct ttg_client_memory *memory, const struct ttg_buffer *buffer);

/* The first page that is known to hold nothing, or the number of pages. Only checked programs tell pages apart. */
uint32_t ttg_buffer_first_gap(const struct ttg_client_memory *memory, const struct ttg_buffer *buffer);
