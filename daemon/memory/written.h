/* Whether a tensor holds anything. */
#pragma once
#include "daemon/memory/memory.h"

/* False if neither the host nor a program has given it a value. A copy of unwritten memory is no value. */
bool ttg_buffer_is_written(const struct ttg_client_memory *memory, const struct ttg_buffer *buffer);
