/* What a processor does between two calls, counted for the time model. Only an instrumented kernel reports any. */
#pragma once
#include "core/thread.h"

void ttg_own_work_begin(const struct ttg_thread *thread);

/* An access through a pointer, which counts if it is to L1. */
void ttg_own_work_access(const struct ttg_thread *thread, uintptr_t address, size_t bytes, bool store);

/* A call that asks whether something has happened yet. `subject` tells such calls apart, and is no address of L1. */
void ttg_own_work_poll(const struct ttg_thread *thread, uint32_t subject);

/* Starts the running processor's count anew. Returns whether the old one was more than any call takes with it. */
bool ttg_own_work_take(const struct ttg_thread *thread, struct ttg_event *event);
