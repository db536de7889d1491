/* A kernel's runtime and compile-time arguments. */
#pragma once
#include "core/thread.h"

/* Whether the thread was given that runtime argument. If not, that is an arg-mismatch, after which only a stock kernel
 * goes on. */
bool ttg_check_argument(struct ttg_thread *thread, bool common, uint32_t index);
