/* A loop of transfers that steps off one circular buffer, exactly onto the start of the next. One loop may serve both.
 * It does not if the thread holds no page of the second, or if another line serves that too. */
#pragma once
#include "core/thread.h"

void ttg_stray_transfers_begin(void);

/* Under --check, for the local end of a transfer, which lies in the CB. */
void ttg_stray_transfers_see(struct ttg_thread *thread, uint32_t cb, uint32_t address, uint32_t bytes, bool store);
