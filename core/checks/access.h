/* A checked kernel's accesses through pointers. */
#pragma once
#include "core/thread.h"

void ttg_accesses_begin(void);

/* Logs those that are waiting. */
void ttg_flush_accesses(struct ttg_thread *thread);

/* For a load or store that is about to happen, anywhere. */
void ttg_observe_scalar(const void *pointer, size_t bytes, bool store, const void *return_address);

/* The same for an aligned word of L1, which the thread is taken to poll. */
void ttg_observe_atomic_load(uint32_t word, const void *return_address);
