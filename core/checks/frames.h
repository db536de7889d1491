/* The calls that a kernel is in, and how deep its stack goes. */
#pragma once
#include "core/thread.h"

/* Stores the site in each of the kernel's frames, the innermost first, and returns how many it stored. It is slow. */
uint32_t ttg_kernel_frames(uint32_t *sites, uint32_t capacity);

/* A checked kernel's processor makes these three calls. Its frames are kept for the daemon whenever the stack is deeper
 * than before: at the entry of a function, or at an access outside L1 that is to an array of variable length. */
void ttg_frames_enter(struct ttg_thread *thread, uintptr_t stack, const void *return_address);
void ttg_frames_leave(const struct ttg_thread *thread);
void ttg_frames_see_access(struct ttg_thread *thread, uintptr_t address, const void *return_address);
