/* What the calls of data-movement kernels ask of one another, and their part in a launch. */
#pragma once
#include "core/thread.h"

void ttg_noc_begin(struct ttg_thread *thread);
void ttg_noc_end(struct ttg_thread *thread);
void ttg_semaphores_begin(const struct ttg_thread *thread);

/* Waits until the router has taken every request of the thread. Silicon would have, by the time that another thread
 * could react to what this one does next. */
void ttg_noc_drain(struct ttg_thread *thread);

/* Notes the accessor that the next transfer's address probably comes from. */
void ttg_noc_note_origin(uint64_t page, uint32_t base, uint32_t stride);

/* Notes that the thread has seen a semaphore change, which may have been the reply to its writes. */
void ttg_noc_note_reply(void);
