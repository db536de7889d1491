/* Dating a tt-metal tree by its headers. */
#pragma once
#include <stdint.h>

#include "chip/arch.h"

/* 810 is 0.81. Returns 0 for a path that is relative, or that is no tree. */
uint32_t ttg_release_of_tree(const char *home);

/* Where that release's host puts the first circular buffer. */
uint32_t ttg_l1_first_free(const struct ttg_arch *arch, uint32_t release);
