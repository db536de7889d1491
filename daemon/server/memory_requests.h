/* The requests about a client's memory, which are answered at once. */
#pragma once
#include "daemon/memory/memory.h"

/* Returns the frame of the reply for the caller to free, or NULL after a failure or if memory is short. */
uint8_t *ttg_answer_memory_request(struct ttg_client_memory *memory, const Ttg__Request *request, size_t *size,
                                   struct ttg_failure *failure);
