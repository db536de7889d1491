/* A checked kernel's accesses through pointers. */
#pragma once
#include "core/thread.h"

void ttg_accesses_begin(void);

/* Logs those that are waiting. */
void ttg_flush_accesses(struct ttg_thread *thread);
