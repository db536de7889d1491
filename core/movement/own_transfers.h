/* Transfers that a thread carries out itself, since a round trip to the router costs several times a tile's work. The
 * router still checks and counts them. */
#pragma once
#include "core/thread.h"

/* Returns whether it has moved the bytes. It does so only between the core's L1 and DRAM, or within that L1. */
bool ttg_carry_out(const struct ttg_thread *thread, const struct ttg_request *request);
