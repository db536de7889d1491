/* A kernel's runtime and compile-time arguments. */
#pragma once
#include "core/thread.h"

/* Fails with arg-mismatch unless the thread was given that runtime argument. */
void ttg_check_argument(struct ttg_thread *thread, bool common, uint32_t index);
