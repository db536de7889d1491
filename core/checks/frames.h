/* The calls that a kernel is in. */
#pragma once
#include "core/thread.h"

/* Stores the site in each of the kernel's frames, the innermost first, and returns how many it stored. It is slow. */
uint32_t ttg_kernel_frames(uint32_t *sites, uint32_t capacity);

/* At the entry of a checked function: keeps the frames for the daemon, if the stack has not been so deep before. */
void ttg_note_depth(struct ttg_thread *thread, uintptr_t stack);
