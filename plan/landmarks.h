/* Dating a tt-metal tree by its headers. */
#pragma once
#include <stdint.h>

/* 810 is 0.81. Returns 0 for a path that is relative, or that is no tree. */
uint32_t ttg_release_of_tree(const char *home);
