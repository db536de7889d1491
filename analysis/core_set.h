/* Sets of cores, for findings that many cores share. */
#pragma once
#include <stdio.h>

#include "chip/arch.h"

struct ttg_core_set {
    bool has[TTG_MAX_CORES];
    uint32_t count;
};

static inline void ttg_core_set_add(struct ttg_core_set *set, uint32_t core)
{
    set->count += !set->has[core];
    set->has[core] = true;
}

/* Writes the set as rectangles: "(0,0), (1,0)-(7,3)". */
void ttg_core_set_print(FILE *out, const struct ttg_chip *chip, const struct ttg_core_set *set);
