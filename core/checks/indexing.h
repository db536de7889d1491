/* A pointer that strays from one circular buffer into another. The address alone cannot show that when the thread may
 * use both. But clang passes each index to a hook, and the address less the index is where the pointer was. Without an
 * index there is still the walk: a loop that leaves a buffer by the same step with which it went through it. */
#pragma once
#include "core/thread.h"

void ttg_indexing_begin(void);

/* A function may be given another pointer at each call, so no walk goes on through one. */
void ttg_indexing_enter_function(void);

/* For a load or store in L1, at thread->site. Only that of one value can have an index. */
void ttg_indexing_see(struct ttg_thread *thread, uint32_t address, uint32_t bytes, bool store, bool one_value);

/* Reports what has strayed since the thread's last call. */
void ttg_indexing_flush(struct ttg_thread *thread);
